#include "query/corpus/trim/origins.h"

#include <algorithm>
#include <span>

#include "core/base/bytes.h"

namespace nearkin {

Origins::Origins(std::string folder, size_t memory)
    : folder_(std::move(folder)), most_pages_(std::max<size_t>(memory / sizeof(Page), 1)) {}

absl::Status Origins::Trace(Copy copy, absl::FunctionRef<void(const Copy&)> take) {
  while (copy.words > 0) {
    // A copy may overlap its source, whose later words are then its own earlier parts.
    NK_ASSIGN_OR_RETURN(const Copy found, Find(copy.source, copy.position));
    const Copy part = {copy.position, found.source, std::min(found.words, copy.words), copy.kind};
    take(part);
    NK_RETURN_IF_ERROR(Remember(part));
    copy = {part.end(), copy.source + part.words, copy.words - part.words, copy.kind};
  }
  return absl::OkStatus();
}

absl::StatusOr<Copy> Origins::Find(uint64_t position, uint64_t limit) {
  const size_t later = std::ranges::upper_bound(starts_, position) - starts_.begin();
  std::span<const Copy> parts;
  if (later == starts_.size()) {
    parts = last_page_;
  } else {
    limit = starts_[later];
    if (later > 0) {
      NK_ASSIGN_OR_RETURN(const Page* page, Load(later - 1, /*fresh=*/false));
      parts = page->parts;
    }
  }
  const auto next = std::ranges::upper_bound(parts, position, {}, &Copy::end);
  if (next != parts.end() && next->position <= position) {
    return Copy{position, next->source + (position - next->position),
                static_cast<uint32_t>(next->end() - position)};
  }
  if (next != parts.end()) limit = next->position;
  return Copy{position, position,
              static_cast<uint32_t>(std::min<uint64_t>(limit - position, UINT32_MAX))};
}

absl::Status Origins::Remember(const Copy& part) {
  if (!last_page_.empty() && last_page_.back().RunsInto(part)) {
    last_page_.back().words += part.words;
    return absl::OkStatus();
  }
  if (last_page_.size() == kPageParts) {
    NK_ASSIGN_OR_RETURN(Page* const page, Load(starts_.size() - 1, /*fresh=*/true));
    std::ranges::copy(last_page_, page->parts.begin());
    last_page_.clear();
  }
  if (last_page_.empty()) starts_.push_back(part.position);
  last_page_.push_back(part);
  return absl::OkStatus();
}

absl::StatusOr<Origins::Page*> Origins::Load(size_t number, bool fresh) {
  if (number % most_pages_ == cache_.size()) return &cache_.emplace_back(Page{number, false});
  Page& page = cache_[number % most_pages_];
  if (page.number == number) return &page;
  if (!file_.is_open()) {
    NK_ASSIGN_OR_RETURN(file_, File::CreateTemporary(folder_));
  }
  if (!page.saved)
    NK_RETURN_IF_ERROR(file_.WriteAt(page.number * sizeof(Parts), AsBytes(page.parts)));
  page.number = number;
  page.saved = !fresh;
  if (!fresh) {
    NK_RETURN_IF_ERROR(file_.ReadAt(number * sizeof(Parts),
                                    {reinterpret_cast<char*>(page.parts.data()), sizeof(Parts)}));
  }
  return &page;
}

}  // namespace nearkin
