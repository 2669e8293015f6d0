// A student's work across a course's assignments.

import { assignmentLink, courseLink, originalLink, resultLink, studentLink } from "./addresses.js";
import { get, request } from "./api.js";
import { el, plural } from "./base.js";
import { MARKS } from "./check_marks.js";
import { view } from "./check_state.js";
import { day } from "./dates.js";
import { askToErase, deleting } from "./erase.js";
import { fileTags } from "./file_actions.js";
import { ask, choice, field } from "./forms.js";
import { icon } from "./icons.js";
import { menu } from "./menu.js";
import { byStudentName, fileName, studentName, unlessHidden } from "./names.js";
import { pairsSection } from "./pairs.js";
import { refresh, replace } from "./router.js";
import { bdi, blank, button, listing, pageHead, scoreBar, tag, tell } from "./widgets.js";
import { isolated } from "./words.js";

/** @import { Course, StudentRecord } from "./api_types.js" */

/** @param {StudentRecord} student */
const edit = ({ id, name, student_id: number }) =>
  ask("Name and student ID", {
    content: [field("Name", "name", { value: name }), field("Student ID", "student_id", { value: number, required: false }, "Your gradebook knows the student by it.")],
    verb: "Save",
    submit: (values) => request("PATCH", `students/${id}`, values),
    then: refresh,
  });

/** @param {StudentRecord} student */
async function join(student) {
  /** @type {Course} */
  const { students } = await get(`courses/${student.course.id}`);
  const others = students.filter(({ id }) => id !== student.id).sort(byStudentName);
  if (!others.length) return tell("This course has no other student to join with.");
  ask("Join two entries of one student", {
    content: [
      el("p", { class: "muted" }, "For a student who is listed twice, as under two spellings. From the next check on, their files are not compared with each other."),
      choice([bdi(student.name), " is the same person as"], "other",
        others.map(({ id, name, student_id: number, essays }) => [id, `${isolated(name)} (${number ? `${number}, ` : ""}${plural(essays, "essay")})`])),
    ],
    verb: "Join",
    submit: ({ other }) => request("PATCH", `students/${student.id}`, { same_as: Number(other) }),
    then: (joined) => replace(studentLink(joined.id)).then(() => tell("The two entries are joined. Check their assignments again to apply it.")),
  });
}

/** @param {StudentRecord} student */
const actions = (student) => [
  !view.hideNames && button("Edit", () => edit(student)),
  menu({ id: "student-menu", class: "button" }, ["More", icon("down")],
    !view.hideNames && button("Join with another entry…", () => join(student)),
    button("Erase this student…",
      () => askToErase(studentName(student), deleting(`students/${student.id}`), () => replace(courseLink(student.course.id, "students"))), { class: "danger" })),
];

/** @param {StudentRecord["work"]} work */
const workTable = (work) =>
  el("section", { class: "flush", "aria-label": "Work" }, listing([
    ["Assignment", ({ assignment, file, result }) => [
      el("a", { href: result && file.place !== null ? resultLink(assignment.id, result, `essay/${file.place}`) : assignmentLink(assignment.id, "files") }, bdi(assignment.name)),
      el("div", { class: "muted small" }, day(file.added)),
    ]],
    ["File", ({ file }) => (view.hideNames ? fileName(file) : el("a", { href: originalLink(file.id), title: "Download the original" }, bdi(fileName(file))))],
    ["Matched", ({ file }) => scoreBar(file.status === "unread" ? null : file.score), "number"],
    ["Notes", ({ file, mark }) =>
      [fileTags(file), mark?.state && tag(MARKS[mark.state], mark.state), mark?.note && el("div", { class: "small" }, unlessHidden(mark.note))], "wide"],
  ], work));

/** @type {import("./router.js").Loader} */
export async function studentPage(id) {
  /** @type {StudentRecord} */
  const student = await get(`students/${id}`);
  const { course, work, pairs } = student;
  return {
    title: `A student · ${course.name}`,
    draw: () => [
      pageHead({
        trail: [["Courses", "#courses"], [course.name, courseLink(course.id)], ["Students", courseLink(course.id, "students")]],
        title: studentName(student),
        about: [!view.hideNames && student.student_id && ["Student ID ", bdi(student.student_id), " · "], plural(work.length, "file")],
        actions: actions(student),
      }),
      work.length ? [workTable(work), pairsSection(pairs)]
        : blank("file", "No work yet", "Give this student a file under “Who wrote what” in an assignment, or erase the entry.",
          el("a", { class: "button", href: courseLink(course.id) }, "Go to the assignments")),
    ],
  };
}
