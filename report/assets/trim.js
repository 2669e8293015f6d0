// The report of `trim`.

import { count, el, embeddedData, figures, refill, section, show, table } from "./base.js";
import { cutFigures, describeRules, passageSections, shareOfWords } from "./trim_passages.js";

/** @typedef {import("./trim_passages.js").CutFigures & Record<"documents" | "kept" | "unreadable" | "partly_read", number>} Counts */
/** @typedef {Counts & { name: string }} Shard */
/** @typedef {import("./trim_passages.js").Rules & { annotate: boolean, reference?: string[] }} Settings */
/** @type {{ summary: Counts & { settings: Settings, shards: Shard[] }, passages: import("./trim_passages.js").Passages }} */
const { summary, passages } = embeddedData();
const { settings, shards } = summary;

const FEW_SHARDS = 10;

function shardSection() {
  /** @param {Shard} shard */
  const lost = (shard) => shard.cut_words / Math.max(shard.words, 1);
  const sorted = shards.toSorted((a, b) => lost(b) - lost(a));
  /** @param {Shard[]} rows */
  const draw = (rows) => table([
    ["Shard", (s) => [el("bdi", {}, s.name), s.unreadable > 0 && el("span", { class: "tag" }, `${count(s.unreadable)} unreadable`)]],
    ["Documents", (s) => count(s.documents), true],
    ["Emptied", (s) => count(s.emptied), true],
    ["Words cut", (s) => shareOfWords(s.cut_words, s), true],
  ], rows);
  const box = el("div", {}, draw(sorted.slice(0, FEW_SHARDS)));
  if (shards.length > FEW_SHARDS) {
    box.append(el("p", { class: "muted" }, "Those that lost the largest share. ",
      el("button", { type: "button", onclick: () => refill(box, draw(sorted)) }, `Show all ${count(shards.length)}`)));
  }
  return section("By shard", box);
}

show(
  el("h1", {}, "Repeated passages"),
  el("p", { class: "muted" }, describeRules(settings),
    settings.reference && [" These came first: ", settings.reference.map((path, i) => [i > 0 && ", ", el("bdi", {}, path)]), "."],
    settings.annotate && " With --annotate, the records only list their cuts."),
  figures([
    [count(summary.documents), "documents"],
    ...cutFigures(summary, settings.annotate),
    summary.unreadable > 0 && [count(summary.unreadable), "unreadable, set aside"],
    summary.partly_read > 0 && [count(summary.partly_read), "partly read, kept whole"],
  ]),
  passageSections(passages, settings.annotate),
  shards.length > 1 && shardSection());
