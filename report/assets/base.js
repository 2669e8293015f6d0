// What every report shares. Strings become text nodes, never markup.

/**
 * What can be put into an element. Lists are flattened, and false, null and undefined are left out.
 * @typedef {Node | string | number | false | null | undefined | ContentList} Content
 * @typedef {{ length: number, [index: number]: Content }} ContentList
 */
/**
 * A function is a listener, as in `onclick`. False, null and undefined leave the attribute out.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes
 */

/**
 * @template {Element & ElementCSSInlineStyle} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Content} content
 */
export function fill(node, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    // A strict content policy refuses the attribute, and allows this.
    else if (name === "style") node.style.cssText = String(value);
    else if (value !== false && value != null) node.setAttribute(name, String(value));
  }
  if (Array.isArray(content)) for (const part of content) fill(node, {}, part);
  else if (content !== false && content != null) node.append(content instanceof Node ? content : String(content));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const el = (tag, attributes = {}, ...content) => fill(document.createElement(tag), attributes, content);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const svg = (tag, attributes = {}, ...content) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/**
 * Puts `content` in place of all that `node` holds.
 * @param {Element & ElementCSSInlineStyle} node
 * @param {Content[]} content
 */
export function refill(node, ...content) {
  node.replaceChildren();
  fill(node, {}, content);
}

/**
 * An element that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} within
 */
export const find = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** The JSON that RenderPage() was given. The caller states its type. */
export const embeddedData = () => JSON.parse(find("#data").textContent);

/**
 * Draws the page.
 * @param {Content[]} content
 */
export const show = (...content) => refill(find("main"), content);

/** @param {number} n */
export const count = (n) => n.toLocaleString("en-US");

/** @type {(n: number, noun: string) => string} */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @type {(share: number, digits?: number) => string} */
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** @type {(title: Content, ...content: Content[]) => HTMLElement} */
export const section = (title, ...content) => el("section", {}, el("h2", {}, title), content);

/** @param {([value: Content, label: Content] | false | null | undefined)[]} items */
export const figures = (items) =>
  el("section", { class: "figures" },
    items.map((item) => item && el("div", {}, el("b", {}, item[0]), el("span", { class: "muted" }, item[1]))));

/**
 * A table that scrolls sideways if it is wider than the screen.
 * @template Row
 * @param {[heading: Content, cell: (row: Row) => Content, isNumber?: boolean][]} columns
 * @param {Row[]} rows
 */
export function table(columns, rows) {
  /** @type {(tag: "th" | "td", content: Content, isNumber?: boolean) => HTMLElement} */
  const cell = (tag, content, isNumber) => el(tag, { class: isNumber && "number" }, content);
  return el("div", { class: "scroll" },
    el("table", {},
      el("thead", {}, el("tr", {}, columns.map(([heading, , isNumber]) => cell("th", heading, isNumber)))),
      el("tbody", {}, rows.map((row) => el("tr", {}, columns.map(([, get, isNumber]) => cell("td", get(row), isNumber)))))));
}

/**
 * @param {string} description
 * @param {[label: string, value: number][]} bars
 */
export function barChart(description, bars, width = 560, height = 200) {
  const most = Math.max(1, ...bars.map(([, value]) => value));
  const step = width / bars.length;
  const floor = height - 22;
  return svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    bars.map(([label, value], i) => {
      const tall = value ? Math.max(1, (value / most) * (floor - 18)) : 0;
      const middle = { x: (i + 0.5) * step, "text-anchor": "middle" };
      return [
        svg("rect", { class: "bar", x: (i + 0.1) * step, y: floor - tall, width: 0.8 * step, height: tall, rx: 2 }),
        value > 0 && svg("text", { ...middle, y: floor - tall - 5 }, count(value)),
        svg("text", { ...middle, y: height - 6 }, label),
      ];
    }));
}

/**
 * Drawn at the width that it gets, and again when that changes, so that its labels keep their size.
 * @param {number} height
 * @param {(width: number) => Content} draw
 */
export function fitted(height, draw) {
  const box = el("div", { class: "fitted", style: `height: ${height}px` });
  new ResizeObserver(() => box.clientWidth > 0 && refill(box, draw(box.clientWidth))).observe(box);
  return box;
}

/**
 * Words for a shell, which one click selects.
 * @param {(string | number | false | undefined)[]} words
 */
export const command = (...words) => el("code", { class: "command" }, words.filter(Boolean).join(" "));

/**
 * A probability as a percentage that is 0% or 100% only if it is that: 99.9995%, 0.00012%.
 * @param {number} p
 */
export function chance(p) {
  if (p <= 0 || p >= 1) return percent(p);
  if (p < 1e-9) return "under 0.0000001%";
  if (p > 1 - 1e-9) return "over 99.9999999%";
  const digits = Math.max(1, Math.ceil(-Math.log10(100 * Math.min(p, 1 - p))) + 1);
  return `${(100 * p).toLocaleString("en-US", { maximumFractionDigits: digits })}%`;
}
