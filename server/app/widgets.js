// The parts that pages are made of.

import { messageOf } from "./api.js";
import { count, el, find, refill } from "./base.js";
import { share } from "./check_marks.js";
import { icon } from "./icons.js";

/** @import { Attributes, Content } from "./base.js" */
/** @import { Progress } from "./api_types.js" */
/** @import { Icon } from "./icons.js" */
/** @typedef {[label: string, href: string, amount?: number]} Link */

const NEWS_MS = 7000;

/** @param {string} text A user's, which may run from right to left. */
export const bdi = (text) => el("bdi", {}, text);

/**
 * Says what has just happened, to the eye and to a screen reader.
 * @param {string} message
 */
export function tell(message) {
  const line = el("p", { class: "toast" }, message);
  refill(find("#news"), line);
  setTimeout(() => line.remove(), NEWS_MS + 30 * message.length);
}

/**
 * A button that does one thing at a time, and says why if that fails.
 * @param {Content} label
 * @param {() => unknown} act
 * @param {Attributes} attributes
 */
export function button(label, act, attributes = {}) {
  async function onclick() {
    if (node.ariaDisabled) return;
    node.ariaDisabled = "true";
    try {
      await act();
    } catch (error) {
      tell(messageOf(error));
    }
    node.ariaDisabled = null;
  }
  const node = el("button", { type: "button", ...attributes, onclick }, label);
  return node;
}

/**
 * @param {object} parts
 * @param {Link[]} [parts.trail] The pages above this one.
 * @param {string} parts.title
 * @param {Content} [parts.about]
 * @param {Content} [parts.actions]
 * @param {Link[]} [parts.tabs]
 * @param {string} [parts.tab] The label of the open one.
 */
export const pageHead = ({ trail, title, about, actions, tabs, tab }) =>
  el("div", { class: "page-head" },
    trail && el("nav", { class: "trail screen-only", "aria-label": "You are in" }, trail.map(([label, href]) => el("a", { href }, bdi(label)))),
    el("div", { class: "title-row" },
      el("div", {}, el("h1", { tabindex: -1 }, bdi(title)), about && el("p", { class: "muted" }, about)),
      actions && el("div", { class: "actions screen-only" }, actions)),
    tabs && el("nav", { class: "tabs screen-only", "aria-label": "Sections" },
      tabs.map(([label, href, amount]) =>
        el("a", { href, "aria-current": label === tab && "page" }, label, !!amount && [" ", el("span", { class: "amount" }, count(amount))]))));

/**
 * What stands where there is nothing yet, or where something failed.
 * @type {(picture: Icon, title: Content, next: Content, ...actions: Content[]) => HTMLElement}
 */
export const blank = (picture, title, next, ...actions) =>
  el("section", { class: "blank" }, icon(picture), el("h2", {}, title), el("p", { class: "muted" }, next), el("div", { class: "actions" }, actions));

/** @type {(kind: "note" | "warning", message: Content, ...actions: Content[]) => HTMLElement} */
export const banner = (kind, message, ...actions) =>
  el("div", { class: `notice banner ${kind}` }, el("p", {}, message), actions.length > 0 && el("div", { class: "actions screen-only" }, actions));

/**
 * A section of a page of settings: what it is about, and beside that its controls.
 * @type {(title: string, about: Content, ...controls: Content[]) => HTMLElement}
 */
export const setting = (title, about, ...controls) =>
  el("section", { class: "setting" }, el("div", {}, el("h2", {}, title), el("p", { class: "muted" }, about)), el("div", {}, controls));

/** @type {(text: Content, kind?: string) => HTMLElement} */
export const tag = (text, kind = "") => el("span", { class: `tag ${kind}` }, text);

/** @param {number | null} score */
export const scoreBar = (score) =>
  score === null ? "–" : [el("span", { class: "meter" }, el("span", { style: `width: ${100 * score}%` })), el("b", { class: "score" }, share(score))];

/**
 * A table whose rows become cards on a narrow screen. The kind "end" is for a row's buttons.
 * @template Row
 * @param {[heading: string, cell: (row: Row) => Content, kind?: "number" | "end" | "wide"][]} columns
 * @param {Row[]} rows
 */
export const listing = (columns, rows) =>
  el("table", { class: "listing" },
    el("thead", {}, el("tr", {}, columns.map(([heading, , kind]) =>
      el("th", { scope: "col", class: kind }, el("span", { class: kind === "end" && "unseen" }, heading))))),
    el("tbody", {}, rows.map((row) => el("tr", {}, columns.map(([heading, cell, kind]) => el("td", { class: kind, "data-label": heading }, cell(row)))))));

/** @param {string} label */
export function progressBar(label) {
  const bar = el("progress", { "aria-label": label });
  const words = el("p", { class: "muted" });
  /**
   * @param {string} doing
   * @param {number} [share] Left out if it is not known.
   */
  function set(doing, share) {
    words.textContent = doing;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }
  return { node: el("div", { class: "progress" }, bar, words), set };
}

/** @type {Record<string, string>} The engine's stages, in a teacher's words. */
const STAGES = {
  "reading": "Reading the files",
  "indexing": "Reading the documents",
  "rebuilding": "Bringing the school's archive up to date, which can take a while",
  "searching the index": "Searching the archive and libraries",
  "aligning": "Comparing passages",
  "searching by meaning": "Searching the archive for rewritten passages",
  "comparing by meaning": "Looking for rewritten and translated passages",
};

/** @type {(progress: Progress) => [doing: string, share?: number]} */
export function describeProgress({ stage, done, total }) {
  const doing = STAGES[stage] ?? stage.replace(/^./, (letter) => letter.toUpperCase());
  return total && done < total ? [`${doing}: ${Math.floor((100 * done) / total)}%`, done / total] : [`${doing}…`];
}

/** @param {string} name */
export const avatar = (name) =>
  el("span", { class: "avatar", "aria-hidden": "true" }, (name.match(/(?<![\p{L}\p{M}'’])\p{L}/gu) ?? []).slice(-2).join("").toUpperCase());
