// Guesses at students' names from the names of their files. A teacher confirms each before it is used.

import { folded } from "./words.js";

const NOT_NAMES = new Set(("essay essays paper assignment homework hw coursework report draft final finished revised revision edited version " +
  "v copy of the a and by for on my late new untitled document doc docx pdf scan img image file files submission submissions " +
  "part task unit week period class term first second third last").split(" "));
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
const nameIn = (stretch, isNoise) => stretch.split(",").reverse().flatMap(wordsOf).filter((word) => !isNoise(folded(word))).map(capitalised);

/**
 * The one known name whose words are all in the path, apart or run together.
 * @type {(path: string, known: string[]) => string | undefined}
 */
function knownIn(path, known) {
  const words = new Set(stretchesOf(path).flatMap(wordsOf).flatMap((word) => folded(word).split("-")));
  const fitting = known.filter((name) => {
    const parts = wordsOf(name).flatMap((word) => folded(word).split("-"));
    return parts.length > 1 && (parts.every((part) => words.has(part)) || words.has(parts.join("")) || words.has(parts.toReversed().join("")));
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
    const names = stretchesOf(path).sort((a, b) => lowerCaseWords(a) - lowerCaseWords(b)).map((stretch) => nameIn(stretch, isNoise));
    // One word that several files have may be a subject or a first name, and must not make them one student's.
    const name = names.find(({ length }) => length > 1 && length <= MOST_WORDS) ?? names.find((words) => words.length === 1 && uses.get(folded(words[0])) === 1);
    return knownIn(path, known) ?? name?.join(" ") ?? "";
  });
}
