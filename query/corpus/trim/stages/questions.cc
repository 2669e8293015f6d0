#include "query/corpus/trim/stages/questions.h"

#include "query/corpus/trim/stages/stages.h"

namespace nearkin {
namespace {

constexpr size_t kRememberedBytes = 2 << 20;
constexpr size_t kRememberedSpellings = 1 << 15;

}  // namespace

absl::Status Questions::Confirm(uint64_t source, uint32_t words, std::string_view spelling) {
  if (spelled_.size() > kRememberedBytes || spellings_.size() == kRememberedSpellings) {
    spellings_.clear();
    spelled_.clear();
  }
  const auto [asked, fresh] = spellings_.try_emplace({source, words});
  Span& place = asked->second;
  if (!fresh) {
    collided_ |= std::string_view(spelled_).substr(place.begin, place.size()) != spelling;
    return absl::OkStatus();
  }
  place.begin = spelled_.size();
  place.end = spelled_.append(spelling).size();
  return Send({Question::Kind::kConfirm, source, words, spelling});
}

absl::StatusOr<uint64_t> Questions::Place(uint64_t source, uint32_t words) {
  if (waiting_.size() == kRememberedPlaces) NK_RETURN_IF_ERROR(Flush());
  const auto [asked, fresh] = places_.try_emplace({source, words}, waiting_.size());
  if (fresh) waiting_.push_back({Question::Kind::kPlace, source, words, "", next_serial_++});
  Question& question = waiting_[asked->second];
  ++question.uses;
  return question.serial;
}

absl::Status Questions::Flush() {
  for (const Question& question : waiting_) NK_RETURN_IF_ERROR(Send(question));
  waiting_.clear();
  places_.clear();
  return absl::OkStatus();
}

absl::Status Questions::Send(const Question& question) {
  message_.clear();
  question.Encode(message_);
  return out_.Add(kFirstBox + PieceAt(counts_, question.position), message_);
}

}  // namespace nearkin
