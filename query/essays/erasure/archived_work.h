// Finds one student's work among the essays that `check` has added to an index.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "query/essays/authors/author.h"

namespace nearkin {

struct ArchivedEssay {
  std::string label;
  std::string id;
  Author author;
};

// Each is of places among the essays.
struct ArchivedWork {
  std::vector<size_t> theirs;
  // Of group mates, joint authors and namesakes: the author without the student's name and ids.
  std::map<size_t, Author> cleared;
  std::vector<size_t>
      doubtful;  // They stay, though they bear the name in their author or their id.
};

// `student` is a name or an id. With a label, only work under it is theirs. Fails if nobody fits,
// or two who may be different people: those whom a download or a roster told apart, or a system
// numbers differently.
absl::StatusOr<ArchivedWork> FindArchivedWork(std::span<const ArchivedEssay> essays,
                                              std::string_view student,
                                              const std::optional<std::string>& label);

}  // namespace nearkin
