// Adding files to an assignment: the class at first, and late work or sources afterwards.

import { assignmentLink } from "./addresses.js";
import { get, messageOf, request, upload } from "./api.js";
import { assignmentHead, titleOf } from "./assignment_head.js";
import { count, el, plural } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { dropTarget, picker } from "./chooser.js";
import { ask, checkbox } from "./forms.js";
import { icon } from "./icons.js";
import { ROLES } from "./roles.js";
import { redraw, replace } from "./router.js";
import { banner, bdi, button, progressBar, tell } from "./widgets.js";
import { isolated, listed, size } from "./words.js";

/** @import { Assignment, Role } from "./api_types.js" */
/** @import { Chosen } from "./chooser.js" */
/**
 * What has been chosen and not yet stored. It outlasts a failure, and a visit to another page.
 * @typedef {object} Draft
 * @property {(Chosen & { role: Role })[]} files
 * @property {boolean} folderPerStudent
 * @property {string} problem
 * @property {{ stop: AbortController, bar: ReturnType<typeof progressBar> } | null} sending
 */

const FEW_FILES = 6; // More are summed up, not listed.

/** @type {Map<number, Draft>} */
const drafts = new Map();

/** Closing the tab would end an upload, and a file dropped beside its target would be opened in place of the page. */
export function guardUploads() {
  addEventListener("beforeunload", (event) => [...drafts.values()].some((draft) => draft.sending) && event.preventDefault());
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
}

/** @type {(a: File, b: File) => boolean} */
const isSame = (a, b) => a.size === b.size && a.lastModified === b.lastModified;

/**
 * Two students' files may both be called essay.docx, so only the same file chosen twice is dropped.
 * @type {(draft: Draft, role: Role) => import("./chooser.js").Taker}
 */
const taker = (draft, role) => (chosen) => {
  if (draft.sending) return;
  if (role === "roster") draft.files = draft.files.filter((each) => each.role !== role);
  const fresh = chosen.filter(({ path, file }) => !draft.files.some((each) => each.role === role && each.path === path && isSame(each.file, file)));
  draft.files.push(...fresh.slice(0, role === "roster" ? 1 : undefined).map((each) => ({ ...each, role })));
  redraw();
  document.getElementById("send")?.scrollIntoView({ block: "nearest" });
};

/** @type {(draft: Draft, role: Role) => import("./base.js").Content} */
function chosenList(draft, role) {
  const files = draft.files.filter((each) => each.role === role);
  /** @type {(label: string, meant: typeof files) => HTMLElement} */
  const item = (label, meant) =>
    el("li", {}, icon("file"), bdi(label), el("span", { class: "muted" }, size(meant.reduce((sum, { file }) => sum + file.size, 0))),
      !draft.sending && button(icon("close"), () => {
        draft.files = draft.files.filter((each) => !meant.includes(each));
        redraw();
      }, { class: "bare", "aria-label": `Remove ${label}` }));
  const each = () => el("ul", { class: "chosen" }, files.map((one) => item(visible(one.path), [one])));
  if (!files.length) return null;
  if (files.length <= FEW_FILES && !view.hideNames) return each();
  return [
    el("ul", { class: "chosen" }, item(plural(files.length, "file"), files)),
    !view.hideNames && el("details", { class: "small" }, el("summary", {}, "List them"), each()),
  ];
}

/** @param {{ added: number, replaced: number, unchanged: number }} answer */
const outcome = ({ added, replaced, unchanged }) =>
  added + replaced === 0 ? "Nothing was new: those files are here already."
    : `${listed([added && `${plural(added, "file")} added`, replaced && `${plural(replaced, "file")} replaced`, unchanged && `${count(unchanged)} unchanged`].flatMap((part) => part || []))}.`;

/** @type {(assignment: Assignment, draft: Draft, sameName?: string) => Promise<void>} */
async function send(assignment, draft, sameName) {
  const { id, name, result } = assignment;
  const form = new FormData();
  if (sameName) form.append("same_name", sameName);
  for (const { role, path, file } of draft.files) form.append(role, file, path);
  const { stop, bar } = (draft.sending = { stop: new AbortController(), bar: progressBar("The upload") });
  const isOpen = () => [assignmentLink(id), assignmentLink(id, "add")].includes(location.hash);
  draft.problem = "";
  bar.set("Uploading…", 0);
  redraw();
  try {
    if (draft.folderPerStudent !== assignment.folder_per_student) {
      Object.assign(assignment, await request("PATCH", `assignments/${id}`, { folder_per_student: draft.folderPerStudent }));
    }
    const answer = await upload(`assignments/${id}/files`, form,
      (share) => (share < 1 ? bar.set(`Uploading: ${Math.floor(100 * share)}%. Keep this tab open.`, share) : bar.set("Unpacking and storing…")), stop.signal);
    drafts.delete(id);
    if (!isOpen()) return tell(`${isolated(name)}: ${outcome(answer)}`);
    if (result || answer.assignment.state === "empty") tell(outcome(answer));
    await replace(assignmentLink(id));
  } catch (error) {
    Object.assign(draft, { sending: null, problem: messageOf(error) });
    if (!isOpen()) return tell(`The upload to ${isolated(name)} failed. Open Add files there to try again.`);
    redraw();
    document.getElementById("send")?.focus();
  }
}

/** @type {(assignment: Assignment, draft: Draft) => unknown} */
function askAndSend(assignment, draft) {
  const stored = new Set(assignment.files.filter(({ state }) => state !== "replaced").map(({ role, name }) => `${role}/${name}`));
  const clashes = draft.files.filter(({ role, path }) => role !== "roster" && stored.has(`${role}/${path}`));
  if (!clashes.length) return send(assignment, draft);
  return ask(clashes.length === 1 ? "A file of that name is here already" : `${count(clashes.length)} files of those names are here already`, {
    content: [
      !view.hideNames && el("p", { class: "muted" }, clashes.slice(0, FEW_FILES).map(({ path }) => isolated(visible(path))).join(", "), clashes.length > FEW_FILES && " and more"),
      checkbox("Replace", { type: "radio", name: "same", value: "replace", required: true }, "The same student's work again. An unchanged file is skipped, and earlier results keep the old version."),
      checkbox("Keep both", { type: "radio", name: "same", value: "keep" }, "Another student's work that happens to have the same name. The two are compared."),
    ],
    verb: "Continue",
    submit: async ({ same }) => same,
    then: (same) => send(assignment, draft, same),
  });
}

/** @type {(assignment: Assignment, draft: Draft) => HTMLElement} */
function essaysZone({ state }, draft) {
  const take = taker(draft, "essays");
  const hasFolders = draft.files.some(({ role, path }) => role === "essays" && /\/|\.zip$/i.test(path));
  return el("section", { class: "essays" },
    el("div", { class: "dropzone" },
      icon("upload"),
      el("h2", {}, state === "empty" ? "Drop the essays here" : "Drop late or changed essays here"),
      el("p", { class: "muted" }, state === "empty"
        ? "The zip from your course system, just as you downloaded it, or loose files, or a folder."
        : "Or the whole class again: what has not changed is skipped. Your decisions and notes are kept."),
      el("div", { class: "actions" },
        picker("Choose files", { id: "choose-essays", multiple: true }, take), picker("Choose a folder", { id: "choose-folder", webkitdirectory: true }, take)),
      el("p", { class: "muted small" }, "Word, PDF, OpenDocument, RTF, web pages, text, and scans of print")),
    chosenList(draft, "essays"),
    hasFolders && checkbox("A folder for each student",
      { id: "folders", checked: draft.folderPerStudent, onchange: () => (draft.folderPerStudent = !draft.folderPerStudent) },
      "Tick this only if you sorted the files into folders yourself. A course system's download needs nothing."));
}

/** @type {(assignment: Assignment, draft: Draft, role: Role) => HTMLElement} */
function extraZone({ files }, draft, role) {
  const { name, about, picture } = ROLES[role];
  const stored = files.filter((file) => file.role === role && file.state === "current").length;
  const take = taker(draft, role);
  return dropTarget(el("div", { class: "extra" },
    el("h3", {}, icon(picture), name),
    el("p", { class: "muted small" }, about, stored > 0 && el("b", {}, role === "roster" ? " A new one replaces the present one." : ` ${plural(stored, "file")} so far.`)),
    chosenList(draft, role),
    picker("Choose", { id: `choose-${role}`, multiple: role !== "roster", "aria-label": `Choose: ${name}` }, take)), take);
}

/** @type {(assignment: Assignment, draft: Draft) => HTMLElement} */
function sendBar(assignment, draft) {
  const { files, sending, problem } = draft;
  if (sending) return el("div", { class: "send" }, sending.bar.node, button("Stop", () => sending.stop.abort(), { id: "send" }));
  const willCheck = assignment.state !== "empty" || files.some(({ role }) => role === "essays");
  const start = () => (files.length ? askAndSend(assignment, draft) : tell("Choose or drop some files first."));
  return el("div", { class: files.length ? "send ready" : "send" },
    el("div", { id: "upload-problem", role: "alert" }, problem && banner("warning",
      [el("b", {}, "Not uploaded. "), view.hideNames ? "Turn off Hide names to see why." : problem, " Your files are still chosen."])),
    el("p", { class: "muted" }, files.length ? `${plural(files.length, "file")} chosen` : "Nothing chosen yet"),
    button(problem ? "Try again" : files.length && !willCheck ? "Upload" : "Upload and check", start, { id: "send", class: files.length > 0 && "primary", "aria-describedby": "upload-problem" }));
}

/** @type {import("./router.js").Loader} */
export async function uploadPage(id) {
  /** @type {Assignment} */
  const assignment = await get(`assignments/${id}`);
  const draft = drafts.get(id) ?? { files: [], folderPerStudent: false, problem: "", sending: null };
  if (!draft.files.length) Object.assign(draft, { folderPerStudent: assignment.folder_per_student, problem: "" });
  drafts.set(id, draft);
  return {
    title: titleOf(assignment, "Add files"),
    draw: () => [
      assignmentHead(assignment, "Add files"),
      dropTarget(el("div", { class: "upload", inert: !!draft.sending },
        essaysZone(assignment, draft),
        el("section", {},
          el("h2", {}, "For a fairer result ", el("span", { class: "muted" }, "(optional)")),
          el("div", { class: "extras" }, /** @type {Role[]} */ (["template", "readings", "sources", "roster"]).map((role) => extraZone(assignment, draft, role))))),
      taker(draft, "essays")),
      sendBar(assignment, draft),
    ],
  };
}
