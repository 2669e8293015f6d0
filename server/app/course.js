// A course: its assignments, the pairs that recur in them, and its students.

import { assignmentLink, courseLink, studentLink } from "./addresses.js";
import { get, request } from "./api.js";
import { isErasedSoon, isRunning, sampleBanner } from "./assignment_head.js";
import { archiveBox } from "./assignment_settings.js";
import { count, el, plural, refill } from "./base.js";
import { view } from "./check_state.js";
import { day } from "./dates.js";
import { ask, field } from "./forms.js";
import { icon } from "./icons.js";
import { byStudentName, namesakesAmong, studentName } from "./names.js";
import { pairsSection } from "./pairs.js";
import { go, refreshSoon } from "./router.js";
import { banner, bdi, blank, button, listing, pageHead, scoreBar, tag } from "./widgets.js";
import { folded, namesOf } from "./words.js";

/** @import { Course, Summary } from "./api_types.js" */
/** @import { Loader } from "./router.js" */

/** @param {Course} course */
const newAssignment = (course) =>
  ask("New assignment", {
    content: [field("Name", "name", { placeholder: "Essay 1" }, "You add the essays next."), !course.sample && archiveBox(true)],
    verb: "Create assignment",
    submit: ({ name, archive }) => request("POST", `courses/${course.id}/assignments`, { name, archive: !!archive }),
    then: (assignment) => go(assignmentLink(assignment.id)),
  });

/** @param {Course} course */
const newButton = (course) => button([icon("add"), "New assignment"], () => newAssignment(course), { class: "primary" });

/** @type {(course: Course, tab: string) => import("./base.js").Content} */
export const courseHead = (course, tab) => [
  pageHead({
    trail: [["Courses", "#courses"]],
    title: course.name,
    about: `Taught by ${namesOf(course.teachers)}`,
    actions: course.assignments.length > 0 && newButton(course),
    tabs: [
      ["Assignments", courseLink(course.id), course.assignments.length],
      ["Students", courseLink(course.id, "students"), course.students.length],
      ["Settings", courseLink(course.id, "settings")],
    ],
    tab,
  }),
  course.sample && sampleBanner(),
];

/** @type {Record<Summary["state"], [string, string]>} */
const STATES = {
  empty: ["No essays yet", "quiet"],
  unchecked: ["Not checked", "warning"],
  waiting: ["Waiting", ""],
  checking: ["Checking", ""],
  done: ["Checked", "good"],
  failed: ["Check failed", "warning"],
};

/** @param {Summary} assignment */
const stateTags = ({ state, outdated, unread, follow_up: followUp, erase_on: eraseOn }) => [
  state === "done" && outdated ? tag("Needs a new check", "warning") : tag(...STATES[state]),
  unread > 0 && tag(`${count(unread)} not read in full`, "warning"),
  followUp > 0 && tag(`${count(followUp)} to follow up`, "follow-up"),
  isErasedSoon(eraseOn) && tag("Erased soon", "warning"),
];

/** @param {Summary[]} assignments */
const assignmentTable = (assignments) =>
  el("section", { class: "flush", "aria-label": "Assignments" }, listing([
    ["Assignment", ({ id, name, created, erase_on: eraseOn }) =>
      [el("a", { href: assignmentLink(id) }, bdi(name)), el("div", { class: "muted small" }, day(created), eraseOn && ` · kept until ${day(eraseOn)}`)]],
    ["Essays", ({ essays }) => count(essays), "number"],
    ["With matches", ({ result, matched }) => (result ? count(matched) : "–"), "number"],
    ["Reviewed", ({ result, reviewed }) => (result ? count(reviewed) : "–"), "number"],
    ["Status", stateTags, "wide"],
  ], assignments));

/** @type {Loader} */
export async function coursePage(id) {
  /** @type {Course} */
  const course = await get(`courses/${id}`);
  const { assignments, pairs, expired, last_expired: lastExpired } = course;
  return {
    title: course.name,
    draw: () => [
      courseHead(course, "Assignments"),
      lastExpired && banner("note", `Your school erases old work by itself. It has erased ${plural(expired, "assignment")} of this course, most recently on ${day(lastExpired)}.`),
      assignments.length ? [assignmentTable(assignments), pairsSection(pairs, namesakesAmong(course.students))]
        : blank("file", "No assignments", "Make one for each piece of work that the class hands in. Then drop its essays in.", newButton(course)),
    ],
    watch: (signal) => assignments.some(isRunning) && refreshSoon(signal),
  };
}

/** @param {Course} course */
function studentTable({ students }) {
  const rows = el("div");
  const namesakes = namesakesAmong(students);
  const search = el("input", { type: "search", placeholder: "Search students", "aria-label": "Search students", dir: "auto" });
  /** @param {Course["students"][number]} student */
  const number = (student) => (view.hideNames ? "" : student.student_id ?? "");
  function update() {
    const found = students.filter((student) => folded(`${studentName(student)} ${number(student)}`).includes(folded(search.value)));
    refill(rows, !found.length ? el("p", { class: "empty" }, "No student fits. Try part of a name, or clear the search.") : listing([
      ["Student", (student) => el("a", { href: studentLink(student.id) }, bdi(studentName(student, namesakes)))],
      ["Student ID", number],
      ["Essays", ({ essays }) => count(essays), "number"],
      ["Highest match", ({ highest_score: score }) => scoreBar(score), "number"],
      ["Notes", ({ follow_up: followUp }) => followUp > 0 && tag("Follow up", "follow-up"), "wide"],
    ], found.sort(byStudentName)));
  }
  search.addEventListener("input", update);
  update();
  return el("section", { class: "flush" }, el("div", { class: "toolbar" }, el("h2", {}, "Students"), search),
    students.some(({ id, student_id: known }) => namesakes.has(id) && !known) &&
      banner("note", "Some students have the same name. Open each to add their ID, or, if two entries are one student, to join them under More."),
    rows);
}

/** @type {Loader} */
export async function studentsPage(id) {
  /** @type {Course} */
  const course = await get(`courses/${id}`);
  const [newest] = course.assignments;
  return {
    title: `Students · ${course.name}`,
    draw: () => [
      courseHead(course, "Students"),
      course.students.length ? studentTable(course)
        : blank("people", "No students yet", "They appear when you check a download from your course system, add a roster, or say who wrote each loose file.",
          newest ? el("a", { class: "button", href: assignmentLink(newest.id, "files") }, "Say who wrote what") : newButton(course)),
    ],
  };
}
