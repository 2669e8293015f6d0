// Groups of linked essays, each drawn as a ring of dots.

import { el, fill, find, plural, section, svg } from "./base.js";
import { share } from "./check_marks.js";
import { check, sourceIn } from "./check_model.js";
import { nameOf } from "./check_names.js";
import { essayLink, sourceLink } from "./check_state.js";

/** @import { Essay, Group } from "./check_model.js" */
/** @typedef {{ member: Essay, x: number, y: number, dx: number, dy: number }} Spot */

const FIRST_GROUPS = 4;
const MOST_LABELS = 16;

/**
 * Strongly linked members come next to each other, which keeps lines short.
 * @param {Group} group
 */
function ringOrder({ members, links }) {
  /** @type {Map<Essay, Essay[]>} */
  const neighbours = new Map(members.map((member) => [member, []]));
  for (const { a, b } of links) {
    neighbours.get(a)?.unshift(b);
    neighbours.get(b)?.unshift(a);
  }
  /** @type {Set<Essay>} */
  const order = new Set();
  const pending = members.toReversed();
  for (let member = pending.pop(); member; member = pending.pop()) {
    if (!order.has(member)) pending.push(...(neighbours.get(member) ?? []));
    order.add(member);
  }
  return [...order];
}

/** @type {(string: string, length: number) => string} */
const clipped = (string, length) => ([...string].length > length ? `${[...string].slice(0, length - 1).join("")}…` : string);

/** @param {Group} group */
function groupPicture(group) {
  const size = group.members.length;
  const few = size <= 4;
  const [width, height] = [340, size === 2 ? 76 : few ? 150 : 220];
  const radius = { x: few ? 95 : size <= MOST_LABELS ? 72 : 100, y: few ? 46 : size <= MOST_LABELS ? 84 : 100 };
  const first = size === 2 ? Math.PI : -Math.PI / 2 + (size % 2 ? 0 : Math.PI / size);
  const spots = Object.fromEntries(ringOrder(group).map((member, i) => {
    const angle = first + (2 * Math.PI * i) / size;
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    return [member.index, { member, x: width / 2 + radius.x * dx, y: height / 2 + radius.y * dy + (size === 3 ? 12 : size === 2 ? -6 : 0), dx, dy }];
  }));

  /** @param {Group["links"][number]} link */
  const line = ({ a, b, words }) => {
    const [from, to] = [spots[a.index], spots[b.index]];
    const [essay, other] = sourceIn(a, b) ? [a, b] : [b, a];
    const source = sourceIn(essay, other);
    const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
    const label = `${nameOf(a)} and ${nameOf(b)}: ${plural(words, "matched word")}`;
    return svg("a", { href: source ? sourceLink(essay, source) : essayLink(a), tabindex: few ? null : -1 },
      svg("title", {}, label),
      svg("line", { ...ends, class: "reach" }),
      svg("line", { ...ends, class: "link", "stroke-width": Math.min(7, 40 / size, Math.max(1, Math.sqrt(words) / (few ? 2.5 : 7))) }),
      size <= 3 && svg("text", { class: "words", x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 + 4 }, plural(words, "word")));
  };
  /** @param {Spot} spot */
  const dot = ({ member, x, y, dx, dy }) => {
    const place = few || Math.abs(dx) < 0.01
      ? { x, y: y + (dy < -0.01 ? -13 : 23), "text-anchor": "middle" }
      : { x: x + Math.sign(dx) * 10, y: y + 4 + 5 * dy, "text-anchor": dx > 0 ? "start" : "end" };
    return svg("a", { href: essayLink(member), tabindex: size <= MOST_LABELS ? null : -1 },
      svg("title", {}, `${nameOf(member)}: ${share(member.score ?? 0)}`),
      svg("circle", { cx: x, cy: y, r: few ? 8 : Math.max(2, Math.min(6, 240 / size)) }),
      size <= MOST_LABELS && svg("text", place, clipped(nameOf(member), few ? 21 : 14)));
  };
  return svg("svg", { class: "ring", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `Group ${group.number}` },
    group.links.map(line), Object.values(spots).map(dot));
}

/** @param {(group: Group) => void} onChoose */
export function groupsSection(onChoose) {
  const { groups } = check;
  /** @param {Group} group */
  const card = (group) =>
    el("figure", {},
      el("figcaption", {},
        el("b", {}, `Group ${group.number}`),
        el("button", { class: "plain", onclick: () => onChoose(group) }, `List its ${group.members.length} essays`)),
      groupPicture(group),
      !group.complete && el("span", { class: "muted small" }, "Only some of its links are drawn."));
  const cards = el("div", { class: "groups" }, groups.slice(0, FIRST_GROUPS).map(card));
  const more = el("button", {}, `Show all ${groups.length} groups`);
  more.addEventListener("click", () => {
    fill(cards, {}, groups.slice(FIRST_GROUPS).map(card));
    find("button", cards.children[FIRST_GROUPS]).focus();
    more.remove();
  });
  return section("Linked essays",
    el("p", { class: "muted" }, groups.length
      ? "A line joins two essays that share much wording. Choose it to read them side by side."
      : "No two essays in this class are linked by much shared wording."),
    cards,
    groups.length > FIRST_GROUPS && more);
}
