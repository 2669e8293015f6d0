// The controls that a host's hooks bring: dismissing, undoing, marking, and links to the file and the student.

import { el } from "./base.js";
import { mounted } from "./check_host.js";
import { MARKS, share } from "./check_marks.js";
import { check, isOpen } from "./check_model.js";
import { named } from "./check_names.js";
import { view } from "./check_state.js";

/** @import { Content } from "./base.js" */
/** @import { Data, Dismissal, Essay, Mark, Passage, Source, Text } from "./check_model.js" */
/** @typedef {{ title: Content, about: string, label: string, verb: string, value?: string, required?: boolean }} Question */

/** @param {unknown} error */
const failure = (error) => `Not saved. ${error instanceof Error ? error.message : "Try again."}`;

let waiting = false;

/**
 * Shows the check that a hook brings. One decision is on its way at a time, so a double click makes one.
 * @param {() => Promise<Data>} send
 * @param {() => string} outcome
 * @param {(message: string) => void} onFailure
 */
async function decide(send, outcome, onFailure = (message) => mounted.announce(message, true)) {
  if (waiting) return;
  // The viewer may have been closed, and another opened, by the time of the answer.
  const { root, update, announce } = mounted;
  waiting = true;
  root.classList.add("waiting");
  try {
    const data = await send();
    root.querySelector("dialog")?.close();
    update(data);
    announce(outcome(), true);
  } catch (error) {
    onFailure(failure(error));
  } finally {
    waiting = false;
    root.classList.remove("waiting");
  }
}

/**
 * Asks for a reason or a note. If that cannot be saved, the dialog stays open with it.
 * @param {Question} question
 * @param {(answer: string) => Promise<Data>} send
 * @param {() => string} outcome
 */
function ask({ title, about, label, verb, value, required }, send, outcome) {
  const field = el("textarea", { id: "answer", rows: 3, dir: "auto", required }, value);
  const problem = el("p", { class: "problem", role: "alert" });
  /** @param {string} message */
  const onFailure = (message) => (dialog.open ? (problem.textContent = message) : mounted.announce(message, true));
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    field.value = field.value.trim();
    if (field.reportValidity()) decide(() => send(field.value), outcome, onFailure);
  }
  const dialog = el("dialog", { "aria-labelledby": "question" },
    el("form", { onsubmit },
      el("h2", { id: "question" }, title),
      el("p", { class: "muted" }, about),
      el("label", { for: "answer" }, label),
      field,
      problem,
      el("div", { class: "actions" },
        el("button", { class: "primary" }, verb),
        el("button", { type: "button", onclick: () => void dialog.close() }, "Cancel"))));
  dialog.addEventListener("close", () => dialog.remove());
  mounted.root.append(dialog);
  dialog.showModal();
}

/** @type {(done: string, essay: Essay) => () => string} */
const newScore = (done, before) => () => {
  const { score, meaning_score: leads } = check.essays.find(({ id }) => id === before.id) ?? before;
  return `${done} The score ${score === before.score ? "stays at" : "is now"} ${share(score ?? 0)}.` +
    (leads === before.meaning_score ? "" : ` Leads are now ${share(leads ?? 0)}.`);
};

/**
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} passage
 */
export function dismissButtons(essay, source, passage) {
  const { dismiss } = mounted.host;
  if (!dismiss) return null;
  /** @type {(title: Content, about: string, what: { source: string, label: string, passage: string }) => void} */
  const askWhy = (title, about, what) =>
    ask({ title, about: `${about} Your reason is shown with the essay and on its printed case.`, label: "Reason", verb: "Dismiss", required: true },
      (reason) => dismiss({ essay: essay.id, ...what, reason }), newScore("Dismissed.", essay));
  const thePassage = () =>
    askWhy("Dismiss this passage", "Its words stop counting in this essay, whichever texts have them.",
      { source: "", label: "", passage: [...essay.pieces[0].string].slice(...passage.a).join("") });
  const theSource = () =>
    askWhy(["Dismiss ", named(source.text), " as a source"], "What this essay shares with it stops counting, unless another text has it too.",
      { source: source.text.id, label: source.text.label, passage: "" });
  return [
    isOpen(passage) && el("button", { id: "dismiss-passage", onclick: thePassage }, "Dismiss passage"),
    source.passages.some(isOpen) && el("button", { id: "dismiss-source", onclick: theSource }, "Dismiss source"),
  ];
}

/**
 * @param {Essay} essay
 * @param {Dismissal} dismissal
 */
export function undoButton(essay, dismissal) {
  const { undo } = mounted.host;
  return undo && el("button", { class: "undo", onclick: () => decide(() => undo(essay.id, dismissal), newScore("Undone.", essay)) }, "Undo");
}

/** @param {Essay} essay */
export function markButtons(essay) {
  const { mark } = mounted.host;
  if (!mark) return null;
  /** @type {Mark} */
  const now = { essay: essay.id, state: essay.mark?.state ?? null, note: essay.mark?.note ?? "" };
  /** @param {keyof typeof MARKS} state */
  const stateButton = (state) => {
    const pressed = now.state === state;
    const onclick = () => decide(() => mark({ ...now, state: pressed ? null : state }), () => (pressed ? "Mark removed." : `Marked: ${MARKS[state]}.`));
    return el("button", { id: `mark-${state}`, "aria-pressed": String(pressed), onclick }, MARKS[state]);
  };
  const askNote = () =>
    ask({ title: ["Note on ", named(essay)], about: "It is shown with the essay, and never printed on its case.", label: "Note", verb: "Save", value: now.note },
      (note) => mark({ ...now, note }), () => "Note saved.");
  return [
    stateButton("reviewed"),
    stateButton("follow-up"),
    // A note may name anyone.
    !(view.hideNames && now.note) && el("button", { id: "mark-note", onclick: askNote }, now.note ? "Edit note" : "Add a note"),
  ];
}

/**
 * Not while names are hidden, since the file and its address have them.
 * @param {Text} text
 */
export function originalLink(text) {
  const href = !view.hideNames && mounted.host.original?.(text);
  return href ? el("a", { class: "button", href, target: "_blank", rel: "noopener" }, "Original file") : null;
}

/** @param {Text} text */
export function studentLink(text) {
  const href = mounted.host.student?.(text);
  return href ? el("a", { class: "button", href }, "Student's page") : null;
}
