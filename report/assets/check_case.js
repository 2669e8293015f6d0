// One essay's case, for paper: all that bears on it, and of other students no name and no word
// that the essay does not have too, but for the sentences that a lead pairs.

import { el } from "./base.js";
import { arithmetic, scoreLines, sourceList, warnings } from "./check_essay.js";
import { mounted } from "./check_host.js";
import { badge, colourOf } from "./check_marks.js";
import { inWords, stretchesOf } from "./check_model.js";
import { asCaseOf, fileOf, named, originOf, settingsTable } from "./check_names.js";
import { passageCard, passageKey } from "./check_pair.js";
import { SHORT_WORDS, essayLink, showSwitches, shownPassages, shownSources, toggle, view } from "./check_state.js";
import { MOST_BADGES, essayText } from "./check_text.js";

/** @import { Content } from "./base.js" */
/** @import { Essay, Text } from "./check_model.js" */

// A passage is printed if this share of it, or this many letters, are in none before it.
const NEW_SHARE = 0.2;
const NEW_LETTERS = 150;

/**
 * Each source with the passages that a stronger source's do not account for, and whether it adds
 * any word at all. Thirty classmates with one paragraph would otherwise print it thirty times.
 * @param {Essay} essay
 */
function passagesToPrint(essay) {
  /** @type {number[]} For each letter so far: 1 if shared, 2 if in a lead, 3 if counted. */
  const levels = [];
  const inWord = inWords(essay);
  return shownSources(essay).map((source) => {
    let adds = false;
    const passages = shownPassages(source).filter((passage) => {
      // A lead that was excused is no reason to print another's sentences.
      if (passage.sentences && passage.standing !== "lead") return false;
      let [letters, fresh] = [0, 0];
      for (const { span: a, standing } of stretchesOf(passage, "a")) {
        const level = standing === "counted" ? 3 : standing === "lead" ? 2 : 1;
        letters += a[1] - a[0];
        for (let i = a[0]; i < a[1]; i++) {
          if (!inWord[i] || levels[i] >= level) continue;
          levels[i] = level;
          fresh++;
        }
      }
      adds ||= fresh > 0;
      return fresh > Math.min(NEW_LETTERS, NEW_SHARE * letters);
    });
    return { source, passages, adds };
  });
}

/** @type {(label: Content, text: Text) => Content} */
const hash = (label, text) =>
  [el("dt", {}, label), el("dd", {}, el("code", {}, text.sha256 || "none"), text.origin === "index" && " (of its file if the archive keeps that, or else of its text)")];

/** @param {Essay} essay */
function caseSheet(essay) {
  const all = passagesToPrint(essay);
  const printed = all.filter(({ passages }) => passages.length);
  const listed = all.filter(({ adds }, i) => adds || i < MOST_BADGES).map(({ source }) => source);
  const firstWorded = printed.find(({ passages }) => passages.some(({ sentences }) => !sentences))?.source;
  const left = [!view.quoted && "quotations", !view.common && "common wording", !view.short && `matches under ${SHORT_WORDS} words`,
    !view.lead && "leads"].filter(Boolean);
  const hasLeads = printed.some(({ passages }) => passages.some(({ sentences }) => sentences));
  const onlyLeads = hasLeads && !firstWorded;
  return el("section", { class: "case" },
    el("h1", { tabindex: -1 }, onlyLeads ? "Leads to read: " : hasLeads ? "Shared wording and leads: " : "Shared wording: ", named(essay)),
    mounted.host.aboutCase?.(essay),
    el("p", { class: "muted small" }, el("bdi", {}, fileOf(essay))),
    el("p", {}, onlyLeads
      ? "This sheet lists sentences of the essay that are close in meaning to another text's. It is not a finding, and does not show that either writer saw the other's text."
      : "This sheet lists wording that the essay shares with other texts. It is evidence to discuss, not a finding: " +
        "it does not say who wrote the wording first, or why it is shared."),
    left.length > 0 && el("p", {}, `Not marked here: ${left.join(", ")}. The score is unchanged.`),
    warnings(essay),
    essay.status !== "unread" && [
      el("div", { class: "columns" }, el("div", {}, scoreLines(essay), arithmetic(essay)), el("div", {}, el("h2", {}, "Sources"), sourceList(essay, listed))),
      el("h2", {}, "The essay"),
      essayText(essay, listed),
    ],
    printed.map(({ source, passages }) => [
      el("h2", {}, badge(source), " ", named(source.text), el("span", { class: "muted" }, ` (${originOf(source.text)})`)),
      mounted.host.aboutSource?.(essay, source.text),
      source === firstWorded && passageKey(printed.flatMap((each) => each.passages), colourOf(source)),
      passages.map((passage) => passageCard(essay, source, passage)),
    ]),
    printed.length < listed.length && el("p", { class: "muted small" }, "The other sources repeat these passages, or nearly, and are not printed."),
    el("h2", {}, "Settings"),
    settingsTable(),
    el("h2", {}, "SHA-256 of each file"),
    el("dl", { class: "facts" }, hash("This essay", essay), listed.map((source) => hash([`${source.number}. `, named(source.text)], source.text))));
}

/** @param {Essay} essay */
export const caseView = (essay) => [
  el("div", { class: "toolbar screen-only" },
    el("div", {}, showSwitches(), toggle("namePaths", "Name source files and print their passages whole (check that they are no student's)")),
    el("nav", { class: "actions", "aria-label": "This case" },
      el("a", { class: "button", href: essayLink(essay) }, "Back to the essay"),
      el("button", { class: "primary", onclick: () => print() }, "Print"))),
  asCaseOf(essay, () => caseSheet(essay)),
];
