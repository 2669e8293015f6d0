#include "companions/pdf/resources.h"

#include <algorithm>

namespace nearkin {

PdfResources::PdfResources(const PdfObject& catalog) {
  const PdfObject layers = catalog["/OCProperties"], defaults = layers["/D"];
  const bool all_off = defaults["/BaseState"].name() == "/OFF";
  for (const PdfObject& layer : (all_off ? layers["/OCGs"] : defaults["/OFF"]).items()) {
    layers_off_.insert(layer.id());
  }
  for (const PdfObject& layer : defaults["/ON"].items()) {
    if (all_off) layers_off_.erase(layer.id());
  }
  layers_off_.erase(0);
}

PdfFont& PdfResources::Font(const PdfObject& font, int owner, std::string_view name) {
  std::unique_ptr<PdfFont>& known =
      font.id() != 0 ? fonts_[{font.id(), ""}] : fonts_[{owner, std::string(name)}];
  if (known != nullptr) return *known;
  known = std::make_unique<PdfFont>(font, cmaps_);
  if (font.id() != 0) {  // It is never read again.
    for (const char* table : {"/Widths", "/Encoding", "/CharProcs"}) font.Forget(table);
  }
  return *known;
}

bool PdfResources::IsOff(const PdfObject& layer) const {
  if (layers_off_.empty()) return false;
  const auto off = [&](const PdfObject& one) { return layers_off_.contains(one.id()); };
  const std::vector<PdfObject> members = layer["/OCGs"].items();
  if (members.empty()) return off(layer);
  const size_t count = std::ranges::count_if(members, off);
  const std::string policy = layer["/P"].name();  // When it is shown.
  if (policy == "/AllOn") return count > 0;
  if (policy == "/AnyOff") return count == 0;
  return policy == "/AllOff" ? count < members.size() : count == members.size();
}

}  // namespace nearkin
