// What the ways of writing a piece back, one for each kind of input, share.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <vector>

#include "indexer/input/streams/compression.h"
#include "query/corpus/jobs/write_back.h"

namespace nearkin {

// The keys of a write task's file.
inline constexpr size_t kLogKey = 0;
inline constexpr size_t kSetAsideKey = 1;   // Unread records, ready for unreadable/.
inline constexpr size_t kBrokenOffKey = 2;  // Anything, if the whole input is to be set aside.
inline constexpr size_t kSizeKey = 3;       // fixed64 of the bytes written, if there was no range.

// Where a piece's share of a file in kept/ or unreadable/ waits to be joined with the others.
std::string PartPath(const Job& job, size_t piece, std::string_view folder);

enum class Fate { kKept, kChanged, kDropped, kSetAside };

struct Writing : WriteTask {
  const Piece& source() const { return job.corpus().pieces[piece]; }
  absl::StatusOr<std::string> Target(std::string_view folder, size_t input = 0) const {
    return job.MakeOutputPath(folder, source().source + input);
  }
  // A whole file is written aside and then moved, since the same task may still be running on a
  // worker that was given up for lost.
  std::string Draft() const { return UnfinishedName(job.paths().tasks()); }
  absl::Status Place(const std::string& draft, std::string_view folder, size_t input = 0) const {
    NK_ASSIGN_OR_RETURN(const std::string path, Target(folder, input));
    return Rename(draft, path);
  }

  // What becomes of one record, which `parse` gives only if it must be read. Fills in `change` and
  // adds to `log`.
  absl::StatusOr<Fate> Judge(const Ruling* ruling, bool has_fields,
                             absl::FunctionRef<absl::StatusOr<const Document*>()> parse, int slot,
                             Change& change, std::string& log) const;
  // Files `log` and empties it; without `all`, only once it is large.
  absl::Status FileLog(std::string& log, bool all) const;
};

// What becomes of one block.
struct Rewritten {
  // For records, compressed as their file was. `lead` comes before `kept`.
  Buffer<char> lead;
  std::string_view kept;
  Buffer<char> set_aside;

  // For whole files.
  struct File {
    Fate fate;
    Buffer<char> changed;
  };
  std::vector<File> files;
};

// Reads the piece again, and gives `take` each block in order with what becomes of it.
absl::Status RewriteBlocks(const Writing& writing,
                           absl::FunctionRef<absl::Status(Block&, const Rewritten&)> take);

absl::Status WriteFiles(const Writing& writing);
absl::Status WriteArchive(const Writing& writing);
absl::Status WriteParquet(const Writing& writing);

}  // namespace nearkin
