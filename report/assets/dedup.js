// The report of `dedup`.

import { chance, count, el, embeddedData, figures, percent, plural, refill, section, show, table } from "./base.js";
import { drawBoilerplate, drawGroup, drawPair } from "./dedup_pairs.js";
import { cutFigures, describeRules, passageSections } from "./trim_passages.js";

/** @typedef {import("./dedup_pairs.js").Group} Group */
/** @typedef {Record<"documents" | "kept" | "removed" | "unreadable" | "partly_read" | "in_reference" | "in_index" | "contaminated", number>} Counts */
/** @typedef {Counts & { name: string }} Shard */
/** @typedef {{ name: string, items: number, contaminated: number }} Benchmark */
/**
 * @typedef {{ metric: string, weights: string, threshold: number, shingle?: number, chars?: number, symbols: boolean, keep: string,
 *   annotate: boolean, vector_field?: string, model?: string, dimensions?: number, hash?: string, r?: number, t?: number, recall?: number, index?: string, decontaminate_words?: number,
 *   trim?: import("./trim_passages.js").Rules }
 *   & Partial<Record<"reference" | "decontaminate" | "template", string[]>>} Settings
 */
/**
 * @type {{ summary: Counts & { settings: Settings, shards: Shard[], benchmarks?: Benchmark[], trim?: import("./trim_passages.js").CutFigures },
 *   passages?: import("./trim_passages.js").Passages, histogram: number[],
 *   least_similar: import("./dedup_pairs.js").Pair[], groups: Group[], benchmark_items: Group[],
 *   boilerplate: import("./dedup_pairs.js").Boilerplate[] }}
 */
const DATA = embeddedData();
const { summary, histogram } = DATA;
const { settings, shards } = summary;
const identical = settings.metric === "identical";
const containment = settings.metric === "containment";
const Verb = settings.annotate ? "Marked" : "Removed";
const verb = Verb.toLowerCase();

// Below this recall, the page says at the top that duplicates were missed.
const GOOD_RECALL = 0.95;
const FEW_SHARDS = 5;

/** @param {Counts} counts */
const share = ({ removed, documents }) => (documents ? removed / documents : 0);
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
/** @param {import("./base.js").Content[]} content */
const note = (...content) => el("p", { class: "muted" }, content);
/** @param {string} text */
const flag = (text) => el("code", {}, text);
/** @param {number} part */
const bar = (part) => el("span", { class: "bar" }, part > 0 && el("span", { style: `width: ${100 * part}%` }));

function rule() {
  const others = ["a document that was kept", settings.reference && "one in a reference", settings.index && "one in the index"];
  const other = others.filter(Boolean).join(", or ");
  if (identical) return `A duplicate is identical to ${other}.`;
  if (containment) return `A duplicate has ${settings.threshold < 1 ? `a share of ${settings.threshold} or more of` : "all"} its wording in ${other}. A very short one must be that similar to the whole of it.`;
  if (settings.dimensions) return `A duplicate's vector has an exact cosine of ${settings.threshold} or more with that of ${other}.`;
  return `A duplicate has an exact ${settings.metric} similarity of ${settings.threshold} or more to ${other}.`;
}

function settingsSection() {
  const { shingle, chars, symbols, weights, hash, r, t, recall, threshold, dimensions } = settings;
  /** @param {string[] | undefined} paths */
  const list = (paths) => paths?.map((path, i) => [i > 0 && ", ", el("bdi", {}, path)]);
  /** @type {[string, import("./base.js").Content][]} */
  const rows = [
    ["Compared", identical ? "Whole texts" : dimensions ? [settings.model ? "The vectors of the model " : "The vectors in ", el("bdi", {}, settings.model ?? settings.vector_field), `, of ${plural(dimensions, "number")} each.`] :
      `Runs of ${chars ? plural(chars, "character") : plural(shingle ?? 0, "word")}` +
      `${weights === "count" ? ", with how often each occurs" : ""}. Letter case is ignored.`],
    ["Symbols", !identical && !dimensions && (symbols ? "Each punctuation mark and symbol is a word (--symbols)." : "Punctuation and symbols are ignored; --symbols counts them.")],
    ["Bands", !identical && (r ? `${hash}, r = ${r}, t = ${t}` : hash ? "None: the sketches of every pair were compared." : "None: no pair was missed.")],
    ["Recall", recall !== undefined && `The ${r ? "bands" : "sketches"} find ${chance(recall)} of pairs at ${threshold}, and more of closer ones.`],
    ["Keep order", settings.keep === "auto" ? "The larger first" : settings.keep],
    ["References", list(settings.reference)],
    ["Index", settings.index],
    ["Benchmarks", list(settings.decontaminate)],
    ["Templates", list(settings.template)],
  ];
  return section("Settings", el("dl", {}, rows.map(([term, value]) => value ? [el("dt", {}, term), el("dd", {}, value)] : null)));
}

function histogramSection() {
  const first = Math.floor(settings.threshold * 100 + 1e-9);
  const step = [1, 2, 5].find((size) => 100 - first <= 10 * size) ?? 10;
  const lows = [first];
  for (let low = first - (first % step) + step; low <= 100; low += step) lows.push(low);
  const rows = lows.map((low, i) => ({
    from: i === 0 ? settings.threshold : low / 100,
    within: sum(histogram.slice(low, lows[i + 1])),
    above: sum(histogram.slice(low)),
  }));
  const most = Math.max(...rows.map(({ within }) => within));
  return section("How similar the duplicates are",
    el("div", { class: "histogram" }, table([
      ["From", ({ from }) => (from < 1 ? from.toFixed(Math.max(2, String(from).length - 2)) : "1")],
      ["", ({ within }) => bar(within / most)],
      ["Duplicates", ({ within }) => count(within), true],
      ["This or more", ({ above }) => count(above), true],
    ], rows)),
    note("The last column is about what that similarity would remove as the threshold: a document that is then kept can itself remove others. ",
      flag("--dry-run"), " gives exact counts, for lower thresholds too."));
}

// At first, those that lost the largest share, and those that lost the most documents.
function shardSection() {
  const sorted = shards.toSorted((a, b) => share(b) - share(a) || b.removed - a.removed);
  const most = shards.toSorted((a, b) => b.removed - a.removed).slice(0, FEW_SHARDS);
  const few = sorted.filter((shard, i) => i < FEW_SHARDS || most.includes(shard) || shards.length <= 2 * FEW_SHARDS);
  /** @param {Shard[]} rows */
  const draw = (rows) => table([
    ["Shard", (s) => [el("bdi", {}, s.name), s.unreadable > 0 && el("span", { class: "tag" }, `${count(s.unreadable)} unreadable`)]],
    ["Documents", (s) => count(s.documents), true],
    [Verb, (s) => count(s.removed), true],
    ["Share", (s) => chance(share(s)), true],
  ], rows);
  const box = el("div", { class: "shards" }, draw(few));
  if (few.length < shards.length) {
    const spoilt = shards.filter((shard) => shard.documents > 0 && share(shard) === 1).length;
    box.append(note(`Those that lost the largest share, and the most documents. ${spoilt ? `In all, ${plural(spoilt, "shard")} lost every document. ` : ""}`,
      el("button", { type: "button", onclick: () => refill(box, draw(sorted)) }, `Show all ${count(shards.length)}`)));
  }
  return section("By shard", box);
}

const duplicates = summary.removed - summary.contaminated;
show(
  el("h1", {}, "Deduplication report"),
  note(rule()),
  settings.trim && note("The other documents were then trimmed. ", describeRules(settings.trim)),
  settings.recall !== undefined && settings.recall < GOOD_RECALL &&
    el("p", { class: "warning" }, `Duplicates may remain: these bands find only ${chance(settings.recall)} of pairs at the threshold.`),
  figures([
    [count(summary.documents), "documents"],
    [count(summary.kept), "kept"],
    [count(duplicates), `${verb} as duplicates (${percent(share({ ...summary, removed: duplicates }), 1)})`],
    settings.reference && [count(summary.in_reference), "of them in a reference"],
    settings.index !== undefined && [count(summary.in_index), "of them in the index"],
    settings.decontaminate && [count(summary.contaminated), `${verb} for benchmark text`],
    ...(summary.trim ? cutFigures(summary.trim, settings.annotate) : []),
    summary.unreadable > 0 && [count(summary.unreadable), "unreadable, set aside"],
    summary.partly_read > 0 && [count(summary.partly_read), "partly read, kept"],
  ]),
  duplicates > 0 && !identical && histogramSection(),
  DATA.least_similar.length > 0 &&
    section("Nearest the threshold",
      note("The least similar pairs, compared whole. Marked words are those that the other text lacks; a passage that has only moved is not marked. ",
        "If these are not duplicates to you, raise ", flag("--threshold"), "."),
      DATA.least_similar.map((pair, i) => drawPair(pair, Verb, i === 0))),
  DATA.boilerplate.length > 0 &&
    section("Wording that holds groups together",
      note("Among the pairs on this page, some have text of their own on both sides, and are duplicates because of the wording shown. ",
        "If it is boilerplate, such as a licence or a menu, save it and run again with ", flag("--template FILE"), ", which leaves it out of every comparison."),
      DATA.boilerplate.map((wording, i) => drawBoilerplate(wording, i + 1, Verb))),
  DATA.groups.length > 0 &&
    section("Largest groups",
      note("Open one for its members", !identical && ", the least similar first. Marked words are those that the other text lacks", "."),
      DATA.groups.map((group) => drawGroup(group, Verb))),
  DATA.benchmark_items.length > 0 &&
    section("Benchmark text",
      note(`These documents are not duplicates: each shares a run of ${settings.decontaminate_words} words with a benchmark item, or holds the whole of a shorter one. `,
        "The items found most often come first, and the run is marked."),
      table([
        ["Benchmark", (b) => el("bdi", {}, b.name)],
        ["Items", (b) => count(b.items), true],
        ["Quoted by", (b) => count(b.contaminated), true],
      ], summary.benchmarks ?? []),
      DATA.benchmark_items.map((group) => drawGroup(group, Verb))),
  DATA.passages && passageSections(DATA.passages, settings.annotate),
  shards.length > 1 && shardSection(),
  settingsSection());
