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
import { byStudentName, fileName, fullLabel, namesakesAmong, studentName, unlessHidden } from "./names.js";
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

/** @type {(student: StudentRecord, course: Course) => Promise<void>} */
async function join(student, { students }) {
  const namesakes = namesakesAmong(students);
  const others = students.filter(({ id }) => id !== student.id).sort(byStudentName);
  if (!others.length) return tell("This course has no other student to join with.");
  /** @param {Course["students"][number]} other Namesakes are known by their work. */
  async function option(other) {
    /** @type {StudentRecord | null} */
    const record = namesakes.has(other.id) ? await get(`students/${other.id}`) : null;
    const work = record?.work.map(({ assignment, file }) => `${isolated(fileName(file))} in ${isolated(assignment.name)}`).join(", ");
    return /** @type {[number, string]} */ ([other.id, `${isolated(fullLabel(other, namesakes))}: ${work || plural(other.essays, "essay")}`]);
  }
  const options = await Promise.all(others.map(option));
  ask("Join two entries of one student", {
    kind: "roomy",
    content: [
      el("p", { class: "muted" }, "For a student who is listed twice, as under two spellings. From the next check on, their files are not compared with each other."),
      choice([bdi(fullLabel(student, namesakes)), " is the same person as"], "other", options),
    ],
    verb: "Join",
    submit: ({ other }) => request("PATCH", `students/${student.id}`, { same_as: Number(other) }),
    then: (joined) => replace(studentLink(joined.id)).then(() => tell("The two entries are joined. Check their assignments again to apply it.")),
  });
}

/** @type {(student: StudentRecord, course: Course) => import("./base.js").Content} */
const actions = (student, course) => [
  !view.hideNames && button("Edit", () => edit(student)),
  menu({ id: "student-menu", class: "button" }, ["More", icon("down")],
    !view.hideNames && button("Join with another entry…", () => join(student, course)),
    button("Erase this student…",
      () => askToErase(studentName(student, namesakesAmong(course.students)), deleting(`students/${student.id}`), () => replace(courseLink(course.id, "students"))),
      { class: "danger" })),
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
  /** @type {Course} */
  const course = await get(`courses/${student.course.id}`);
  const { work, pairs } = student;
  const namesakes = namesakesAmong(course.students);
  return {
    title: `A student · ${course.name}`,
    draw: () => [
      pageHead({
        trail: [["Courses", "#courses"], [course.name, courseLink(course.id)], ["Students", courseLink(course.id, "students")]],
        title: studentName(student, namesakes),
        about: [!view.hideNames && student.student_id && ["Student ID ", bdi(student.student_id), " · "], plural(work.length, "file")],
        actions: actions(student, course),
      }),
      work.length ? [workTable(work), pairsSection(pairs, namesakes)]
        : blank("file", "No work yet", "Give this student a file under “Who wrote what” in an assignment, or erase the entry.",
          el("a", { class: "button", href: courseLink(course.id) }, "Go to the assignments")),
    ],
  };
}
