#include "server/school/intake.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>
#include <set>

#include "indexer/input/streams/names.h"
#include "query/essays/authors/entry_name.h"
#include "server/data/upload.h"

namespace nearkin::server {
namespace {

using SameName = IntakeOptions::SameName;

struct Held {
  int64_t id;
  std::string sha256;
  bool replaced;
};

// "class.zip/" and the rest. The first is empty for a loose file.
std::pair<std::string, std::string> SplitOutermost(const std::string& name) {
  const size_t size = name.find('/') + 1;
  return {name.substr(0, size), name.substr(size)};
}

// The same for "class.zip/" and "class (1).zip/".
std::string_view Stem(std::string_view outermost) {
  return Trim(outermost.substr(0, outermost.find_first_of("(./")));
}

class Intake {
 public:
  Intake(Database& database, int64_t assignment, const User& user, const IntakeOptions& options)
      : database_(database), assignment_(assignment), user_(user), options_(options) {}

  absl::StatusOr<IntakeCounts> Take(std::span<SchoolFile> files) {
    NK_ASSIGN_OR_RETURN(const std::vector<Row> rows,
                        database_.Query("SELECT role, name, id, sha256, state = 'replaced' "
                                        "FROM files WHERE assignment = ?",
                                        {assignment_}));
    for (const Row& row : rows)
      held_.insert({{row.Text(0), row.Text(1)}, {row.Integer(2), row.Text(3), row.Flag(4)}});
    if (options_.replaces != 0) {
      NK_RETURN_IF_ERROR(StandIn(files));
    } else {
      FollowEarlierDownloads(files);
      for (SchoolFile& file : files) NK_RETURN_IF_ERROR(Place(file));
    }
    if (counts_.added + counts_.replaced == 0) return counts_;
    NK_RETURN_IF_ERROR(database_.Run("UPDATE assignments SET revision = revision + 1 WHERE id = ?",
                                     {assignment_}));
    return counts_;
  }

 private:
  absl::Status StandIn(std::span<SchoolFile> files) {
    const auto old = std::ranges::find_if(held_, [&](const auto& entry) {
      return entry.second.id == static_cast<int64_t>(options_.replaces) && !entry.second.replaced;
    });
    if (old == held_.end()) return Missing("the file to replace is no longer in this assignment.");
    if (files.size() != 1 || files[0].role != old->first.first)
      return BadRequest("one file is replaced by one other. Choose a single file, and not a zip.");
    // In the old one's folder, since that may say whose it is.
    SchoolFile& file = files[0];
    const std::string& name = old->first.second;
    Rename(file, name.substr(0, name.rfind('/') + 1).append(BaseName(file.name)));
    old->second.replaced = true;
    const std::string wanted = file.name;
    for (size_t number = 2; Current(file) != nullptr; ++number)
      Rename(file, NumberedName(wanted, number));
    return Add(file, &old->second);
  }

  // A second download of the class, "class (1).zip", has most of the first one's files under the
  // same paths. It gets that one's name, so that its files meet their earlier selves.
  void FollowEarlierDownloads(std::span<SchoolFile> files) {
    // By path and hash. A course system's path says whose file it is, so there any hash will do.
    std::map<std::pair<std::string, std::string>, std::set<std::string>> holders;
    std::map<std::string, size_t> sizes;
    for (const auto& [key, held] : held_) {
      const auto [outer, inner] = SplitOutermost(key.second);
      if (key.first != role::kEssays || outer.empty()) continue;
      holders[{inner, held.sha256}].insert(outer);
      holders[{inner, ""}].insert(outer);
      sizes[outer] += !held.replaced;
    }
    std::map<std::pair<std::string, std::string>, size_t> shared;  // By the new and the earlier.
    for (const SchoolFile& file : files) {
      const auto [outer, inner] = SplitOutermost(file.name);
      if (file.role != role::kEssays || outer.empty()) continue;
      // "ben.zip" may have all that "ada.zip" has, and is no download.
      const bool names_author = !ParseEntryNames(file.name).empty();
      for (const std::string& earlier : holders[{inner, names_author ? "" : file.sha256}])
        shared[{outer, earlier}] += names_author || Stem(outer) == Stem(earlier);
    }
    std::map<std::string, std::string> follows;
    for (const auto& [two, count] : shared) {
      if (count >= kFewestInDownload && 2 * count > sizes[two.second]) follows.insert(two);
    }
    for (SchoolFile& file : files) {
      const auto [outer, inner] = SplitOutermost(file.name);
      if (file.role != role::kEssays || outer.empty()) continue;
      const std::set<std::string>& same = holders[{inner, file.sha256}];
      if (const auto earlier = follows.find(outer); earlier != follows.end()) {
        Rename(file, earlier->second + inner);
        again_.insert(earlier->second);
      } else if (!same.empty() && !same.contains(outer) && !ParseEntryNames(file.name).empty()) {
        Rename(file, *same.begin() + inner);  // One student's unchanged file is never new.
      }
    }
  }

  absl::Status Place(SchoolFile& file) {
    // Where the name is that of one student's file, or of what the teacher handed out.
    const bool settled = file.role != role::kEssays || !ParseEntryNames(file.name).empty() ||
                         again_.contains(SplitOutermost(file.name).first);
    const bool keep = !settled && options_.same_name == SameName::kKeep;
    const bool replace = settled || options_.same_name == SameName::kReplace;
    const std::string wanted = file.name;
    for (size_t number = 2;; ++number) {
      Held* current = Current(file);
      const bool twin = current != nullptr && fresh_.contains(current->id);
      if (!keep && !twin && HasBeenHere(file, current)) {
        ++counts_.unchanged;
        return absl::OkStatus();
      }
      if (file.role == role::kRoster) return Add(file, CurrentRoster());
      if (current == nullptr || (replace && !twin)) return Add(file, current);
      Rename(file, NumberedName(wanted, number));
    }
  }

  // A download still has the essay that a teacher replaced by hand, and must not bring it back.
  bool HasBeenHere(const SchoolFile& file, const Held* current) const {
    if (file.role != role::kEssays || options_.same_name == SameName::kReplace)
      return current != nullptr && current->sha256 == file.sha256;
    const auto [first, last] = held_.equal_range({file.role, file.name});
    return std::any_of(first, last, [&](auto& held) { return held.second.sha256 == file.sha256; });
  }

  Held* Current(const SchoolFile& file) {
    const auto [first, last] = held_.equal_range({file.role, file.name});
    const auto found = std::find_if(first, last, [](auto& held) { return !held.second.replaced; });
    return found == last ? nullptr : &found->second;
  }

  Held* CurrentRoster() {
    const auto found = std::ranges::find_if(held_, [](const auto& held) {
      return held.first.first == role::kRoster && !held.second.replaced;
    });
    return found == held_.end() ? nullptr : &found->second;
  }

  static void Rename(SchoolFile& file, std::string name) {
    file.problem = absl::StrReplaceAll(file.problem, {{file.name, name}});
    file.name = std::move(name);
  }

  absl::Status Add(const SchoolFile& file, Held* old) {
    if (old != nullptr) {
      old->replaced = true;
      NK_RETURN_IF_ERROR(
          database_.Run("UPDATE files SET state = 'replaced' WHERE id = ?", {old->id}));
    }
    NK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file.path));
    NK_ASSIGN_OR_RETURN(
        const Row row,
        database_.QueryOne(
            "INSERT INTO files (assignment, role, name, state, size, sha256, problem, added, "
            "added_by) VALUES (?, ?, ?, 'current', ?, ?, ?, ?, ?) RETURNING id",
            {assignment_, file.role, file.name, std::ssize(bytes), file.sha256, file.problem, now_,
             user_.shown_name()}));
    const int64_t id = row.Integer(0);
    NK_RETURN_IF_ERROR(database_.Run("INSERT INTO contents VALUES (?, ?)", {id, Blob{bytes}}));
    held_.insert({{file.role, file.name}, {id, file.sha256, false}});
    fresh_.insert(id);
    ++(old != nullptr ? counts_.replaced : counts_.added);
    return old != nullptr ? Inherit(id, old->id) : absl::OkStatus();
  }

  // The student, and a mark to follow up. Nobody has reviewed the new file.
  absl::Status Inherit(int64_t file, int64_t old) {
    NK_RETURN_IF_ERROR(
        database_.Run("UPDATE files SET student = o.student, "
                      "corrected = o.corrected OR (o.student IS NOT NULL AND o.name != files.name) "
                      "FROM files o WHERE files.id = ? AND o.id = ?",
                      {file, old}));
    return database_.Run(
        "INSERT INTO marks (file, state, note, since, made, made_by) "
        "SELECT ?, state, note, since, made, made_by FROM marks WHERE state = 'follow-up' "
        "AND id = (SELECT max(id) FROM marks WHERE file = ?)",
        {file, old});
  }

  static constexpr size_t kFewestInDownload = 2;

  Database& database_;
  const int64_t assignment_;
  const User& user_;
  const IntakeOptions& options_;
  const std::string now_ = Timestamp();

  std::multimap<std::pair<std::string, std::string>, Held> held_;  // By role and name.
  std::set<int64_t> fresh_;                                        // Those of this upload.
  std::set<std::string> again_;  // The downloads that this upload has again.
  IntakeCounts counts_;
};

}  // namespace

absl::StatusOr<IntakeCounts> TakeIn(Database& database, int64_t assignment, const User& user,
                                    std::span<SchoolFile> files, const IntakeOptions& options) {
  return Intake(database, assignment, user, options).Take(files);
}

}  // namespace nearkin::server
