// How long essays are kept, whether leads are on, and the state of the server.

import { get, request } from "./api.js";
import { command, el, find, plural } from "./base.js";
import { moment } from "./dates.js";
import { ask, checkbox, field, form } from "./forms.js";
import { refresh } from "./router.js";
import { schoolHead } from "./school_head.js";
import { setting, tag, tell } from "./widgets.js";
import { size } from "./words.js";

/** @import { School } from "./api_types.js" */

const SUGGESTED_DAYS = 730;

/** @param {number} days Zero keeps everything. */
async function saveRetention(days) {
  const save = () => request("PATCH", "school", { retention_days: days });
  const saved = () => refresh().then(() => tell(days ? `Assignments are now erased after ${plural(days, "day")}.` : "Essays are now kept until someone erases them."));
  if (!days) return save().then(saved);
  /** @type {{ assignments: number, essays: number }} */
  const { assignments, essays } = await request("PATCH", "school", { retention_days: days, dry_run: true });
  ask(`Erase assignments after ${plural(days, "day")}?`, {
    content: [
      el("p", {}, assignments ? [el("b", {}, `${plural(assignments, "assignment")}, with ${plural(essays, "essay")},`), " will be erased at 3 in the morning, or when the server next starts."] : "Nothing is that old yet.",
        " From then on, each is erased when its time comes, in every teacher's courses and without asking again."),
      assignments > 0 && checkbox("I understand that this cannot be undone", { required: true }),
    ],
    verb: "Turn on erasing",
    danger: true,
    submit: save,
    then: saved,
  });
}

/** @param {School} school */
function retentionForm({ retention_days: days }) {
  const node = form({
    content: [
      checkbox("Keep essays until someone erases them", { type: "radio", name: "keep", value: "always", checked: !days }),
      checkbox("Erase old assignments automatically", { type: "radio", name: "keep", value: "limited", checked: !!days }),
      field("Days to keep an assignment", "days", { type: "number", min: 1, value: days || SUGGESTED_DAYS }, "Counted from its last upload. A year is 365. Leave time for appeals."),
    ],
    verb: "Save",
    submit: (values) => saveRetention(values.keep === "limited" ? Number(values.days) : 0),
  });
  const update = () => find("[name=days]", node).toggleAttribute("disabled", !node.querySelector("[value=limited]:checked"));
  node.addEventListener("change", update);
  update();
  return node;
}

/** @param {School} school */
const meaningState = ({ meaning }) =>
  meaning.installed
    ? [el("p", {}, tag("On", "good")), el("p", {}, "Every new check looks for leads. They are shown apart, and are no part of a score.")]
    : [el("p", {}, tag("Off", "quiet")), el("p", {}, "It needs a language model, which is downloaded once and runs on the server. Whoever looks after the server turns it on with:"), command(meaning.command)];

/** @param {School} school */
const serverFacts = ({ archive, last_backup: backup, disk_free: free }) =>
  el("dl", { class: "facts" },
    el("dt", {}, "Archive"), el("dd", {}, plural(archive.essays, "essay")),
    el("dt", {}, "Libraries"), el("dd", {}, plural(archive.documents, "document")),
    el("dt", {}, "Free space"), el("dd", {}, size(free)),
    el("dt", {}, "Last backup"), el("dd", {}, backup ? moment(backup) : ["None. Ask whoever looks after the server to run ", el("code", {}, "nearkin backup"), " regularly."]));

/** @type {import("./router.js").Loader} */
export async function schoolSettingsPage() {
  /** @type {School} */
  const school = await get("school");
  return {
    title: "Settings · School",
    draw: () => [
      schoolHead("Settings"),
      setting("How long essays are kept", "Erasing takes an assignment's files, results and decisions, and its essays in the archive. Backups are not changed.", retentionForm(school)),
      setting("Rewritten and translated passages", "Besides shared wording, nearkin can point out sentences that say the same in other words or another language.", meaningState(school)),
      setting("This server", "Nothing is sent anywhere else.", serverFacts(school)),
    ],
  };
}
