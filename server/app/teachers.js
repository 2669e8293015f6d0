// The school's accounts: inviting a teacher, resetting a password, and removing someone.

import { get, request, session } from "./api.js";
import { count, el, plural } from "./base.js";
import { moment } from "./dates.js";
import { USER_NAME, ask, checkbox, choice, field, inform, labelled } from "./forms.js";
import { icon } from "./icons.js";
import { menu } from "./menu.js";
import { refresh } from "./router.js";
import { schoolHead } from "./school_head.js";
import { avatar, bdi, button, listing, tag, tell } from "./widgets.js";
import { collator, isolated } from "./words.js";

/** @import { User } from "./api_types.js" */
/** @typedef {{ secret: string, expires: string }} OneTimeLink */

/** @param {User} user */
const pathOf = ({ name }) => `users/${encodeURIComponent(name)}`;

/** @type {(name: string, link: OneTimeLink) => Promise<void>} */
async function showLink(name, { secret, expires }) {
  const input = el("input", { id: "link", type: "text", readonly: true, value: `${location.origin}/#welcome/${secret}` });
  input.addEventListener("focus", () => input.select());
  const said = el("p", { class: "said", role: "status" });
  async function copy() {
    input.focus();
    try {
      // A page that is not served over HTTPS has no clipboard.
      await navigator.clipboard.writeText(input.value);
      said.textContent = "✓ Copied";
    } catch {
      said.textContent = "Now press Ctrl+C, or ⌘C on a Mac.";
    }
  }
  await refresh();
  inform(["Send this link to ", bdi(name)], [
    el("p", { class: "muted" }, "nearkin sends no e-mail. Whoever opens the link chooses the account's password, so send it to them alone."),
    labelled("Link", input, `It works once, until ${moment(expires)}, and is not shown again.`),
    /^(localhost|127\.|\[::1\])/.test(location.hostname) &&
      el("p", { class: "notice small" }, "This address works only on this computer. For a colleague on another, open nearkin by its address on the school's network, and make a new link."),
    said,
  ], button("Copy link", copy, { class: "primary" }));
}

const invite = () =>
  ask("Invite a teacher", {
    content: [
      field("Full name", "full"),
      field("User name", "user", { ...USER_NAME, dir: "ltr", autocapitalize: "none", spellcheck: "false" }, "They sign in with this. Their school e-mail address will do."),
      checkbox("Make them an administrator", { name: "administrator" }, "Administrators manage accounts and libraries, and can erase any student."),
    ],
    verb: "Create invitation",
    submit: async ({ full, user, administrator }) =>
      ({ full, link: await request("POST", "invitations", { name: user, display_name: full, administrator: !!administrator }) }),
    then: ({ full, link }) => showLink(full, link),
  });

/** @param {User} user */
const reset = (user) =>
  ask([user.invited ? "A new invitation for " : "Reset the password of ", bdi(user.display_name), "?"], {
    content: el("p", {}, "You get a link to send them, with which they choose a password. ", user.invited ? "The earlier link stops working." : "Their present one stops working at once."),
    verb: "Create link",
    submit: () => request("POST", `${pathOf(user)}/reset`),
    then: (link) => showLink(user.display_name, link),
  });

/** @param {User} user */
const edit = (user) =>
  ask(["Edit ", bdi(user.display_name)], {
    content: [
      field("Full name", "full", { value: user.display_name }),
      checkbox("Administrator", { name: "administrator", checked: user.administrator }, "Manages accounts and libraries, and can erase any student."),
    ],
    verb: "Save",
    submit: ({ full, administrator }) => request("PATCH", pathOf(user), { display_name: full, administrator: !!administrator }),
    then: refresh,
  });

/** @type {(user: User, users: User[]) => void} */
const remove = (user, users) =>
  void ask(["Remove ", bdi(user.display_name), "?"], {
    content: [
      el("p", {}, "They can no longer sign in. No essay is erased, and their decisions keep their name."),
      user.courses > 0 && choice("Who takes over?", "heir",
        users.filter((other) => other !== user).map(({ name, display_name: full }) => [name, `${isolated(full)} (${name})`]),
        `They teach ${plural(user.courses, "course")}. One that would be left without a teacher goes to this colleague.`),
    ],
    verb: "Remove",
    danger: true,
    submit: ({ heir }) => request("DELETE", pathOf(user) + (heir ? `?heir=${encodeURIComponent(heir)}` : "")),
    then: () => refresh().then(() => tell(`${isolated(user.display_name)} has been removed.`)),
  });

/** @type {(user: User, users: User[]) => HTMLElement} */
const userMenu = (user, users) =>
  menu({ id: `user-${user.name}`, class: "bare", "aria-label": `Actions for ${user.display_name}` }, icon("more"),
    user.name === session.account.name ? el("a", { href: "#account" }, "Your account") : [
      button(user.invited ? "New invitation link…" : "Reset password…", () => reset(user)),
      button("Edit…", () => edit(user)),
      button("Remove…", () => remove(user, users), { class: "danger" }),
    ]);

/** @type {import("./router.js").Loader} */
export async function teachersPage() {
  /** @type {{ users: User[] }} */
  const { users } = await get("users");
  users.sort((a, b) => collator.compare(a.display_name, b.display_name));
  return {
    title: "Teachers · School",
    draw: () => [
      schoolHead("Teachers", button([icon("add"), "Invite a teacher"], invite, { id: "invite", class: "primary" })),
      el("section", { class: "flush", "aria-label": "Teachers" }, listing([
        ["Name", ({ display_name: full }) => el("span", { class: "person" }, avatar(full), el("b", {}, bdi(full)))],
        ["User name", ({ name }) => name],
        ["Courses", ({ courses }) => count(courses), "number"],
        ["Status", ({ administrator, invited }) => [administrator && tag("Administrator"), invited ? tag("No password yet", "quiet") : tag("Active", "good")], "wide"],
        ["Actions", (user) => userMenu(user, users), "end"],
      ], users)),
      users.length === 1 && el("p", { class: "muted centred" }, "You are the only one so far. Invite a teacher, and send them the link that you get."),
    ],
  };
}
