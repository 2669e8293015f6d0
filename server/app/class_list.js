// A course's students, as a teacher types their names to say who wrote a file.

import { get, request } from "./api.js";
import { el, refill } from "./base.js";
import { refuse } from "./forms.js";
import { fullLabel, namesakesAmong } from "./names.js";
import { folded } from "./words.js";

/** @import { Course, StoredFile, Student } from "./api_types.js" */

export class ClassList {
  /** The suggestions of a field with `list="students"`. */
  options = el("datalist", { id: "students" });
  /** Resolves when every name so far has been saved or refused. They go in turn, so that a new student is made once. */
  saved = /** @type {Promise<unknown>} */ (Promise.resolve());
  /** @type {Student[]} */
  students = [];
  namesakes = namesakesAmong([]);

  /** @param {Course} course */
  constructor(course) {
    this.course = course.id;
    this.take(course);
  }

  /** @param {Course} course */
  take({ students }) {
    this.students = students;
    this.namesakes = namesakesAmong(students);
    refill(this.options, students.map((student) => el("option", { value: this.label(student) })));
  }

  async fetch() {
    this.take(await get(`courses/${this.course}`));
  }

  /** @param {string} name */
  called(name) {
    const wanted = folded(name);
    return this.students.filter((student) => folded(student.name) === wanted);
  }

  /** @param {Student} student */
  label(student) {
    return fullLabel(student, this.namesakes);
  }

  /**
   * What PATCH /v1/files takes. A name that the course does not have makes a student, and "Sam Lee (4102)" a namesake.
   * @param {string} typed
   */
  correction(typed) {
    if (!typed) return { unknown: true };
    const [, name, number] = /^(.*?)\s*(?:\(([^()]*\d[^()]*)\))?$/su.exec(typed) ?? [];
    const namesakes = this.called(name);
    if (!number && namesakes.length > 1) refuse("Several students have that name. Choose one from the list.");
    const known = [...this.called(typed), ...namesakes].find((student) =>
      folded(this.label(student)) === folded(typed) || student.student_id === number);
    return known ? { student: known.id } : { student_name: name, student_id: number };
  }

  /**
   * Brings `file` up to date, and resolves to whether that made a new student.
   * @param {StoredFile} file
   * @param {string} typed Empty for nobody.
   */
  assign(file, typed) {
    const saving = this.saved.then(async () => {
      // A check or a colleague may have added the student since the list was fetched.
      if ("student_name" in this.correction(typed)) await this.fetch();
      const correction = this.correction(typed);
      await request("PATCH", `files/${file.id}`, correction);
      const before = new Set(this.students.map(({ id }) => id));
      await this.fetch();
      const made = this.students.find(({ id }) => !before.has(id));
      file.student = made ?? this.students.find(({ id }) => id === correction.student) ?? null;
      file.corrected = true;
      return !!made;
    });
    this.saved = saving.catch(() => {});
    return saving;
  }
}
