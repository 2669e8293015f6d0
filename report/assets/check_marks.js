// The words and colours that every view uses for standings, flags and sources.

import { count, el, percent, plural } from "./base.js";

/** @import { Attributes, Content } from "./base.js" */
/** @import { Flag, Passage, Source, Standing, WordStanding } from "./check_model.js" */

const COLOURS = 7;

/** @type {Record<Standing, string>} */
export const STANDINGS = {
  counted: "Matched",
  quoted: "Quotation",
  common: "Common wording",
  reading: "Set reading",
  own: "Own earlier work",
  dismissed: "Dismissed on review",
  lead: "Lead",
  template: "Template",
  bibliography: "References",
  cover: "Cover and heading",
};
/** @type {Standing[]} Out of both sides of the fraction. */
export const LEFT_OUT = ["cover", "template", "bibliography"];
/** @type {WordStanding[]} */
export const NOT_COUNTED = ["quoted", "common", "reading", "own", "dismissed"];

export const MARKS = { reviewed: "Reviewed", "follow-up": "Follow up" };
export const ABOUT_LEADS = "Leads are sentences that say what another text says, in other words or another language. " +
  "Honest writers can say the same, and often do in a biography, a definition or a summary. So leads are for you to read, and no part of the score.";
export const LEADS_IN_EVIDENCE = " Each word in a lead adds a half to it, though honest writers can say the same.";

/** @type {Record<string, string>} */
const FLAGS = {
  "look-alike-letters": "Look-alike letters",
  "invisible-characters": "Invisible characters",
  "hidden-text": "Hidden text",
  "false-text-layer": "Text layer differs from the page",
  "all-quoted": "Nearly all in quotation marks",
  "false-bibliography": "Essay under a bibliography heading",
  "uncited-quotation": "Quotations without a citation",
  "maybe-same-author": "May be their own work",
  "unknown-author": "May be their own earlier work",
  "also-own-work": "In their own earlier work too",
  "own-work-by-name": "Taken for their own work",
};
/** @type {Record<string, string>} */
const KINDS = {
  verbatim: "word for word",
  edited: "with edits",
  reordered: "reordered",
  condensed: "one side condensed",
  rewritten: "perhaps rewritten",
  translated: "perhaps translated",
};

/** @param {Flag} flag */
export const flagName = (flag) => FLAGS[flag.kind] ?? flag.kind;

/**
 * Neither a little nor nearly all is rounded to none or all.
 * @param {number} x
 */
export const share = (x) => (x > 0 && x < 0.005 ? "<1%" : x < 1 && x >= 0.995 ? ">99%" : percent(x));

/** @param {Source} source */
export const colourOf = (source) => `c${(source.number - 1) % COLOURS}`;

/**
 * A source's number. That of a lead has a sign as well as the colour of leads.
 * @type {(source: Source, attributes?: Attributes, isLead?: boolean) => HTMLElement}
 */
export const badge = (source, attributes = {}, isLead = source.passages.every((passage) => passage.sentences)) =>
  el(attributes.href ? "a" : "span", { class: `badge ${isLead ? "lead" : colourOf(source)}`, ...attributes }, isLead && "≈", source.number);

/** @param {number} x */
export const leadShare = (x) => el("span", { class: "lead-share" }, `≈ ${share(x)}`);

/** @param {Source} source */
export const sharesOf = ({ counted_words: counted, score, meaning_score: leads }) =>
  el("span", { class: "shares", title: "Of the essay's words" },
    counted > 0 && el("b", {}, share(score)),
    !!leads && el("span", { class: "small" }, leadShare(leads), " leads"),
    !counted && !leads && el("span", { class: "muted small" }, "not counted"));

/**
 * Only counted words are tinted, and leads hatched. Other shared words are underlined, and what is left out is grey.
 * @type {(standing: Standing, colour: string, content: Content, attributes?: Attributes) => HTMLElement}
 */
export const marked = (standing, colour, content, attributes = {}) =>
  el(LEFT_OUT.includes(standing) ? "span" : "mark", { class: `${standing} ${colour}`, title: STANDINGS[standing], ...attributes }, content);

/**
 * Within a mark: words that the source lacks, and that count with their neighbours.
 * @param {Content} content
 */
export const changed = (content) => el("span", { class: "changed", title: "Not in the source; it goes with the words around it" }, content);

/** @param {Passage} passage */
export function describePassage({ words, counted_words: counted, kind, standing, sentences }) {
  if (sentences) {
    const excuse = standing === "lead" ? "not in the score" : STANDINGS[standing].toLowerCase();
    // Its `words` run over the sentences between the pairs too, and so differ from the essay's figure.
    return `Lead: ${plural(sentences.length, "pair")} of sentences, ${KINDS[kind] ?? kind}; ${excuse}`;
  }
  const size = counted === words || !counted ? plural(words, "word") : `${count(counted)} matched of ${plural(words, "word")}`;
  return `${size}, ${KINDS[kind] ?? kind}${counted ? "" : `; ${STANDINGS[standing].toLowerCase()}, not counted`}`;
}
