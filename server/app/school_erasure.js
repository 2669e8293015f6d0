// Erasing one student from every course, as when they ask for that.

import { get, request } from "./api.js";
import { el, plural, refill } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { askToErase } from "./erase.js";
import { checkbox, field, form, refuse } from "./forms.js";
import { namesakesAmong, studentName } from "./names.js";
import { refresh } from "./router.js";
import { schoolHead } from "./school_head.js";
import { bdi, blank, setting } from "./widgets.js";
import { listed, namesOf } from "./words.js";

/** @typedef {import("./api_types.js").Student & { course: string, teachers: import("./api_types.js").Person[], files: number }} Found */

/** @type {(students: Found[], dryRun: boolean) => Promise<import("./api_types.js").Erasure>} */
const erase = (students, dryRun) => request("POST", "erasures", { students: students.map(({ id }) => id), dry_run: dryRun });

/**
 * Namesakes in one course who have no IDs are known by their files.
 * @type {(student: Found, all: Found[]) => Promise<HTMLElement>}
 */
async function entry(student, all) {
  const { id, course, teachers, files, student_id: number } = student;
  const namesakes = namesakesAmong(all.filter((other) => other.course === course));
  const names = namesakes.has(id) && !number ? (await erase([student], true)).file_names : [];
  return checkbox([bdi(studentName(student, namesakes)), number && number !== namesakes.get(id) && [" · ", bdi(number)]], { name: String(id) },
    [bdi(course), `, taught by ${namesOf(teachers)} · ${plural(files, "file")}`, names.map((name) => [el("br"), bdi(visible(name))])]);
}

/** @param {Found[]} students */
const chooseForm = async (students) =>
  form({
    content: await Promise.all(students.map((student) => entry(student, students))),
    verb: "Erase the ticked entries…",
    danger: true,
    submit(ticked) {
      const chosen = students.filter(({ id }) => id in ticked);
      if (!chosen.length) refuse("Tick each entry that is this student's.");
      return askToErase(listed([...new Set(chosen.map((student) => studentName(student)))]), (dryRun) => erase(chosen, dryRun), refresh);
    },
  });

function searchAndChoose() {
  const found = el("div", { "aria-live": "polite" });
  /** @param {Record<string, string>} values */
  async function search({ query }) {
    /** @type {{ students: Found[] }} */
    const { students } = await request("POST", "erasures/search", { query });
    refill(found, students.length
      ? setting("Choose what to erase", "A student has an entry in each course. Tick only theirs: others may have the same name.", await chooseForm(students))
      : blank("search", "Nobody was found", "Try the surname alone, or the student ID. A loose file that nobody was named for is erased by its teacher, under “Who wrote what”."));
  }
  return [
    setting("Find the student", "Their files, results and archived essays are erased, with their wording in other students' results. You are shown what would go first.",
      form({ content: field("Name or student ID", "query"), verb: "Search", submit: search })),
    found,
  ];
}

/** @type {import("./router.js").Loader} */
export async function erasurePage() {
  await get("school"); // It is refused to all but administrators.
  return {
    title: "Erase a student · School",
    draw: () => [
      schoolHead("Erase a student"),
      view.hideNames ? blank("people", "Names are hidden", "Turn off Hide names, at the top of the page, to look for a student.") : searchAndChoose(),
    ],
  };
}
