// An assignment's own address. It shows what comes next: the upload, the check's progress, or the class.

import { assignmentLink, resultLink } from "./addresses.js";
import { get, hasStatus, request } from "./api.js";
import { assignmentHead, checkButton, isRunning, titleOf, whyFailed } from "./assignment_head.js";
import { el, plural } from "./base.js";
import { reopen } from "./router.js";
import { uploadPage } from "./upload.js";
import { blank, button, describeProgress, progressBar } from "./widgets.js";

/** @import { Assignment } from "./api_types.js" */

// Most checks take a second or two. The pause between questions is this share of the wait so far.
const PAUSE = { share: 0.04, least: 40, most: 1500 };

/** @type {(assignment: Assignment) => import("./router.js").Page} */
function progressPage(assignment) {
  const { id, result } = assignment;
  const bar = progressBar("The check");
  /** @param {Assignment} now */
  function report({ state, progress }) {
    if (state === "waiting") bar.set("Waiting for its turn…");
    else if (progress) bar.set(...describeProgress(progress));
    else bar.set("Comparing the essays…");
  }
  /** @param {AbortSignal} signal */
  async function watch(signal) {
    for (const began = performance.now(); ;) {
      const pause = Math.min(PAUSE.most, Math.max(PAUSE.least, PAUSE.share * (performance.now() - began)));
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (signal.aborted) return;
      const now = await get(`assignments/${id}?files=false`).catch((error) => (hasStatus(error, 404) ? { state: "gone" } : null));
      if (signal.aborted) return;
      if (!now) bar.set("The server is not answering. Your files are safe, and the check goes on when it is back.");
      else if (isRunning(now)) report(now);
      else return reopen();
    }
  }
  report(assignment);
  return {
    title: titleOf(assignment, "Checking"),
    draw: () => [
      assignmentHead(assignment, "Results"),
      el("section", { class: "blank" },
        el("h2", {}, `Checking ${plural(assignment.essays, "essay")}`),
        bar.node,
        el("p", { class: "muted" }, "The class opens here when it is done. You can leave this page, or close it: the check goes on."),
        el("div", { class: "actions" },
          result && el("a", { class: "button", href: resultLink(id, result) }, "Read the last result"),
          button("Stop the check", () => request("DELETE", `assignments/${id}/check`).then(reopen)))),
    ],
    watch,
  };
}

/** @type {import("./router.js").Loader} */
export async function assignmentPage(id) {
  /** @type {Assignment} */
  const assignment = await get(`assignments/${id}?files=false`);
  if (isRunning(assignment)) return progressPage(assignment);
  if (assignment.result) return resultLink(id, assignment.result);
  if (assignment.state === "empty") return uploadPage(id);
  const files = el("a", { class: "button", href: assignmentLink(id, "files") }, "See the files");
  return {
    title: titleOf(assignment),
    draw: () => [
      assignmentHead(assignment, "Results"),
      assignment.state === "failed"
        ? blank("warning", "The check did not finish", [whyFailed(assignment), " Your files are kept. If one is the cause, add a mended one or leave it out."], checkButton(assignment, "Try again"), files)
        : blank("search", "Ready to check", "The essays are here, and have not been checked yet.", checkButton(assignment, "Check now"), files),
    ],
  };
}
