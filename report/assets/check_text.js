// An essay's text, with its matches, leads and flags marked.

import { el } from "./base.js";
import { Inserts, flow, paint } from "./check_flow.js";
import { LEFT_OUT, STANDINGS, badge, changed, colourOf, describePassage, flagName, marked } from "./check_marks.js";
import { inWords, stretchesOf } from "./check_model.js";
import { linkTo, masked, nameOf } from "./check_names.js";
import { isSwitchedOff, shownPassages, sourceLink } from "./check_state.js";

/** @import { Essay, Flag, Passage, Source, Standing } from "./check_model.js" */
/** @typedef {{ source: Source, passage: Passage }} Hit */

export const MOST_BADGES = 3; // At one place in the text.
// Other flags point at whole quotations or sections.
const LETTER_FLAGS = ["look-alike-letters", "invisible-characters"];

/**
 * A listener for marked words, which can still be selected.
 * @param {string | null} href
 */
export const opening = (href) => href !== null && (() => getSelection()?.isCollapsed && (location.hash = href));

/**
 * What the engine made of each letter. A lead that was excused shows only where nothing else does.
 * @param {Essay} essay
 * @param {Hit[]} all
 */
function paintStandings(essay, all) {
  /** @type {Standing[]} */
  const standings = [];
  for (const { passage } of all) {
    if (passage.standing !== "lead") for (const { a } of passage.sentences ?? []) paint(standings, a, passage.standing);
  }
  for (const { a, standing } of essay.stretches) if (!isSwitchedOff(standing)) paint(standings, a, standing);
  if (!isSwitchedOff("lead")) for (const span of essay.meaning_stretches ?? []) paint(standings, span, "lead");
  return standings;
}

/**
 * For each letter, the first of `all` that gives it its standing, and those that got a word so.
 * @param {Hit[]} all
 * @param {Standing[]} standings
 * @param {boolean[]} inWord
 */
function paintHits(all, standings, inWord) {
  /** @type {(Hit | undefined)[]} */
  const hits = new Array(inWord.length);
  const painting = new Set();
  for (const exactly of [true, false]) {
    for (const hit of all) {
      const { passage } = hit;
      // The engine's stretch of a lead may run on between two of its sentences.
      const stretches = !exactly && passage.standing === "lead" ? [{ span: passage.a, standing: "lead" }] : stretchesOf(passage, "a");
      for (const { span, standing } of stretches) {
        const lenient = !exactly && !passage.sentences;
        for (let i = span[0]; i < span[1]; i++) {
          if (hits[i] || !standings[i]) continue;
          if (standings[i] !== standing && (!lenient || standings[i] === "counted" || standings[i] === "lead")) continue;
          // The space between two words goes with the first, and earns no source a badge.
          hits[i] = inWord[i] || standings[i - 1] !== standings[i] ? hit : (hits[i - 1] ?? hit);
          if (inWord[i]) painting.add(hit);
        }
      }
    }
  }
  return { hits, painting };
}

/**
 * Next and previous match stop at each badge whose words no stronger source accounts for.
 * @param {Essay} essay
 * @param {Hit[]} all
 * @param {Set<Hit>} painting
 * @param {Passage | undefined} current
 * @param {Inserts} inserts
 */
function addBadges(essay, all, painting, current, inserts) {
  for (const hit of all) {
    const { source, passage } = hit;
    const isStop = painting.has(hit) || passage === current;
    const hasRoom = (inserts.at.get(passage.a[0])?.length ?? 0) < MOST_BADGES;
    if (!isStop && !(hasRoom && (passage.counted_words || passage.standing === "lead"))) continue;
    const title = `Source ${source.number}, ${nameOf(source.text)}: ${describePassage(passage)}`;
    const address = linkTo(sourceLink(essay, source, passage));
    const link = address ? { href: address, "aria-label": title, "data-match": isStop && address, "aria-current": passage === current } : {};
    inserts.add(passage.a[0], badge(source, { title, ...link }, !!passage.sentences));
  }
}

/**
 * @param {Essay} essay
 * @param {Inserts} inserts
 */
function paintFlags(essay, inserts) {
  /** @type {Flag[]} */
  const flags = [];
  for (const flag of essay.flags) {
    flag.places.forEach((place, i) => {
      const hidden = flag.hidden?.[i];
      if (hidden !== undefined) inserts.add(place[0], el("span", { class: "hidden-text" }, el("b", {}, "hidden: "), el("bdi", {}, masked(hidden))));
      else if (LETTER_FLAGS.includes(flag.kind)) paint(flags, place, flag);
    });
  }
  return flags;
}

/**
 * @param {Essay} essay
 * @param {Source[]} sources Those whose matches are marked.
 * @param {Hit} [open] The passage that is open beside the essay. Its source's marks lie on top.
 */
export function essayText(essay, sources, open) {
  const all = sources.flatMap((source) => shownPassages(source).map((passage) => ({ source, passage })));
  const standings = paintStandings(essay, all);
  const inWord = inWords(essay);
  const byStrength = paintHits(all, standings, inWord);
  /** @param {Hit} hit */
  const nearness = ({ source, passage }) => Number(source === open?.source) + Number(passage === open?.passage);
  const { hits } = open ? paintHits(all.toSorted((a, b) => nearness(b) - nearness(a)), standings, inWord) : byStrength;
  const inserts = new Inserts();
  addBadges(essay, all, byStrength.painting, open?.passage, inserts);
  const flags = paintFlags(essay, inserts);
  /** @type {boolean[]} Whether the source whose colour a letter has lacks it. */
  const edits = [];
  for (const hit of all) for (const span of hit.passage.a_changed) if (hits[span[0]] === hit) paint(edits, span, true);

  /** @type {import("./check_flow.js").Overlay["drawRun"]} */
  function drawRun(string, offset) {
    const [standing, hit, flag] = [standings[offset], hits[offset], flags[offset]];
    const shown = flag?.kind === "invisible-characters" ? string.replace(/\p{DI}/gu, "¦") : string;
    const content = flag ? el("span", { class: "disguised", title: flagName(flag) }, shown) : shown;
    if (LEFT_OUT.includes(standing)) return marked(standing, "", content);
    if (!standing || !hit) return content;
    return marked(standing, colourOf(hit.source), edits[offset] ? changed(content) : content, {
      title: `${STANDINGS[standing]}: ${nameOf(hit.source.text)}`,
      "data-current": hit.passage === open?.passage,
      onclick: opening(linkTo(sourceLink(essay, hit.source, hit.passage))),
    });
  }
  return el("div", { class: "essay" }, flow(essay, { layers: [standings, hits, flags, edits], inserts, drawRun }));
}
