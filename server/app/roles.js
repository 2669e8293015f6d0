// The parts that an uploaded file can play in a check.

/** @type {Record<import("./api_types.js").Role, { name: string, about: string, picture: import("./icons.js").Icon }>} */
export const ROLES = {
  essays: { name: "Essay", about: "", picture: "file" },
  template: { name: "Prompt", about: "What you handed out and students may repeat. Its wording is left out of the scores.", picture: "file" },
  readings: { name: "Readings", about: "Set texts that the class was meant to use. Matches are shown, and not counted.", picture: "book" },
  sources: { name: "Sources", about: "Texts that they might have copied, such as a study guide. Matches count.", picture: "search" },
  roster: { name: "Roster", about: "A class list with names and IDs, from Excel or as CSV. It says whose loose files are, and spells out Canvas's names.", picture: "people" },
};
