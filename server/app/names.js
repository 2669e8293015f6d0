// Students and their files by name, or by letters while Hide names is on.

import { el } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { collator, folded } from "./words.js";

/** @import { Named, StoredFile, Student } from "./api_types.js" */

/**
 * Ids follow the class list, so they are shuffled. Three letters tell 17,576 in a row apart.
 * @param {number} id
 */
function letters(id) {
  const shuffled = (id * 10861 + 4099) % 26 ** 3;
  return String.fromCharCode(...[26 * 26, 26, 1].map((unit) => 65 + (Math.floor(shuffled / unit) % 26)));
}

/**
 * What tells apart those of a course's students who have one name: their IDs, or else numbers. By `id`.
 * @param {Student[]} students
 */
export function namesakesAmong(students) {
  /** @type {Map<string, Student[]>} */
  const byName = new Map();
  for (const student of students.toSorted((a, b) => a.id - b.id)) byName.set(folded(student.name), [...(byName.get(folded(student.name)) ?? []), student]);
  return new Map([...byName.values()].filter(({ length }) => length > 1).flatMap((all) =>
    all.map(({ id, student_id: number }, i) => [id, number && all.every((other) => other.id === id || other.student_id !== number) ? number : String(i + 1)])));
}

/** @type {(student: Named, namesakes?: Map<number, string>) => string} */
export const fullLabel = ({ id, name }, namesakes) => (namesakes?.has(id) ? `${name} (${namesakes.get(id)})` : name);

/** @type {(student: Named, namesakes?: Map<number, string>) => string} */
export const studentName = (student, namesakes) => (view.hideNames ? `Student ${letters(student.id)}` : visible(fullLabel(student, namesakes)));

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
