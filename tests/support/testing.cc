#include "tests/support/testing.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace nearkin {

namespace fs = std::filesystem;

Scratch::Scratch() : root_(fs::temp_directory_path() / "nearkin-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::Write(std::string_view name, std::string_view bytes) const {
  std::string path = Path(name);
  fs::create_directories(fs::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string Scratch::Read(std::string_view name) const {
  std::ifstream file(Path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + Path(name));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void ProblemLog::Problem(const absl::Status& problem) {
  const std::lock_guard lock(mutex_);
  messages.emplace_back(Message(problem));
}

std::vector<std::string> RandomWords(Random& random, size_t count) {
  std::vector<std::string> words(count);
  for (std::string& word : words) {
    word.resize(5 + random.Below(5));
    for (char& letter : word) letter = static_cast<char>('a' + random.Below(26));
  }
  return words;
}

std::string Join(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

}  // namespace nearkin
