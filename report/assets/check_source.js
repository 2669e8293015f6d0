// A source, open beside the essay at one of its passages.

import { el } from "./base.js";
import { dismissButtons, originalLink, studentLink } from "./check_decide.js";
import { Inserts, flow, paint } from "./check_flow.js";
import { mounted } from "./check_host.js";
import { ABOUT_LEADS, LEFT_OUT, badge, colourOf, describePassage, marked, sharesOf } from "./check_marks.js";
import { asEssay, placeOf, sourceIn, stretchesOf } from "./check_model.js";
import { named, whereFrom } from "./check_names.js";
import { alsoIn, sentencePairs, unshared } from "./check_pair.js";
import { essayLink, pairLink, shownPassages, sourceLink } from "./check_state.js";
import { opening } from "./check_text.js";

/** @import { Essay, Passage, Source, Span, Standing } from "./check_model.js" */

/**
 * Where passages lie in their source, with those that overlap joined.
 * @param {Passage[]} passages
 */
function extentOf(passages) {
  /** @type {Span[]} */
  const spans = [];
  for (const [begin, end] of passages.map(({ b }) => b).sort((x, y) => x[0] - y[0])) {
    const last = spans.at(-1);
    if (last && begin <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([begin, end]);
  }
  return spans;
}

/**
 * The source's text, with what it shares with this essay marked.
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} current
 */
function sourceText(essay, source, current) {
  /** @type {{ standings: (Standing | "differs")[], passages: Passage[] }} */
  const { standings, passages } = { standings: [], passages: [] };
  const { concealed } = source.text;
  if (!current.sentences) paint(standings, current.b, "differs");
  for (const { a, standing } of asEssay(source.text)?.stretches ?? []) if (LEFT_OUT.includes(standing)) paint(standings, a, standing);
  // Shared wording, which comes first, lies over leads, and the current passage over all.
  for (const passage of [...shownPassages(source).toReversed(), current]) {
    for (const { span, standing } of stretchesOf(passage, "b")) {
      paint(standings, span, standing);
      paint(passages, span, passage);
    }
  }
  /** @type {import("./check_flow.js").Overlay["drawRun"]} */
  function drawRun(string, offset) {
    const [standing, passage] = [standings[offset], passages[offset]];
    if (concealed && !passage) return unshared(string, true);
    if (standing === "differs") return unshared(string, false);
    if (!passage) return standing ? marked(standing, "", string) : string;
    return marked(standing, colourOf(source), string, { "data-current": passage === current, onclick: opening(sourceLink(essay, source, passage)) });
  }
  return flow(source.text, { layers: [standings, passages], inserts: new Inserts(), drawRun }, concealed ? extentOf(shownPassages(source)) : undefined);
}

/**
 * @param {Essay} essay
 * @param {Source} source
 * @param {Passage} passage
 */
export function sourcePane(essay, source, passage) {
  const { text } = source;
  const other = asEssay(text);
  const back = other && sourceIn(other, essay);
  return el("section", { class: `pane source ${passage.sentences ? "lead" : colourOf(source)}`, "aria-labelledby": "source-name" },
    el("div", { class: "source-head" },
      el("div", { class: "source-title" },
        el("h2", { id: "source-name", tabindex: -1 }, badge(source), " ", named(text)),
        sharesOf(source),
        el("a", { id: "close-source", class: "button", href: essayLink(essay), title: "Close (Escape)", "aria-label": "Close the source" }, "✕")),
      el("p", { class: "small" },
        el("b", { id: "match-told" }, describePassage(passage)),
        el("span", { class: "muted" }, " · ", !text.concealed && `${placeOf(text, passage.b)} · `, whereFrom(source)),
        alsoIn(essay, source, passage)),
      mounted.host.aboutSource?.(essay, text),
      el("div", { class: "actions small" },
        dismissButtons(essay, source, passage),
        el("a", { class: "button", href: pairLink(essay, source, passage) }, "All passages"),
        other && el("a", { class: "button", href: back ? sourceLink(other, back) : essayLink(other) }, back ? "Swap sides" : "Read this essay"),
        !other && studentLink(text),
        originalLink(text))),
    el("div", { id: "pane-scroll", class: "source-body", tabindex: 0, role: "group", "aria-label": "The source's text" },
      passage.sentences && [
        sentencePairs(essay, source, passage),
        el("p", { class: "muted small" }, ABOUT_LEADS),
        el("div", { class: "gap" }, "in context"),
      ],
      sourceText(essay, source, passage)));
}
