#include "companions/pdf/objects.h"

#include <algorithm>
#include <qpdf/Pl_String.hh>
#include <qpdf/QPDF.hh>
#include <set>
#include <stdexcept>

namespace nearkin {

PdfObject::PdfObject(QPDFObjectHandle handle) {
  if (!handle.isNull()) handle_ = std::make_shared<QPDFObjectHandle>(std::move(handle));
}

PdfObject PdfObject::operator[](std::string_view key) const {
  if (!handle_) return {};
  QPDFObjectHandle dictionary = handle_->isStream() ? handle_->getDict() : *handle_;
  return dictionary.isDictionary() ? PdfObject(dictionary.getKey(std::string(key))) : PdfObject();
}

PdfObject PdfObject::Inherited(std::string_view key) const {
  constexpr int kMostAncestors = 64;  // They may form a ring.
  PdfObject node = *this;
  for (int i = 0; node && i < kMostAncestors; ++i, node = node["/Parent"]) {
    if (PdfObject value = node[key]) return value;
  }
  return {};
}

int PdfObject::id() const { return handle_ ? handle_->getObjectID() : 0; }
bool PdfObject::is_array() const { return handle_ && handle_->isArray(); }
bool PdfObject::is_stream() const { return handle_ && handle_->isStream(); }
bool PdfObject::is_true() const { return handle_ && handle_->isBool() && handle_->getBoolValue(); }
std::string PdfObject::name() const {
  return handle_ && handle_->isName() ? handle_->getName() : "";
}

std::optional<float> PdfObject::number() const {
  if (!handle_ || !handle_->isNumber()) return std::nullopt;
  return static_cast<float>(std::clamp(handle_->getNumericValue(), -1e9, 1e9));
}

std::optional<std::string> PdfObject::string() const {
  if (!handle_ || !handle_->isString()) return std::nullopt;
  return handle_->getStringValue();
}

std::vector<PdfObject> PdfObject::items() const {
  if (!is_array()) return std::vector<PdfObject>(handle_ ? 1 : 0, *this);
  const std::vector<QPDFObjectHandle> handles = handle_->getArrayAsVector();
  return {handles.begin(), handles.end()};
}

std::vector<float> PdfObject::numbers() const {
  std::vector<float> numbers;
  for (const PdfObject& item : items()) numbers.push_back(item.number().value_or(0));
  return numbers;
}

bool PdfObject::Decode(std::string& out) const {
  if (!is_stream()) return false;
  if ((*this)["/Length"].number() == 0) return true;
  const size_t before = out.size();
  Pl_String sink("stream", nullptr, out);
  bool decoded = false;
  try {
    // With no pipeline, it only tells whether it knows the filters.
    handle_->pipeStreamData(nullptr, &decoded, 0, qpdf_dl_all, /*suppress_warnings=*/true);
    return decoded && handle_->pipeStreamData(&sink, &decoded, 0, qpdf_dl_all, true);
  } catch (const std::runtime_error&) {
    out.resize(before);
    return false;
  }
}

void PdfObject::Forget(std::string_view key) const {
  if (handle_ && handle_->isDictionary()) handle_->removeKey(std::string(key));
}

PdfFile::PdfFile(std::string_view bytes) : file_(std::make_shared<QPDF>()) {
  file_->setSuppressWarnings(true);
  try {
    file_->processMemoryFile("", bytes.data(), bytes.size());
    catalog_ = PdfObject(file_->getRoot());
    state_ = file_->anyWarnings() ? State::kRepaired : State::kSound;
  } catch (const QPDFExc& error) {
    if (error.getErrorCode() == qpdf_e_password || error.getErrorCode() == qpdf_e_unsupported) {
      state_ = State::kLocked;
    }
  } catch (const std::runtime_error&) {
    state_ = State::kDamaged;
  }
}

std::string PdfFile::Author() const try {
  if (!catalog_) return "";
  return DecodeTextString(PdfObject(file_->getTrailer())["/Info"]["/Author"].string().value_or(""));
} catch (const std::runtime_error&) {
  return "";
}

// libqpdf's own list gives up on the whole tree at one bad node.
std::vector<PdfObject> PdfFile::Pages() const {
  std::vector<PdfObject> pages, waiting = catalog_["/Pages"].items();
  std::set<int> visited;
  while (!waiting.empty()) {
    const PdfObject node = std::move(waiting.back());
    waiting.pop_back();
    const PdfObject kids = node["/Kids"];
    const auto is_new = [&](const PdfObject& one) {
      return one.id() == 0 || visited.insert(one.id()).second;
    };
    if (!kids) {
      pages.push_back(node);
    } else if (is_new(node) && is_new(kids)) {
      const std::vector<PdfObject> items = kids.items();
      waiting.insert(waiting.end(), items.rbegin(), items.rend());
    }
  }
  return pages;
}

std::string DecodeTextString(std::string_view bytes) {
  return QPDFObjectHandle::newString(std::string(bytes)).getUTF8Value();
}

}  // namespace nearkin
