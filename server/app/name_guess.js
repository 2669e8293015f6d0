// Guesses at students' names from the names of their files. A teacher confirms each before it is used.

import { folded } from "./words.js";

const NOT_NAMES = new Set(("essay essays paper assignment homework hw coursework report draft final finished revised revision edited version " +
  "v copy of the a and by for on my late new untitled document doc docx pdf scan img image file files submission submissions " +
  "part task unit week period class term first second third last").split(" "));
const PARTICLES = new Set("al bin bint da de del della den der di do dos du el ibn la le ten ter van von y".split(" "));
const MOST_WORDS = 4;

/**
 * "AdaExample_essay2" has Ada, Example and essay. McKay and O'Neil-Roe stay whole.
 * @param {string} string
 */
const wordsOf = (string) =>
  string.normalize("NFC").replace(/(?<=\p{Ll})(?<!Mc|Mac|De|Di|La|Le)(?=\p{Lu})/gu, " ")
    .split(/\s/.test(string) ? /[^\p{L}\p{M}'’-]+|-(?!\p{Lu})|(?<!\p{L})-/u : /[^\p{L}\p{M}'’]+/u).filter((word) => /\p{L}/u.test(word));

/**
 * The stretches of a path that may each be a name, the file's own first.
 * @param {string} path
 */
const stretchesOf = (path) =>
  path.replace(/\.\w{1,5}$/, "").replace(/@[\w.-]+/, "").split("/").filter((part) => !/\.zip$/i.test(part)).reverse().flatMap((part) => part.split(/\s[-–—]\s|[()[\]]/));

/** @param {string} word */
const capitalised = (word) =>
  word === word.toLowerCase() || word === word.toUpperCase() ? word.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase()) : word;

/**
 * "Example, Ada" gives "Ada Example".
 * @type {(stretch: string, isNoise: (word: string) => boolean) => string[]}
 */
const nameIn = (stretch, isNoise) =>
  stretch.split(",").reverse().flatMap(wordsOf).filter((word) => !isNoise(folded(word))).map((word, i) => (i && PARTICLES.has(word) ? word : capitalised(word)));

/**
 * Whether a stretch is written as a sentence is, like "Why we will stay young". Its words in lower case are no names.
 * @type {(stretch: string, isNoise: (word: string) => boolean) => boolean}
 */
const isSentence = (stretch, isNoise) =>
  /^\s*\p{Lu}\S*\s/u.test(stretch) && wordsOf(stretch).some((word) => /^\p{Ll}+$/u.test(word) && !PARTICLES.has(word) && !isNoise(folded(word)));

/** @param {string[]} words */
const foldedParts = (words) => words.flatMap((word) => folded(word).split("-"));

/**
 * The one known name whose words stand side by side in the path, in any order, or run together. An initial may part them.
 * @type {(path: string, known: string[], isNoise: (word: string) => boolean) => string | undefined}
 */
function knownIn(path, known, isNoise) {
  const runs = stretchesOf(path).map((stretch) => {
    const sentence = isSentence(stretch, isNoise);
    return foldedParts(wordsOf(stretch).map((word) => (sentence && /^\p{Ll}/u.test(word) && !PARTICLES.has(word) ? "" : word)));
  });
  const fitting = [...new Set(known)].filter((name) => {
    const parts = foldedParts(wordsOf(name));
    const together = [parts.join(""), parts.toReversed().join("")];
    return parts.length > 1 && runs.map((run) => run.filter((word) => word.length !== 1 || parts.includes(word))).some((run) =>
      run.some((word, i) => together.includes(word) || parts.every((part) => run.slice(i, i + parts.length).includes(part))));
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}

/**
 * A name for each path, or "". Words that most of the paths have are the assignment's, and no student's.
 * @param {string[]} paths
 * @param {string[]} known The course's students.
 * @param {string} title The names of the course and the assignment.
 */
export function guessNames(paths, known, title) {
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const path of paths) for (const word of new Set(stretchesOf(path).flatMap(wordsOf).map(folded))) uses.set(word, (uses.get(word) ?? 0) + 1);
  const titleWords = wordsOf(title).map(folded);
  /** @param {string} word */
  const isNoise = (word) => NOT_NAMES.has(word) || titleWords.includes(word) || (uses.get(word) ?? 0) > Math.max(2, paths.length / 3);
  /** @param {string} stretch */
  const lowerCaseWords = (stretch) => wordsOf(stretch).filter((word) => /^\p{Ll}/u.test(word) && !isNoise(folded(word))).length;
  return paths.map((path) => {
    // A title has words in lower case more often than a name has.
    const names = stretchesOf(path).filter((stretch) => !isSentence(stretch, isNoise)).sort((a, b) => lowerCaseWords(a) - lowerCaseWords(b))
      .map((stretch) => nameIn(stretch, isNoise));
    // One word that several files have may be a subject or a first name, and must not make them one student's.
    const name = names.find(({ length }) => length > 1 && length <= MOST_WORDS) ?? names.find((words) => words.length === 1 && uses.get(folded(words[0])) === 1);
    return knownIn(path, known, isNoise) ?? name?.join(" ") ?? "";
  });
}
