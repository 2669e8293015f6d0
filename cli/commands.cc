#include "cli/commands.h"

#include <optional>

#include "cli/interrupt.h"
#include "cli/views/views.h"
#include "service/catalogue.h"
#include "service/serving.h"

namespace nearkin {
namespace {

template <typename Request>
class JobInvocation : public Invocation {
 public:
  JobInvocation() {
    if constexpr (std::same_as<Request, CompareRequest>)
      job_.fields.Add("full", &display_.full, "Show long passages whole");
    DeclareThreads(job_.fields, &threads_);
    job_.fields.Add("json", &json_, "Print JSON Lines");
  }

  Fields& fields() override { return job_.fields; }

  bool NeedsServer() const override {
    if constexpr (std::same_as<Request, BackupRequest>) return IsServerFolder(job_.request.folder);
    return false;
  }

  absl::Status Run(Console& console, const Host* host) override {
    const Request& request = job_.request;
    Workers workers(threads_);
    std::optional<OrderlyInterrupt> interrupt;
    if constexpr (requires { request.stops_in_order(); }) {
      if (request.stops_in_order()) interrupt.emplace(workers, console.results_descriptor());
    }
    const JobContext context = {workers, console, host, SpellAsFlag,
                                [&](std::string_view records) { return console.Print(records); }};
    const auto print = [&](std::string_view text) {
      if constexpr (requires { request.prints_records(); }) {
        if (request.prints_records()) return console.PrintAside(text);
      }
      NK_RETURN_IF_ERROR(console.Print(text));
      return kAnswersAtOnce ? console.Flush() : absl::OkStatus();
    };
    if (json_) return RunAsJson(request, context, print);

    display_.terminal = console.terminal();
    display_.colour = console.colour();
    display_.width = console.width();
    display_.threads = workers.threads();
    return RunInto(request, context, [&](const auto& result) -> absl::Status {
      std::string text;
      if constexpr (requires { Describe(result, display_, request); }) {
        text = Describe(result, display_, request);
      } else {
        text = Describe(result, display_);
      }
      display_.first = false;
      return print(text);
    });
  }

 private:
  // Whoever pipes the input may be waiting for each answer.
  static constexpr bool kAnswersAtOnce = std::same_as<Request, QueryRequest> ||
                                         std::same_as<Request, AddNewRequest> ||
                                         std::same_as<Request, FilterRequest>;

  Declared<Request> job_;
  Display display_;
  int threads_ = 0;
  bool json_ = false;
};

template <typename Request, template <typename> class Kind = JobInvocation>
Command Offer(std::vector<std::string_view> examples) {
  return {{Request::kName, Request::kPurpose, std::move(examples)},
          []() -> std::unique_ptr<Invocation> { return std::make_unique<Kind<Request>>(); }};
}

}  // namespace

Usage ProgramUsage() {
  return {"nearkin",
          "Finds near-duplicate documents and copied passages, exactly verified",
          {"nearkin serve school/", "nearkin check class.zip --report report.html",
           "nearkin dedup shards/ -o clean/",
           "nearkin index archive essays/ && nearkin query archive new.docx"}};
}

std::vector<Command> Commands() {
  std::vector<Command> all;
  const auto group = [&](std::string_view job, std::vector<Command> commands) {
    for (Command& command : commands) all.emplace_back(std::move(command)).job = job;
  };
  group("Check essays",
        {
            Offer<CheckRequest>({"nearkin check class.zip --report report.html",
                                 "nearkin check class.zip --template prompt.docx --readings texts/",
                                 "nearkin check class.zip --index archive --add --label 2026"}),
            Offer<CompareRequest>({"nearkin compare essay.docx article.pdf",
                                   "nearkin compare --pairs pairs.tsv --json"}),
            Offer<ModelRequest>({"nearkin model install", "nearkin model show --model my-model/"}),
        });
  group(
      "Run the teachers' application and the HTTP interface",
      {
          Offer<ServeRequest, ServerInvocation>(
              {"nearkin serve served/",
               "nearkin serve served/ --behind-proxy --domain kin.example.org",
               "nearkin serve served/ --host 0.0.0.0 --domain kin.example.org --tls-certificate "
               "chain.pem --tls-key key.pem"}),
          Offer<UserRequest, ServerInvocation>(
              {"nearkin user add served/ ada", "nearkin user list served/",
               "nearkin user password served/ ada", "nearkin user link served/ ada --administrator",
               "nearkin user remove served/ ada --erase --heir ben"}),
          Offer<TokenRequest, ServerInvocation>(
              {"nearkin token add served/ ada --read-only --note dashboard",
               "nearkin token list served/ ada", "nearkin token revoke served/ ada 2"}),
      });
  group(
      "Clean and study a corpus",
      {
          Offer<DedupRequest>({"nearkin dedup shards/ -o clean/", "nearkin dedup shards/ --dry-run",
                               "nearkin dedup today/ -o clean/ --reference earlier/ --keep "
                               "max:quality --memory 8G"}),
          Offer<TrimRequest>({"nearkin trim shards/ -o trimmed/", "nearkin trim shards/ --dry-run",
                              "nearkin trim crawl/ -o trimmed/ --unit line --boilerplate",
                              "nearkin trim today/ -o trimmed/ --reference earlier/ --memory 8G"}),
          Offer<PairsRequest>({"nearkin pairs articles.jsonl --threshold 0.7"}),
          Offer<StatsRequest>({"nearkin stats crawl/",
                               "nearkin stats class.zip --top 3 --save-template prompt.txt",
                               "nearkin stats train/ --save train.sketch",
                               "nearkin stats test.jsonl --compare train.sketch",
                               "nearkin stats --merge part1.sketch --merge part2.sketch"}),
          Offer<FilterRequest>({"nearkin filter build train.filter train/",
                                "nearkin filter test train.filter benchmark.jsonl"}),
          Offer<TopicsRequest>({"nearkin topics essays/ -k 4 --report topics.html",
                                "nearkin topics news.jsonl -k 20 --json > topics.jsonl"}),
          Offer<TuneRequest>({"nearkin tune --threshold 0.8",
                              "nearkin tune --hash simhash --near 0.9 --far 0.5 --recall 0.95",
                              "nearkin tune --rule or-and --r 5 --t 30 --near 0.6 --far 0.4",
                              "nearkin tune news.jsonl --audit --report tuning.html"}),
      });
  group("Search an index",
        {
            Offer<IndexRequest>({"nearkin index archive essays/ --label 2026",
                                 "nearkin index news shard-*.jsonl.zst --threshold 0.7"}),
            Offer<QueryRequest>(
                {"nearkin query archive new-essay.docx",
                 "nearkin query news --text 'a paragraph to trace' --metric containment",
                 "my-program | nearkin query news - --json"}),
            Offer<AddNewRequest>({"nearkin add-new seen crawl.jsonl",
                                  "my-crawler | nearkin add-new seen - --format jsonl --json"}),
        });
  group("Look after an index",
        {
            Offer<ListRequest>({"nearkin list archive --label 2026"}),
            Offer<ShowRequest>({"nearkin show archive essays/1.docx --label 2026"}),
            Offer<InfoRequest>({"nearkin info archive"}),
            Offer<RemoveRequest>({"nearkin remove archive essays/1.docx --label 2026",
                                  "nearkin remove archive --label 2021 --all",
                                  "nearkin remove archive --student 'Ann Lee' --dry-run"}),
            Offer<ExportRequest>({"nearkin export archive > archive.jsonl"}),
            Offer<BackupRequest>(
                {"nearkin backup archive archive-copy",
                 "nearkin backup /var/lib/nearkin /mnt/backups/monday  # all that a server keeps"}),
            Offer<VerifyRequest>({"nearkin verify archive", "nearkin verify archive --repair"}),
            Offer<CompactRequest>({"nearkin compact archive"}),
            Offer<RetuneRequest>({"nearkin retune archive --threshold 0.3"}),
        });
  return all;
}

}  // namespace nearkin
