// What is said of an uploaded file, and what can be done with it.

import { assignmentLink, originalLink } from "./addresses.js";
import { request, upload } from "./api.js";
import { el, refill } from "./base.js";
import { view } from "./check_state.js";
import { picker } from "./chooser.js";
import { askToErase, deleting } from "./erase.js";
import { ask, refuse } from "./forms.js";
import { icon } from "./icons.js";
import { menu } from "./menu.js";
import { fileName } from "./names.js";
import { go, refresh } from "./router.js";
import { bdi, button, progressBar, tag, tell } from "./widgets.js";

/** @import { Assignment, StoredFile } from "./api_types.js" */

/** @param {StoredFile} file */
export function fileTags({ state, status, paperwork, role }) {
  if (state !== "current") return tag(state === "replaced" ? "Replaced" : "Left out", "quiet");
  if (paperwork) return tag("Not an essay", "quiet");
  if (role !== "essays" || status === "checked") return null;
  return status ? tag(status === "unread" ? "Not read" : "Partly read", "warning") : tag("Not checked yet");
}

/** @type {(assignment: Assignment, file: StoredFile) => void} */
function replaceFile({ id }, file) {
  /** @type {File | undefined} */
  let chosen;
  const [name, sending] = [el("span", { class: "muted" }, "No file chosen"), el("div")];
  ask(["Replace ", bdi(fileName(file))], {
    content: [
      el("p", { class: "muted" }, "The new file takes its place and its student, and the class is checked again. Earlier results keep the old file."),
      el("div", { class: "actions field" }, picker("Choose the new file", {}, ([first]) => {
        chosen = first.file;
        refill(name, view.hideNames ? "1 file" : bdi(chosen.name));
      }), name),
      sending,
    ],
    verb: "Replace and check",
    submit() {
      const form = new FormData();
      form.append("replaces", String(file.id));
      form.append("essays", chosen ?? refuse("Choose the new file first."));
      const bar = progressBar("The upload");
      refill(sending, bar.node);
      return upload(`assignments/${id}/files`, form, (share) => bar.set("Uploading…", share)).finally(() => refill(sending));
    },
    then: () => go(assignmentLink(id)),
  });
}

/** @type {(assignment: Assignment, file: StoredFile) => HTMLElement} */
export function fileMenu(assignment, file) {
  const { id, role, state, corrected, paperwork } = file;
  /** @type {(label: string, body: object, done: string) => HTMLElement} */
  const change = (label, body, done) => button(label, () => request("PATCH", `files/${id}`, body).then(refresh).then(() => tell(done)));
  const isEssay = role === "essays" && state === "current" && !paperwork;
  return menu({ id: `file-${id}`, class: "bare", "aria-label": `Actions for ${fileName(file)}` }, icon("more"),
    !view.hideNames && el("a", { href: originalLink(id) }, "Download the original"),
    isEssay && button("Replace with another file…", () => replaceFile(assignment, file)),
    isEssay && corrected && change("Undo my correction", { automatic: true }, "The next check will work out who wrote it."),
    state === "current" && change("Leave out of the check", { left_out: true }, "Left out. It is kept below, where you can put it back."),
    state === "left-out" && change("Put back in the check", { left_out: false }, "Put back."),
    button("Erase this file…", () => askToErase(fileName(file), deleting(`files/${id}`), refresh), { class: "danger" }));
}
