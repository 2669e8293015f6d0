// A stored result in the viewer, with the hooks that save a teacher's decisions.

import { assignmentLink, originalLink, resultLink, studentLink } from "./addresses.js";
import { get, request } from "./api.js";
import { assignmentHead, isErasedSoon, sampleBanner, stateBanner, titleOf, whenErased } from "./assignment_head.js";
import { el, plural } from "./base.js";
import { view } from "./check_state.js";
import { startViewer } from "./check_viewer.js";
import { day, moment } from "./dates.js";
import { drawMasthead } from "./masthead.js";
import { namesakesAmong } from "./names.js";
import { setTitle } from "./router.js";
import { banner, bdi } from "./widgets.js";
import { isolated, listed } from "./words.js";

/** @import { Assignment, Course, Result } from "./api_types.js" */
/** @import { Host } from "./check_host.js" */
/** @import { Text } from "./check_model.js" */

/**
 * Tells the viewer which texts are namesakes', and which are of a colleague's course.
 * @type {(result: Result, course: Course) => Result}
 */
function forViewer(result, { students }) {
  const namesakes = namesakesAmong(students);
  result.school.texts.forEach(({ student, ask }, i) => Object.assign(result.texts[i], { namesake: namesakes.get(student ?? 0), concealed: !!ask }));
  return result;
}

/** @type {(result: Result, course: Course, essay: Text) => HTMLElement} */
function aboutCase({ school }, { name, students }, essay) {
  const number = !view.hideNames && students.find(({ id }) => id === school.texts[essay.index].student)?.student_id;
  return el("p", {}, number && ["Student ID ", bdi(number), " · "], bdi(name), " · ", bdi(school.assignment.name), ` · checked ${moment(school.created)}`);
}

/** @type {(result: Result, essay: Text, source: Text) => import("./base.js").Content} */
function aboutSource({ school }, essay, source) {
  const [own, { ask, added }] = [school.texts[essay.index], school.texts[source.index]];
  /** @param {string} time */
  const when = (time) => (day(own.added ?? time) === day(added ?? time) ? moment(time) : day(time));
  return [
    ask && el("p", { class: "notice note small" }, el("b", {}, "From a colleague's course. "),
      `You see only the wording that it shares. To learn more, ask ${listed(ask.map(isolated), "disjunction") || "your administrator"}.`),
    added && own.added && added > own.added && el("p", { class: "notice small" }, el("b", {}, "Uploaded after this essay: "),
      `${when(added)}, against ${when(own.added)}. That is not when either was written, so do not assume that the essay drew on it.`),
  ];
}

/** @type {(assignment: Assignment, result: Result) => import("./base.js").Content} */
function withoutStudents({ id, outdated }, { essays, school }) {
  const nameless = essays.filter((_, place) => school.texts[place].student === null).length;
  return nameless > 0 && !outdated && banner("note", `${plural(nameless, "file")} came without a student. A draft would match its writer's own final version.`,
    el("a", { class: "button", href: assignmentLink(id, "files") }, "Say who wrote what"));
}

/**
 * Canvas calls Ann Lee "leeann".
 * @type {(assignment: Assignment, result: Result) => import("./base.js").Content}
 */
const withRunTogetherNames = ({ id }, { essays, texts }) =>
  2 * essays.filter((_, place) => /^[a-z]{4,}$/.test(texts[place].author)).length > essays.length &&
    banner("note", "This download runs each name together, as Canvas does. Add a roster, such as the gradebook's CSV export, to get the students' full names.",
      el("a", { class: "button", href: assignmentLink(id, "add") }, "Add a roster"));

/** @type {(id: number, course: Course) => Host} */
function decisionHooks(id, course) {
  /** @type {(method: string, path: string, body?: object) => Promise<Result>} */
  const decide = (method, path, body) => request(method, `results/${id}/${path}`, body).then((result) => forViewer(result, course));
  return {
    dismiss: (decision) => decide("POST", "decisions", decision),
    undo: (_, { decision }) => decide("DELETE", `decisions/${decision}`),
    mark: ({ essay, state, note }) => decide("PUT", "marks", { essay, state: state ?? "none", note }),
  };
}

/** @type {import("./router.js").Loader} */
export async function resultPage(assignmentId, id) {
  const summary = get(`assignments/${assignmentId}?files=false`);
  /** @type {[Assignment, Course, Result]} */
  const [assignment, course, result] = await Promise.all([summary, summary.then((each) => get(`courses/${each.course.id}`)), get(`results/${id}`)]);
  const { school } = result;
  if (school.assignment.id !== assignmentId) return resultLink(school.assignment.id, id);
  const prefix = resultLink(assignmentId, id, "");
  const earlier = () =>
    banner("note", [el("b", {}, `An earlier result, of ${moment(school.created)}. `), "It shows what was seen then, and cannot be changed."],
      el("a", { class: "button", href: assignmentLink(assignmentId) }, "Open the newest"));
  const advice = () => [
    stateBanner(assignment) || withoutStudents(assignment, result) || withRunTogetherNames(assignment, result) || (course.sample && sampleBanner()),
    assignment.erase_on && isErasedSoon(assignment.erase_on) && banner("warning", whenErased(assignment.erase_on)),
  ];
  /** @type {(link: (id: number) => string, id: number | null) => string | null} */
  const linkIfKnown = (link, known) => (known === null ? null : link(known));
  /** @type {Host} */
  const host = {
    prefix,
    ...(school.newest && decisionHooks(id, course)),
    authors: assignmentLink(assignmentId, "files"),
    heading: () => [assignmentHead(assignment, "Results", id), school.newest ? advice() : earlier()],
    aboutEssay: () => !school.newest && earlier(),
    aboutCase: (essay) => aboutCase(result, course, essay),
    aboutSource: (essay, source) => aboutSource(result, essay, source),
    original: (text) => linkIfKnown(originalLink, school.texts[text.index].file),
    student: (text) => linkIfKnown(studentLink, school.texts[text.index].student),
    onView(name) {
      drawMasthead(!name);
      setTitle(titleOf(assignment, name));
    },
  };
  return { prefix, mount: (root) => startViewer(root, forViewer(result, course), host) };
}
