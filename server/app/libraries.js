// The school's libraries: collections of sources that every assignment is checked against.

import { get, request, upload } from "./api.js";
import { el, plural, refill } from "./base.js";
import { dropTarget, picker } from "./chooser.js";
import { ask, field, refuse } from "./forms.js";
import { icon } from "./icons.js";
import { refresh, refreshSoon } from "./router.js";
import { schoolHead } from "./school_head.js";
import { bdi, blank, button, describeProgress, progressBar, tag } from "./widgets.js";
import { inPlainWords, size } from "./words.js";

/** @import { Library } from "./api_types.js" */
/** @import { Chosen } from "./chooser.js" */

/** @param {Library} library */
const isBusy = ({ state }) => state === "waiting" || state === "reading";

/** @param {Library} [library] Left out for a new one. */
function addDocuments(library) {
  let id = library?.id;
  /** @type {Chosen[]} */
  let files = [];
  const [chosen, sending] = [el("p", { class: "muted", role: "status" }, "Or drop them here."), el("div")];
  /** @param {Chosen[]} taken */
  function take(taken) {
    files = taken;
    refill(chosen, el("b", {}, files.length === 1 ? bdi(files[0].path) : plural(files.length, "file")), `, ${size(files.reduce((sum, { file }) => sum + file.size, 0))}`);
  }
  const dialog = ask(library ? ["Add to ", bdi(library.name)] : "New library", {
    kind: "roomy",
    content: [
      !library && field("Name", "name", { placeholder: "Study guides" }, "Teachers see it beside each match."),
      dropTarget(el("div", { class: "dropzone field" },
        el("div", { class: "actions" }, picker("Choose files", { multiple: true }, take), picker("Choose a folder", { webkitdirectory: true }, take)),
        chosen,
        el("p", { class: "muted small" }, "Documents of any kind that essays can be, zips of them, or tables in CSV or JSON Lines")), take),
      el("details", { class: "field" }, el("summary", {}, "For a table with a document in each row"),
        field("Column with the text", "text_field", { required: false, placeholder: "text" }),
        field("Column with the title", "id_field", { required: false, placeholder: "id" })),
      sending,
    ],
    verb: library ? "Add" : "Create library",
    async submit({ name, ...options }) {
      if (!files.length) refuse("Choose some files first.");
      const form = new FormData();
      for (const [option, value] of Object.entries(options)) if (value) form.append(option, value);
      for (const { path, file } of files) form.append("documents", file, path);
      id ??= (await request("POST", "libraries", { name })).id;
      const bar = progressBar("The upload");
      refill(sending, bar.node);
      await upload(`libraries/${id}/files`, form, (share) => bar.set("Uploading. Keep this tab open.", share)).finally(() => refill(sending));
    },
    then() {},
  });
  // A new library stays even if its upload failed.
  dialog.addEventListener("close", () => id && refresh());
}

/** @param {Library} library */
const remove = ({ id, name, documents }) =>
  ask(["Remove ", bdi(name), "?"], {
    content: el("p", {}, `Essays will no longer be checked against its ${plural(documents, "document")}. Results that exist keep their matches.`),
    verb: "Remove",
    danger: true,
    submit: () => request("DELETE", `libraries/${id}`),
    then: refresh,
  });

/** @param {Library} library */
function libraryItem(library) {
  const { name, documents, state, progress, error, problems } = library;
  const bar = progressBar(`Reading ${name}`);
  if (progress) bar.set(...describeProgress(progress));
  else bar.set(state === "waiting" ? "Waiting for its turn…" : "Reading…");
  return el("section", {},
    el("div", { class: "title-row" },
      el("div", {}, el("h2", {}, bdi(name)),
        el("p", { class: "muted" }, plural(documents, "document"), " ", state === "done" && (documents ? tag("In use", "good") : tag("Add some files", "quiet")))),
      el("div", { class: "actions" },
        button("Add files", () => addDocuments(library), { "aria-label": `Add files to ${name}` }),
        button("Remove", () => remove(library), { class: "danger", "aria-label": `Remove ${name}` }))),
    isBusy(library) && bar.node,
    error && el("p", { class: "notice" }, el("b", {}, "The last files were not added. "), inPlainWords(error)),
    problems.length > 0 && el("details", { class: "notice small" }, el("summary", {}, "Some files could not be read. Mend them and add them again."),
      el("ul", {}, problems.map((problem) => el("li", {}, inPlainWords(problem))))));
}

/** @type {import("./router.js").Loader} */
export async function librariesPage() {
  /** @type {[{ libraries: Library[] }, unknown]} The second is refused to all but administrators. */
  const [{ libraries }] = await Promise.all([get("libraries"), get("school")]);
  const create = () => button([icon("add"), "New library"], () => addDocuments(), { id: "new-library", class: "primary" });
  return {
    title: "Libraries · School",
    draw: () => [
      schoolHead("Libraries", libraries.length > 0 && create()),
      libraries.length
        ? [el("p", { class: "muted" }, "Every check from now on includes these, and any teacher can read the text around a match."), libraries.map(libraryItem)]
        : blank("book", "No libraries yet", "A library is a collection that every essay in the school is checked against: study guides, textbooks, an encyclopedia. Any teacher can read the text around a match.", create()),
    ],
    watch: (signal) => libraries.some(isBusy) && refreshSoon(signal),
  };
}
