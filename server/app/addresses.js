// The address of each page. None holds a name, so none is left in the browser's history.

/** @type {(id: number, tab?: "students" | "settings") => string} */
export const courseLink = (id, tab) => `#course/${id}${tab ? `/${tab}` : ""}`;

/** @type {(id: number, tab?: "add" | "files" | "history" | "settings") => string} */
export const assignmentLink = (id, tab) => `#assignment/${id}${tab ? `/${tab}` : ""}`;

/**
 * A result never changes, so its addresses keep showing what was seen.
 * @type {(assignment: number, result: number, view?: string) => string}
 */
export const resultLink = (assignment, result, view = "class-overview") => `#assignment/${assignment}/result/${result}/${view}`;

/** @param {number} id */
export const studentLink = (id) => `#student/${id}`;

/** @param {number} file */
export const originalLink = (file) => `/v1/files/${file}/original`;
