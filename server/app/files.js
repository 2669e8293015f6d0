// Who wrote what: an assignment's files, each with its student, which a teacher can correct.

import { assignmentLink, resultLink } from "./addresses.js";
import { get, messageOf } from "./api.js";
import { assignmentHead, isRunning, stateBanner, titleOf } from "./assignment_head.js";
import { el, find, plural, refill } from "./base.js";
import { visible } from "./check_names.js";
import { view } from "./check_state.js";
import { ClassList } from "./class_list.js";
import { day } from "./dates.js";
import { fileMenu, fileTags } from "./file_actions.js";
import { ask, checkbox, refuse } from "./forms.js";
import { guessNames } from "./name_guess.js";
import { fileName, studentName } from "./names.js";
import { ROLES } from "./roles.js";
import { refresh, refreshSoon } from "./router.js";
import { banner, bdi, blank, button, listing, tell } from "./widgets.js";
import { collator, folded, isolated, listed } from "./words.js";

/** @import { Assignment, StoredFile } from "./api_types.js" */

const FEW_NAMES = 6;

/** @param {StoredFile} file */
const isEssay = ({ role, state, paperwork }) => role === "essays" && state === "current" && !paperwork;

/** @type {(assignment: Assignment, file: StoredFile) => import("./base.js").Content} */
function fileCell({ id, result }, file) {
  const name = bdi(fileName(file));
  return [
    result && file.place !== null && isEssay(file) ? el("a", { href: resultLink(id, result, `essay/${file.place}`) }, name) : name,
    !view.hideNames && file.name !== file.file && el("div", { class: "muted small" }, bdi(visible(file.name))),
  ];
}

/** @type {(file: StoredFile, value: string) => HTMLInputElement} */
const nameInput = (file, value) =>
  el("input", { type: "text", list: "students", value, dir: "auto", autocomplete: "off", spellcheck: "false", enterkeyhint: "next",
    placeholder: "Type a name", "aria-label": `Who wrote ${fileName(file)}` });

/**
 * Enter moves to the next file's field, and leaving a field saves it.
 * @param {StoredFile} file
 * @param {ClassList} classList
 * @param {() => void} onChange
 */
function studentField(file, classList, onChange) {
  const input = nameInput(file, file.student ? classList.label(file.student) : "");
  const said = el("span", { class: "said small", role: "status" }, file.corrected && "Confirmed");
  input.id = `student-of-${file.id}`;
  let sent = input.value;
  function save() {
    const name = input.value.trim();
    if (name === sent && !input.ariaInvalid) return;
    sent = name;
    input.ariaInvalid = null;
    refill(said, "Saving…");
    classList.assign(file, name).then((isNew) => refill(said, isNew ? "✓ New student" : "✓ Saved"), (error) => {
      input.ariaInvalid = "true";
      refill(said, el("span", { class: "problem" }, `Not saved. ${messageOf(error)}`));
    });
    onChange();
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    save();
    const next = input.closest("tr")?.nextElementSibling?.querySelector("input");
    (next ?? document.getElementById("check-now"))?.focus();
    next?.select();
  }
  input.addEventListener("change", save);
  return el("form", { class: "student-field", onsubmit }, input, said);
}

/** @type {(assignment: Assignment, files: StoredFile[], classList: ClassList) => void} */
function suggestNames({ name, course, files: all }, files, classList) {
  const guesses = guessNames(files.map((file) => file.name), classList.students.map((student) => student.name), `${name} ${course.name}`);
  if (!guesses.some(Boolean)) return tell("These files' names do not seem to hold students' names. Type them in, or add a roster.");
  const rows = files.map((file, i) => {
    const doubt = classList.called(guesses[i]).length > 1 && ["Several students are called ", bdi(guesses[i]), ". Choose one."];
    return { file, doubt, input: nameInput(file, doubt ? "" : guesses[i]), said: el("span", { class: "said small" }), saved: "" };
  });
  const confirmation = el("div");
  const held = all.flatMap((file) => (isEssay(file) && file.student ? folded(classList.label(file.student)) : []));
  // A guess that joins two files stops them being compared, so the teacher must agree to that.
  function pointOutRepeats() {
    const names = [...held, ...rows.map(({ input }) => folded(input.value))];
    /** @param {string} typed */
    const isRepeated = (typed) => folded(typed) !== "" && names.indexOf(folded(typed)) !== names.lastIndexOf(folded(typed));
    for (const { input, said, doubt } of rows) refill(said, isRepeated(input.value) ? el("span", { class: "problem" }, "Has another file too") : !input.value && doubt);
    const repeated = new Set(rows.map(({ input }) => input.value.trim()).filter(isRepeated));
    refill(confirmation, repeated.size > 0 && checkbox("Files under one name are one student's, and will not be compared", { required: true },
      repeated.size > FEW_NAMES ? `${repeated.size} students have more than one file.` : `More than one file: ${listed([...repeated].map(isolated))}.`));
  }
  pointOutRepeats();
  ask("Are these the right names?", {
    kind: "roomy",
    content: [
      el("p", { class: "muted" }, "They are guessed from the files' names. Mend any that are wrong, and empty a field to skip its file."),
      el("div", { class: "long-list", oninput: pointOutRepeats },
        listing([["File", ({ file }) => bdi(visible(file.name.replace(/^.*\.zip\//i, "")))], ["Student", ({ input, said }) => [input, said], "wide"]], rows)),
      confirmation,
    ],
    verb: "Use these names",
    async submit() {
      for (const row of rows) {
        const typed = row.input.value.trim();
        if (typed !== row.saved) await classList.assign(row.file, typed);
        row.saved = typed;
      }
    },
    then: () => refresh().then(() => document.getElementById("check-now")?.focus()),
  });
}

/** @type {(assignment: Assignment, classList: ClassList, onChange: () => void) => HTMLElement} */
function essaysSection(assignment, classList, onChange) {
  /** @param {StoredFile} file */
  const order = (file) => (view.hideNames ? fileName(file) : file.name);
  const essays = assignment.files.filter(isEssay).sort((a, b) => collator.compare(order(a), order(b)));
  const nameless = () => essays.filter((file) => !file.student);
  // Until a check has read a download, its students are not known.
  const unknown = () => nameless().filter((file) => file.status).length;
  const tally = el("b");
  const recount = () => refill(tally, unknown() ? `${plural(unknown(), "file")} without a student. ` : "Every file has a student now. ");
  function changed() {
    onChange();
    classList.saved.then(recount);
  }
  recount();
  async function suggest() {
    await classList.saved;
    if (nameless().length) suggestNames(assignment, nameless(), classList);
    else tell("Every file has a student now.");
  }
  return el("section", { class: "flush" },
    el("div", { class: "toolbar" },
      el("div", {}, el("h2", {}, "Essays"), el("p", { class: "muted" }, view.hideNames ? "Turn off Hide names to correct a student."
        : "One student's files are not compared with each other. To correct one, type the name and press Enter."))),
    unknown() > 0 && !view.hideNames && banner("note",
      [tally, "A file without one is checked as a different student's, and is on nobody's page."],
      button("Suggest names", suggest, { id: "suggest" })),
    listing([
      ["File", (file) => fileCell(assignment, file)],
      ["Student", (file) => (view.hideNames ? (file.student ? studentName(file.student) : "–") : studentField(file, classList, changed)), "wide"],
      ["Added", (file) => el("span", { class: "muted date" }, day(file.added))],
      ["Notes", fileTags],
      ["Actions", (file) => fileMenu(assignment, file), "end"],
    ], essays),
    !view.hideNames && classList.options);
}

/** @type {(assignment: Assignment, title: string, files: StoredFile[]) => import("./base.js").Content} */
const otherSection = (assignment, title, files) =>
  files.length > 0 && el("section", { class: "flush" },
    el("div", { class: "toolbar" }, el("h2", {}, title)),
    listing([
      ["File", (file) => fileCell(assignment, file)],
      ["Given as", (file) => ROLES[file.role].name, "wide"],
      ["Added", (file) => el("span", { class: "muted date" }, day(file.added))],
      ["Notes", fileTags],
      ["Actions", (file) => fileMenu(assignment, file), "end"],
    ], files));

/** @type {import("./router.js").Loader} */
export async function filesPage(id) {
  /** @type {Assignment} */
  const assignment = await get(`assignments/${id}`);
  const classList = new ClassList(await get(`courses/${assignment.course.id}`));
  const { files } = assignment;
  const state = el("div", { class: "pinned" });
  async function allSaved() {
    await classList.saved;
    if (!document.querySelector("[aria-invalid]")) return;
    find("[aria-invalid]").focus();
    refuse("This name is not saved yet. Press Enter to try again.");
  }
  const drawState = () => refill(state, stateBanner(assignment, allSaved));
  function onChange() {
    // A click on the button may be what ended the typing, so it must stay.
    if (state.querySelector("button")) return;
    Object.assign(assignment, { outdated: true, state: assignment.result ? "done" : "unchecked" });
    drawState();
  }
  /** @param {StoredFile} file */
  const inUse = (file) => file.state === "current" && !file.paperwork;
  return {
    title: titleOf(assignment, "Who wrote what"),
    draw() {
      drawState();
      return [
        assignmentHead(assignment, "Who wrote what"),
        files.some(isEssay) ? essaysSection(assignment, classList, onChange)
          : blank("people", "No essays to show", "Once you have added some, you see here whose each was taken to be.",
            el("a", { class: "button", href: assignmentLink(id, "add") }, "Add files")),
        otherSection(assignment, "Prompt, readings, sources and roster", files.filter((file) => inUse(file) && !isEssay(file))),
        otherSection(assignment, "Not in the check", files.filter((file) => !inUse(file))),
        state,
      ];
    },
    watch: (signal) => isRunning(assignment) && refreshSoon(signal),
  };
}
