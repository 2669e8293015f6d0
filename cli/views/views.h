// Results as text for people. With --json, none of this runs.
#pragma once

#include <span>
#include <string>

#include "service/figures.h"

namespace nearkin {

struct Admitted;
struct Answers;
struct CheckResult;
struct ComparedPair;
struct DedupRequest;
struct DedupSummary;
struct ExportedLines;
struct FilterRequest;
struct FilterResult;
struct ListedDocument;
struct PlacedDocument;
struct RemoveResult;
struct StoredDocument;
struct SimilarPair;
struct StatsResult;
struct TopicMap;
struct TrimRequest;
struct TrimSummary;
struct TuneResult;

// Where the text goes, and what has gone there.
struct Display {
  bool terminal = false;
  bool colour = false;
  int width = 100;
  int threads = 1;    // That did the work.
  bool full = false;  // Long passages are shown whole.
  bool first = true;  // No result came before this one.
};

std::string Describe(std::span<const Figure> figures);
std::string Describe(const HasFigures auto& result, const Display&) {
  return Describe(result.figures());
}

std::string Describe(const Admitted& admitted, const Display& display);
std::string Describe(const Answers& answers, const Display& display);
std::string Describe(const CheckResult& result, const Display& display);
std::string Describe(const ComparedPair& pair, const Display& display);
std::string Describe(const ExportedLines& lines, const Display& display);
std::string Describe(const ListedDocument& document, const Display& display);
std::string Describe(const PlacedDocument& document, const Display& display);
std::string Describe(const RemoveResult& result, const Display& display);
std::string Describe(const StoredDocument& document, const Display& display);
std::string Describe(const SimilarPair& pair, const Display& display);
std::string Describe(const StatsResult& result, const Display& display);
std::string Describe(const TopicMap& map, const Display& display);
std::string Describe(const TuneResult& result, const Display& display);

// These mention what was asked for.
std::string Describe(const DedupSummary& summary, const Display& display,
                     const DedupRequest& request);
std::string Describe(const FilterResult& result, const Display& display,
                     const FilterRequest& request);
std::string Describe(const TrimSummary& summary, const Display& display,
                     const TrimRequest& request);

// What was cut, or with `annotate` only marked.
Figures CutFiguresOf(const TrimSummary& summary, bool annotate);

}  // namespace nearkin
