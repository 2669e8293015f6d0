// An essay's text, with its structure and its matches marked.

import { el, fill } from "./base.js";
import { LEFT_OUT, STANDINGS, badge, colourOf, describePassage, flagName, marked } from "./check_marks.js";
import { inWords } from "./check_model.js";
import { linkTo, masked, nameOf, reader } from "./check_names.js";
import { isSwitchedOff, pairLink, shownPassages } from "./check_state.js";

/** @import { Content } from "./base.js" */
/** @import { Essay, Flag, Passage, Source, Span, Standing } from "./check_model.js" */
/** @typedef {{ source: Source, passage: Passage }} Hit */
/** @typedef {(offset: number, node: HTMLElement) => unknown} Insert */

export const MOST_BADGES = 3; // At one place in the text.
// Other flags point at whole quotations or sections.
const LETTER_FLAGS = ["look-alike-letters", "invisible-characters"];

/**
 * For each letter, the strongest match that gives it its standing.
 * @param {Essay} essay
 * @param {Source[]} sources
 * @param {(Standing | undefined)[]} standings
 * @param {Insert} insert
 */
function paintMatches(essay, sources, standings, insert) {
  /** @type {(Hit | undefined)[]} */
  const hits = new Array(standings.length);
  const all = sources.flatMap((source) => shownPassages(source).map((passage) => ({ source, passage })));
  const painting = new Set();
  const inWord = inWords(essay);
  for (const exactly of [true, false]) {
    for (const hit of all) {
      for (const { a, standing } of hit.passage.a_shared) {
        for (let i = a[0]; i < a[1]; i++) {
          if (hits[i] || !standings[i] || (standings[i] !== standing && (exactly || standings[i] === "counted"))) continue;
          // The space between two words goes with the first, and earns no source a badge.
          hits[i] = inWord[i] ? hit : (hits[i - 1] ?? hit);
          if (inWord[i]) painting.add(hit);
        }
      }
    }
  }
  const badges = new Map();
  for (const hit of all) {
    const { source, passage } = hit;
    const at = passage.a[0];
    const earlier = badges.get(at) ?? 0;
    if (!painting.has(hit) && (!passage.counted_words || earlier >= MOST_BADGES)) continue;
    badges.set(at, earlier + 1);
    const label = `Source ${source.number}, ${nameOf(source.text)}: ${describePassage(passage)}`;
    insert(at, badge(source, { href: linkTo(pairLink(essay, source, passage)), title: label, "aria-label": label, "data-match": !earlier }));
  }
  return hits;
}

/**
 * @param {Essay} essay
 * @param {number} length
 * @param {Insert} insert
 */
function paintFlags(essay, length, insert) {
  /** @type {(Flag | undefined)[]} */
  const flags = new Array(length);
  for (const flag of essay.flags) {
    flag.places.forEach(([begin, end], i) => {
      const hidden = flag.hidden?.[i];
      if (hidden !== undefined) insert(begin, el("span", { class: "hidden-text" }, el("b", {}, "hidden: "), el("bdi", {}, masked(hidden))));
      else if (LETTER_FLAGS.includes(flag.kind)) flags.fill(flag, begin, end);
    });
  }
  return flags;
}

/**
 * For each letter, the kind of block that its line is part of.
 * @param {Essay} essay
 * @param {string[]} letters
 * @param {Insert} insert
 */
function paintStructure({ parts, quotations, ocr }, letters, insert) {
  /** @type {(string | undefined)[]} */
  const blocks = new Array(letters.length);
  /** @type {(kind: string, span: Span) => void} */
  const fillLines = (kind, [begin, end]) => {
    while (end < letters.length && letters[end - 1] !== "\n") end++;
    while (letters[end] === "\n" || letters[end] === "\r") end++;
    blocks.fill(kind, letters.lastIndexOf("\n", begin) + 1, end);
  };
  for (const { a, kind } of parts) {
    if (a[0] < a[1]) fillLines(kind, a);
    else insert(a[0], el("span", { class: kind === "picture" ? "tag" : "tag warning" }, kind === "picture" ? "picture" : "picture of text, not read"));
  }
  for (const [begin, end] of ocr) {
    insert(begin, el("span", { class: "tag" }, "from OCR"));
    if (end < letters.length - 1) insert(end, el("span", { class: "tag" }, "end of OCR"));
  }
  for (const { a, block, cited } of quotations) {
    if (block) fillLines("block-quotation", a);
    let end = a[1];
    while (end < letters.length && /\p{P}/u.test(letters[end])) end++;
    insert(end, el("span", { class: cited ? "citation" : "citation missing" }, cited ? "cited" : "no citation"));
  }
  return blocks;
}

/**
 * @param {Essay} essay
 * @param {string} string
 * @param {Standing | undefined} standing
 * @param {Hit | undefined} hit
 * @param {Flag | undefined} flag
 * @returns {Content}
 */
function markedRun(essay, string, standing, hit, flag) {
  const shown = flag?.kind === "invisible-characters" ? string.replace(/\p{DI}/gu, "¦") : string;
  const content = flag ? el("span", { class: "disguised", title: flagName(flag) }, shown) : shown;
  if (standing && LEFT_OUT.includes(standing)) return marked(standing, "", content);
  if (!standing || !hit) return content;
  const href = linkTo(pairLink(essay, hit.source, hit.passage));
  const onclick = href !== null && (() => getSelection()?.isCollapsed && (location.hash = href));
  return marked(standing, colourOf(hit.source), content, { title: `${STANDINGS[standing]}: ${nameOf(hit.source.text)}`, onclick });
}

/**
 * @param {Essay} essay
 * @param {Source[]} sources Those whose matches are marked.
 */
export function essayText(essay, sources = essay.sources) {
  const { letters, slice } = reader(essay, 0);
  /** @type {Map<number, HTMLElement[]>} */
  const inserts = new Map();
  /** @type {Insert} */
  const insert = (offset, node) => inserts.set(offset, [...(inserts.get(offset) ?? []), node]);
  /** @type {(Standing | undefined)[]} */
  const standings = new Array(letters.length);
  for (const { a, standing } of essay.stretches) if (!isSwitchedOff(standing)) standings.fill(standing, ...a);
  const blocks = paintStructure(essay, letters, insert);
  const hits = paintMatches(essay, sources, standings, insert);
  const flags = paintFlags(essay, letters.length, insert);
  const pages = new Map(essay.pages.map((offset, i) => [offset, i + 2]));
  const paragraphs = new Map([0, ...essay.paragraphs].map((offset, i) => [offset, i + 1]));

  /** @param {number} i */
  const beginsBlock = (i) => paragraphs.has(i) || pages.has(i) || blocks[i] !== blocks[i - 1];
  /** @param {number} i */
  const beginsRun = (i) => beginsBlock(i) || inserts.has(i) || [standings, hits, flags].some((layer) => layer[i] !== layer[i - 1]);
  const body = el("div", { class: pages.size ? "essay" : "essay numbered" });
  /** @type {HTMLElement} */
  let paragraph = body;
  for (let begin = 0, end; begin < letters.length; begin = end) {
    if (pages.has(begin)) body.append(el("div", { class: "page" }, `page ${pages.get(begin)}`));
    if (beginsBlock(begin)) {
      const kind = blocks[begin];
      paragraph = el("p", { dir: "auto", class: kind && `part-${kind}`, "data-number": paragraphs.get(begin) });
      body.append(paragraph);
    }
    for (end = begin + 1; end < letters.length && !beginsRun(end); ) end++;
    const string = blocks[begin] ? slice(begin, end).replace(/\n\s*\n/g, "\n") : slice(begin, end);
    fill(paragraph, {}, [inserts.get(begin), markedRun(essay, string, standings[begin], hits[begin], flags[begin])]);
  }
  fill(paragraph, {}, inserts.get(letters.length));
  return body;
}
