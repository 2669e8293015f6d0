// Erasing: what would go, a confirmation, and afterwards what is left elsewhere.

import { request } from "./api.js";
import { el, plural } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { withDays } from "./dates.js";
import { ask, checkbox, inform } from "./forms.js";
import { unlessHidden } from "./names.js";
import { bdi } from "./widgets.js";
import { inPlainWords } from "./words.js";

/** @import { Erasure } from "./api_types.js" */
/** @typedef {(dryRun: boolean) => Promise<Erasure>} Eraser */

const FEW_FILES = 8; // A longer list begins closed.

/** @type {(path: string) => Eraser} */
export const deleting = (path) => (dryRun) => request("DELETE", dryRun ? `${path}?dry_run=true` : path);

/** @param {Erasure} erasure */
function tally({ students, files, results, changed_results: changed, archived }) {
  const lines = [
    students > 0 && plural(students, "student"),
    files > 0 && plural(files, "uploaded file"),
    results > 0 && `${plural(results, "stored result")}, with the decisions and notes`,
    archived > 0 && `${plural(archived, "essay")} in the school's archive`,
    changed > 0 && `Their text and matches in ${plural(changed, "stored result")}, where other essays' scores may fall`,
  ].filter(Boolean);
  return el("ul", { class: "tally" }, (lines.length ? lines : ["Only the name, as it holds no files"]).map((line) => el("li", {}, line)));
}

/**
 * A file that no check has read is taken for a student's by its name, so the teacher must see which go.
 * @param {Erasure} erasure
 */
const fileList = ({ files, file_names: names }) =>
  names.length > 0 && !view.hideNames && el("details", { class: "field small", open: files <= FEW_FILES },
    el("summary", {}, names.length < files ? `The first ${names.length} files` : "The files"),
    el("ul", { class: "tally" }, names.map((name) => el("li", {}, bdi(visible(name))))));

/** @param {Erasure} erasure */
const whatIsKept = ({ kept }) =>
  !!kept && el("p", { class: "notice small" }, unlessHidden(inPlainWords(kept), "Turn off Hide names to read what is kept."));

/**
 * @param {string} name Of what is erased.
 * @param {Eraser} erase
 * @param {() => unknown} moveOn Shows a page without it.
 */
export async function askToErase(name, erase, moveOn) {
  const planned = await erase(true);
  ask(["Erase ", bdi(name), "?"], {
    content: [
      el("p", {}, "This will be erased from the server:"),
      tally(planned),
      fileList(planned),
      whatIsKept(planned),
      planned.files > 0 && checkbox("I understand that this cannot be undone", { required: true }),
    ],
    kind: "roomy",
    verb: "Erase for good",
    danger: true,
    submit: () => erase(false),
    async then(erased) {
      await moveOn();
      inform("Erased", [el("p", {}, "This is gone from the server:"), tally(erased), whatIsKept(erased),
        el("p", { class: "notice note small" }, el("b", {}, "Copies elsewhere. "), withDays(erased.backups))]);
    },
  });
}
