// The first page: your courses, and the way to the sample class.

import { assignmentLink, courseLink } from "./addresses.js";
import { get, request, session } from "./api.js";
import { el, plural } from "./base.js";
import { ask, field } from "./forms.js";
import { icon } from "./icons.js";
import { go } from "./router.js";
import { bdi, button, pageHead, tag } from "./widgets.js";
import { namesOf } from "./words.js";

/** @typedef {import("./api_types.js").CourseHead & { assignments: number, students: number }} Listed */

const newCourse = () =>
  ask("New course", {
    content: field("Name", "name", { placeholder: "English 10, spring term" }, "One for each class that you teach. Only you see it, until you add a colleague."),
    verb: "Create course",
    submit: ({ name }) => request("POST", "courses", { name }),
    then: (course) => go(courseLink(course.id)),
  });

const openSample = async () => go(assignmentLink((await request("POST", "sample")).assignment));

/** @param {Listed} course */
function card({ id, name, sample, teachers, assignments, students }) {
  const others = teachers.filter((teacher) => teacher.name !== session.account.name);
  return el("li", { class: `card c${id % 6}` },
    icon("book"),
    el("h2", {}, el("a", { href: courseLink(id) }, bdi(name))),
    el("p", { class: "muted" }, assignments ? [plural(assignments, "assignment"), students > 0 && ` · ${plural(students, "student")}`] : "No assignments yet"),
    el("p", { class: "muted small" }, sample && tag("Sample"), others.length > 0 && `With ${namesOf(others)}`));
}

const STEPS = [
  ["Make a course", "One for each class, with an assignment for each piece of work."],
  ["Drop in the essays", "The zip from Moodle, Canvas, Blackboard, Brightspace or Teams, or loose files."],
  ["Read the evidence", "Each match opens beside its source. The judgement is yours."],
];

const welcome = () =>
  el("section", { class: "welcome" },
    el("h2", {}, "Check your first class"),
    el("p", { class: "muted" }, "nearkin finds wording that essays share with each other, with your sources and with earlier classes. Nothing leaves the school."),
    el("ol", { class: "steps" }, STEPS.map(([title, about]) => el("li", {}, el("b", {}, title), el("span", { class: "muted" }, about)))),
    el("div", { class: "actions" },
      button("Open the sample class", openSample, { class: "primary" }), button("Create a course", newCourse)));

/** @type {import("./router.js").Loader} */
export async function coursesPage() {
  /** @type {{ courses: Listed[] }} */
  const { courses } = await get("courses");
  const sample = !courses.some((course) => course.sample) && button("Open the sample class", openSample);
  return {
    title: "Courses",
    draw: () => [
      pageHead({ title: "Courses", actions: courses.length > 0 && [sample, button([icon("add"), "New course"], newCourse, { class: "primary" })] }),
      courses.length ? el("ul", { class: "cards" }, courses.map(card)) : welcome(),
      !courses.length && session.account.administrator &&
        el("p", { class: "muted centred" }, "You are the administrator. ", el("a", { href: "#school" }, "Invite the other teachers"), " when you are ready."),
    ],
  };
}
