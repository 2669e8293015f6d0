// What the server answers. /v1/openapi.json describes the routes. Times are UTC.

/** @typedef {{ id: number, name: string }} Named */
/** @typedef {{ name: string, display_name: string }} Person */
/** @typedef {Person & { administrator: boolean }} Account */
/** @typedef {Account & { created: string, invited: boolean, courses: number }} User */
/** @typedef {Named & { student_id: string | null }} Student */
/** @typedef {{ stage: string, done: number, total: number | null, unit: string }} Progress */
/** @typedef {"essays" | "template" | "readings" | "sources" | "roster"} Role */
/**
 * Two students who share wording in several assignments. `essay` and `source` are places in the result.
 * @typedef {{ students: [Named, Named], matches: { assignment: Named, result: number, essay: number, source: number, words: number }[] }} Pair
 */
/**
 * @typedef {object} Summary An assignment, as its course lists it.
 * @property {number} id
 * @property {string} name
 * @property {string} created
 * @property {"empty" | "unchecked" | "waiting" | "checking" | "done" | "failed"} state
 * @property {boolean} outdated Files, authors or options have changed since the newest result.
 * @property {string | null} erase_on The day on which the school's retention erases it.
 * @property {number | null} result The newest.
 * @property {number} essays
 * @property {number} unread
 * @property {number} matched
 * @property {number} reviewed
 * @property {number} follow_up
 */
/**
 * @typedef {object} StoredFile
 * @property {number} id
 * @property {Role} role
 * @property {string} name The whole path.
 * @property {string} file
 * @property {"current" | "left-out" | "replaced"} state
 * @property {boolean} paperwork A course system's own file, such as a receipt.
 * @property {number} size
 * @property {string} added
 * @property {string} added_by
 * @property {Student | null} student
 * @property {boolean} corrected
 * @property {"checked" | "partial" | "unread" | null} status In the newest result, as are the next two.
 * @property {number | null} score
 * @property {number | null} place
 */
/**
 * @typedef {Summary & { course: Named & { sample: boolean }, archive: boolean, own_work: boolean, folder_per_student: boolean,
 *   progress?: Progress | null, error?: string | null, results: { id: number, created: string, asked_by: string, essays: number }[],
 *   files: StoredFile[] }} Assignment
 */
/** @typedef {Named & { sample: boolean, created: string, teachers: Person[] }} CourseHead */
/**
 * `expired` is how many assignments the school's retention has erased.
 * @typedef {CourseHead & { assignments: Summary[], pairs: Pair[], expired: number, last_expired: string | null,
 *   students: (Student & { essays: number, highest_score: number | null, follow_up: number })[] }} Course
 */
/**
 * @typedef {Student & { course: Named, pairs: Pair[], work: { assignment: Named, file: StoredFile, result: number | null,
 *   mark: { state: "reviewed" | "follow-up" | null, note: string } | null }[] }} StudentRecord
 */
/**
 * The viewer's data, and what the school knows of it. `school.texts` runs beside the viewer's `texts`.
 * @typedef {import("./check_model.js").Data & { school: { result: number, created: string, asked_by: string, newest: boolean, assignment: Named,
 *   texts: { file: number | null, student: number | null, added: string | null, ask: string[] | null }[] } }} Result
 */
/**
 * @typedef {{ kind: "check" | "dismiss" | "undo" | "mark" | "upload", date: string, by: string, result?: number, essay?: string,
 *   source?: string, passage?: string, reason?: string, state?: string | null, note?: string, files?: number }} HistoryEvent
 */
/**
 * `file_names` are the first of the files. `kept` says what may still name the student.
 * @typedef {{ students: number, files: number, file_names: string[], results: number, changed_results: number, archived: number,
 *   kept: string, backups: string }} Erasure
 */
/**
 * @typedef {Named & { documents: number, state: "waiting" | "reading" | "done" | "failed", progress?: Progress | null,
 *   error?: string | null, problems: string[] }} Library
 */
/**
 * @typedef {{ retention_days: number | null, meaning: { installed: boolean, model?: string, command: string },
 *   archive: { essays: number, documents: number }, last_backup: string | null, disk_free: number }} School
 */

export {};
