// Sizes, lists and the server's messages, as a teacher reads them.

import { count } from "./base.js";

/** @type {Record<string, string>} What the pages call the options that a message may name. */
const OPTIONS = {
  display_name: "the full name",
  student_name: "the student's name",
  student_id: "the student ID",
  old_password: "your current password",
  retention_days: "the number of days",
  text_field: "“Column with the text”",
  id_field: "“Column with the title”",
};

/** @param {string} message The server's, with options in backticks. */
export const inPlainWords = (message) =>
  message.replace(/^`\w+`: /, "")
    .replace(/`(\w+)(?:=([^`]*))?`/g, (_, option, value) => (value ? `“${value}” as ` : "") + (OPTIONS[option] ?? `the ${option.replaceAll("_", " ")}`))
    .replace(/^\p{Ll}(?![^\s:]*[./][^\s:])/u, (letter) => letter.toUpperCase());

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1e6) return `${count(Math.ceil(bytes / 1e3))} KB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${count(Math.round(bytes / 1e8) / 10)} GB`;
}

/**
 * Keeps a right-to-left name from reordering the plain text around it.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @type {(items: string[], type?: "conjunction" | "disjunction") => string} */
export const listed = (items, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(items);

/** @type {(people: import("./api_types.js").Person[]) => string} */
export const namesOf = (people) => listed(people.map((person) => isolated(person.display_name)));

export const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/**
 * Without case and accents, for comparing what was typed.
 * @param {string} string
 */
export const folded = (string) => string.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replace(/\s+/g, " ").trim();
