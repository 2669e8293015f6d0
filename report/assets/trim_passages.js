// What was cut, for the reports of `trim` and of `dedup --trim`.

import { count, el, percent, plural, section } from "./base.js";

/** @typedef {Record<"trimmed" | "emptied" | "uneditable" | "words" | "repeated_words" | "cut_words" | "boilerplate_words" | "cut_bytes" | "cuts", number>} CutFigures */
/** @typedef {{ words: number, unit: string, boilerplate_documents?: number }} Rules */
/** @typedef {{ before: string, passage: string, after: string }} InContext */
/** @typedef {InContext & { cuts: number, words: number, id: string, file: string, line: number }} Common */
/** @typedef {{ id: string, file: string, line?: number, kept: string, kept_file: string, kept_line?: number, boilerplate?: boolean }} Cut */
/** @typedef {{ commonest: Common[], samples: (InContext & { cut: Cut })[] }} Passages */

const FIRST_SHOWN = 8;

/** @param {import("./base.js").Content[]} content */
const note = (...content) => el("p", { class: "muted" }, content);

/** @type {(words: number, figures: CutFigures) => string} */
export const shareOfWords = (words, figures) => percent(figures.words ? words / figures.words : 0, 1);

/** @param {Rules} rules */
export function describeRules({ words, unit, boilerplate_documents }) {
  return `A word is repeated if it lies in a run of ${plural(words, "word")} that also stands earlier. ` +
    (unit === "word" ? "Each such word is cut." : `Each ${unit} whose words are all repeated is cut.`) +
    (boilerplate_documents ? ` So is each short line that ${count(boilerplate_documents)} or more documents have.` : "") +
    " The first occurrence stays.";
}

/**
 * @param {CutFigures} figures
 * @param {boolean} annotate
 * @returns {([string, string] | false)[]}
 */
export const cutFigures = (figures, annotate) => [
  [count(figures.trimmed), annotate ? "marked in part" : "trimmed"],
  [count(figures.emptied), annotate ? "marked whole" : "emptied, and dropped"],
  [count(figures.cut_words), `words ${annotate ? "marked" : "cut"} (${shareOfWords(figures.cut_words, figures)})`],
  figures.boilerplate_words > 0 && [count(figures.boilerplate_words), "of them as boilerplate"],
  figures.repeated_words > figures.cut_words && [count(figures.repeated_words - figures.cut_words), "repeated words left"],
  figures.uneditable > 0 && [count(figures.uneditable), "with repeats, in formats that cannot be cut"],
];

/** @type {(id: string, file: string, line?: number) => import("./base.js").Content} */
function place(id, file, line) {
  const where = line ? `${file}:${line}` : file;
  return [el("b", {}, el("bdi", {}, id)), where !== id && [" ", el("bdi", { class: "place" }, where)]];
}

/** @type {(text: InContext, tag: "mark" | "del") => HTMLElement} */
const inContext = ({ before, passage, after }, tag) =>
  el("p", { class: "passage", dir: "auto" }, before, el(tag, {}, passage), after);

/** @param {HTMLElement[]} items */
const firstFew = (items) => [
  items.slice(0, FIRST_SHOWN),
  items.length > FIRST_SHOWN &&
    el("details", { class: "more" }, el("summary", {}, `${count(items.length - FIRST_SHOWN)} more`), items.slice(FIRST_SHOWN)),
];

/**
 * @param {Passages} passages
 * @param {boolean} annotate
 */
export function passageSections({ commonest, samples }, annotate) {
  const verb = annotate ? "marked" : "cut";
  return [
    commonest.length > 0 &&
      section("Commonest passages",
        note(`Each is highlighted where it stays, with the number of times that it is ${verb} elsewhere.`),
        firstFew(commonest.map((common) =>
          el("article", { class: "common" },
            el("div", { class: "times" }, el("b", {}, `${count(common.cuts)}×`), el("span", { class: "muted" }, plural(common.words, "word"))),
            el("div", {}, el("div", {}, "Kept in ", place(common.id, common.file, common.line)), inContext(common, "mark")))))),
    samples.length > 0 &&
      section("Cuts in context",
        note(`A sample from the whole input. What is struck through is ${verb}; cuts.jsonl lists every cut.`),
        firstFew(samples.map(({ cut, ...text }) =>
          el("article", { class: "cut" },
            el("div", {}, place(cut.id, cut.file, cut.line), cut.boilerplate && el("span", { class: "tag" }, "boilerplate")),
            inContext(text, "del"),
            el("div", { class: "muted" }, "Kept in ", place(cut.kept, cut.kept_file, cut.kept_line)))))),
  ];
}
