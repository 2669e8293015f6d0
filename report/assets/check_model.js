// A check as the viewer holds it. The engine has computed every score and difference.
// Offsets are in code points.

/** @typedef {[begin: number, end: number]} Span */
/** @typedef {"counted" | "quoted" | "common" | "reading" | "own" | "dismissed" | "template" | "bibliography" | "cover"} WordStanding */
/** @typedef {WordStanding | "lead"} Standing */
/** @typedef {{ begin: number, string: string, names: [begin: number, end: number, name: number][] }} Piece */
/** @typedef {{ kind: string, message: string, places: Span[], hidden?: string[] }} Flag */
/**
 * @typedef {object} Dismissal
 * @property {string | null} source An id; null for every source.
 * @property {string | null} label
 * @property {Span[]} places
 * @property {number} words
 * @property {string} reason
 * @property {string | null} reviewer
 * @property {string | null} date
 * @property {number} [decision] Added by a host that keeps them.
 */
/**
 * @typedef {object} Passage
 * @property {Span} a
 * @property {Span} b
 * @property {string} kind
 * @property {number} words
 * @property {number} counted_words
 * @property {Standing} standing
 * @property {{ a: Span, standing: Standing }[]} a_shared
 * @property {{ b: Span, standing: Standing }[]} b_shared
 * @property {Span[]} a_changed The few words within `a_shared` that the source lacks.
 * @property {{ a: Span, b: Span, cosine: number }[]} [sentences] Of a lead, which has no shared stretches.
 */
/**
 * @typedef {{ score: number, evidence: number, counted_words: number, meaning_score?: number, meaning_words?: number,
 *   jaccard: number, cosine: number, ocr: Span[], passages: Passage[] }} Match
 */
/** @typedef {{ essay: string, state: "reviewed" | "follow-up" | null, note: string, reviewer?: string, date?: string }} Mark */
/**
 * One line of `check --json`.
 * @typedef {object} Row
 * @property {"checked" | "partial" | "unread"} status
 * @property {string | null} reason
 * @property {number | null} score
 * @property {number} [meaning_score] With `--meaning`, as are the next two.
 * @property {number} [meaning_words]
 * @property {Span[]} [meaning_stretches]
 * @property {Record<WordStanding | "total" | "scored", number>} words
 * @property {Span[]} ocr
 * @property {number} ocr_words
 * @property {Flag[]} flags
 * @property {Dismissal[]} dismissals
 * @property {{ a: Span, standing: Standing }[]} stretches
 * @property {{ a: Span, kind: string }[]} parts
 * @property {{ a: Span, block: boolean, cited: boolean }[]} quotations
 * @property {Match[]} sources
 */
/**
 * @typedef {object} StoredText
 * @property {"submission" | "source" | "index" | "reading"} origin
 * @property {string} id
 * @property {string} author
 * @property {string} label
 * @property {string} sha256
 * @property {string} file
 * @property {number[]} own_names
 * @property {number[]} pages Where each after the first begins.
 * @property {number[]} paragraphs Likewise.
 * @property {Piece[]} pieces All of a submission, and of another text what lies around its matches.
 * @property {string} [namesake] What tells its author from others of that name. A host may give it.
 * @property {boolean} [concealed] Set by a host. An essay's reader is then shown only what that essay shares with it.
 */
/**
 * What RenderCheckReport() writes.
 * @typedef {object} Data
 * @property {[name: string, value: string, hasPaths: boolean][]} settings
 * @property {string[]} notes
 * @property {{ row: Row, source_texts: number[], evidence: number, more_sources: number }[]} essays
 * @property {StoredText[]} texts The essays' come first.
 * @property {{ members: number[], complete: boolean, links: [a: number, b: number, words: number][] }[]} groups
 * @property {{ members: number[], reason: string }[]} same_authors
 * @property {{ author: string, members: number[] }[]} [shared_metadata]
 * @property {Piece[]} messages Each file name, reason and flag that names a student.
 * @property {{ topics: import("./topic_map.js").Topic[], points: import("./topic_map.js").Point[] }} [topics]
 * @property {Mark[]} [marks] Added by a host that keeps them.
 */

/** @typedef {StoredText & { index: number, alias: string, shortPath: string }} Text */
/** @typedef {Match & { text: Text, number: number }} Source */
/** @typedef {{ members: Essay[], reason: string }} SameAuthor */
/** @typedef {{ members: Essay[], author: string }} SharedMetadata */
/** @typedef {{ number: number, complete: boolean, members: Essay[], links: { a: Essay, b: Essay, words: number }[] }} Group */
/**
 * @typedef {Text & Omit<Row, "sources"> & {
 *   sources: Source[], evidence: number, moreSources: number, linked?: Group, sameAuthor?: SameAuthor, mark?: Mark }} Essay
 */

const ALIASES = { submission: "Essay", source: "Source", index: "Archived text", reading: "Reading" };

/** The check that is being viewed. */
export const check = {
  /** @type {Text[]} */ texts: [],
  /** @type {Essay[]} */ essays: [],
  /** @type {Group[]} */ groups: [],
  /** @type {SameAuthor[]} */ sameAuthors: [],
  /** @type {SharedMetadata[]} */ sharedMetadata: [],
  /** @type {Map<string, Piece>} */ messages: new Map(),
  /** @type {Data["settings"]} */ settings: [],
  /** @type {string[]} */ notes: [],
  /** @type {Data["topics"]} */ topics: undefined,
  /** Whether leads were looked for. */ byMeaning: false,
};

/**
 * Numbers follow the files' hashes, since the order of a download is that of the class list.
 * @param {Text[]} texts
 */
function giveAliases(texts) {
  for (const [origin, noun] of Object.entries(ALIASES)) {
    texts.filter((text) => text.origin === origin)
      .sort((a, b) => Number(a.sha256 > b.sha256) - Number(a.sha256 < b.sha256))
      .forEach((text, i) => (text.alias = `${noun} ${i + 1}`));
  }
}

/**
 * A file is known by as much of the end of its path as tells it from others of that author's name.
 * @param {Text[]} texts
 */
function giveShortPaths(texts) {
  /** @param {Text} text */
  const key = (text) => `${text.label}/${text.author}/${text.namesake}/${text.shortPath}`;
  for (let parts = 0, left = texts; left.length; parts++) {
    const uses = new Map();
    for (const text of left) {
      text.shortPath = parts ? text.id.split("/").slice(-parts).join("/") : text.file;
      uses.set(key(text), (uses.get(key(text)) ?? 0) + 1);
    }
    left = left.filter((text) => uses.get(key(text)) > 1 && text.shortPath !== text.id);
  }
}

/**
 * Essays under one name that were compared with each other are different students', and are numbered.
 * @param {Essay[]} essays
 */
function numberNamesakes(essays) {
  /** @type {Map<string, Set<Essay | SameAuthor>>} */
  const writers = new Map();
  for (const essay of essays) writers.set(essay.author, (writers.get(essay.author) ?? new Set()).add(essay.sameAuthor ?? essay));
  for (const essay of essays) {
    const all = [...(essay.author && writers.get(essay.author)) || []];
    if (all.length > 1) essay.namesake ??= String(all.indexOf(essay.sameAuthor ?? essay) + 1);
  }
}

/** @param {Data} data */
export function load(data) {
  const texts = data.texts.map((text, index) => ({ ...text, index, alias: "", shortPath: "" }));
  giveAliases(texts);
  const marks = new Map(data.marks?.map((mark) => [mark.essay, mark]));
  /** @type {Essay[]} */
  const essays = data.essays.map(({ row, source_texts, evidence, more_sources }, i) => {
    const sources = row.sources.map((match, rank) => ({ ...match, text: texts[source_texts[rank]], number: rank + 1 }));
    return Object.assign(texts[i], { ...row, ...texts[i] }, { sources, evidence, moreSources: more_sources, mark: marks.get(texts[i].id) });
  });
  const groups = data.groups.map(({ members, links, complete }, i) => ({
    number: i + 1,
    complete,
    members: members.map((member) => essays[member]),
    links: links.map(([a, b, words]) => ({ a: essays[a], b: essays[b], words })),
  }));
  const sameAuthors = data.same_authors.map(({ members, reason }) => ({ reason, members: members.map((member) => essays[member]) }));
  const sharedMetadata = (data.shared_metadata ?? []).map(({ members, author }) => ({ author, members: members.map((member) => essays[member]) }));
  for (const group of groups) for (const member of group.members) member.linked = group;
  for (const party of sameAuthors) for (const member of party.members) member.sameAuthor = party;
  numberNamesakes(essays);
  giveShortPaths(texts);
  const messages = new Map(data.messages.map((piece) => [piece.string, piece]));
  const { settings, notes, topics } = data;
  const byMeaning = essays.some((essay) => essay.meaning_score !== undefined);
  Object.assign(check, { texts, essays, groups, sameAuthors, sharedMetadata, messages, settings, notes, topics, byMeaning });
}

/** @type {(text: Text) => Essay | undefined} */
export const asEssay = (text) => check.essays[text.index];

/** @type {(essay: Essay, text: Text) => Source | undefined} */
export const sourceIn = (essay, text) => essay.sources.find((source) => source.text === text);

/** @param {Essay} essay */
export const metadataLeads = (essay) => check.sharedMetadata.filter(({ members }) => members.includes(essay));

/**
 * Whether the host has taken "Reviewed" off, because a later check found more.
 * @param {Essay} essay
 */
export const isUnreviewed = ({ mark }) => mark?.reviewer === "nearkin" && !mark.state;

const TWIN_JACCARD = 0.8;

/**
 * The text of which this essay is all but a copy. Its score can be low, since quotations do not count.
 * A long template makes any two texts alike, so the essay's scored words must be shared too.
 * @param {Essay} essay
 */
export const twinOf = ({ sources, words }) =>
  words.counted + words.quoted + words.common + words.reading >= TWIN_JACCARD * words.scored
    ? sources.find((source) => source.counted_words > 0 && source.jaccard >= TWIN_JACCARD) : undefined;

/**
 * Whether a passage still asks for a look: it counts, or is a lead that nothing excuses.
 * @param {Passage} passage
 */
export const isOpen = (passage) => passage.counted_words > 0 || passage.standing === "lead";

/**
 * What a passage marks in the essay ("a") or in the source ("b").
 * @param {Passage} passage
 * @param {"a" | "b"} side
 * @returns {{ span: Span, standing: Standing }[]}
 */
export function stretchesOf({ sentences, standing, a_shared, b_shared }, side) {
  if (sentences) return sentences.map((pair) => ({ span: pair[side], standing }));
  return side === "a" ? a_shared.map(({ a, standing }) => ({ span: a, standing })) : b_shared.map(({ b, standing }) => ({ span: b, standing }));
}

/**
 * For each offset of an essay, whether it is in a word.
 * @param {Essay} essay
 */
export const inWords = (essay) => Array.from(essay.pieces[0].string, (letter) => /[\p{L}\p{N}]/u.test(letter));

/** @type {(text: Text, offset: number) => Piece} */
export const pieceAt = (text, offset) => text.pieces.findLast(({ begin }) => begin <= offset) ?? text.pieces[0];

/**
 * "page 2" or "paragraphs 3–4".
 * @param {Text} text
 * @param {Span} span
 */
export function placeOf(text, [begin, end]) {
  const [unit, starts] = text.pages.length ? ["page", text.pages] : ["paragraph", text.paragraphs];
  const [first, last] = [begin, end - 1].map((offset) => starts.findLastIndex((start) => start <= offset) + 2);
  return first === last ? `${unit} ${first}` : `${unit}s ${first}–${last}`;
}
