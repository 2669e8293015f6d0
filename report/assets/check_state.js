// What the reader has chosen, and where each view is. None of it changes a score.

import { el } from "./base.js";
import { mounted } from "./check_host.js";
import { check } from "./check_model.js";

/** @import { Essay, Passage, Source } from "./check_model.js" */

export const SHORT_WORDS = 20;

const defaults = () => ({
  quoted: true,
  common: true,
  short: true,
  lead: true,
  namePaths: false,
  listing: { sort: "Evidence", descending: true, search: "", group: 0, all: false },
  /** @type {Record<string, import("./check_place.js").Place>} Where the reader left each address. */
  places: {},
  /** @type {number[] | null} The essays as the table last listed them. */
  order: null,
  hideNames: false,
});

/** Lasts as long as the tab, reloads included. */
export const view = defaults();

export const prefix = () => mounted.host.prefix ?? "#";

/**
 * A browser may refuse storage to a page. The choices then last until it is reloaded.
 * @param {() => void} use
 */
export function withStorage(use) {
  try {
    use();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

const KEY = `nearkin:${location.pathname}`;

// Hidden names stay hidden in a new tab too, and in the page's other checks.
export const recallHiding = () => withStorage(() => (view.hideNames = localStorage.getItem(KEY) === "hide names"));

export function recall() {
  Object.assign(view, defaults(), { hideNames: view.hideNames });
  withStorage(() => Object.assign(view, JSON.parse(sessionStorage.getItem(KEY + prefix()) ?? "{}")));
  const { hideNames: hidden } = view;
  recallHiding();
  if (view.hideNames !== hidden) view.listing.search = "";
}

export const remember = () => withStorage(() => sessionStorage.setItem(KEY + prefix(), JSON.stringify(view)));

/**
 * A checkbox. The viewer redraws when it hears of the change.
 * @param {"quoted" | "common" | "short" | "lead" | "namePaths" | "hideNames"} option
 * @param {string} label
 */
export function toggle(option, label) {
  const onchange = () => {
    view[option] = box.checked;
    if (option !== "hideNames") return;
    // A search for a name would give it away.
    view.listing.search = "";
    withStorage(() => (box.checked ? localStorage.setItem(KEY, "hide names") : localStorage.removeItem(KEY)));
  };
  const box = el("input", { id: option, type: "checkbox", checked: view[option], onchange });
  return el("label", {}, box, label);
}

export const showSwitches = () =>
  el("div", { class: "switches", role: "group", "aria-label": "Matches to show" },
    el("span", { class: "muted" }, "Show"),
    toggle("quoted", "Quotations"), toggle("common", "Common wording"), toggle("short", `Matches under ${SHORT_WORDS} words`),
    check.byMeaning && toggle("lead", "Leads"));

/** @param {string} standing */
export const isSwitchedOff = (standing) => (standing === "quoted" || standing === "common" || standing === "lead") && !view[standing];

/** @param {Passage} passage */
const isShown = (passage) => !isSwitchedOff(passage.sentences ? "lead" : passage.standing) && (view.short || passage.words >= SHORT_WORDS);
/** @param {Source} source */
export const shownPassages = (source) => source.passages.filter(isShown);
/** @param {Essay} essay */
export const shownSources = (essay) => essay.sources.filter((source) => source.passages.some(isShown));

export const classLink = () => `${prefix()}class-overview`;
/** @param {Essay} essay */
export const essayLink = (essay) => `${prefix()}essay/${essay.index}`;
/** @param {Essay} essay */
export const caseLink = (essay) => `${prefix()}case/${essay.index}`;

/** @type {(name: string) => (essay: Essay, source: Source, passage?: Passage) => string} */
const passageLink = (name) => (essay, source, passage) =>
  `${prefix()}${name}/${essay.index}/${source.text.index}${passage ? `/${source.passages.indexOf(passage)}` : ""}`;
/** The essay with a source open beside it. */
export const sourceLink = passageLink("essay");
/** Their passages alone, one under another. */
export const pairLink = passageLink("pair");
