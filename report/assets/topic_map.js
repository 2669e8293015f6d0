// A map of documents coloured by topic, beside a legend that picks out one topic at a time.

import { count, el, fill, fitted, refill, svg } from "./base.js";

/** @typedef {{ words: string[], documents: number }} Topic */
/** @typedef {{ id: unknown, topic: number, x: number, y: number }} Point */

const HEIGHT = 480;
const MARGIN = 28;
const MOST_ZOOM = 256;
// A finger need not hit the point itself.
const REACH = 24;

/**
 * Steps of the golden angle keep the first few hues far apart however many there are.
 * White type can be read on each.
 * @param {number} topic
 */
const colour = (topic) => `oklch(${[52, 50, 46][topic % 3]}% 0.15 ${(258 + 137.5 * topic) % 360})`;

/**
 * The topic's number on its colour, which is its key wherever it appears.
 * @param {number} topic
 */
export const topicKey = (topic) => el("span", { class: "topic-key", style: `background: ${colour(topic)}` }, topic);

/** @param {Topic} topic */
export const topicWords = ({ words }) => el("span", {}, words.map((word, i) => [i > 0 && ", ", el("bdi", {}, word)]));

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Spread over 0 to 1.
 * @param {number[]} values
 */
function spread(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (high > low ? (value - low) / (high - low) : 0.5));
}

/**
 * @template {Point} P
 * @param {{ topics: Topic[], points: P[] }} map What WriteTopicMap() wrote.
 * @param {(point: P) => unknown} onPick
 */
export function topicMap({ topics, points }, onPick) {
  const [xs, ys] = [spread(points.map(({ x }) => x)), spread(points.map(({ y }) => -y))];
  const radius = points.length > 1000 ? 2.5 : points.length > 200 ? 4 : 6;
  const dots = points.map((point, i) => ({
    point,
    x: xs[i],
    y: ys[i],
    circle: svg("circle", { r: radius, onclick: () => pick(i) }, svg("title", {}, String(point.id))),
  }));
  const groups = topics.map((topic, i) => {
    const own = dots.filter(({ point }) => point.topic === i);
    return {
      layer: svg("g", { fill: colour(i) }, own.map(({ circle }) => circle)),
      label: own.length > 0 && `${i} \u2068${topic.words.slice(0, 2).join(", ")}\u2069`,
      x: median(own.map(({ x }) => x)),
      y: median(own.map(({ y }) => y)),
      button: el("button", { type: "button", onclick: () => choose(i) },
        topicKey(i), topicWords(topic), el("span", { class: "number muted" }, count(topic.documents))),
    };
  });
  const ring = svg("circle", { class: "ring", r: radius + 4, visibility: "hidden" });
  const labels = svg("g", { "text-anchor": "middle", direction: "ltr" });
  const chart = svg("svg", { class: "chart", role: "img", "aria-label": "Documents placed by their words and coloured by topic" },
    groups.map(({ layer }) => layer), ring, labels);

  // `x` and `y` are the place on the map, from 0 to 1, that is at the middle of the view.
  const view = { width: 640, zoom: 1, x: 0.5, y: 0.5, topic: -1, picked: -1 };
  const across = () => (view.width - 2 * MARGIN) * view.zoom;
  const down = () => (HEIGHT - 2 * MARGIN) * view.zoom;
  /** @param {{ x: number, y: number }} place */
  const onScreen = ({ x, y }) => ({ cx: view.width / 2 + (x - view.x) * across(), cy: HEIGHT / 2 + (y - view.y) * down() });
  /** @param {number} topic */
  const shown = (topic) => view.topic < 0 || view.topic === topic;

  function draw() {
    /** @param {number} middle */
    const within = (middle) => Math.min(1 - 0.5 / view.zoom, Math.max(0.5 / view.zoom, middle));
    [view.x, view.y] = [within(view.x), within(view.y)];
    fill(chart, { viewBox: `0 0 ${view.width} ${HEIGHT}`, class: view.zoom > 1 ? "chart zoomed" : "chart" }, []);
    for (const dot of dots) fill(dot.circle, onScreen(dot), []);
    if (view.picked >= 0) fill(ring, { ...onScreen(dots[view.picked]), visibility: "visible" }, []);
    /** @type {{ x: number, y: number, half: number, label: string }[]} */
    const placed = [];
    groups.forEach(({ layer, button, label, ...middle }, topic) => {
      layer.classList.toggle("faded", !shown(topic));
      button.setAttribute("aria-pressed", String(view.topic === topic));
      const { cx, cy: y } = onScreen(middle);
      if (!label || !shown(topic) || cx < 0 || cx > view.width) return;
      const half = 4 * label.length + 3 * (label.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);
      const x = Math.max(half, Math.min(view.width - half, cx));
      // A label gives way to that of a larger topic.
      if (placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > 18)) placed.push({ x, y, half, label });
    });
    refill(labels, placed.map(({ x, y, label }) => svg("text", { x, y: y - radius - 4 }, label)));
  }

  /** @param {number} topic */
  function choose(topic) {
    view.topic = view.topic === topic ? -1 : topic;
    draw();
  }

  /** @param {number} i */
  function pick(i) {
    if (dragged) return;
    view.picked = i;
    draw();
    onPick(points[i]);
  }

  /** @param {MouseEvent} event */
  function pointer({ clientX, clientY }) {
    const { left, top } = chart.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /**
   * What is at the place `at` on the screen stays there.
   * @param {number} factor
   */
  function zoom(factor, at = [view.width / 2, HEIGHT / 2]) {
    const next = Math.min(MOST_ZOOM, Math.max(1, view.zoom * factor));
    view.x += ((at[0] - view.width / 2) / across()) * (1 - view.zoom / next);
    view.y += ((at[1] - HEIGHT / 2) / down()) * (1 - view.zoom / next);
    view.zoom = next;
    draw();
  }

  let dragged = false;
  let last = [0, 0];
  chart.addEventListener("pointerdown", (event) => ([dragged, last] = [false, pointer(event)]));
  chart.addEventListener("pointermove", (event) => {
    const [x, y] = pointer(event);
    if (!event.buttons || view.zoom === 1 || (!dragged && Math.hypot(x - last[0], y - last[1]) < 5)) return;
    view.x -= (x - last[0]) / across();
    view.y -= (y - last[1]) / down();
    [dragged, last] = [true, [x, y]];
    draw();
  });
  chart.addEventListener("click", (event) => {
    if (event.target !== chart) return;
    const [x, y] = pointer(event);
    const distances = dots.map((dot) => (shown(dot.point.topic) ? Math.hypot(onScreen(dot).cx - x, onScreen(dot).cy - y) : Infinity));
    const least = Math.min(...distances);
    if (least < REACH) pick(distances.indexOf(least));
  });
  // A pinch on a touchpad comes as Ctrl and the wheel. The wheel alone scrolls the page.
  chart.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8, pointer(event));
  });

  /** @type {(name: string, sign: string, factor: number) => HTMLElement} */
  const zoomButton = (name, sign, factor) => el("button", { type: "button", "aria-label": name, title: name, onclick: () => zoom(factor) }, sign);
  draw();
  return el("div", { class: "topic-map" },
    el("div", { class: "view" },
      fitted(HEIGHT, (width) => {
        view.width = width;
        draw();
        return chart;
      }),
      el("div", { class: "zoom" }, zoomButton("Zoom in", "+", 2), zoomButton("Zoom out", "−", 0.5), zoomButton("Show all", "All", 0))),
    el("ol", {}, groups.map(({ button }) => el("li", {}, button))));
}
