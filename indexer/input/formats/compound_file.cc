#include "indexer/input/formats/compound_file.h"

#include <algorithm>
#include <vector>

#include "indexer/input/streams/encoding.h"

namespace nearkin {
namespace {

// Places in the header.
constexpr size_t kSectorShift = 0x1E, kFirstDirectory = 0x30, kLeastLargeStream = 0x38,
                 kFirstSmallTable = 0x3C, kFirstTableList = 0x44, kTableList = 0x4C;
constexpr size_t kHeaderBytes = 512;
// Places in an entry of the directory, which is a tree.
constexpr size_t kNameBytes = 0x40, kLeft = 0x44, kRight = 0x48, kChild = 0x4C, kFirstSector = 0x74,
                 kStreamBytes = 0x78;
constexpr size_t kEntryBytes = 128;
constexpr size_t kSmallSectorBytes = 64;

}  // namespace

std::string_view BytesAt(std::string_view bytes, size_t at, size_t size) {
  return bytes.substr(std::min(at, bytes.size()), size);
}

uint32_t NumberAt(std::string_view bytes, size_t at, size_t size) {
  uint32_t number = 0;
  int shift = 0;
  for (const uint8_t byte : BytesAt(bytes, at, std::min(size, sizeof number))) {
    number |= uint32_t{byte} << shift;
    shift += 8;
  }
  return number;
}

std::string EncodingOfCodePage(int number) {
  const std::string name = fmt::format("windows-{}", number);
  return DeclaredEncoding("", name).ok() ? name : "";
}

// A chain that loops ends when it is as long as all the sectors.
std::string CompoundFile::Sectors::Chain(uint32_t first, size_t most) const {
  std::string chain;
  most = std::min(most, bytes.size());
  for (size_t at = first; chain.size() < most && at * size < bytes.size();) {
    chain += bytes.substr(at * size, std::min(size, most - chain.size()));
    if (4 * at >= table.size()) break;
    at = NumberAt(table, 4 * at, 4);
  }
  return chain;
}

CompoundFile::CompoundFile(std::string_view bytes) : header_(bytes.substr(0, kHeaderBytes)) {
  const size_t size = large_.size = NumberAt(header_, kSectorShift, 2) == 12 ? 4096 : 512;
  large_.bytes = BytesAt(bytes, size);
  const size_t sectors = large_.bytes.size() / size + 1;
  // The list of the table's sectors begins in the header, and each further part names the next.
  std::string_view list = BytesAt(header_, kTableList);
  for (size_t next = NumberAt(header_, kFirstTableList, 4), parts = 0;
       !list.empty() && parts < sectors; ++parts) {
    for (size_t at = 0; at < list.size() && large_.table.size() < 4 * sectors; at += 4) {
      large_.table += BytesAt(large_.bytes, NumberAt(list, at, 4) * size, size);
    }
    list = BytesAt(large_.bytes, next * size, size - 4);
    next = NumberAt(large_.bytes, next * size + size - 4, 4);
  }

  directory_ = large_.Chain(NumberAt(header_, kFirstDirectory, 4), bytes.size());
  std::vector<bool> seen(directory_.size() / kEntryBytes);
  for (std::vector<size_t> waiting = {NumberAt(directory_, kChild, 4)}; !waiting.empty();) {
    const size_t number = waiting.back();
    waiting.pop_back();
    if (number >= seen.size() || seen[number]) continue;
    seen[number] = true;
    const std::string_view entry = BytesAt(directory_, number * kEntryBytes, kEntryBytes);
    const size_t length = std::clamp<size_t>(NumberAt(entry, kNameBytes, 2), 2, kNameBytes) - 2;
    std::string name;
    entries_.emplace(Decode(entry.substr(0, length), "UTF-16LE", name), number * kEntryBytes);
    waiting.insert(waiting.end(), {NumberAt(entry, kLeft, 4), NumberAt(entry, kRight, 4)});
  }
}

std::string CompoundFile::Read(const std::string& name) const {
  const auto entry = entries_.find(name);
  if (entry == entries_.end()) return "";
  const uint32_t first = NumberAt(directory_, entry->second + kFirstSector, 4);
  const size_t size = NumberAt(directory_, entry->second + kStreamBytes, 4);
  if (size >= NumberAt(header_, kLeastLargeStream, 4)) return large_.Chain(first, size);
  // Short streams lie in small sectors, inside the stream of the top folder itself.
  const std::string all =
      large_.Chain(NumberAt(directory_, kFirstSector, 4), NumberAt(directory_, kStreamBytes, 4));
  const Sectors small = {all, kSmallSectorBytes,
                         large_.Chain(NumberAt(header_, kFirstSmallTable, 4), all.size())};
  return small.Chain(first, size);
}

}  // namespace nearkin
