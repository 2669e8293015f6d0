// A button that opens a short list of links and actions.

import { el, find } from "./base.js";

/** @import { Attributes, Content } from "./base.js" */

/**
 * @param {Attributes} attributes Of the button.
 * @param {Content} label
 * @param {Content[]} items Links and buttons.
 */
export function menu(attributes, label, ...items) {
  // The focus goes back first, so that a dialog that the item opens returns it there.
  const close = () => {
    node.open = false;
    find("summary", node).focus();
  };
  const list = el("div", { class: "menu-items" }, items);
  list.addEventListener("click", close, { capture: true });
  const node = el("details", { class: "menu" }, el("summary", attributes, label), list);
  return node;
}

const openMenus = () => /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".menu[open]"));

/** A menu closes when the pointer or the focus goes elsewhere, and takes Escape and the arrow keys. */
export function watchMenus() {
  /** @param {Event} event */
  const closeOthers = ({ target }) => openMenus().forEach((node) => (node.open = target instanceof Node && node.contains(target)));
  addEventListener("pointerdown", closeOthers);
  addEventListener("focusin", closeOthers);
  addEventListener("keydown", (event) => {
    const [node] = openMenus();
    if (!node || !["Escape", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    const stops = /** @type {HTMLElement[]} */ ([...node.querySelectorAll("summary, a, button")]);
    const next = stops.findIndex((stop) => stop === document.activeElement) + (event.key === "ArrowUp" ? -1 : 1);
    node.open = event.key !== "Escape";
    stops.at(node.open ? next % stops.length : 0)?.focus();
  });
}
