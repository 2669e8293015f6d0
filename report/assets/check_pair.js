// What an essay shares with one of its sources, passage by passage.

import { count, el, figures, plural } from "./base.js";
import { mounted } from "./check_host.js";
import { ABOUT_LEADS, LEADS_IN_EVIDENCE, LEFT_OUT, NOT_COUNTED, STANDINGS, changed, colourOf, describePassage, marked, share } from "./check_marks.js";
import { asEssay, placeOf, sourceIn, stretchesOf } from "./check_model.js";
import { inCase, isWithheld, linkTo, named, originOf, pathLine, reader } from "./check_names.js";
import { essayLink, pairLink, showSwitches, shownPassages, sourceLink } from "./check_state.js";
import { MOST_BADGES } from "./check_text.js";

/** @import { Content } from "./base.js" */
/** @import { Essay, Passage, Source, Span, Standing, Text } from "./check_model.js" */
/** @typedef {{ span: Span, standing: Standing }} Stretch */

const CONTEXT = 70; // Letters on each side of a passage.
const BOLD_LETTERS = 40; // A longer difference stands out without bold type.

/**
 * What lies between shared stretches: one writer's own words, or only punctuation.
 * @param {string} string
 * @param {boolean} withheld
 * @returns {Content}
 */
export function unshared(string, withheld) {
  const [, before, words, after] = /^([^\p{L}\p{N}█]*)(.*[\p{L}\p{N}\p{M}█])(.*)$/su.exec(string) ?? [];
  if (!words) return string;
  if (withheld) return el("span", { class: "muted" }, " […] ");
  return [before, el("em", { class: words.length < BOLD_LETTERS ? "differs" : "differs long" }, words), after];
}

/**
 * One side of a passage. Of another student's text, a case holds the shared stretches alone.
 * @param {Text} text
 * @param {Span} span
 * @param {Stretch[]} shared
 * @param {Span[]} edits Within `shared`.
 * @param {string} colour
 */
function side(text, [begin, end], shared, edits, colour) {
  const piece = reader(text, begin);
  const withheld = isWithheld(text) || !!text.concealed;
  const leftOut = (withheld ? [] : asEssay(text)?.stretches ?? [])
    .filter(({ a, standing }) => LEFT_OUT.includes(standing) && a[0] < end && a[1] > begin)
    .map(({ a, standing }) => ({ span: a, standing }));
  /** @type {(from: number, to: number) => Content} */
  const withEdits = (from, to) => {
    const cuts = [from, ...edits.filter((edit) => edit[0] >= from && edit[1] <= to).flat(), to];
    return cuts.slice(1).map((cut, i) => (i % 2 ? changed(piece.slice(cuts[i], cut)) : piece.slice(cuts[i], cut)));
  };
  /** @type {Content[]} */
  const content = [];
  let done = begin;
  for (const { span, standing } of [...shared, ...leftOut].sort((x, y) => x.span[0] - y.span[0])) {
    const [from, to] = [Math.max(done, span[0]), Math.min(end, span[1])];
    if (from >= to) continue;
    content.push(unshared(piece.slice(done, from), withheld), marked(standing, colour, withEdits(from, to)));
    done = to;
  }
  content.push(unshared(piece.slice(done, end), withheld));
  if (inCase() || withheld) return el("p", { dir: "auto" }, content);
  const [before, after] = [piece.slice(begin - CONTEXT, begin), piece.slice(end, end + CONTEXT)];
  return el("p", { dir: "auto" },
    el("span", { class: "muted" }, begin - CONTEXT > piece.begin ? `…${before.replace(/^\S*\s/, " ")}` : before),
    content,
    el("span", { class: "muted" }, end + CONTEXT < piece.end ? `${after.replace(/\s\S*$/, "\u00a0")}…` : after));
}

/**
 * Wording that a third text holds too may have come to both from there.
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} passage
 */
export function alsoIn(essay, source, { a: [begin, end], sentences }) {
  /** @param {Passage} passage */
  const overlap = (passage) => (passage.sentences && !sentences ? 0 : Math.max(0, Math.min(end, passage.a[1]) - Math.max(begin, passage.a[0])));
  /** @param {Source} other */
  const held = (other) => other.passages.reduce((sum, passage) => sum + overlap(passage), 0);
  /** @param {Source} other */
  const link = (other) => linkTo(sourceLink(essay, other, other.passages.find(overlap)));
  /** @param {Source} other */
  const inClass = (other) => Number(other.text.origin === "submission");
  const others = essay.sources.filter((other) => other !== source && 2 * held(other) > end - begin).sort((a, b) => inClass(a) - inClass(b));
  return others.length > 0 && el("span", { class: "muted" }, " · also in ",
    others.slice(0, MOST_BADGES).map((other, i) => [i > 0 && ", ", el("a", { href: link(other) }, named(other.text))]),
    others.length > MOST_BADGES && " and others");
}

/** @type {(text: Text, span: Span) => HTMLElement} */
const caption = (text, span) => el("div", { class: "muted small" }, named(text), !text.concealed && ` · ${placeOf(text, span)}`);

/**
 * A lead's sentences, each beside the one that it resembles, and nothing that stands between them.
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} lead
 */
export function sentencePairs(essay, { text }, lead) {
  const [own, other] = [reader(essay, 0), reader(text, lead.b[0])];
  /** @type {(piece: typeof own, span: Span) => HTMLElement} */
  const sentence = (piece, span) => el("p", { dir: "auto" }, piece.slice(...span));
  return el("div", { class: "sentences" },
    el("div", { class: "columns" }, caption(essay, lead.a), caption(text, lead.b)),
    lead.sentences?.map(({ a, b }) => el("div", { class: "columns paired" }, sentence(own, a), sentence(other, b))));
}

/**
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} passage
 */
function sharedWording(essay, source, passage) {
  // On paper, words that are the same on both sides stand once.
  const brief = inCase() && passage.kind === "verbatim";
  /** @type {(text: Text, which: "a" | "b") => HTMLElement} */
  const words = (text, which) => side(text, passage[which], stretchesOf(passage, which), which === "a" ? passage.a_changed : [], colourOf(source));
  /** @type {(text: Text, which: "a" | "b") => HTMLElement} */
  const column = (text, which) => el("div", {}, caption(text, passage[which]), !brief && words(text, which));
  return [el("div", { class: "columns" }, column(essay, "a"), column(source.text, "b")), brief && words(essay, "a")];
}

/** @type {(essay: Essay, source: Source, passage: Passage, isCurrent?: boolean) => HTMLElement} */
export const passageCard = (essay, source, passage, isCurrent) =>
  el("article", { class: "passage", "data-match": linkTo(pairLink(essay, source, passage)), "aria-current": isCurrent, tabindex: -1 },
    el("h3", {}, el("a", { href: linkTo(sourceLink(essay, source, passage)) }, describePassage(passage)), alsoIn(essay, source, passage)),
    (passage.sentences ? sentencePairs : sharedWording)(essay, source, passage));

/**
 * @param {Passage[]} passages
 * @param {string} colour
 */
export function passageKey(passages, colour) {
  const present = new Set(passages.flatMap((passage) => passage.a_shared.map(({ standing }) => standing)));
  return present.size > 0 && el("p", { class: "key small" },
    marked("counted", colour, "Matched"),
    passages.some(({ a_changed: edits }) => edits.length) && marked("counted", colour, changed("A small edit, which goes with the words around it")),
    NOT_COUNTED.map((standing) => present.has(standing) && marked(standing, colour, `${STANDINGS[standing]}, not counted`)),
    el("em", { class: "differs" }, "Different"),
    inCase() && el("span", { class: "muted" }, "[…] The other text's own words, withheld"));
}

/**
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} [current]
 */
export function pairView(essay, source, current) {
  const { text } = source;
  const other = asEssay(text);
  const back = other && sourceIn(other, essay);
  const passages = shownPassages(source);
  const off = source.passages.length - passages.length;
  return [
    el("div", { class: "toolbar" },
      el("h1", { tabindex: -1 }, named(essay), el("span", { class: "muted" }, " beside "), named(text)),
      el("nav", { class: "actions", "aria-label": "This pair" },
        [essay, other].map((each) => each && el("a", { class: "button", href: essayLink(each) }, "Read ", named(each))))),
    el("p", { class: "muted small" }, pathLine(essay), el("br"), pathLine(text), ` (${originOf(text)})`),
    mounted.host.aboutSource?.(essay, text),
    figures([
      [share(source.score), ["of ", named(essay), "'s words"]],
      back && [share(back.score), ["of ", named(text), "'s words"]],
      [count(source.counted_words), "matched words"],
      !!source.meaning_score && [share(source.meaning_score), "in leads"],
      [count(Math.round(source.evidence)), "evidence"],
      [source.jaccard.toFixed(2), "overlap (Jaccard)"],
      [source.cosine.toFixed(2), "likeness (cosine)"],
    ]),
    el("p", { class: "muted small" }, "Evidence weighs the matched words by how unlikely they are to be shared by chance.",
      !!source.meaning_score && LEADS_IN_EVIDENCE, " Overlap and likeness compare the two whole texts, from 0 for nothing in common to 1 for the same. They are no part of the score."),
    el("section", {},
      el("h2", { class: "unseen" }, "Passages"),
      el("div", { class: "toolbar" }, showSwitches(), passageKey(passages, colourOf(source))),
      passages.some(({ sentences }) => sentences) && el("p", { class: "notice leads small" }, ABOUT_LEADS),
      passages.map((passage) => passageCard(essay, source, passage, passage === current)),
      off > 0 && el("p", { class: "muted" }, `The switches hide ${plural(off, "passage")}.`)),
  ];
}
