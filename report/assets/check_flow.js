// Sets a text as a document: paragraphs, headings, quotations, notes and pages.

import { el, fill } from "./base.js";
import { asEssay } from "./check_model.js";
import { reader } from "./check_names.js";

/** @import { Content } from "./base.js" */
/** @import { Span, Text } from "./check_model.js" */
/**
 * What is drawn on a text, by offset.
 * @typedef {object} Overlay
 * @property {unknown[][]} layers A run of letters ends where one of these changes.
 * @property {Inserts} inserts
 * @property {(string: string, offset: number) => Content} drawRun
 */

/** @type {Record<string, "h3" | "blockquote" | undefined>} */
const TAGS = { heading: "h3", "block-quotation": "blockquote" };

/** @type {<T>(layer: T[], span: Span, value: T) => void} */
export const paint = (layer, [begin, end], value) => {
  for (let i = begin; i < end; i++) layer[i] = value;
};

/** Labels that stand between a text's letters. */
export class Inserts {
  /** @type {Map<number, HTMLElement[]>} */
  at = new Map();

  /**
   * @param {number} offset
   * @param {HTMLElement} label
   */
  add(offset, label) {
    // With a direction of its own, it has no say in that of its paragraph.
    label.dir = "ltr";
    this.at.set(offset, [...(this.at.get(offset) ?? []), label]);
  }
}

/**
 * For each letter, the kind of block that its line is part of, and whether it is in a quotation.
 * Only a submission's structure is known.
 * @param {Text} text
 * @param {Inserts} inserts
 */
function paintStructure(text, inserts) {
  /** @type {{ blocks: string[], quoted: boolean[] }} */
  const { blocks, quoted } = { blocks: [], quoted: [] };
  const essay = asEssay(text);
  if (!essay?.pieces.length) return { blocks, quoted };
  const { letters } = reader(essay, 0);
  /** @type {(kind: string, span: Span) => void} */
  const paintLines = (kind, [begin, end]) => {
    while (end < letters.length && letters[end - 1] !== "\n") end++;
    while (letters[end] === "\n" || letters[end] === "\r") end++;
    paint(blocks, [letters.lastIndexOf("\n", begin) + 1, end], kind);
  };
  for (const { a, kind } of essay.parts) {
    if (a[0] < a[1]) paintLines(kind, a);
    else inserts.add(a[0], el("span", { class: kind === "picture" ? "tag" : "tag warning" }, kind === "picture" ? "picture" : "picture of text, not read"));
  }
  for (const [begin, end] of essay.ocr) {
    inserts.add(begin, el("span", { class: "tag" }, "from OCR"));
    if (end < letters.length - 1) inserts.add(end, el("span", { class: "tag" }, "end of OCR"));
  }
  for (const { a, block, cited } of essay.quotations) {
    if (block) paintLines("block-quotation", a);
    else paint(quoted, a, true);
    let end = a[1];
    while (end < letters.length && /\p{P}/u.test(letters[end])) end++;
    inserts.add(end, el("span", { class: cited ? "citation" : "citation missing" }, cited ? "cited" : "no citation"));
  }
  return { blocks, quoted };
}

/**
 * All that the report holds of a text. Labels that `overlay` adds at one offset follow the structure's.
 * @param {Text} text
 * @param {Overlay} overlay
 * @param {Span[]} [only] In order, and apart. The rest is left out.
 */
export function flow(text, { layers, inserts, drawRun }, only) {
  const labels = new Inserts();
  const { blocks, quoted } = paintStructure(text, labels);
  const pages = new Map(text.pages.map((offset, i) => [offset, i + 2]));
  const paragraphs = new Map([0, ...text.paragraphs].map((offset, i) => [offset, i + 1]));
  const allLayers = [quoted, ...layers];
  /** @param {number} i */
  const beginsBlock = (i) => paragraphs.has(i) || pages.has(i) || blocks[i] !== blocks[i - 1];
  /** @param {number} i */
  const beginsRun = (i) => beginsBlock(i) || labels.at.has(i) || inserts.at.has(i) || allLayers.some((layer) => layer[i] !== layer[i - 1]);

  const body = el("div", { class: pages.size || only ? "document" : "document numbered" });
  for (const [first, last] of only ?? text.pieces.map(({ begin }) => [begin, Infinity])) {
    const piece = reader(text, first);
    piece.end = Math.min(piece.end, last);
    if (first > 0) body.append(el("div", { class: "gap" }, "text left out"));
    /** @type {HTMLElement} */
    let block = body;
    for (let begin = first, end; begin < piece.end; begin = end) {
      const kind = blocks[begin];
      if (pages.has(begin)) body.append(el("div", { class: "gap" }, `page ${pages.get(begin)}`));
      if (begin === first || beginsBlock(begin)) {
        block = el(TAGS[kind] ?? "p", { dir: "auto", class: kind && `part-${kind}`, "data-number": paragraphs.get(begin) });
        body.append(block);
      }
      for (end = begin + 1; end < piece.end && !beginsRun(end); ) end++;
      const string = piece.slice(begin, end);
      const run = drawRun(kind ? string.replace(/\n\s*\n/g, "\n") : string, begin);
      fill(block, {}, [labels.at.get(begin), inserts.at.get(begin), quoted[begin] ? el("span", { class: "quotation" }, run) : run]);
    }
    fill(block, {}, [labels.at.get(piece.end), inserts.at.get(piece.end)]);
  }
  return body;
}
