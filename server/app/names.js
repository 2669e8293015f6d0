// Students and their files by name, or by letters while Hide names is on.

import { el } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { collator } from "./words.js";

/** @import { Named, StoredFile } from "./api_types.js" */

/**
 * Ids follow the class list, so they are shuffled. Three letters tell 17,576 in a row apart.
 * @param {number} id
 */
function letters(id) {
  const shuffled = (id * 10861 + 4099) % 26 ** 3;
  return String.fromCharCode(...[26 * 26, 26, 1].map((unit) => 65 + (Math.floor(shuffled / unit) % 26)));
}

/** @param {Named} student */
export const studentName = ({ id, name }) => (view.hideNames ? `Student ${letters(id)}` : visible(name));

/** @param {StoredFile} file */
export const fileName = ({ id, file }) => (view.hideNames ? `File ${letters(id)}` : visible(file));

/** @type {(a: Named, b: Named) => number} */
export const byStudentName = (a, b) => collator.compare(studentName(a), studentName(b));

/**
 * Text that may name anyone, such as a note or a message about a file.
 * @type {(text: string, instead?: string) => HTMLElement}
 */
export const unlessHidden = (text, instead = "Hidden with the names.") =>
  view.hideNames ? el("span", { class: "muted" }, instead) : el("bdi", {}, text);
