#include "indexer/output/record_editor.h"

#include <algorithm>

#include "indexer/input/streams/source.h"
#include "indexer/output/format_edits.h"

namespace nearkin {
namespace {

using Kind = RecordFormat::Kind;

std::string_view EndOf(std::string_view text) { return text.substr(text.size()); }

}  // namespace

RecordEditor::RecordEditor(const RecordRun& run, const InputOptions& options,
                           std::span<const AddedField> added, bool follows, Buffer<char>& out)
    : run_(run),
      format_(run.format()),
      options_(options),
      added_(added),
      out_(out),
      copied_(run.bytes().data()) {
  const std::string_view header = run.header();
  if (follows) {
    copied_ = !header.empty() ? EndOf(header).data()
                              : copied_ + std::min(format_.encoding.mark, run.bytes().size());
  } else if (!header.empty() && !added.empty()) {
    const std::string& encoding = format_.encoding.name;
    Replace(header, encoding,
            HeaderEdits(Decode(header, encoding, decoded_), format_.table, added));
  }
}

void RecordEditor::KeepUpTo(size_t end) {
  if (next_ < end && !kept_any_ && format_.kind == Kind::kJsonArray)
    Skip(first_joint_ = run_.joint(next_));
  kept_any_ |= next_ < end;
  next_ = end;
}

void RecordEditor::Drop(size_t i) {
  KeepUpTo(i);
  ++next_;
  const std::string_view raw = run_.raw(i);
  Skip(format_.kind == Kind::kJsonArray ? std::string_view(run_.joint(i).data(), EndOf(raw).data())
                                        : raw);
}

void RecordEditor::Change(size_t i, const Document& document, const RecordChange& change) {
  KeepUpTo(i + 1);
  const std::string_view raw = run_.raw(i);
  if (format_.kind == Kind::kWarc) {
    Skip(raw);
    return Append(out_, Splice(raw, WarcEdits(raw, options_, added_, change)));
  }
  // JSON's own reader mends stray bytes.
  if (format_.json() && format_.encoding.utf8()) {
    Skip(raw);
    return Append(out_, Splice(raw, JsonEdits(raw, options_, added_, change)));
  }
  const std::string_view text = Decode(raw, format_.encoding.name, decoded_);
  Replace(raw, format_.encoding.name,
          format_.json() ? JsonEdits(text, options_, added_, change)
          : format_.kind == Kind::kTable
              ? RowEdits(text, format_.table, document.parts, added_, change)
              : CutsWithin(change.cuts, {0, static_cast<uint32_t>(document.text.size())}));
}

void RecordEditor::Finish() {
  KeepUpTo(run_.size());
  Skip(EndOf(run_.bytes()));
  if (run_.unclosed()) Append(out_, Encode("\n]\n", format_.encoding.name));
}

void RecordEditor::Replace(std::string_view raw, const std::string& encoding,
                           const std::vector<Replacement>& edits) {
  Skip(raw);
  Append(out_, SpliceEncoded(raw, encoding, edits));
}

void RecordEditor::Skip(std::string_view part) {
  Append(out_, std::string_view(copied_, part.data()));
  copied_ = EndOf(part).data();
}

void CompressRecords(const RecordFormat& format, std::string_view bytes, Compressor& compressor,
                     Buffer<char>& out) {
  // Readers of WARC seek to a record, so each is a member of its own.
  const bool singly = format.kind == Kind::kWarc && (format.compression == Compression::kGzip ||
                                                     format.compression == Compression::kZstd);
  while (!bytes.empty()) {
    std::string_view rest = bytes;
    if (!singly || !WarcRecord::Take(rest).ok()) rest = {};
    compressor.Append(format.compression, bytes.substr(0, bytes.size() - rest.size()), out);
    bytes = rest;
  }
}

absl::Status CutTextFile(std::string_view stored, const InputOptions& options,
                         std::span<const TextCut> cuts, Buffer<char>& out) {
  Buffer<char> bytes;
  NK_RETURN_IF_ERROR(Source::Decompress(Source::Of(stored))->ReadAll(bytes, stored.size()));
  NK_ASSIGN_OR_RETURN(const Encoding encoding, DeclaredEncoding(View(bytes), options.encoding));
  const std::string cut = SpliceEncoded(View(bytes).substr(encoding.mark), encoding.name,
                                        CutsWithin(cuts, {0, ~uint32_t{0}}));
  bytes.resize(encoding.mark);
  Append(bytes, cut);
  out.clear();
  Compressor().Append(RecogniseCompression(stored), View(bytes), out);
  return absl::OkStatus();
}

}  // namespace nearkin
