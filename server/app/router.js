// Shows the page that the address names, and keeps the place through Back, reload and new data.

import { hasStatus, messageOf } from "./api.js";
import { el, find, refill } from "./base.js";
import { recallHiding, view, withStorage } from "./check_state.js";
import { drawMasthead } from "./masthead.js";
import { blank, button, pageHead } from "./widgets.js";

/** @import { Content } from "./base.js" */
/**
 * @typedef {object} DrawnPage
 * @property {string} title For the tab and the browser's history, so it never names a student.
 * @property {() => Content} draw Called again when Hide names changes.
 * @property {(signal: AbortSignal) => void} [watch] Follows the server until the page is left.
 */
/**
 * A page that follows every address under `prefix` by itself, as the viewer does.
 * @typedef {{ prefix: string, mount: (root: HTMLElement) => { redraw: () => void, close: () => void } }} MountedPage
 */
/** @typedef {DrawnPage | MountedPage} Page */
/** @typedef {(...ids: number[]) => Promise<Page | string>} Loader A string is the address to show instead. */

const main = find("main");
/** @type {[RegExp, Loader][]} */
let routes = [];
let visit = new AbortController();
/** @type {{ address: string, prefix?: string, redraw: () => void, close: () => void }} */
let open = { address: "", redraw() {}, close() {} };

/** @param {string} title */
export const setTitle = (title) => (document.title = `${title} · nearkin`);

/** @param {unknown} error Null if no page has the address. */
function failedPage(error) {
  const home = el("a", { class: "button", href: "#courses" }, "Go to your courses");
  const missing = error === null || hasStatus(error, 404) || hasStatus(error, 403);
  const title = missing ? "Page not found" : "This page did not open";
  const next = missing
    ? blank("search", "There is nothing here for you to see", "It may have been erased, or belong to a course that you do not teach. If a colleague sent you the link, ask them to add you to the course.", home)
    : blank("warning", "Nothing has been lost", messageOf(error), button("Try again", reopen, { class: "primary" }), home);
  return { title, draw: () => [pageHead({ title }), next] };
}

/** @returns {Promise<Page | string>} */
async function load() {
  for (const [pattern, loader] of routes) {
    const match = pattern.exec(location.hash.slice(1));
    if (match) return loader(...match.slice(1).map(Number)).catch(failedPage);
  }
  return failedPage(null);
}

const STOPS = "a[href], button, input, select, summary";

/**
 * Whatever had the focus is found again by its id, or else by its place.
 * @param {() => void} change
 */
function keepingPlace(change) {
  const stops = () => /** @type {HTMLElement[]} */ ([...main.querySelectorAll(STOPS)]);
  const focused = document.activeElement;
  const [place, y] = [stops().findIndex((stop) => stop === focused), scrollY];
  change();
  scrollTo(0, y);
  if (!focused || focused.isConnected) return;
  (document.getElementById(focused.id) ?? stops()[place] ?? find("h1")).focus({ preventScroll: true });
}

const placeKey = (/** @type {string} */ address) => `nearkin:scrolled:${address}`;
const keepScroll = () => withStorage(() => open.prefix || sessionStorage.setItem(placeKey(open.address), String(scrollY)));

/**
 * A link opens a page at its top. One that is come back to is as it was left, with the focus on the link that was followed.
 * @param {string} left
 */
function arrive(left) {
  const returning = history.state?.visited;
  history.replaceState({ visited: true }, "");
  scrollTo(0, 0);
  if (returning) withStorage(() => scrollTo(0, Number(sessionStorage.getItem(placeKey(location.hash)))));
  const links = [...main.querySelectorAll("a")];
  const followed = returning && links.find((link) => link.hash === left || left.startsWith(`${link.hash}/result/`));
  (followed || find("h1")).focus({ preventScroll: true });
}

/** @param {boolean} staying Whether this is the open page, with newer data. */
async function show(staying) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  document.body.classList.add("loading");
  const page = await load();
  if (signal.aborted) return;
  if (typeof page === "string") return replace(page);
  document.body.classList.remove("loading");
  const left = open.address;
  keepScroll();
  open.close();
  if ("mount" in page) {
    open = { address: location.hash, prefix: page.prefix, ...page.mount(main) };
    return find("#source-name, h1").focus({ preventScroll: true });
  }
  const draw = () => {
    drawMasthead();
    refill(main, el("div", { class: "content" }, page.draw()));
  };
  open = { address: location.hash, redraw: () => keepingPlace(draw), close() {} };
  setTitle(page.title);
  if (staying && left === open.address) {
    open.redraw();
  } else {
    draw();
    arrive(left);
  }
  page.watch?.(signal);
}

/** Fetches the open page's data again. */
export const refresh = () => show(true);
/** Likewise, for when it has become another page. */
export const reopen = () => show(false);
/** Draws it again from the data that it has. */
export const redraw = () => open.redraw();

/**
 * Goes to an address in place of the present one, to which Back then does not return.
 * @type {(address: string) => Promise<void>}
 */
export function replace(address) {
  history.replaceState(null, "", address);
  return reopen();
}

/** @param {string} address */
export const go = (address) => (address === location.hash ? reopen() : void (location.hash = address));

/**
 * Refreshes the page in a moment, unless it has been left. It waits while a menu or a field is in use.
 * @param {AbortSignal} signal
 */
export function refreshSoon(signal) {
  setTimeout(() => signal.aborted || (document.querySelector(".menu[open], main input:focus") ? refreshSoon(signal) : refresh()), 1000);
}

/** @param {[RegExp, Loader][]} pages Each group of a pattern is an id. */
export function startRouter(pages) {
  routes = pages;
  history.scrollRestoration = "manual";
  recallHiding();
  drawMasthead();
  addEventListener("hashchange", () => {
    document.querySelectorAll("dialog").forEach((node) => node.matches(".lock") || node.close());
    refill(find("#news"));
    if (!open.prefix || !location.hash.startsWith(open.prefix)) return reopen();
    visit.abort();
    document.body.classList.remove("loading");
  });
  addEventListener("pagehide", keepScroll);
  find("#masthead").addEventListener("change", redraw);
  addEventListener("storage", () => {
    const hidden = view.hideNames;
    recallHiding();
    if (view.hideNames !== hidden) redraw();
  });
  reopen();
}
