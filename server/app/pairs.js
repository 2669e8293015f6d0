// Pairs of students who share wording in more than one assignment.

import { resultLink, studentLink } from "./addresses.js";
import { el, plural } from "./base.js";
import { byStudentName, studentName } from "./names.js";
import { bdi, tag } from "./widgets.js";

/** @import { Pair } from "./api_types.js" */

/** @type {(pair: Pair, namesakes: Map<number, string>) => HTMLElement} */
function pairItem({ students, matches }, namesakes) {
  const [a, b] = students.toSorted(byStudentName).map((student) => el("a", { href: studentLink(student.id) }, bdi(studentName(student, namesakes))));
  return el("li", {},
    el("p", {}, el("b", {}, a, " and ", b), " ", tag(plural(new Set(matches.map((match) => match.assignment.id)).size, "assignment"), "follow-up")),
    el("div", { class: "actions small" }, matches.map(({ assignment, result, essay, source, words }) =>
      el("a", { class: "button", href: resultLink(assignment.id, result, `essay/${essay}/${source}`) },
        bdi(assignment.name), el("span", { class: "muted" }, plural(words, "word"))))));
}

/** @type {(pairs: Pair[], namesakes: Map<number, string>) => HTMLElement} */
export const pairsSection = (pairs, namesakes) =>
  el("section", { id: "pairs" },
    el("h2", {}, "Pairs that recur"),
    el("p", { class: "muted" }, pairs.length
      ? "These students share wording in more than one assignment. Several small matches say more than one, but not who copied. Choose an assignment to read the two side by side."
      : "None so far. Two students who share wording in more than one assignment will be pointed out here."),
    pairs.length > 0 && el("ul", { class: "rows" }, pairs.map((pair) => pairItem(pair, namesakes))));
