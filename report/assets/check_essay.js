// One essay: its score's arithmetic, its text and its sources.

import { count, el, plural, section } from "./base.js";
import { LEFT_OUT, NOT_COUNTED, STANDINGS, badge, flagName, marked, share } from "./check_marks.js";
import { placeOf } from "./check_model.js";
import { fileOf, linkTo, masked, nameOf, named, originOf, pathOf, reasonOf } from "./check_names.js";
import { caseLink, essayLink, pairLink, showSwitches, shownPassages, shownSources } from "./check_state.js";
import { listedEssays } from "./check_table.js";
import { essayText } from "./check_text.js";

/** @import { Content } from "./base.js" */
/** @import { Dismissal, Essay, Source, Standing } from "./check_model.js" */

/** @param {Essay} essay */
export function arithmetic({ words, score, quotations }) {
  /** @type {(label: Content, n: string, kind?: string) => HTMLElement} */
  const row = (label, n, kind) => el("tr", { class: kind }, el("td", {}, label), el("td", { class: "number" }, n));
  /** @param {Standing} standing */
  const key = (standing) => marked(standing, "c0", STANDINGS[standing]);
  const unmatched = NOT_COUNTED.reduce((left, standing) => left - words[standing], words.scored - words.counted);
  const cited = quotations.filter((quotation) => quotation.cited).length;
  return el("div", { class: "arithmetic" },
    el("p", {}, el("b", { class: "big" }, share(score ?? 0)), ` matched: ${count(words.counted)} of ${plural(words.scored, "word")}`),
    el("table", {}, el("tbody", {},
      words.scored < words.total && row("Words in the file", count(words.total)),
      LEFT_OUT.map((standing) => words[standing] > 0 && row(key(standing), `− ${count(words[standing])}`)),
      row("Words scored", count(words.scored), "total"),
      row(key("counted"), count(words.counted)),
      NOT_COUNTED.map((standing) => words[standing] > 0 && row([key(standing), ", not counted"], count(words[standing]))),
      row("No match found", count(unmatched)))),
    quotations.length > 0 && el("div", { class: "muted small" }, `${plural(quotations.length, "quotation")}, ${count(cited)} with a citation.`));
}

/**
 * @param {Essay} essay
 * @param {Source[]} sources
 */
export function sourceList(essay, sources = shownSources(essay)) {
  /** @param {Source} source */
  const item = (source) =>
    el("li", {}, badge(source),
      el("div", {},
        el("a", { href: linkTo(pairLink(essay, source)) }, named(source.text)),
        el("div", { class: "muted small" }, el("bdi", {}, (source.text.origin === "submission" && fileOf(source.text)) || originOf(source.text)),
          ` · ${plural(shownPassages(source).length, "passage")}`, source.ocr.length > 0 && " · read by OCR")),
      source.counted_words ? el("b", {}, share(source.score)) : el("span", { class: "muted small" }, "not counted"));
  const off = essay.sources.length - shownSources(essay).length;
  const unlisted = essay.moreSources + essay.sources.length - off - sources.length;
  return [
    el("ol", { class: "sources" }, sources.map(item)),
    el("p", { class: "muted small" },
      !essay.sources.length && "No shared wording was found. ",
      sources.filter((source) => source.counted_words).length > 1 && "Shares can overlap; the score counts each word once. ",
      off > 0 && `The switches hide ${plural(off, "source")}. `,
      unlisted > 0 && `Not listed: ${plural(unlisted, "weaker source")} of the same wording.`),
  ];
}

/**
 * "Dismissed 40 words shared with X, in paragraph 2, by Y, 4 May".
 * @param {Essay} essay
 * @param {Dismissal} dismissal
 */
function dismissed(essay, { source, label, places, words, reviewer, date }) {
  const other = essay.sources.find(({ text }) => text.id === source && text.label === (label ?? ""));
  const where = [...new Set(places.map((place) => placeOf(essay, place)))].join(", ");
  return [`Dismissed ${plural(words, "word")}`, other && [" shared with ", named(other.text)], where && `, in ${where}`,
    reviewer && [", by ", el("bdi", {}, reviewer)], date && `, ${date}`];
}

/** @param {Essay} essay */
export function warnings(essay) {
  /** @type {(title: Content, message: Content, kind?: string) => HTMLElement} */
  const notice = (title, message, kind = "") => el("p", { class: `notice ${kind}` }, el("b", {}, title, ". "), message);
  const party = essay.sameAuthor;
  const others = party?.members.filter((member) => member !== essay) ?? [];
  return [
    essay.status === "unread" && notice("Not read, so it has no score", reasonOf(essay)),
    essay.status === "partial" && notice("Partly read; the score covers only that part", reasonOf(essay)),
    essay.flags.map((flag) => notice(flagName(flag), masked(flag.message))),
    essay.ocr_words > 0 && notice("Read by OCR",
      `${count(essay.ocr_words)} of ${plural(essay.words.total, "word")} came from pictures. OCR can misread a word, so look at the file before you quote it.`, "note"),
    essay.dismissals.map((dismissal) => notice(dismissed(essay, dismissal), masked(dismissal.reason), "note")),
    party && notice(`Not compared with ${plural(others.length, "other file")}, because ${party.reason}`, fileLinks(others), "note"),
  ];
}

/** @param {Essay[]} essays */
export const fileLinks = (essays) =>
  essays.map((essay, i) => [
    i > 0 && ", ",
    el("a", { href: linkTo(essayLink(essay)) }, el("bdi", {}, nameOf(essay), fileOf(essay) && ` (${fileOf(essay)})`)),
  ]);

/** @param {Essay} essay */
export function essayView(essay) {
  const order = listedEssays();
  const place = order.indexOf(essay);
  /** @type {(by: number, label: string, rel: string) => Content} */
  const step = (by, label, rel) => place >= 0 && order[place + by] && el("a", { class: "button", rel, href: essayLink(order[place + by]) }, label);
  return [
    el("div", { class: "toolbar" },
      el("h1", { tabindex: -1 }, named(essay)),
      el("nav", { "aria-label": "This essay" },
        step(-1, "← Previous", "prev"), step(1, "Next →", "next"), el("a", { class: "button", href: caseLink(essay) }, "Print this case"))),
    el("p", { class: "muted small" }, el("bdi", {}, pathOf(essay))),
    warnings(essay),
    essay.status !== "unread" && el("div", { class: "split reading-view" },
      el("aside", {}, el("section", {}, arithmetic(essay)), section("Sources", sourceList(essay))),
      el("section", {}, showSwitches(), essayText(essay))),
  ];
}
