// A PDF's objects, as libqpdf finds, decrypts and repairs them. Asking an object for what it is not
// gives a null object or a default, so a damaged file needs no check at every step.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

class QPDF;
class QPDFObjectHandle;

namespace nearkin {

// It must not outlive its file. Names have their slash.
class PdfObject {
 public:
  PdfObject() = default;
  explicit PdfObject(QPDFObjectHandle handle);

  explicit operator bool() const { return handle_ != nullptr; }
  // Of a dictionary or a stream.
  PdfObject operator[](std::string_view key) const;
  // The same, or from the nearest /Parent that has it.
  PdfObject Inherited(std::string_view key) const;

  // 0 unless it is an indirect object.
  int id() const;
  bool is_array() const;
  bool is_stream() const;
  std::optional<float> number() const;
  bool is_true() const;
  std::string name() const;
  std::optional<std::string> string() const;
  // An array's items. Anything else is a list of itself, and null of nothing.
  std::vector<PdfObject> items() const;
  std::vector<float> numbers() const;

  // Appends as much of a stream as can be decoded, and tells whether that was all.
  bool Decode(std::string& out) const;
  // Takes an entry out of a dictionary. libqpdf keeps all that it has parsed, at some 300 bytes a
  // number.
  void Forget(std::string_view key) const;

 private:
  std::shared_ptr<QPDFObjectHandle> handle_;
};

class PdfFile {
 public:
  enum class State { kSound, kRepaired, kLocked, kDamaged };

  // `bytes` must outlive this.
  explicit PdfFile(std::string_view bytes);

  State state() const { return state_; }
  const PdfObject& catalog() const { return catalog_; }
  // From its document information, in UTF-8.
  std::string Author() const;
  // A page that is lost is null.
  std::vector<PdfObject> Pages() const;

 private:
  std::shared_ptr<QPDF> file_;
  PdfObject catalog_;
  State state_ = State::kDamaged;
};

// A string that is meant for people, which is in UTF-16, UTF-8 or PDFDocEncoding, as UTF-8.
std::string DecodeTextString(std::string_view bytes);

}  // namespace nearkin
