// The table of the class, with its search and its order.

import { count, el, find, plural, refill } from "./base.js";
import { ABOUT_LEADS, LEADS_IN_EVIDENCE, MARKS, flagName, leadShare, share } from "./check_marks.js";
import { check, isUnreviewed, metadataLeads, twinOf } from "./check_model.js";
import { fileOf, nameOf, named, originOf, pathOf, reasonOf } from "./check_names.js";
import { essayLink, sourceLink, view } from "./check_state.js";

/** @import { Content } from "./base.js" */
/** @import { Essay, Group } from "./check_model.js" */
/** @typedef {{ heading: string, numeric?: boolean, help?: string, key: (essay: Essay) => string | number, cell: (essay: Essay) => Content }} Column */

const FIRST_ROWS = 50;
// What was not read in full stands first in any order, so that it cannot pass for clean.
const URGENCY = { unread: 2, partial: 1, checked: 0 };
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** @param {Essay} essay */
const longestPassage = (essay) =>
  essay.sources.reduce((most, source) => source.passages.reduce((n, passage) => Math.max(n, passage.counted_words), most), 0);
/** @param {Essay} essay */
const closestTo = (essay) => essay.sources.find((source) => source.counted_words > 0) ?? essay.sources.find((source) => source.meaning_words);
/** @param {number} n */
const orDash = (n) => (n >= 0.5 ? count(Math.round(n)) : "–");

/**
 * A dismissed lead takes no words from the score, so it is told by its own.
 * @param {Essay} essay
 */
function dismissalNote({ words, dismissals }) {
  const amount = words.dismissed || dismissals.reduce((sum, dismissal) => sum + dismissal.words, 0);
  const reviewers = [...new Set(dismissals.flatMap(({ reviewer }) => reviewer || []))];
  return `${plural(amount, "word")} dismissed${reviewers.length ? ` by ${reviewers.join(", ")}` : ""}${words.dismissed ? "" : ", with no change to the score"}`;
}

/** @param {Essay} essay */
function notesOn(essay) {
  const { status, flags, linked, sameAuthor, mark, dismissals, ocr_words: recognized } = essay;
  const warnings = [...{ unread: ["Not read"], partial: ["Partly read"], checked: [] }[status], ...flags.map(flagName), twinOf(essay) && "Nearly the same text",
    isUnreviewed(essay) && "New since review"];
  const facts = [recognized > 0 && "Read by OCR", linked && `Group ${linked.number}`, sameAuthor && `1 of ${sameAuthor.members.length} by one author`,
    metadataLeads(essay).length > 0 && "Shared metadata",
    dismissals.length > 0 && dismissalNote(essay)];
  return [
    ...(mark?.state ? [{ text: MARKS[mark.state], kind: mark.state }] : []),
    ...warnings.flatMap((text) => (text ? { text, kind: "warning" } : [])),
    ...facts.flatMap((text) => (text ? { text, kind: "" } : [])),
  ];
}
/** @param {Essay} essay */
const notesText = (essay) => notesOn(essay).map(({ text }) => text).join(" ");

/** @type {Column[]} */
const ALL_COLUMNS = [
  { heading: "Student", key: nameOf,
    cell: (essay) => [
      el("a", { href: essayLink(essay) }, named(essay)), " ", el("bdi", { class: "muted small" }, fileOf(essay)),
      essay.status === "partial" && el("div", { class: "small" }, reasonOf(essay)),
    ] },
  { heading: "Matched", numeric: true, key: (essay) => essay.score ?? 0, help: "The share of the essay's words that match another text",
    cell: ({ score, status }) => [
      el("span", { class: "meter" }, el("span", { style: `width: ${100 * (score ?? 0)}%` })),
      el("b", { class: "score" }, share(score ?? 0)),
      status === "partial" && el("div", { class: "small" }, "of the part read"),
    ] },
  { heading: "Leads", numeric: true, key: (essay) => essay.meaning_score ?? 0, help: ABOUT_LEADS,
    cell: ({ meaning_score: leads }) => (leads ? leadShare(leads) : "–") },
  { heading: "Evidence", numeric: true, key: (essay) => essay.evidence, help: "The matched words, weighed by how unlikely they are to be shared by chance",
    cell: (essay) => orDash(essay.evidence) },
  { heading: "Longest passage", numeric: true, key: longestPassage, help: "In matched words", cell: (essay) => orDash(longestPassage(essay)) },
  { heading: "Words", numeric: true, key: (essay) => essay.words.total, cell: (essay) => count(essay.words.total) },
  { heading: "Closest text",
    key: (essay) => {
      const closest = closestTo(essay);
      return closest ? nameOf(closest.text) : "";
    },
    cell: (essay) => {
      const closest = closestTo(essay);
      if (!closest) return "–";
      return [el("a", { href: sourceLink(essay, closest) }, named(closest.text)), " ",
        closest.text.origin === "index" && el("bdi", { class: "muted small origin" }, originOf(closest.text))];
    } },
  { heading: "Notes", key: notesText, cell: (essay) => notesOn(essay).map(({ text, kind }) => el("span", { class: `tag ${kind}` }, text)) },
];

const columns = () => ALL_COLUMNS.filter(({ heading }) => heading !== "Leads" || check.byMeaning);

/** @param {string} string */
const searchWords = (string) => string.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function listedEssays() {
  const { sort, descending, search, group } = view.listing;
  const { key, numeric } = columns().find((column) => column.heading === sort) ?? ALL_COLUMNS[0];
  /** @type {(x: string | number, y: string | number) => number} */
  const compare = (x, y) => (numeric ? Number(x) - Number(y) : collator.compare(String(x), String(y)));
  const wanted = searchWords(search);
  /** @param {Essay} essay */
  const matches = (essay) => {
    const known = searchWords(`${nameOf(essay)} ${pathOf(essay)} ${notesText(essay)}`);
    return wanted.every((word) => known.some((each) => (/\D/.test(word) ? each.includes(word) : each === word)));
  };
  return check.essays.filter((essay) => (!group || essay.linked?.number === group) && (!wanted.length || matches(essay)))
    .map((essay) => ({ essay, value: key(essay) }))
    .sort((a, b) => URGENCY[b.essay.status] - URGENCY[a.essay.status] || Number(a.value === "") - Number(b.value === "") ||
      (descending ? -1 : 1) * compare(a.value, b.value) || collator.compare(nameOf(a.essay), nameOf(b.essay)))
    .map(({ essay }) => essay);
}

/** What Previous and Next follow: the table as it was last seen. A dismissal must not reorder it under the reader. */
export function readingOrder() {
  view.order ??= listedEssays().map(({ index }) => index);
  return view.order.flatMap((index) => check.essays[index] ?? []);
}

/** @param {Essay} essay */
function essayRow(essay) {
  /** @param {Column} column */
  const cell = (column) => el("td", { class: column.numeric && "number", "data-label": column.heading }, column.cell(essay));
  const cells = columns().map(cell);
  if (essay.status === "unread") cells.splice(1, cells.length - 2, el("td", { colspan: cells.length - 2 }, reasonOf(essay)));
  return el("tr", { class: essay.status }, cells);
}

export function classTable() {
  const { listing } = view;
  const body = el("tbody");
  const nothing = el("p", { class: "empty" }, "No file fits. Try part of a name, or clear the search.");
  const status = el("span", { class: "muted", role: "status" });
  /** @param {Partial<typeof listing>} changes */
  function update(changes) {
    Object.assign(listing, changes);
    const essays = listedEssays();
    view.order = essays.map(({ index }) => index);
    const shown = listing.all ? essays : essays.slice(0, FIRST_ROWS + essays.filter((essay) => URGENCY[essay.status]).length);
    refill(body, shown.map(essayRow));
    nothing.hidden = shown.length > 0;
    status.textContent = `${shown.length < check.essays.length ? `${count(shown.length)} of ` : ""}${plural(check.essays.length, "file")}`;
    more.hidden = shown.length === essays.length;
    clear.hidden = !listing.group;
    clear.textContent = `Group ${listing.group} only ✕`;
    headings.forEach((th) => (th.ariaSort = th.textContent !== listing.sort ? null : listing.descending ? "descending" : "ascending"));
  }
  /** @param {Column} column */
  const sortBy = ({ heading, numeric }) => update({ sort: heading, descending: heading === listing.sort ? !listing.descending : !!numeric });
  const headings = columns().map((column) =>
    el("th", { scope: "col", class: column.numeric && "number", "data-label": column.heading },
      el("button", { class: "plain", title: column.help, onclick: () => sortBy(column) }, column.heading)));
  const search = el("input", { id: "search", type: "search", placeholder: "Search names and notes", "aria-label": "Search the table", value: listing.search });
  search.addEventListener("input", () => update({ search: search.value }));
  const more = el("button", {}, "Show all files");
  more.addEventListener("click", () => {
    const next = body.rows.length;
    update({ all: true });
    find("a", body.rows[next]).focus();
  });
  const clear = el("button");
  clear.addEventListener("click", () => {
    update({ group: 0 });
    search.focus();
  });
  update({});
  const node = el("section", { id: "class" },
    el("div", { class: "toolbar" }, el("h2", {}, "Class"), status, clear, search),
    el("p", { class: "muted small" }, el("b", {}, "Matched"), " is the share of an essay's words that another text has too. ",
      el("b", {}, "Evidence"), " weighs those words by how unlikely they are to be shared by chance, and is the better guide.",
      check.essays.some((essay) => essay.meaning_score) && LEADS_IN_EVIDENCE),
    el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, headings)), body)), nothing, more,
    check.byMeaning && el("p", { class: "muted small footnote" }, `≈ ${ABOUT_LEADS}`));
  /** @param {Group} group */
  function showGroup(group) {
    update({ group: group.number, search: (search.value = "") });
    clear.focus();
    node.scrollIntoView();
  }
  return { node, showGroup };
}
