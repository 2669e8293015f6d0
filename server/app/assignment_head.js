// What stands above each of an assignment's pages: its name, its tabs, and whether it needs a check.

import { assignmentLink, courseLink } from "./addresses.js";
import { request } from "./api.js";
import { el, plural } from "./base.js";
import { day, moment } from "./dates.js";
import { offerDownloads } from "./downloads.js";
import { icon } from "./icons.js";
import { unlessHidden } from "./names.js";
import { go } from "./router.js";
import { banner, button, pageHead } from "./widgets.js";
import { inPlainWords } from "./words.js";

/** @import { Assignment, Summary } from "./api_types.js" */

/** @param {Summary} assignment */
export const isRunning = ({ state }) => state === "waiting" || state === "checking";

const NOTICE_MS = 30 * 24 * 3600e3;

/** @param {string | null} eraseOn */
export const isErasedSoon = (eraseOn) => eraseOn !== null && Date.parse(eraseOn) < Date.now() + NOTICE_MS;

/** @param {string} eraseOn */
export const whenErased = (eraseOn) =>
  `Your school erases old work by itself. This assignment is kept until ${day(eraseOn)}, so download or print what you need before then.`;

/** @type {(assignment: Assignment, part?: string) => string} */
export const titleOf = ({ name, course }, part) => [part, name, course.name].filter(Boolean).join(" · ");

/**
 * @param {Assignment} assignment
 * @param {string} label
 * @param {() => Promise<unknown>} [saved] Resolves when the changes on the page have reached the server.
 */
export const checkButton = ({ id }, label, saved) =>
  button(label, async () => {
    await saved?.();
    await request("POST", `assignments/${id}/check`);
    await go(assignmentLink(id));
  }, { id: "check-now", class: "primary" });

export const sampleBanner = () =>
  banner("note", [el("b", {}, "This is the sample, so try anything. "), "Its students are fictional, and it is kept apart from the school's archive."],
    el("a", { class: "button", href: "#courses" }, "Go to your courses"));

/** @param {Assignment} assignment */
export const whyFailed = ({ error }) => unlessHidden(inPlainWords(error ?? ""), "The reason may name a student, so it is hidden with the names.");

/**
 * @param {Assignment} assignment
 * @param {() => Promise<unknown>} [saved]
 */
export function stateBanner(assignment, saved) {
  const { id, state, outdated, result } = assignment;
  if (isRunning(assignment)) return banner("note", "A check is under way.", el("a", { class: "button", href: assignmentLink(id) }, "See its progress"));
  if (state === "failed") return banner("warning", [el("b", {}, "The last check did not finish. "), whyFailed(assignment)], checkButton(assignment, "Try again", saved));
  if (state === "unchecked") return banner("note", "These essays have not been checked yet.", checkButton(assignment, "Check now", saved));
  if (state === "empty" || !result || !outdated) return null;
  return banner("warning", [el("b", {}, "Files, students or settings have changed since the last check. "), "Check again to see the effect. Your decisions and notes are kept."],
    checkButton(assignment, "Check again", saved));
}

/**
 * @param {Assignment} assignment
 * @param {string} tab
 * @param {number | null} result The one that is shown, and offered for download.
 */
export function assignmentHead(assignment, tab, result = assignment.result) {
  const { id, name, course, state } = assignment;
  const checked = assignment.results.find((each) => each.id === result);
  return pageHead({
    trail: [["Courses", "#courses"], [course.name, courseLink(course.id)]],
    title: name,
    about: checked ? `${plural(checked.essays, "essay")} · checked ${moment(checked.created)}` : state === "empty" ? "No essays yet" : plural(assignment.essays, "essay"),
    actions: [
      (state !== "empty" || result) && tab !== "Add files" && el("a", { class: "button", href: assignmentLink(id, "add") }, icon("upload"), "Add files"),
      result && button([icon("download"), "Download"], () => offerDownloads(result), { id: "download" }),
    ],
    tabs: [
      [state === "empty" && !result ? "Add files" : "Results", assignmentLink(id)],
      ["Who wrote what", assignmentLink(id, "files")],
      ["History", assignmentLink(id, "history")],
      ["Settings", assignmentLink(id, "settings")],
    ],
    tab,
  });
}
