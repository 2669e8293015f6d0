#include "indexer/input/formats/office.h"

#include <utility>

namespace nearkin {

Relations::Relations(std::string part, pugi::xml_node list) : part_(std::move(part)), list_(list) {
  for (const pugi::xml_node link : list)
    targets_[Attribute(link, "Id")] = Attribute(link, "Target");
  targets_.erase("");
}

std::string Relations::Target(pugi::xml_node element) const {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    if (!name.ends_with(":id") && !name.ends_with(":embed") && !name.ends_with(":dm")) continue;
    const auto target = targets_.find(attribute.value());
    if (target != targets_.end()) return ResolveLink(part_, target->second);
  }
  return "";
}

std::string Relations::OfKind(std::string_view kind, std::string_view usual) const {
  const pugi::xml_node link = list_.find_child([&](pugi::xml_node one) {
    const std::string_view type = Attribute(one, "Type");
    return type.substr(type.rfind('/') + 1) == kind;
  });
  return ResolveLink(part_, link ? Attribute(link, "Target") : usual);
}

Crop CropOf(pugi::xml_node picture) {
  // A number may end in its unit. A negative one adds a margin.
  const auto share = [](pugi::xml_attribute side, float whole) {
    const std::string_view text = side.value();
    return side.as_float() / (text.ends_with('%') ? 100 : text.ends_with('f') ? 65'536 : whole);
  };
  if (Name(picture) == "imagedata") {
    const auto side = [&](const char* name) { return share(picture.attribute(name), 1); };
    return {side("cropleft"), side("croptop"), side("cropright"), side("cropbottom")};
  }
  const pugi::xml_node sides = Child(picture.parent(), "srcRect");
  const auto side = [&](const char* name) { return share(sides.attribute(name), 100'000); };
  return {side("l"), side("t"), side("r"), side("b")};
}

std::string RelationsName(std::string_view part) {
  const size_t base = part.rfind('/') + 1;
  return fmt::format("{}_rels/{}.rels", part.substr(0, base), part.substr(base));
}

absl::StatusOr<OfficePart> LoadPart(Package& package, const std::string& name) {
  const std::string relations = RelationsName(name);
  NK_RETURN_IF_ERROR(package.Load({name, relations}));
  NK_ASSIGN_OR_RETURN(const pugi::xml_node root, package.Xml(name));
  NK_ASSIGN_OR_RETURN(const pugi::xml_node list, package.Xml(relations));
  return OfficePart{root, {name, list}};
}

absl::StatusOr<OfficePart> MainPart(Package& package, std::string_view usual) {
  NK_ASSIGN_OR_RETURN(const OfficePart top, LoadPart(package, ""));
  const std::string name = top.relations.OfKind("officeDocument", usual);
  NK_ASSIGN_OR_RETURN(OfficePart main, LoadPart(package, name));
  if (!main.root) return MissingPart(name);
  return main;
}

}  // namespace nearkin
