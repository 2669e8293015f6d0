#include "cli/index_flags.h"

#include "cli/option_groups.h"
#include "core/lsh/tuner.h"

namespace nearkin {

void AddIndexPath(Flags& flags, IndexFolder* folder) {
  flags.Add("INDEX", &folder->path, "The index's folder").Required().ValueName("PATH");
}

void AddIndexFlags(Flags& flags, IndexRequest* request) {
  flags.Add("--threshold", &request->threshold, "The least similarity that queries usually ask for")
      .Default(fmt::format("{}", kDefaultIndexThreshold));
  AddRecallFlag(flags, &request->recall).Default(fmt::format("{}", kDefaultRecall));
  AddMeasureFlags(flags, request);
  flags
      .Choice<Families>("--hash", &request->families,
                        {{"minhash", Families::kMinHash},
                         {"simhash", Families::kSimHash},
                         {"both", Families::kBoth}},
                        "The band tables to keep")
      .Default("minhash");
  AddBandFlags(flags, request);
  AddTextFlags(flags, request);
}

void AddSearchFlags(Flags& flags, SearchRequest* request) {
  flags.Add("--threshold", &request->threshold, "The least similarity (default: the index's)");
  AddRecallFlag(flags, &request->recall);
  AddMeasureFlags(flags, request);
  flags.Add("--top", &request->top, "Matches to show for each query; 0 is all").Range(0, 1e15);
  flags.Add("--label", &request->label, "Match only documents with this label");
}

}  // namespace nearkin
