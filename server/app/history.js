// An assignment's earlier results, and who did what.

import { assignmentLink, resultLink } from "./addresses.js";
import { get } from "./api.js";
import { assignmentHead, titleOf } from "./assignment_head.js";
import { el, plural } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { moment } from "./dates.js";
import { icon } from "./icons.js";
import { unlessHidden } from "./names.js";
import { bdi, blank, tag } from "./widgets.js";

/** @import { Assignment, HistoryEvent } from "./api_types.js" */

/** @type {Record<HistoryEvent["kind"], import("./icons.js").Icon>} */
const ICONS = { check: "search", upload: "upload", dismiss: "close", undo: "undo", mark: "flag" };
const PASSAGE_LETTERS = 240;

/** @type {(assignment: Assignment, event: HistoryEvent) => import("./base.js").Content} */
function deed({ id }, { kind, by, result, essay, source, passage, state, note, files }) {
  /** @type {(name: string | undefined, instead: string) => import("./base.js").Content} */
  const called = (name, instead) => (name && !view.hideNames ? el("b", {}, bdi(visible(name))) : instead);
  const whose = view.hideNames || !essay ? "an essay" : ["the essay of ", called(essay, "")];
  const what = passage ? "a passage" : ["the matches with ", called(source, "a source")];
  if (kind === "upload") return `added ${plural(files ?? 0, "file")}`;
  if (kind === "check") return ["ran ", el("a", { href: result && resultLink(id, result) }, "a check")];
  if (kind === "dismiss") return ["dismissed ", what, " in ", whose];
  if (kind === "undo") return ["undid the dismissal of ", what, " in ", whose];
  if (state === "reviewed" || state === "follow-up") return ["marked ", whose, state === "reviewed" ? " as reviewed" : " to follow up"];
  if (by === "nearkin") return ["took “Reviewed” off ", whose, ", which has new matches"];
  return [note ? "left a note on " : "removed the mark from ", whose];
}

/** @type {(assignment: Assignment, event: HistoryEvent) => HTMLElement} */
function eventItem(assignment, event) {
  const { kind, by, date, passage, reason, note } = event;
  const letters = [...(passage ?? "")];
  return el("li", {}, icon(ICONS[kind]), el("div", {},
    el("p", {}, bdi(by || "nearkin"), " ", deed(assignment, event)),
    passage && !view.hideNames && el("blockquote", { dir: "auto" }, letters.slice(0, PASSAGE_LETTERS).join(""), letters.length > PASSAGE_LETTERS && "…"),
    kind !== "undo" && (reason || note) && el("p", { class: "small" }, el("span", { class: "muted" }, reason ? "Reason: " : "Note: "), unlessHidden(reason || note || "")),
    el("time", { class: "muted small", datetime: date }, moment(date))));
}

/** @param {Assignment} assignment */
const resultsSection = ({ id, results }) =>
  el("section", {},
    el("h2", {}, "Results"),
    el("p", { class: "muted" }, results.length ? "Each check is kept as it was, so an appeal sees what you saw." : "Each check will be kept here."),
    results.length > 0 && el("ul", { class: "rows" }, results.map((result, i) =>
      el("li", {},
        el("a", { href: resultLink(id, result.id) }, moment(result.created)), " ", i === 0 && tag("Newest", "good"),
        el("div", { class: "muted small" }, plural(result.essays, "essay"), result.asked_by && [" · ", bdi(result.asked_by)])))));

/** @type {import("./router.js").Loader} */
export async function historyPage(id) {
  /** @type {[Assignment, { events: HistoryEvent[] }]} */
  const [assignment, { events }] = await Promise.all([get(`assignments/${id}?files=false`), get(`assignments/${id}/history`)]);
  return {
    title: titleOf(assignment, "History"),
    draw: () => [
      assignmentHead(assignment, "History"),
      events.length
        ? el("div", { class: "overview history" },
          el("section", {}, el("h2", {}, "Who did what"), el("ol", { class: "timeline" }, events.map((event) => eventItem(assignment, event)))),
          resultsSection(assignment))
        : blank("undo", "Nothing has happened yet", "Every upload, check and decision will be listed here, with who made it.",
          el("a", { class: "button", href: assignmentLink(id, "add") }, "Add files")),
    ],
  };
}
