#include "query/corpus/jobs/workspace.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "core/platform/machine.h"
#include "query/corpus/jobs/stage.h"
#include "storage/files/temporary.h"

namespace nearkin {
namespace {

// Says that the folder is nearkin's own, and so may be cleared, and since which boot it is in use.
std::string Sign(const WorkPaths& paths) { return fmt::format("{}/{}", paths.root, kWorkSign); }
// Says that the output's entries are this job's, moved there before it was stopped.
std::string Publishing(const WorkPaths& paths) { return paths.root + "/publishing"; }

absl::Status WriteSign(const WorkPaths& paths) {
  NK_ASSIGN_OR_RETURN(File sign, File::Create(Sign(paths)));
  return sign.Write(BootId());
}

}  // namespace

absl::StatusOr<Workspace> Workspace::Temporary() {
  Workspace space;
  NK_ASSIGN_OR_RETURN(space.paths_.root, MakeTemporaryFolder());
  NK_ASSIGN_OR_RETURN(space.lock_, File::OpenToRead(space.paths_.root));
  return space;
}

absl::StatusOr<Workspace> Workspace::InOutput(const std::string& output,
                                              std::vector<std::string_view> logs, bool overwrite) {
  Workspace space;
  space.output_ = output;
  space.logs_ = std::move(logs);
  space.paths_ = WorkPaths::InOutput(output);
  space.made_output_ = !Exists(output);
  NK_RETURN_IF_ERROR(MakeFolder(output));
  NK_ASSIGN_OR_RETURN(File lock, File::OpenToRead(output));
  NK_ASSIGN_OR_RETURN(const bool locked, lock.TryLock());
  if (!locked) return Busy("{}: another command is writing here. Wait for it to end.", output);

  const WorkPaths& paths = space.paths_;
  space.overwrite_ = overwrite || space.publishing();
  NK_RETURN_IF_ERROR(CheckReplaceable(output, space.logs_, space.overwrite_));
  if (!Exists(Sign(paths)) && rmdir(paths.root.c_str()) != 0 && errno != ENOENT) {
    return BadRequest("{}: nearkin needs this name for its working files. Name another folder.",
                      paths.root);
  }
  NK_RETURN_IF_ERROR(MakeFolder(paths.root));
  if (!Exists(Sign(paths))) NK_RETURN_IF_ERROR(WriteSign(paths));
  space.lock_ = std::move(lock);
  return space;
}

Workspace::~Workspace() {
  // With no plan there is nothing to resume.
  if (!lock_.is_open() || (!output_.empty() && Exists(paths_.plan()))) return;
  RemoveAll(paths_.root).IgnoreError();
  if (made_output_) rmdir(output_.c_str());
}

absl::Status Workspace::Adopt(const std::string& fingerprint, bool resumable, Observer& observer) {
  const absl::StatusOr<std::string> earlier = ReadFile(paths_.plan());
  if (resumable && earlier.ok() && *earlier == fingerprint) {
    observer.Note(fmt::format("{}: resuming an unfinished run.", output_));
    // The result is synced only at the end, so what was written before a restart is written again.
    const bool restarted = ReadFile(Sign(paths_)).value_or("") != BootId();
    for (const auto& entry : std::filesystem::directory_iterator(paths_.tasks())) {
      const std::string name = entry.path().filename();
      if (name.starts_with(AtomicFile::kUnfinished) ||
          (restarted && name.starts_with(kWriteStage))) {
        NK_RETURN_IF_ERROR(RemoveAll(entry.path()));
      }
    }
    return WriteSign(paths_);
  }
  if (earlier.ok()) {
    observer.Note(fmt::format(
        "{}: the inputs or options are not those of the unfinished run, so it starts again.",
        output_));
  }
  if (publishing()) NK_RETURN_IF_ERROR(ClearResult(output_));
  for (const std::string& stale :
       {paths_.plan(), Publishing(paths_), paths_.tasks(), paths_.result("")}) {
    NK_RETURN_IF_ERROR(RemoveAll(stale));
  }
  NK_RETURN_IF_ERROR(MakeFolder(paths_.tasks()));
  NK_RETURN_IF_ERROR(MakeFolder(paths_.result(kKeptFolder)));
  NK_ASSIGN_OR_RETURN(AtomicFile plan, AtomicFile::Create(paths_.plan()));
  NK_RETURN_IF_ERROR(plan.file().Write(fingerprint));
  return plan.Commit(/*durable=*/false);
}

void Workspace::Abandon() { RemoveAll(paths_.plan()).IgnoreError(); }

absl::Status Workspace::AddToResult(std::string_view name, std::string_view bytes) const {
  NK_ASSIGN_OR_RETURN(File file, File::Create(paths_.result(name)));
  return file.Write(bytes);
}

bool Workspace::publishing() const { return Exists(Publishing(paths_)); }

absl::Status Workspace::Publish() {
  if (!publishing()) {
    NK_RETURN_IF_ERROR(WriteContents(paths_.result(".")));
    NK_RETURN_IF_ERROR(SyncTree(paths_.result("")));
    // Someone may have put a file there during the run.
    NK_RETURN_IF_ERROR(CheckReplaceable(output_, logs_, overwrite_));
    NK_RETURN_IF_ERROR(ClearResult(output_));
    NK_RETURN_IF_ERROR(File::Create(Publishing(paths_)).status());
  }
  std::vector entries = {kContentsFile, kKeptFolder, kUnreadableFolder, kReportFile, kSummaryFile};
  entries.insert(entries.end() - 1, logs_.begin(), logs_.end());
  for (const std::string_view entry : entries) {
    const std::string target = fmt::format("{}/{}", output_, entry);
    if (entry == kSummaryFile) NK_RETURN_IF_ERROR(SyncParent(target));
    if (!Exists(paths_.result(entry))) continue;
    NK_RETURN_IF_ERROR(RemoveAll(target));
    NK_RETURN_IF_ERROR(Rename(paths_.result(entry), target));
  }
  NK_RETURN_IF_ERROR(SyncParent(paths_.root));
  for (const std::string& done : {Publishing(paths_), paths_.plan(), paths_.tasks(), paths_.root}) {
    NK_RETURN_IF_ERROR(RemoveAll(done));
  }
  return absl::OkStatus();
}

}  // namespace nearkin
