// A course's name and teachers, and erasing it.

import { get, request, session } from "./api.js";
import { el } from "./base.js";
import { courseHead } from "./course.js";
import { askToErase, deleting } from "./erase.js";
import { ask, choice, field, form } from "./forms.js";
import { refresh, replace } from "./router.js";
import { avatar, bdi, button, setting, tell } from "./widgets.js";
import { isolated } from "./words.js";

/** @import { Course, Person } from "./api_types.js" */

/** @type {(course: Course, name: string) => string} */
const teacherPath = (course, name) => `courses/${course.id}/teachers/${encodeURIComponent(name)}`;

/** @type {(course: Course, teacher: Person) => HTMLElement} */
function teacherItem(course, { name, display_name: full }) {
  const isMe = name === session.account.name;
  const remove = () =>
    ask(isMe ? "Leave this course?" : ["Remove ", bdi(full), "?"], {
      content: el("p", {}, `${isMe ? "You" : "They"} will no longer see the course. Its essays and decisions stay, for its other teachers.`),
      verb: isMe ? "Leave course" : "Remove",
      danger: true,
      submit: () => request("DELETE", teacherPath(course, name)),
      then: () => (isMe ? replace("#courses") : refresh()),
    });
  return el("li", { class: "person" }, avatar(full), el("span", {}, bdi(full), isMe && el("span", { class: "muted" }, " (you)")),
    course.teachers.length > 1 && button(isMe ? "Leave" : "Remove", remove, { "aria-label": isMe ? "Leave the course" : `Remove ${full}` }));
}

/** @type {(course: Course, colleagues: Person[]) => HTMLElement} */
function addTeacher(course, colleagues) {
  const others = colleagues.filter(({ name }) => !course.teachers.some((teacher) => teacher.name === name));
  if (!others.length) {
    return el("p", { class: "muted" }, "There is no other colleague to add. ",
      session.account.administrator ? el("a", { href: "#school" }, "Invite one first.") : "Your administrator can invite one.");
  }
  return form({
    content: choice("Add a colleague", "name", others.map(({ name, display_name: full }) => [name, full === name ? name : `${isolated(full)} (${name})`])),
    verb: "Add to course",
    submit: ({ name }) => request("PUT", teacherPath(course, name)).then(refresh).then(() => tell("Your colleague can now see this course.")),
  });
}

/** @type {import("./router.js").Loader} */
export async function courseSettingsPage(id) {
  /** @type {[Course, { colleagues: Person[] }]} */
  const [course, { colleagues }] = await Promise.all([get(`courses/${id}`), get("colleagues")]);
  return {
    title: `Settings · ${course.name}`,
    draw: () => [
      courseHead(course, "Settings"),
      setting("Name", "Add the term or year, if you teach it more than once.",
        form({
          content: field("Course name", "name", { value: course.name }),
          verb: "Save name",
          submit: ({ name }) => request("PATCH", `courses/${id}`, { name }).then(refresh).then(() => tell("The name is saved.")),
        })),
      setting("Teachers", "Only they see this course, and each can do all that you can. If an essay in another course matches one here, its teacher sees the shared wording and whom to ask.",
        el("ul", { class: "rows" }, course.teachers.map((teacher) => teacherItem(course, teacher))), addTeacher(course, colleagues)),
      setting("Erase the course", "Its essays, results and students are erased, from the school's archive too. You are shown what would go first.",
        button("Erase this course…", () => askToErase(course.name, deleting(`courses/${id}`), () => replace("#courses")), { class: "danger" })),
    ],
  };
}
