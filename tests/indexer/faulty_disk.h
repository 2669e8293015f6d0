// A file system that fails on request, and knows what a power cut would leave.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace rocksdb {
class Env;
}

namespace nearkin {

// The bytes of each file by its path within a folder. A path that ends in '/' is a folder.
using Image = std::map<std::string, std::string>;

Image ReadImage(const std::string& folder);
// Replaces the folder.
void WriteImage(const std::string& folder, const Image& image);

// Watches one folder, in which all is durable at first. It never really syncs, so it is quick.
class FaultyDisk {
 public:
  explicit FaultyDisk(std::string folder);
  ~FaultyDisk();

  rocksdb::Env* env() const;

  // Called before each create, write, sync, link, rename and delete, which fails if it returns
  // false. A write that fails leaves half its bytes.
  std::function<bool(const std::string& step)> allow = [](const std::string&) { return true; };

  // Files have only the bytes that were synced. Folders have only the names that were synced, or
  // with `names_survive` those that they have now.
  Image AfterPowerCut(bool names_survive) const;

 private:
  class Files;

  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace nearkin
