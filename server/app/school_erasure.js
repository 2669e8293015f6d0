// Erasing one student from every course, as when they ask for that.

import { get, request } from "./api.js";
import { el, plural, refill } from "./base.js";
import { view } from "./check_state.js";
import { askToErase } from "./erase.js";
import { checkbox, field, form, refuse } from "./forms.js";
import { studentName } from "./names.js";
import { refresh } from "./router.js";
import { schoolHead } from "./school_head.js";
import { bdi, blank, setting } from "./widgets.js";
import { listed, namesOf } from "./words.js";

/** @typedef {import("./api_types.js").Student & { course: string, teachers: import("./api_types.js").Person[], files: number }} Found */

/** @param {Found[]} students */
const chooseForm = (students) =>
  form({
    content: students.map((student) =>
      checkbox([bdi(studentName(student)), student.student_id && [" · ", bdi(student.student_id)]], { name: String(student.id) },
        [bdi(student.course), `, taught by ${namesOf(student.teachers)} · ${plural(student.files, "file")}`])),
    verb: "Erase the ticked entries…",
    danger: true,
    submit(ticked) {
      const chosen = students.filter(({ id }) => id in ticked);
      if (!chosen.length) refuse("Tick each entry that is this student's.");
      return askToErase(listed([...new Set(chosen.map(studentName))]),
        (dryRun) => request("POST", "erasures", { students: chosen.map(({ id }) => id), dry_run: dryRun }), refresh);
    },
  });

function searchAndChoose() {
  const found = el("div", { "aria-live": "polite" });
  /** @param {Record<string, string>} values */
  async function search({ query }) {
    /** @type {{ students: Found[] }} */
    const { students } = await request("POST", "erasures/search", { query });
    refill(found, students.length
      ? setting("Choose what to erase", "A student has an entry in each course. Tick only theirs: others may have the same name.", chooseForm(students))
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
