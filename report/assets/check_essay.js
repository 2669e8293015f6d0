// One essay: its score's arithmetic, its text and its sources.

import { count, el, plural } from "./base.js";
import { markButtons, originalLink, studentLink, undoButton } from "./check_decide.js";
import { mounted } from "./check_host.js";
import { ABOUT_LEADS, LEFT_OUT, MARKS, NOT_COUNTED, STANDINGS, badge, flagName, leadShare, marked, share, sharesOf } from "./check_marks.js";
import { isUnreviewed, metadataLeads, placeOf, twinOf } from "./check_model.js";
import { fileOf, inCase, linkTo, masked, nameOf, named, pathLine, pathOf, reasonOf, visible, whereFrom } from "./check_names.js";
import { sourcePane } from "./check_source.js";
import { caseLink, essayLink, showSwitches, shownPassages, shownSources, sourceLink, view } from "./check_state.js";
import { readingOrder } from "./check_table.js";
import { essayText } from "./check_text.js";
import { withDays } from "./dates.js";

/** @import { Content } from "./base.js" */
/** @import { Dismissal, Essay, SharedMetadata, Source, Standing, WordStanding } from "./check_model.js" */

/** @param {Essay} essay */
export const scoreLines = ({ words, score, meaning_score: leads, meaning_words: leadWords }) => [
  el("p", { class: "matched" }, el("b", { class: "big" }, share(score ?? 0)), ` matched: ${count(words.counted)} of ${plural(words.scored, "word")}`),
  !!leads && el("div", { class: "notice leads" },
    el("p", {}, leadShare(leads), ` more in leads: ${plural(leadWords ?? 0, "word")}`),
    el("p", { class: "small" }, ABOUT_LEADS)),
];

/** @param {Essay} essay */
export function arithmetic({ words, quotations }) {
  /** @type {(label: Content, n: string, kind?: string) => HTMLElement} */
  const row = (label, n, kind) => el("tr", { class: kind }, el("td", {}, label), el("td", { class: "number" }, n));
  /** @param {Standing} standing */
  const key = (standing) => marked(standing, "c0", STANDINGS[standing]);
  const unmatched = NOT_COUNTED.reduce((left, standing) => left - words[standing], words.scored - words.counted);
  const cited = quotations.filter((quotation) => quotation.cited).length;
  return el("div", { class: "arithmetic" },
    el("table", {}, el("tbody", {},
      words.scored < words.total && row("Words in the file", count(words.total)),
      /** @type {WordStanding[]} */ (LEFT_OUT).map((standing) => words[standing] > 0 && row(key(standing), `− ${count(words[standing])}`)),
      row("Words scored", count(words.scored), "total"),
      row(key("counted"), count(words.counted)),
      NOT_COUNTED.map((standing) => words[standing] > 0 && row([key(standing), ", not counted"], count(words[standing]))),
      row("No shared wording", count(unmatched)))),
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
        el("a", { href: linkTo(sourceLink(essay, source)) }, named(source.text)),
        el("div", { class: "muted small" }, whereFrom(source), ` · ${plural(shownPassages(source).length, "passage")}`)),
      sharesOf(source));
  const off = essay.sources.length - shownSources(essay).length;
  const unlisted = essay.moreSources + essay.sources.length - off - sources.length;
  return [
    sources.length > 0 && el("ol", { class: "sources" }, sources.map(item)),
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
    reviewer && [", by ", el("bdi", {}, reviewer)], date && `, ${withDays(date)}`];
}

/** @param {Essay} essay */
export function warnings(essay) {
  /** @type {(title: Content, message: Content, kind?: string) => HTMLElement} */
  const notice = (title, message, kind = "") => el("p", { class: `notice ${kind}` }, el("b", {}, title, ". "), message);
  const { authors } = mounted.host;
  const toAuthors = authors && !inCase() && [" So does ", el("a", { href: authors }, "saying who wrote what"), "."];
  const twin = twinOf(essay);
  const party = essay.sameAuthor;
  const others = party?.members.filter((member) => member !== essay) ?? [];
  return [
    essay.status === "unread" && notice("Not read, so it has no score", reasonOf(essay)),
    essay.status === "partial" && notice("Partly read; the score covers only that part", reasonOf(essay)),
    essay.flags.map((flag) => notice(flagName(flag), [masked(flag.message), flag.kind === "maybe-same-author" && toAuthors])),
    twin && notice(["Nearly the same text as ", named(twin.text)], "That holds for the whole text, with any quotations and other wording that the score leaves out."),
    essay.ocr_words > 0 && notice("Read by OCR",
      `${count(essay.ocr_words)} of ${plural(essay.words.total, "word")} came from pictures. OCR can misread a word, so look at the file before you quote it.`, "note"),
    essay.dismissals.map((dismissal) => notice(dismissed(essay, dismissal), [el("bdi", {}, masked(dismissal.reason)), !inCase() && undoButton(essay, dismissal)], "note")),
    party && notice(`Not compared with ${plural(others.length, "other file")}, because ${party.reason}`, fileLinks(others), "note"),
  ];
}

/** @param {Essay[]} essays */
export const fileLinks = (essays) =>
  essays.map((essay, i) => [
    i > 0 && ", ",
    el("a", { href: linkTo(essayLink(essay)) }, el("bdi", {}, nameOf(essay), fileOf(essay) && ` (${fileOf(essay)})`)),
  ]);

export const ABOUT_METADATA = "That is a lead and no proof: a shared computer or a borrowed blank does the same. It is no part of any score.";

/** @param {SharedMetadata} lead */
export const metadataAuthor = ({ author }) => (view.hideNames ? "the same person" : ["“", el("bdi", {}, visible(author)), "”"]);

/**
 * Never in a case, since the author may be another student.
 * @param {Essay} essay
 */
const metadataNotices = (essay) =>
  metadataLeads(essay).map((lead) =>
    el("p", { class: "notice leads" }, el("b", {}, "The same author in the metadata. "),
      "This file and ", fileLinks(lead.members.filter((member) => member !== essay)), " name ", metadataAuthor(lead), ` as an author. ${ABOUT_METADATA}`));

/** @param {Essay} essay */
function markNotice(essay) {
  const { mark } = essay;
  if (!mark || !(mark.state || mark.note || isUnreviewed(essay))) return null;
  const title = isUnreviewed(essay) ? "New matches were found after it was reviewed"
    : [mark.state ? MARKS[mark.state] : "Note", mark.reviewer && [", by ", el("bdi", {}, mark.reviewer)]];
  return el("p", { class: "notice note" },
    el("b", {}, title, mark.date && `, ${withDays(mark.date)}`, ". "),
    mark.note && el("bdi", {}, view.hideNames ? "The note is hidden with the names." : mark.note));
}

/** @param {Essay} essay */
function heading(essay) {
  const order = readingOrder();
  const place = order.indexOf(essay);
  /** @type {(by: number, label: string, rel: string) => Content} */
  const step = (by, label, rel) => place >= 0 && order[place + by] && el("a", { class: "button", rel, href: essayLink(order[place + by]) }, label);
  return el("div", { class: "essay-head" },
    el("div", { class: "toolbar" },
      el("h1", { tabindex: -1 }, named(essay)),
      el("nav", { class: "actions small", "aria-label": "Essays" },
        place >= 0 && el("span", { class: "muted" }, `${count(place + 1)} of ${count(order.length)}`), step(-1, "← Previous", "prev"), step(1, "Next →", "next"))),
    el("p", { class: "muted small" }, pathOf(essay) !== nameOf(essay) && pathLine(essay)),
    el("div", { class: "actions small" }, markButtons(essay), studentLink(essay), originalLink(essay), el("a", { class: "button", href: caseLink(essay) }, "Print this case")),
    mounted.host.aboutEssay?.(essay),
    markNotice(essay),
    warnings(essay),
    metadataNotices(essay));
}

/** @param {Essay} essay */
const summaryPane = (essay) =>
  el("section", { id: "pane-scroll", class: "pane", tabindex: 0, "aria-label": "Score and sources" },
    scoreLines(essay),
    el("h2", {}, "Sources"),
    sourceList(essay),
    el("h2", {}, "How the score is made"),
    arithmetic(essay));

/**
 * @param {Essay} essay
 * @param {import("./check_text.js").Hit} [open] The passage at which a source is open.
 */
export const essayView = (essay, open) =>
  essay.status === "unread" ? heading(essay) : el("div", { class: open ? "reading-view with-source" : "reading-view" },
    heading(essay),
    open ? sourcePane(essay, open.source, open.passage) : summaryPane(essay),
    el("section", { class: "paper" }, el("h2", { class: "unseen" }, "The essay"), showSwitches(), essayText(essay, essay.sources, open)));
