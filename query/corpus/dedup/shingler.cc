#include "query/corpus/dedup/shingler.h"

#include <algorithm>

#include "core/base/sort.h"
#include "core/text/signs.h"
#include "query/corpus/dedup/given_texts.h"

namespace nearkin {
namespace {

constexpr size_t kSliceBytes = 1 << 20;
// The analyzer combines nothing across these.
constexpr std::string_view kBreaks = " \n";

}  // namespace

absl::StatusOr<TemplateShingles> ReadTemplates(const DedupOptions& options) {
  const JoinOptions& join = options.join;
  InputOptions input = join.input;
  if (input.format != InputFormat::kText) input.format = InputFormat::kAuto;
  TemplateShingles all;
  Analyzer analyzer(join.text);
  const auto take = [&](const Document& document) {
    analyzer.Analyze(document.text);
    if (join.text.chars == 0 && std::ssize(analyzer.words()) < join.text.shingle) {
      return BadRequest("{}: this `template` has fewer words than a shingle, which is {}.",
                        document.id, join.text.shingle);
    }
    all.insert(analyzer.shingles().begin(), analyzer.shingles().end());
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(
      ReadGivenTexts("template", options.working_folder, join.templates, input, take));
  return all;
}

std::span<const uint64_t> Shingler::Shingles(std::string_view text) {
  std::span<const uint64_t> all;
  if (text.size() > 2 * kSliceBytes && !counted_) {
    all = AnalyzeInSlices(text);
  } else {
    analyzer_.Analyze(text);
    all = analyzer_.shingles();
  }
  if (left_out_.empty()) return all;
  own_.clear();
  for (const uint64_t shingle : all) {
    if (!left_out_.contains(shingle)) own_.push_back(shingle);
  }
  return own_.empty() ? all : own_;
}

bool Shingler::IsShort(std::string_view text) const {
  if (analyzer_.options().symbols || text.size() >= kSliceBytes) return false;
  const size_t all = analyzer_.shingles().size();
  const size_t own = own_.empty() ? all : own_.size();  // A template's words do not count.
  return analyzer_.words().size() * own < kShortTextWords * all;
}

std::span<const uint64_t> Shingler::AnalyzeInSlices(std::string_view text) {
  const TextOptions& options = analyzer_.options();
  const size_t width = options.chars > 0 ? options.chars : options.shingle;
  distinct_.clear();
  distinct_.reserve(text.size() / 4);  // Address space, so that prose is never copied to grow.
  size_t sorted = 0;
  for (size_t done = 0, overlap = 4096; done < text.size();) {
    // A slice begins with enough of the last one for every shingle to lie whole in one of them.
    size_t begin = done;
    for (; begin > 0; overlap *= 2) {
      begin = done > overlap ? text.find_last_of(kBreaks, done - overlap) + 1 : 0;
      analyzer_.Analyze(text.substr(begin, done - begin));
      if (analyzer_.words().size() >= width) break;
    }
    done =
        std::min(text.size(), text.find_first_of(kBreaks, done + std::max(kSliceBytes, overlap)));
    analyzer_.Analyze(text.substr(begin, done - begin));
    if (analyzer_.words().size() < width && done < text.size()) continue;
    Append(distinct_, analyzer_.shingles());
    if (distinct_.size() < sorted + sorted / 2 + kSliceBytes) continue;
    distinct_.resize(sorted = SortDistinct(distinct_));
  }
  return distinct_;
}

}  // namespace nearkin
