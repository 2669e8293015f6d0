// What a page that mounts the viewer may give it. The single-file report gives only a title.

/** @import { Content } from "./base.js" */
/** @import { Data, Dismissal, Essay, Mark, Text } from "./check_model.js" */

/**
 * A row of the table that `check --review` reads. `essay` and `source` are ids.
 * @typedef {object} Decision
 * @property {string} essay
 * @property {string} source Empty for every source.
 * @property {string} label
 * @property {string} passage The essay's wording; empty for all that the source shares.
 * @property {string} reason
 */
/**
 * A control appears only if its hook is given. A hook that decides something resolves to the check as
 * it then stands, or rejects with an Error whose message is shown to the teacher.
 * @typedef {object} Host
 * @property {string} [prefix] How `location.hash` begins in every view, such as "#checks/7/".
 * @property {Content} [title] Stands in the bar above the class.
 * @property {() => Content} [heading] Stands above the class in place of the bar and the h1. The host then offers Hide names there.
 * @property {string} [authors] The address at which authors are corrected.
 * @property {(name?: string) => void} [onView] Hears of each view that is drawn, by a name that is no student's. The class has none.
 * @property {(essay: Essay) => Content} [aboutEssay] Stands above an essay.
 * @property {(essay: Essay) => Content} [aboutCase] Stands under the heading of a printed case.
 * @property {(essay: Essay, source: Text) => Content} [aboutSource] Stands above a source's passages, in a printed case too.
 * @property {(text: Text) => string | null} [student] The address of the page of a text's author.
 * @property {(decision: Decision) => Promise<Data>} [dismiss]
 * @property {(essay: string, dismissal: Dismissal) => Promise<Data>} [undo] Gets the object from the essay's row.
 * @property {(mark: Mark) => Promise<Data>} [mark] The new mark replaces that essay's in `Data.marks`.
 * @property {(text: Text) => string | null} [original] The address of a text's file, if it may be opened.
 */

/** The viewer that is open. A page holds one at a time. */
export const mounted = {
  /** @type {Host} */ host: {},
  /** @type {HTMLElement} */ root: document.body,
  /** @type {(data: Data) => void} */ update: () => {},
  /** @type {(message: string, visibly?: boolean) => void} */ announce: () => {},
};
