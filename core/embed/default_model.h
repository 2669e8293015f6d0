// The model that `nearkin model install` fetches, as the Hugging Face hub has it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace nearkin {

struct DefaultModel {
  struct File {
    std::string_view name;
    uint64_t size;
    std::string_view sha256;
  };

  static constexpr std::string_view kPublisher = "ibm-granite";
  static constexpr std::string_view kName = "granite-embedding-107m-multilingual";
  static constexpr std::string_view kRevision = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5";
  static constexpr std::string_view kFingerprint = "34712c576991";
  // Until the last is there, a folder is no model.
  static constexpr std::array<File, 6> kFiles = {{
      {"modules.json", 350, "21ddb3037a55ebf4549eb5c1dc44c3f28f10b56ec7f1335c92fd90e5b30d88ac"},
      {"sentence_bert_config.json", 54,
       "ed20daeb5b882c3e1f116ce7b3d53e6643d11063aa9baaa31f5ae91770cfad8f"},
      {"1_Pooling/config.json", 191,
       "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca"},
      {"tokenizer.json", 9081382,
       "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78"},
      {"model.safetensors", 214000232,
       "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"},
      {"config.json", 697, "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf"},
  }};
};

}  // namespace nearkin
