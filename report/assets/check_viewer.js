// The viewer of a check, for the single-file report and for any page that mounts it. It chooses the
// view from the address, and keeps the reader's place through Back, Forward, reload and new data.

import { el, refill } from "./base.js";
import { caseView } from "./check_case.js";
import { classView } from "./check_class.js";
import { essayView } from "./check_essay.js";
import { mounted } from "./check_host.js";
import { share } from "./check_marks.js";
import { check, isOpen, load, sourceIn } from "./check_model.js";
import { named } from "./check_names.js";
import { pairView } from "./check_pair.js";
import { all, currentPlace, first, focusAt, holdPaper, isAbove, paperTop, revealMatch, scrollToPlace } from "./check_place.js";
import { classLink, essayLink, prefix, recall, recallHiding, remember, shownPassages, sourceLink, toggle, view } from "./check_state.js";

/** @import { Host } from "./check_host.js" */
/** @import { Data, Essay } from "./check_model.js" */

/** @type {Record<string, string>} What each key presses: the last of these on the page. */
const KEYS = { n: "[rel=next]", p: "[rel=prev]", j: "#next-match", k: "#previous-match", Escape: "#home, #close-source", "/": "#search" };
const MESSAGE_MS = 8000;

/** After the prefix: essay/E[/TEXT[/PASSAGE]], pair/E/TEXT[/PASSAGE] or case/E. Anything else is the class. */
function route() {
  const [name, ...numbers] = location.hash.slice(prefix().length).split("/");
  const [essayIndex, textIndex, passageIndex] = numbers.map((number) => parseInt(number));
  const essay = check.essays[essayIndex];
  const source = essay && sourceIn(essay, check.texts[textIndex]);
  const passages = source ? shownPassages(source) : [];
  const asked = passages.find((passage) => passage === source?.passages[passageIndex]);
  const passage = asked ?? (name === "essay" ? (passages.find(isOpen) ?? passages.at(0)) : undefined);
  return { name, essay, source, passage, address: essay ? location.hash : classLink() };
}

/** @type {ReturnType<typeof route>} */
let shown;

/** @param {boolean} printing */
function currentView(printing) {
  const { name, essay, source, passage } = shown;
  if (!essay) return classView();
  if (name === "case" || printing) return caseView(essay);
  if (name === "pair" && source) return pairView(essay, source, passage);
  return essayView(essay, source && passage && { source, passage });
}

const currentMatch = () => all("[data-match]").findIndex((match) => match.hasAttribute("aria-current"));

function stepper() {
  const total = all("[data-match]").length;
  const at = currentMatch();
  return total > 0 && el("div", { class: "stepper" },
    el("button", { id: "previous-match", title: "Previous match (k)", "aria-label": "Previous match", onclick: () => stepToMatch(-1) }, "↑"),
    el("span", { id: "match-count" }, at >= 0 ? `${at + 1} of ${total}` : `${total} ${total === 1 ? "match" : "matches"}`),
    el("button", { id: "next-match", title: "Next match (j)", "aria-label": "Next match", onclick: () => stepToMatch(1) },
      "↓", el("span", { class: "wide-only" }, " Next match")));
}

/** @param {Essay} essay */
const trail = (essay) =>
  el("div", {}, el("a", { id: "home", href: classLink() }, "← Class"),
    el("span", { class: "wide-only" }, named(essay), essay.score !== null && el("span", { class: "muted" }, ` · ${share(essay.score)} matched`)));

function draw(printing = false) {
  shown = route();
  const [bar, content] = all(".topbar, .content");
  refill(content, currentView(printing));
  content.classList.toggle("wide", !!first(".reading-view"));
  const { heading, onView } = mounted.host;
  bar.hidden = !shown.essay && !!heading;
  refill(bar, !bar.hidden && [
    shown.essay ? trail(shown.essay) : el("span", { class: "title" }, mounted.host.title),
    stepper(),
    toggle("hideNames", "Hide names"),
  ]);
  onView?.(shown.essay && (shown.name === "case" ? `Case of ${shown.essay.alias}` : shown.essay.alias));
}

function keepPlace() {
  view.places[shown.address] = currentPlace();
  remember();
}

/**
 * A link opens a view at its top or at its passage. A view that is come back to is as it was left.
 * @param {typeof shown} [left]
 * @param {boolean} stepping
 */
function arrive(left, stepping = false) {
  const before = paperTop();
  draw();
  const { name, essay, passage } = shown;
  const place = history.state?.viewerVisited || !essay ? view.places[shown.address] : undefined;
  history.replaceState({ ...history.state, viewerVisited: true }, "");
  const sameEssay = name === "essay" && left?.name === name && left.essay === essay;
  if (place) scrollToPlace(place);
  else if (sameEssay) holdPaper(before);
  else scrollTo(0, 0);
  if (passage && !place) revealMatch(sameEssay && !stepping);
  if (!left) return;
  // The focus returns to the link to what was left, and otherwise goes to what was opened.
  const closed = sameEssay && !passage && left.source && sourceLink(essay, left.source, left.passage);
  const link = all("#class a, .essay a").find((a) => a.getAttribute("href") === (closed || (left.essay && essayLink(left.essay))));
  const known = essay ? (focusAt(place) ?? link) : (link ?? focusAt(place));
  (known ?? first("#source-name, article[aria-current]") ?? first("h1"))?.focus({ preventScroll: true });
}

/** Draws the same view again, as after a switch or a decision. */
function redraw() {
  const place = currentPlace();
  const focused = document.activeElement;
  const hadFocus = !!focused?.closest(".topbar, .content");
  const before = paperTop();
  draw();
  scrollToPlace(place);
  holdPaper(before);
  if (!focused || !hadFocus) return;
  (document.getElementById(focused.id) ?? focusAt(place) ?? first("#source-name") ?? first("h1"))?.focus({ preventScroll: true });
}

/**
 * Goes on from the open match, or else from what is on the screen. Back undoes a whole run of steps.
 * @param {1 | -1} by
 */
function stepToMatch(by) {
  const matches = all("[data-match]");
  const at = currentMatch();
  const next = at >= 0 ? at + by : matches.filter(isAbove).length - Number(by < 0);
  keepPlace();
  history[at >= 0 ? "replaceState" : "pushState"]({ ...history.state, viewerVisited: false }, "", matches.at(next % matches.length)?.dataset.match);
  arrive(shown, true);
  first(by > 0 ? "#next-match" : "#previous-match")?.focus({ preventScroll: true });
  mounted.announce(["#match-count", "#source-name", "#match-told, article[aria-current] h3"].map((part) => first(part)?.textContent ?? "").join(" "));
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const focused = document.activeElement ?? document.body;
  const elsewhere = focused !== document.body && !mounted.root.contains(focused);
  if (event.ctrlKey || event.metaKey || event.altKey || elsewhere || focused.id === "search" || document.querySelector("dialog[open]")) return;
  const target = event.key in KEYS && all(KEYS[event.key]).at(-1);
  if (!target) return;
  event.preventDefault();
  if (target.id === "search") target.focus();
  else target.click();
}

/**
 * Shows new data. The address follows the open texts, whose numbers change if a file is added.
 * @param {Data} data
 */
function update(data) {
  const { name, essay, source } = shown;
  const passage = location.hash.slice(prefix().length).split("/")[3];
  load(data);
  if (essay) {
    const [own, other] = [essay, source?.text].map((old) =>
      check.texts.find(({ id, origin, label }) => id === old?.id && origin === old.origin && label === old.label));
    const parts = [name, own?.index, other?.index, other && passage].filter((part) => part !== undefined);
    history.replaceState(history.state, "", own ? prefix() + parts.join("/") : classLink());
  }
  redraw();
}

/**
 * Draws a check into `root`, with base.css, topic_map.css, check.css and check_print.css on the page.
 * The viewer follows every address that begins with the host's prefix, until it is closed.
 * @param {HTMLElement} root
 * @param {Data} data
 * @param {Host} host
 * @returns {{ update: (data: Data) => void, redraw: () => void, close: () => void }}
 */
export function startViewer(root, data, host = {}) {
  const closing = new AbortController();
  const { signal } = closing;
  const status = el("div", { class: "status screen-only", role: "status" });
  /** @type {typeof mounted.announce} */
  function announce(message, visibly = false) {
    const line = el("p", { class: visibly ? "toast" : "unseen" }, message);
    refill(status, line);
    setTimeout(() => line.remove(), MESSAGE_MS);
  }
  Object.assign(mounted, { root, host, announce, update: (/** @type {Data} */ next) => signal.aborted || update(next) });
  load(data);
  recall();
  root.classList.add("viewer");
  refill(root, el("nav", { class: "topbar screen-only", "aria-label": "Report" }), el("div", { class: "content" }), status);
  const { scrollRestoration } = history;
  history.scrollRestoration = "manual";
  arrive();

  addEventListener("hashchange", () => {
    keepPlace();
    root.querySelector("dialog")?.close();
    if ((location.hash || "#").startsWith(prefix())) arrive(shown);
  }, { signal });
  addEventListener("pagehide", keepPlace, { signal });
  addEventListener("keydown", pressKey, { signal });
  root.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && target.type === "checkbox" && redraw(), { signal });
  addEventListener("storage", () => {
    recallHiding();
    if (view.hideNames) view.listing.search = "";
    redraw();
  }, { signal });
  // However an essay is printed, what comes out is its case.
  addEventListener("beforeprint", () => {
    keepPlace();
    if (shown.essay) draw(true);
  }, { signal });
  addEventListener("afterprint", () => shown.essay && arrive(shown), { signal });

  function close() {
    keepPlace();
    closing.abort();
    history.scrollRestoration = scrollRestoration;
    root.classList.remove("viewer");
    root.replaceChildren();
  }
  return { update: mounted.update, redraw, close };
}
