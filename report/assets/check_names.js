// What each text is called, and how names are kept off the screen and out of a printed case.

import { el } from "./base.js";
import { asEssay, check, pieceAt } from "./check_model.js";
import { view } from "./check_state.js";

/** @import { Essay, Piece, Source, Text } from "./check_model.js" */

/** @type {Essay | null} The essay whose case is being drawn. Only its author is named. */
let caseOf = null;

/**
 * @template T
 * @param {Essay} essay
 * @param {() => T} draw
 */
export function asCaseOf(essay, draw) {
  caseOf = essay;
  try {
    return draw();
  } finally {
    caseOf = null;
  }
}

export const inCase = () => caseOf !== null;

/**
 * A printed case links to nothing, since every link leads to another student.
 * @param {string} href
 */
export const linkTo = (href) => (caseOf ? null : href);

/**
 * Characters that would reorder or hide part of a name are shown by their codes.
 * @param {string} string
 */
export const visible = (string) =>
  string.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

/**
 * Whether a case must show no more of a text than the essay has too.
 * @param {Text} text
 */
export const isWithheld = (text) =>
  caseOf !== null && text !== caseOf && (text.origin === "submission" || text.author !== "" || !view.namePaths);

/** @param {Text} text */
const isHidden = (text) => view.hideNames || isWithheld(text);

/** @param {Piece} piece */
function blackedOut({ begin, string, names }) {
  const letters = [...string];
  if (!view.hideNames && !caseOf) return letters;
  const allowed = new Set(view.hideNames ? [] : caseOf?.own_names);
  for (const [from, to, name] of names) if (!allowed.has(name)) letters.fill("█", from - begin, to - begin);
  return letters;
}

/**
 * Every name gets a bar of one length, since its own would hint at it.
 * @param {string[]} letters
 */
const joined = (letters) => letters.join("").replace(/█+/g, "███");

/**
 * Reads the piece of a text that holds an offset, with hidden names blacked out.
 * @param {Text} text
 * @param {number} offset
 */
export function reader(text, offset) {
  const piece = pieceAt(text, offset);
  const letters = blackedOut(piece);
  // A cover may name people whom the check does not know.
  for (const { a, standing } of (isHidden(text) && asEssay(text)?.stretches) || []) {
    if (standing !== "cover") continue;
    for (let i = a[0]; i < a[1]; i++) if (letters[i] !== "\n") letters[i] = "█";
  }
  /** @type {(from: number, to: number) => string} */
  const slice = (from, to) => joined(letters.slice(Math.max(0, from - piece.begin), to - piece.begin));
  return { letters, slice, begin: piece.begin, end: piece.begin + letters.length };
}

/**
 * A file's name, a flag's message or hidden text, likewise.
 * @param {string} message
 */
export const masked = (message, skipped = 0) =>
  joined(blackedOut(check.messages.get(message) ?? { begin: 0, string: message, names: [] }).slice(skipped));

/** @param {Text} text */
const authorOf = ({ author, namesake }) => author && (namesake && !caseOf ? `${author} (${namesake})` : author);
/** @param {Text} text */
export const nameOf = (text) => (isHidden(text) ? text.alias : visible(authorOf(text) || (caseOf ? masked(text.file) : text.shortPath)));
/** @param {Text} text */
export const pathOf = (text) => (isHidden(text) || caseOf ? "" : visible(text.id));
/** @param {Text} text Each folder stands alone, so that one in Arabic does not reorder the rest. */
export const pathLine = (text) => pathOf(text).split("/").map((part, i) => [i > 0 && "/", el("bdi", { dir: "ltr" }, part)]);
/** @param {Text} text */
export const named = (text) => el("bdi", { title: pathOf(text) || null }, nameOf(text));

/**
 * What tells one author's files apart; nothing if the file is the name already.
 * @param {Text} text
 */
export const fileOf = (text) => (isHidden(text) || !text.author ? "" : visible(caseOf ? masked(text.file) : text.shortPath));

/** @param {Text} text */
export function originOf(text) {
  if (text.origin === "index" && text.label && !isHidden(text)) return `archive: ${visible(text.label)}`;
  return { submission: "in this class", source: "source file", index: "archive", reading: "set reading" }[text.origin];
}

/** @param {Source} source */
export const whereFrom = ({ text, ocr }) =>
  [el("bdi", {}, (text.origin === "submission" && fileOf(text)) || originOf(text)), ocr.length > 0 && " · read by OCR"];

/**
 * Why a file was not read in full, without its path.
 * @param {Essay} essay
 */
export function reasonOf({ reason, id }) {
  const cause = masked(reason ?? "", reason?.startsWith(`${id}: `) ? [...id].length + 2 : 0);
  const told = view.hideNames || caseOf ? cause.replace(/^\S*\/.*?: /, "") : cause;
  return visible(told.replace(/^./u, (c) => c.toUpperCase()));
}

export function settingsTable() {
  const withheld = view.hideNames || (caseOf !== null && !view.namePaths);
  return el("dl", { class: "facts" },
    check.settings.map(([name, value, hasPaths]) =>
      [el("dt", {}, name), el("dd", {}, hasPaths && withheld ? "given; names withheld" : visible(value))]));
}
