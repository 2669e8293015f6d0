// How an assignment is checked, and erasing it.

import { courseLink } from "./addresses.js";
import { get, request } from "./api.js";
import { assignmentHead, checkButton, stateBanner, titleOf, whenErased } from "./assignment_head.js";
import { el } from "./base.js";
import { askToErase, deleting } from "./erase.js";
import { checkbox, field, form } from "./forms.js";
import { refresh, replace } from "./router.js";
import { button, setting, tell } from "./widgets.js";
import { isolated, listed } from "./words.js";

/** @import { Assignment, Library } from "./api_types.js" */

/** @param {boolean} checked */
export const archiveBox = (checked) =>
  checkbox("Add the essays to the school's archive", { name: "archive", checked },
    "Later work, in any course, is then checked against them. Turn it off for drafts and practice.");

/** @param {Assignment} assignment */
const optionsForm = ({ id, name, course, archive, own_work: ownWork, folder_per_student: folders }) =>
  form({
    content: [
      field("Assignment name", "name", { value: name }),
      !course.sample && archiveBox(archive),
      checkbox("Count a student's own earlier work", { name: "own_work", checked: ownWork },
        "Wording from a student's own archived essays is always shown. Turn this on if reusing it is not allowed."),
      checkbox("A folder for each student", { name: "folders", checked: folders },
        "For files that you sorted into folders yourself. Files in one folder are not compared with each other."),
    ],
    verb: "Save settings",
    async submit(values) {
      await request("PATCH", `assignments/${id}`,
        { name: values.name, archive: course.sample ? undefined : !!values.archive, own_work: !!values.own_work, folder_per_student: !!values.folders });
      await refresh();
      tell("The settings are saved.");
    },
  });

/** @type {(assignment: Assignment, libraries: Library[], meaning: boolean) => HTMLElement} */
const comparedWith = ({ course }, libraries, meaning) =>
  el("ul", { class: "tally" },
    el("li", {}, "Each other, and the sources and set readings that you added"),
    !course.sample && el("li", {}, "The school's archive of earlier essays"),
    !course.sample && libraries.length > 0 && el("li", {}, `The school's libraries: ${listed(libraries.map(({ name }) => isolated(name)))}`),
    el("li", {}, meaning ? "Rewritten and translated passages are looked for too, and shown as leads"
      : "Rewritten and translated passages are not looked for. Your administrator can turn that on"));

/** @type {import("./router.js").Loader} */
export async function assignmentSettingsPage(id) {
  /** @type {[Assignment, { libraries: Library[] }, { meaning: boolean }]} */
  const [assignment, { libraries }, { meaning }] = await Promise.all([get(`assignments/${id}?files=false`), get("libraries"), get("courses")]);
  const erase = () => askToErase(assignment.name, deleting(`assignments/${id}`), () => replace(courseLink(assignment.course.id)));
  return {
    title: titleOf(assignment, "Settings"),
    draw: () => [
      assignmentHead(assignment, "Settings"),
      stateBanner(assignment),
      setting("Name and rules", "A change applies from the next check. Earlier results stay as they are.", optionsForm(assignment)),
      setting("What the essays are compared with", "The web is not searched. A result does not change by itself when the archive grows.",
        comparedWith(assignment, libraries, meaning), assignment.state === "done" && !assignment.outdated && checkButton(assignment, "Check again")),
      setting("Erase the assignment", "Its files, results and decisions are erased, from the school's archive too. You are shown what would go first.",
        assignment.erase_on && el("p", {}, whenErased(assignment.erase_on)),
        button("Erase this assignment…", erase, { class: "danger" })),
    ],
  };
}
