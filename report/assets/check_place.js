// Where the reader is in a view: how far it is scrolled, and what has the focus.

import { mounted } from "./check_host.js";

/** @typedef {{ y: number, pane: number, focus: number }} Place */

const MARGIN = 56; // Pixels of text that stay in sight above a match.

/** @param {string} selector */
export const all = (selector) => /** @type {HTMLElement[]} */ ([...mounted.root.querySelectorAll(selector)]);
/** @type {(selector: string) => HTMLElement | undefined} */
export const first = (selector) => all(selector)[0];

const stops = () => all(".content :is(a, [data-match])");
/** @param {Element} node */
const box = (node) => node.getBoundingClientRect();

/** @returns {Place} */
export const currentPlace = () =>
  ({ y: scrollY, pane: first("#pane-scroll")?.scrollTop ?? 0, focus: stops().findIndex((stop) => stop === document.activeElement) });

/** @type {(place?: Place) => HTMLElement | undefined} */
export const focusAt = (place) => stops()[place?.focus ?? -1];

/** @param {Place} place */
export function scrollToPlace({ y, pane }) {
  scrollTo(0, y);
  first("#pane-scroll")?.scrollTo(0, pane);
}

/** Where on the screen the essay's sheet begins. */
export const paperTop = () => first(".paper")?.getBoundingClientRect().top ?? 0;

/**
 * What stands above the essay may have come or gone. A reader who has scrolled past it sees nothing move.
 * @param {number} before What paperTop() was.
 */
export const holdPaper = (before) => before < 0 && scrollBy(0, paperTop() - before);

/** On a narrow screen the source lies over the lower part of the essay. */
function readable() {
  const [bar] = all(".topbar");
  const source = first(".source");
  const covers = source && getComputedStyle(source).position === "fixed";
  return { top: bar.offsetHeight, bottom: covers ? box(source).top : innerHeight, covers };
}

/** @param {Element} node */
export const isAbove = (node) => box(node).bottom < readable().top;

/**
 * Brings the current match into sight, and the source's side of it level with the essay's.
 * @param {boolean} stay Whether the essay should not move if some of the match can be seen.
 */
export function revealMatch(stay) {
  const match = first("[data-match][aria-current]");
  const scroller = first("#pane-scroll");
  if (!match || !scroller) return match?.scrollIntoView();
  const { top, bottom, covers } = readable();
  const inSight = all(".essay [data-current]").some((mark) => box(mark).bottom > top + MARGIN / 2 && box(mark).top < bottom - MARGIN / 2);
  const wellPlaced = box(match).top > top + MARGIN && box(match).top < (top + bottom) / 2;
  if (!wellPlaced && !(stay && inSight)) scrollBy(0, box(match).top - (covers ? top : box(scroller).top) - MARGIN);
  // A lead opens at its pairs of sentences, which stand first.
  const other = !first(".source .sentences") && first(".source [data-current]");
  if (!other) return;
  const frame = box(scroller);
  const level = Math.min(Math.max(box(match).top, frame.top + MARGIN), frame.top + frame.height / 2);
  scroller.scrollBy(0, box(other).top - level);
}
