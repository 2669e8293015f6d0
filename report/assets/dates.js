// Times in the reader's own zone. The server's are in UTC.

// The pages are in English, in the order of day and month that the browser prefers.
const LOCALES = [...navigator.languages.filter((language) => /^en(-[A-Z]{2})?$/.test(language)), "en-GB"];
const DAY = new Intl.DateTimeFormat(LOCALES, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(LOCALES, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time A date alone would be read as midnight in UTC, which is the day before in the Americas. */
export const day = (time) => DAY.format(new Date(time.includes("T") ? time : `${time}T12:00`));
/** @param {string} time */
export const moment = (time) => MOMENT.format(new Date(time));

/**
 * Writes each time in a text as its day. A date that someone typed stays as it is.
 * @param {string} text
 */
export const withDays = (text) => text.replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, (time) => (Number.isNaN(Date.parse(time)) ? time : day(time)));
