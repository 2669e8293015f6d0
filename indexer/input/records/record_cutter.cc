#include "indexer/input/records/record_cutter.h"

#include <algorithm>

#include "indexer/input/streams/limits.h"

namespace nearkin {
namespace {

using Kind = RecordFormat::Kind;

constexpr std::string_view kBlanks = " \t\r\n\x1A";
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

}  // namespace

RecordCutter::RecordCutter(RecordFormat format, std::unique_ptr<Source> source, uint64_t first_line)
    : format_(std::make_shared<const RecordFormat>(std::move(format))),
      source_(std::move(source)),
      rows_(format_->table.dialect),
      line_(first_line) {}

void RecordCutter::Fill(Buffer<char>& bytes, size_t size) {
  size_t have = bytes.size();
  if (size + JsonRecordParser::kPadding > bytes.capacity()) {
    // Straight to the limit once a record is long: untouched pages cost nothing, and copies do.
    const size_t room = size > 16 * kBlockBytes ? kMaxInputBytes + kBlockBytes : 2 * size;
    Buffer<char> larger;
    larger.reserve(std::max(size, room) + JsonRecordParser::kPadding);
    Append(larger, bytes);
    bytes.swap(larger);
  }
  bytes.resize(size);
  do {
    const size_t count = source_->Read(std::span(bytes).subspan(have));
    ended_ = count == 0;
    have += count;
  } while (!ended_ && have < size && !source_->live());
  bytes.resize(have);
}

std::string_view RecordCutter::Narrow(const Buffer<char>& bytes) {
  const Encoding& encoding = format_->encoding;
  if (encoding.unit == 1) return View(bytes);
  const size_t low = encoding.big_endian ? encoding.unit - 1 : 0;
  for (size_t at = narrow_.size() * encoding.unit; at + encoding.unit <= bytes.size();
       at += encoding.unit) {
    char high = 0;
    for (size_t i = 0; i < encoding.unit; ++i) high |= i == low ? 0 : bytes[at + i];
    narrow_.push_back(high == 0 && static_cast<int8_t>(bytes[at + low]) >= 0 ? bytes[at + low]
                                                                             : '?');
  }
  return View(narrow_);
}

bool RecordCutter::Scan(std::string_view text, size_t& at) {
  if (format_->kind == Kind::kTable) return rows_.Scan(text, at);
  if (format_->kind == Kind::kJsonArray) return elements_.Scan(text, at);
  if (format_->kind == Kind::kWarc) return captures_.Scan(text, at);
  const size_t end = text.find(format_->line_end, at);
  at = end == std::string_view::npos ? text.size() : end + 1;
  return end != std::string_view::npos;
}

RecordRun::Place RecordCutter::TakePlace(RecordRun& run, std::string_view text, size_t begin,
                                         size_t end) const {
  const size_t unit = format_->encoding.unit;
  const RecordRun::Place place{static_cast<uint32_t>(begin * unit),
                               static_cast<uint32_t>(end * unit),
                               static_cast<uint32_t>(run.lines_)};
  if (format_->kind == Kind::kJsonArray || format_->kind == Kind::kWarc) {
    run.lines_ += !skipping_;
    return place;
  }
  if (format_->kind != Kind::kTable) {
    run.lines_ += end > begin && text[end - 1] == format_->line_end;
    return place;
  }
  text = text.substr(0, end);
  for (size_t at = begin; (at = text.find(format_->line_end, at)) < end; ++at) ++run.lines_;
  return place;
}

size_t RecordCutter::PassJoint(std::string_view text, size_t begin, size_t end,
                               RecordRun::Place& joint) {
  text = text.substr(0, end);
  if (!std::exchange(array_opened_, true)) begin = std::min(text.find('[', begin), end - 1) + 1;
  const size_t element = std::min(text.find_first_not_of(", \t\r\n", begin), end);
  const size_t comma = text.substr(begin, element - begin).rfind(',');
  joint = {static_cast<uint32_t>(begin * format_->encoding.unit),
           static_cast<uint32_t>((begin + comma + 1) * format_->encoding.unit)};
  return element;
}

void RecordCutter::Add(RecordRun& run, std::string_view text, size_t begin, size_t end) {
  if (format_->kind == Kind::kJsonArray) {
    RecordRun::Place joint{};
    begin = PassJoint(text, begin, end, joint);
    if (elements_.closed()) return;
    run.joints_.push_back(joint);
    return run.places_.push_back(TakePlace(run, text, begin, end));
  }
  if (format_->kind == Kind::kWarc) {
    const auto document = WarcRecord::DocumentIn(text.substr(begin, end - begin));
    if (!document.ok() || *document) run.places_.push_back(TakePlace(run, text, begin, end));
    return;
  }
  const bool table = format_->kind == Kind::kTable;
  // Files that were joined end to end have a mark at each joint.
  if (text[begin] == kUtf8Mark[0] && text.substr(begin, end - begin).starts_with(kUtf8Mark)) {
    begin += kUtf8Mark.size();
  }
  const RecordRun::Place place = TakePlace(run, text, begin, end);
  if (table && rows_seen_++ <= format_->table.header_row) {
    if (rows_seen_ > format_->table.header_row) run.header_ = place;
    return;
  }
  const std::string_view record = text.substr(begin, end - begin);
  const bool blank = table ? IsEmptyRow(record, format_->table.dialect.separator)
                           : !record.starts_with('{') &&
                                 record.find_first_not_of(kBlanks) == std::string_view::npos;
  if (!blank) run.places_.push_back(place);
}

void RecordCutter::AddUnread(RecordRun& run, std::string_view text, size_t begin, size_t end,
                             absl::Status why) {
  if (format_->kind == Kind::kJsonArray) {
    const auto here = static_cast<uint32_t>(begin * format_->encoding.unit);
    RecordRun::Place& joint = run.joints_.emplace_back(RecordRun::Place{here, here});
    if (!skipping_ && !elements_.closed()) begin = PassJoint(text, begin, end, joint);
  }
  run.places_.push_back(TakePlace(run, text, begin, end));
  run.last_unread_ = std::move(why);
}

void RecordCutter::AddRest(RecordRun& run, std::string_view text, size_t begin, size_t bytes) {
  const size_t end = text.size();
  absl::Status fault = source_->status();
  run.unclosed_ = format_->kind == Kind::kJsonArray && !elements_.closed();
  if (run.unclosed_ || bytes % format_->encoding.unit != 0)
    fault.Update(BadInput("the file is cut off. Copy it again."));
  if (elements_.closed() && text.find_first_not_of(kBlanks, begin) != text.npos)
    fault.Update(BadInput("more follows the JSON array. Put each array in a file of its own."));
  // Only what follows a capture tells that it has ended.
  if (const auto left = captures_.Leftover();
      format_->kind == Kind::kWarc && left && begin + *left < end) {
    Add(run, text, begin, end - *left);
    begin = end - *left;
  }
  if (!fault.ok()) {
    AddUnread(run, text, begin, end, fault);
    run.places_.back().end = bytes;
  } else if (begin < end) {
    Add(run, text, begin, end);
  }
}

void RecordCutter::Next(RecordRun& run) {
  const size_t unit = format_->encoding.unit;
  run.format_ = format_;
  run.first_line_ = line_;
  run.lines_ = 0;
  run.header_ = {};
  run.last_unread_.reset();
  run.places_.clear();
  run.joints_.clear();
  run.unclosed_ = false;
  run.bytes_.clear();
  run.bytes_.reserve(carry_.size() + kBlockBytes + JsonRecordParser::kPadding);
  Append(run.bytes_, carry_);
  narrow_.clear();
  size_t begin = started_ ? 0 : format_->encoding.mark / unit;
  size_t at = std::max(begin, scanned_);
  started_ = true;

  std::string_view text;
  for (bool cut = false; !cut;) {
    if (at * unit + unit > run.bytes_.size()) Fill(run.bytes_, run.bytes_.size() + kBlockBytes);
    text = Narrow(run.bytes_);
    at = std::min(at, text.size());
    if (skipping_) {
      const bool ends = Scan(text, at);
      if (at > 0) AddUnread(run, text, 0, begin = at, absl::OkStatus());
      skipping_ = !ends;
      break;
    }
    for (; Scan(text, at); begin = at, cut = true) {
      if ((at - begin) * unit > kMaxInputBytes) {
        AddUnread(run, text, begin, at, TooLarge("record"));
        begin = at;
        cut = true;
        break;
      }
      Add(run, text, begin, at);
    }
    if (!cut && (at - begin) * unit > kMaxInputBytes) {
      AddUnread(run, text, begin, at, TooLarge("record"));
      begin = at;
      cut = skipping_ = true;
    }
    cut |= ended_;
  }

  done_ = ended_ && at == text.size() && !run.last_unread_;
  run.last_ = done_;
  run.broken_off_ = done_ && format_->compression != Compression::kNone && !source_->status().ok();
  const size_t used = done_ ? run.bytes_.size() : begin * unit;
  if (done_) AddRest(run, text, begin, used);
  carry_.clear();
  Append(carry_, View(run.bytes_).substr(used));
  run.bytes_.resize(used);
  scanned_ = at - begin;
  line_ += run.lines_;
  skipping_ &= !ended_;
}

}  // namespace nearkin
