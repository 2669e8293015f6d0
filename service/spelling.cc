#include "service/spelling.h"

#include <map>

#include "service/catalogue.h"
#include "service/serving.h"

namespace nearkin {
namespace {

// Null if no job has it. Its `set` and `get` are gone.
const Field* AnyFieldNamed(std::string_view name) {
  static const auto* const known = [] {
    auto* found = new std::map<std::string_view, Field>;
    const auto learn = [&]<typename Request>() {
      const Declared<Request> job;
      for (Field field : job.fields.all()) {
        field.set = nullptr;
        field.get = nullptr;
        found->try_emplace(field.name, std::move(field));
      }
    };
    AllJobs::ForEach(learn);
    JobList<ServeRequest, UserRequest, TokenRequest>::ForEach(learn);
    return found;
  }();
  const auto found = known->find(name);
  return found == known->end() ? nullptr : &found->second;
}

}  // namespace

std::string SpellFields(std::string_view message, FieldSpeller spell) {
  std::string spelled;
  while (spell != nullptr) {
    const size_t open = message.find('`');
    const size_t close = open == message.npos ? open : message.find('`', open + 1);
    if (close == message.npos) break;
    const std::string_view inner = message.substr(open + 1, close - open - 1);
    const size_t equals = inner.find('=');
    const Field* field = AnyFieldNamed(inner.substr(0, equals));
    // If this is no field, its closing backtick may open one.
    spelled += message.substr(0, field != nullptr ? open : close);
    message.remove_prefix(field != nullptr ? close + 1 : close);
    if (field == nullptr) continue;
    spelled += spell(*field,
                     equals == inner.npos ? std::nullopt : std::optional(inner.substr(equals + 1)));
  }
  return spelled += message;
}

}  // namespace nearkin
