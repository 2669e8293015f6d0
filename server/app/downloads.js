// What can be taken away from a result, and who may see each.

import { ensureSession, messageOf } from "./api.js";
import { el } from "./base.js";
import { inform } from "./forms.js";
import { icon } from "./icons.js";
import { tell } from "./widgets.js";

const DOWNLOADS = [
  ["gradebook", "Gradebook", "CSV", "A row for each student, with their ID and score, for your markbook. For staff only: a score is not a finding, and honest writers get leads too."],
  ["report", "Whole report", "HTML", "This result in one file that opens without nearkin. It holds every essay and name, so give it only to those who may read them all."],
  ["table", "Class table", "CSV", "A row for each file, with its closest source. It names who matches whom, so keep it among the course's teachers."],
  ["review", "Decisions", "CSV", "Each dismissal with its reason and who made it. It quotes essays, so keep it with the course's records."],
];

/** @param {number} result */
export const offerDownloads = (result) =>
  inform("Download", [
    el("ul", { class: "rows downloads" }, DOWNLOADS.map(([path, name, format, about]) =>
      el("li", {}, icon("download"), el("div", {},
        el("a", { href: `/v1/results/${result}/${path}` }, name), " ", el("span", { class: "tag quiet" }, format),
        el("p", { class: "muted small" }, about))))),
    el("p", { class: "notice note small" }, el("b", {}, "For a student, a parent or a panel, "),
      "open the essay and choose Print this case. It leaves the other students out. Hiding names or erasing a student does not change a download."),
  ]);

/** Without this, a link to a file would save the server's refusal once the session had ended. */
export function guardDownloads() {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='/v1/']");
    if (!link) return;
    event.preventDefault();
    ensureSession().then(() => el("a", { href: link.getAttribute("href"), download: "" }).click(), (error) => tell(messageOf(error)));
  });
}
