// The first view: the class at a glance.

import { barChart, count, el, figures, plural, section } from "./base.js";
import { ABOUT_METADATA, fileLinks, metadataAuthor } from "./check_essay.js";
import { groupsSection } from "./check_groups.js";
import { mounted } from "./check_host.js";
import { check } from "./check_model.js";
import { nameOf, settingsTable, visible } from "./check_names.js";
import { essayLink, view } from "./check_state.js";
import { classTable } from "./check_table.js";
import { topicMap } from "./topic_map.js";

/** @import { Data, Essay } from "./check_model.js" */

const FEW_AUTHORS = 8; // A longer list of authors with several files begins closed.

function distribution() {
  /** @type {[string, number][]} */
  const bars = ["0", "<10", ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((tenth) => `${10 * tenth}+`)].map((label) => [label, 0]);
  for (const { score, status } of check.essays) {
    if (status === "checked" && score !== null) bars[score === 0 ? 0 : 1 + Math.min(9, Math.floor(Math.round(score * 100) / 10))][1]++;
  }
  const told = bars.filter(([, n]) => n).map(([label, n]) => `${label}%: ${plural(n, "essay")}`).join("; ");
  return section("Scores", el("p", { class: "muted" }, "Essays read in full, by share matched."), barChart(told, bars, 380, check.groups.length > 2 ? 330 : 190));
}

const sameAuthorsSection = () =>
  section("Not compared with each other",
    el("details", { id: "same-authors", open: check.sameAuthors.length <= FEW_AUTHORS },
      el("summary", {}, `${plural(check.sameAuthors.length, "author")} handed in more than one file.`),
      el("ul", {}, check.sameAuthors.map(({ members, reason }) => el("li", {}, fileLinks(members), el("span", { class: "muted" }, `: ${reason}.`))))),
    el("p", { class: "muted" }, "If a line joins different students, ",
      mounted.host.authors ? el("a", { href: mounted.host.authors }, "say who wrote what") : "name each one's file in a roster", "."));

const metadataSection = () =>
  section("The same author in files' metadata",
    el("p", { class: "muted" }, ABOUT_METADATA),
    el("ul", { id: "metadata" }, check.sharedMetadata.map((lead) => el("li", {}, fileLinks(lead.members), " name ", metadataAuthor(lead), "."))));

/** @param {NonNullable<Data["topics"]>} map */
function topicsSection({ topics, points }) {
  const placed = points.map((point) => {
    const essay = check.essays[Number(point.id)];
    return { ...point, essay, id: nameOf(essay) };
  });
  return section("Topics",
    el("p", { class: "muted" }, "Each point is an essay, placed by its vocabulary. A shared subject is no sign of copying."),
    topicMap({ topics, points: placed }, ({ essay }) => (location.hash = essayLink(essay))));
}

export function classView() {
  const { essays, groups, notes, topics } = check;
  /** @param {(essay: Essay) => unknown} test */
  const having = (test) => count(essays.filter(test).length);
  const { node, showGroup } = classTable();
  const { heading } = mounted.host;
  const overview = el("div", { class: "overview" }, groupsSection(showGroup), distribution());
  return [
    heading ? heading() : el("h1", { tabindex: -1 }, "Class overview"),
    el("p", { class: "muted" }, "Shared wording is evidence to read, not a verdict. It does not say who wrote it first, or why it is shared."),
    figures([
      [count(essays.length), "files handed in"],
      [having((essay) => essay.status !== "checked"), "not read, or only in part"],
      [having((essay) => essay.score), "with matched wording"],
      check.byMeaning && [having((essay) => essay.meaning_score), "with leads to read"],
      [count(groups.length), groups.length === 1 ? "linked group" : "linked groups"],
      [having((essay) => essay.flags.length), "flagged for a look"],
      essays.some(({ mark }) => mark?.state) && [having(({ mark }) => mark?.state === "reviewed"), "reviewed"],
    ]),
    (view.hideNames && notes.length ? [`Notes may name students, so ${plural(notes.length, "note")} cannot be shown.`] : notes)
      .map((note) => el("p", { class: "notice note small" }, visible(note))),
    // A host's heading takes room, and the table should still be on the first screen.
    heading ? [node, overview] : [overview, node],
    check.sharedMetadata.length > 0 && metadataSection(),
    check.sameAuthors.length > 0 && sameAuthorsSection(),
    topics && topicsSection(topics),
    el("section", {}, el("details", { id: "how-checked" }, el("summary", {}, "How this was checked"), settingsTable())),
  ];
}
