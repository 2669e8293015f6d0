#include "indexer/input/records/warc.h"

#include <algorithm>
#include <charconv>

#include "indexer/input/streams/limits.h"
#include "indexer/input/streams/names.h"

namespace nearkin {
namespace {

std::optional<uint64_t> BlockLength(const Headers& headers) {
  const std::string_view digits = headers.Find("Content-Length");
  uint64_t length = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), length);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return length;
}

bool IsDocument(const WarcRecord& record) {
  if (!record.Is("conversion") && !record.Is("response") && !record.Is("resource")) return false;
  // wget files its own log as a resource, and Heritrix its look-ups as responses.
  const std::string_view address = record.headers.Find("WARC-Target-URI").substr(0, 12);
  if (address.find("metadata:") != address.npos || address.find("dns:") <= 1) return false;
  const HttpMessage message = record.Payload();
  return message.succeeded && !message.Extension().empty();
}

}  // namespace

bool BeginsAsWarc(std::string_view head) {
  return (head.starts_with("WARC/1.") || head.starts_with("WARC/0.")) && head.find('\n') < 12;
}

absl::StatusOr<WarcRecord> WarcRecord::Take(std::string_view& bytes) {
  const std::optional<Headers> headers = Headers::At(bytes);
  const std::optional<uint64_t> length =
      headers && BeginsAsWarc(bytes) ? BlockLength(*headers) : std::nullopt;
  if (!length || *length > bytes.size() - headers->text.size()) {
    return BadInput("the WARC record is damaged or cut off. Copy or download the file again.");
  }
  const WarcRecord record = {*headers, bytes.substr(headers->text.size(), *length)};
  bytes.remove_prefix(headers->text.size() + *length);
  bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
  return record;
}

absl::StatusOr<std::optional<WarcRecord>> WarcRecord::DocumentIn(std::string_view capture) {
  std::optional<WarcRecord> document;
  while (!capture.empty()) {
    NK_ASSIGN_OR_RETURN(const WarcRecord record, Take(capture));
    if (!document && IsDocument(record)) document = record;
  }
  return document;
}

bool WarcRecord::Is(std::string_view type) const {
  return EqualIgnoringCase(headers.Find("WARC-Type"), type);
}

HttpMessage WarcRecord::Payload() const {
  if (Is("response") && block.starts_with("HTTP/")) return HttpMessage::OfResponse(block);
  return {.headers = headers, .body = block, .succeeded = true};
}

bool WarcScanner::Join() {
  const WarcRecord record = {Headers{header_}};
  const std::string_view address = record.headers.Find("WARC-Target-URI");
  const bool request = record.Is("request");
  const bool content = !request && !record.Is("metadata");
  const bool repeats = (request && has_request_) || (content && has_content_);
  if (begun_ && (address.empty() || address != address_ || repeats)) return false;
  begun_ = true;
  address_ = address;
  has_request_ |= request;
  has_content_ |= content;
  block_left_ = BlockLength(record.headers).value_or(0);
  return true;
}

bool WarcScanner::Scan(std::string_view text, size_t& at) {
  while (at < text.size()) {
    if (block_left_ > 0) {
      const size_t passed = std::min<uint64_t>(block_left_, text.size() - at);
      at += passed;
      block_left_ -= passed;
      continue;
    }
    const size_t end = std::min(text.find('\n', at), text.size() - 1) + 1;
    header_ += text.substr(at, std::min(end - at, kMaxHeaderBytes - header_.size()));
    header_bytes_ += end - at;
    at = end;
    if (text[end - 1] != '\n') break;
    if (!BeginsAsWarc(header_) || header_.size() == kMaxHeaderBytes) {
      if (header_.find_first_not_of("\r\n") != header_.npos) address_.clear();
    } else if (!header_.ends_with("\n\r\n") && !header_.ends_with("\n\n")) {
      continue;
    } else if (!Join()) {
      // After a record past the size limit, the start of this header may be gone.
      at -= std::min(at, header_bytes_);
      header_.clear();
      header_bytes_ = 0;
      begun_ = has_request_ = has_content_ = false;
      return true;
    }
    header_.clear();
    header_bytes_ = 0;
  }
  return false;
}

std::optional<size_t> WarcScanner::Leftover() const {
  if (block_left_ > 0) return std::nullopt;
  const bool next = BeginsAsWarc(header_) || (header_.starts_with('W') && header_.size() < 12);
  return next ? header_bytes_ : 0;
}

}  // namespace nearkin
