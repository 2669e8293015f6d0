// Choosing files and folders, by a dialog of the browser's or by dropping them.

import { el } from "./base.js";
import { tell } from "./widgets.js";

/** @typedef {{ path: string, file: File }} Chosen The path holds the folders, from the chosen one down. */
/** @typedef {(files: Chosen[]) => void} Taker */

// What a system or an open Word document leaves in a folder.
const LITTER = /(^|\/)(\.|~\$|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;

/** @type {(files: Chosen[], take: Taker) => void} */
function deliver(files, take) {
  const kept = files.filter(({ path }) => !path.includes("/") || !LITTER.test(path.slice(path.indexOf("/"))));
  if (kept.length) take(kept);
  else tell("There were no files in that. Choose files, or a folder that holds some.");
}

/**
 * A button that opens the browser's dialog.
 * @param {string} label
 * @param {import("./base.js").Attributes} attributes Of the input: `multiple`, `webkitdirectory`, `aria-label`.
 * @param {Taker} take
 */
export function picker(label, attributes, take) {
  const input = el("input", { type: "file", class: "unseen", ...attributes });
  input.addEventListener("change", (event) => {
    event.stopPropagation();
    const files = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    input.value = "";
    deliver(files, take);
  });
  return el("label", { class: "button" }, label, input);
}

/** @type {(entry: FileSystemEntry) => Promise<Chosen[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A long folder comes a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

/** @type {(item: DataTransferItem) => Promise<Chosen[]> | Chosen[]} */
function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return filesUnder(entry);
  return file ? [{ path: file.name, file }] : [];
}

/**
 * Lets files and folders be dropped on `node`, which has the class "over" meanwhile.
 * @type {(node: HTMLElement, take: Taker) => HTMLElement}
 */
export function dropTarget(node, take) {
  node.addEventListener("dragover", (event) => {
    event.preventDefault();
    event.stopPropagation();
    node.classList.add("over");
  });
  node.addEventListener("dragleave", () => node.classList.remove("over"));
  node.addEventListener("drop", (event) => {
    event.preventDefault();
    event.stopPropagation();
    node.classList.remove("over");
    Promise.all([...(event.dataTransfer?.items ?? [])].map(filesOf))
      .then((files) => deliver(files.flat(), take), () => tell("That folder could not be read. Copy it to your own computer, or zip it, and try again."));
  });
  return node;
}
