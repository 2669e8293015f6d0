#include <cmath>

#include "cli/commands.h"
#include "cli/option_groups.h"
#include "cli/summary.h"
#include "core/lsh/tuner.h"
#include "indexer/parameters.h"

namespace nearkin {
namespace {

// What a band key takes on disk, near enough at any size of index.
constexpr double kPostingBytes = 5.2;

// The chance of becoming a candidate, against similarity.
std::string DrawCurve(absl::FunctionRef<double(double)> found, double marked) {
  constexpr int kWidth = 50;
  constexpr int kHeight = 10;
  std::string drawing;
  for (int row = kHeight; row >= 0; --row) {
    std::string line = row % 5 == 0 ? fmt::format("{:3.0f}% |", 100.0 * row / kHeight) : "     |";
    for (int column = 0; column <= kWidth; ++column) {
      const bool on_curve = std::lround(found(1.0 * column / kWidth) * kHeight) == row;
      line += on_curve ? '*' : column == std::lround(marked * kWidth) ? ':' : ' ';
    }
    drawing += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return drawing + fmt::format("     +{:-<{}}\n      0{:^{}}1  similarity\n\n", "", kWidth + 1,
                               "0.5", kWidth - 1);
}

class TuneCommand : public Command {
 public:
  bool reads_documents() const override { return false; }

  void Declare(Flags& flags) override {
    AddFamilyFlag(flags, &family_);
    flags.Add(
        "--threshold", &threshold_,
        "Choose the cheapest bands for this similarity: Jaccard for MinHash, cosine for SimHash");
    flags.Add("--near", &near_, "Choose the fewest bands that find this similarity")
        .Excludes("--threshold");
    flags.Add("--far", &far_, "... and seldom find this one");
    AddRecallFlag(flags, &recall_);
    flags.Add("--false-positive", &false_positive_, "The most chance of finding a pair at --far");
    flags.Example("nearkin tune --threshold 0.8");
    flags.Example("nearkin tune --hash simhash --near 0.9 --far 0.5 --recall 0.95");
  }

  absl::Status Run(const Context& context) override {
    if (near_ && !far_) return BadRequest("--near needs --far: the similarity not to be found.");
    const double near = near_.value_or(threshold_);
    const double far = far_.value_or(near / 2);
    if (!near_) NK_RETURN_IF_ERROR(Validate({}, threshold_));
    NK_ASSIGN_OR_RETURN(const Bands bands,
                        far_ ? FewestBands(family_, near, far, recall_, false_positive_)
                             : CheapestBands(family_, near, recall_, kIndexWorkload));
    const auto found = [&](double similarity) {
      return CandidateProbability(bands, CollisionProbability(family_, similarity));
    };
    if (!context.json) NK_RETURN_IF_ERROR(context.console.Print(DrawCurve(found, near)));
    return PrintSummary(context,
                        {Word("hash", Name(family_)), Count("r", bands.r), Count("t", bands.t),
                         Number("near", near), Number("recall", found(near)), Number("far", far),
                         Number("false_positive", found(far)),
                         Size("bytes_per_document", std::llround(bands.t * kPostingBytes))});
  }

 private:
  Family family_ = Family::kMinHash;
  double threshold_ = kDefaultIndexThreshold;
  std::optional<double> near_;
  std::optional<double> far_;
  double recall_ = kDefaultRecall;
  double false_positive_ = 0.05;
};

}  // namespace

std::unique_ptr<Command> MakeTuneCommand() { return std::make_unique<TuneCommand>(); }

}  // namespace nearkin
