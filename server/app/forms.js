// Fields, forms and dialogs. What was typed stays where it is when saving fails.

import { Refusal, messageOf } from "./api.js";
import { el, refill } from "./base.js";

/** @import { Attributes, Content } from "./base.js" */
/**
 * @typedef {object} Form
 * @property {Content} content
 * @property {string} verb
 * @property {(values: Record<string, string>) => unknown} submit Gets each field by its name; a ticked box is "on".
 * @property {boolean} [danger]
 * @property {Content} [beside] More buttons.
 */

export const SHORTEST_PASSWORD = 10;

let fieldsMade = 0;

/**
 * @param {Content} label
 * @param {HTMLElement} control
 * @param {Content} [hint]
 */
export function labelled(label, control, hint) {
  control.id ||= `field-${++fieldsMade}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, hint && el("p", { id: `${control.id}-hint`, class: "hint" }, hint));
}

/** @type {(label: Content, name: string, attributes?: Attributes, hint?: Content) => HTMLElement} */
export const field = (label, name, attributes = {}, hint) =>
  labelled(label, el("input", { name, type: "text", dir: "auto", autocomplete: "off", required: true, ...attributes }), hint);

/** @type {(label: Content, name: string, options: [value: string | number, label: string][], hint?: Content) => HTMLElement} */
export const choice = (label, name, options, hint) =>
  labelled(label, el("select", { name, required: true }, el("option", { value: "" }, "Choose…"), options.map(([value, text]) => el("option", { value }, text))), hint);

/** @type {(label: Content, attributes: Attributes, hint?: Content) => HTMLElement} */
export const checkbox = (label, attributes, hint) =>
  el("label", { class: "checkbox" }, el("input", { type: "checkbox", ...attributes }), el("span", {}, label, hint && el("span", { class: "hint" }, hint)));

/** @type {(label: string, name: string, use: "current-password" | "new-password") => HTMLElement} */
export function passwordField(label, name, use) {
  const isNew = use === "new-password";
  const input = el("input", { id: `${use}-${++fieldsMade}`, name, type: "password", autocomplete: use, required: true, minlength: isNew && SHORTEST_PASSWORD });
  const reveal = el("button", { type: "button", class: "plain reveal" }, "Show");
  reveal.addEventListener("click", () => {
    input.type = input.type === "password" ? "text" : "password";
    reveal.textContent = input.type === "password" ? "Show" : "Hide";
  });
  const node = labelled(label, input, isNew && `At least ${SHORTEST_PASSWORD} characters. A few unrelated words make a good one.`);
  input.after(reveal);
  return node;
}

/**
 * A password manager needs the user name in the form, even where it cannot be changed.
 * @param {Attributes} attributes
 * @param {Content} [hint]
 */
export const userField = (attributes, hint) =>
  field("User name", "username", { dir: "ltr", autocomplete: "username", autocapitalize: "none", spellcheck: "false", ...attributes }, hint);

export const USER_NAME = { pattern: String.raw`\s*[A-Za-z0-9._@\-]+\s*`, title: "Letters from A to Z, digits, and . _ @ -" };

/**
 * Ends a form's `submit` with a message.
 * @type {(message: string) => never}
 */
export const refuse = (message) => {
  throw new Refusal(400, message);
};

/** @param {Form} form */
export function form({ content, verb, submit, danger, beside }) {
  const problem = el("p", { class: "problem", role: "alert" });
  const send = el("button", { class: danger ? "primary danger" : "primary" }, verb);
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (send.ariaDisabled) return;
    send.ariaDisabled = "true";
    refill(problem);
    const values = [...new FormData(node)].map(([name, value]) => [name, name.endsWith("password") ? value : String(value).trim()]);
    try {
      await submit(Object.fromEntries(values));
    } catch (error) {
      refill(problem, messageOf(error));
    }
    send.ariaDisabled = null;
  }
  const node = el("form", { method: "post", onsubmit }, content, problem, el("div", { class: "actions" }, send, beside));
  return node;
}

/**
 * Opens a dialog, which goes when it is closed.
 * @param {Content} title
 * @param {(close: () => void) => Content} content
 * @param {string} [kind] A class.
 */
export function dialog(title, content, kind) {
  const id = `dialog-${++fieldsMade}`;
  const node = el("dialog", { class: kind, "aria-labelledby": id }, el("h2", { id }, title), content(() => node.close()));
  node.addEventListener("close", () => node.remove());
  document.body.append(node);
  node.showModal();
  return node;
}

/**
 * A form in a dialog. `then` gets what `submit` gave, once the dialog has closed.
 * @template T
 * @param {Content} title
 * @param {Omit<Form, "submit"> & { submit: (values: Record<string, string>) => Promise<T>, then: (answer: T) => unknown, kind?: string }} question
 */
export const ask = (title, { submit, then, kind, ...rest }) =>
  dialog(title, (close) =>
    form({
      ...rest,
      // Enter must not erase anything by itself.
      beside: el("button", { type: "button", autofocus: rest.danger, onclick: close }, "Cancel"),
      async submit(values) {
        const answer = await submit(values);
        close();
        then(answer);
      },
    }), kind);

/** @type {(title: Content, content: Content, ...actions: Content[]) => HTMLDialogElement} */
export const inform = (title, content, ...actions) =>
  dialog(title, (close) => [content, el("div", { class: "actions" }, actions, el("button", { onclick: close }, "Close"))], "roomy");
