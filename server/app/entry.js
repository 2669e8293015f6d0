// Getting in: by a one-time link, by signing in, and again when a session has ended.

import { get, hasStatus, messageOf, request, session } from "./api.js";
import { command, el, find, refill } from "./base.js";
import { USER_NAME, dialog, field, form, passwordField, userField } from "./forms.js";
import { brand, leave } from "./masthead.js";
import { setTitle } from "./router.js";
import { button } from "./widgets.js";

/** @import { Content } from "./base.js" */
/** @import { Account } from "./api_types.js" */

/** @type {(title: string, about: Content, ...content: Content[]) => void} */
function showCard(title, about, ...content) {
  setTitle(title);
  refill(find("main"), el("div", { class: "entry" },
    el("div", { class: "brand" }, brand()),
    el("section", {}, el("h1", { tabindex: -1 }, title), el("p", { class: "muted" }, about), content),
    el("p", { class: "muted small" }, "Essays stay on your school's own server.")));
  (document.querySelector("input:not([readonly])") ? find("input:not([readonly])") : find("h1")).focus();
}

/** @param {Record<string, string>} values */
const startSession = ({ username, password }) => request("POST", "session", { name: username, password, cookie: true });

/** @returns {Promise<unknown>} */
const signIn = () =>
  new Promise((resolve) =>
    showCard("Sign in", "See what wording your students' essays share, and with what.",
      form({
        content: [userField({}), passwordField("Password", "password", "current-password")],
        verb: "Sign in",
        submit: (values) => startSession(values).then(resolve),
      }),
      el("p", { class: "hint" }, "No account, or forgotten your password? Ask your school's nearkin administrator for a link.")));

/** @returns {Promise<unknown>} */
const awaitSetup = () =>
  new Promise((resolve) =>
    showCard("Finish setting up", "nearkin is running, and has no administrator yet.",
      el("p", {}, "Whoever installed it was given a link by this command. Opening that link makes the first account."),
      command("nearkin serve"),
      el("p", { class: "hint" }, "If the link is lost, starting the server again prints a new one. If you are a teacher, wait for your invitation."),
      el("div", { class: "actions" }, button("I have an account", () => signIn().then(resolve)))));

const LINKS = {
  setup: ["Set up nearkin", "Make the first account. It is the administrator's, which invites the other teachers.", "Create account"],
  invitation: ["Welcome to nearkin", "Choose a password, and your account is ready.", "Create account"],
  reset: ["Choose a new password", "Your courses are as you left them.", "Save and sign in"],
};

/**
 * Resolves once the link has been used, or given up.
 * @param {string} secret
 */
async function useLink(secret) {
  /** @type {{ kind: keyof typeof LINKS, name?: string, display_name?: string } | null} */
  const link = await request("POST", "links/look", { secret }).catch((error) => (hasStatus(error, 404) ? null : Promise.reject(error)));
  await new Promise((resolve) => {
    if (!link) {
      return showCard("This link no longer works", "It has been used already, or is too old.",
        el("p", {}, "If you have chosen a password, sign in with it. If not, ask your administrator for a new link."),
        el("div", { class: "actions" }, button("Sign in", () => resolve(null), { class: "primary" })));
    }
    const [title, about, verb] = LINKS[link.kind];
    const first = link.kind === "setup";
    showCard(title, about, form({
      content: [
        link.kind !== "reset" && field("Your full name", "full", { autocomplete: "name", value: link.display_name !== link.name && link.display_name }, "As your colleagues know you."),
        first ? userField(USER_NAME, "You sign in with this. Your school e-mail address will do.") : userField({ value: link.name, readonly: true }, "You sign in with this."),
        passwordField(link.kind === "reset" ? "New password" : "Password", "password", "new-password"),
      ],
      verb,
      submit: ({ username, full, password }) =>
        request("POST", "links/use", { secret, password, name: first ? username : undefined, display_name: full }).then(resolve),
    }));
  });
  history.replaceState(null, "", "#courses");
}

/**
 * Resolves once someone is signed in. The address is left alone, so a link to an essay opens it after that.
 * @returns {Promise<Account>}
 */
export async function enter() {
  try {
    if (location.hash.startsWith("#welcome/")) await useLink(location.hash.slice("#welcome/".length));
    const account = await get("account").catch((error) => (hasStatus(error, 401) ? null : Promise.reject(error)));
    if (account) return account;
    await ((await get("setup")).needed ? awaitSetup() : signIn());
  } catch (error) {
    await new Promise((resolve) => showCard("nearkin did not open", messageOf(error), button("Try again", () => resolve(null), { class: "primary" })));
  }
  return enter();
}

/** @type {Promise<void> | null} */
let renewing = null;

/** Covers the page, which stays as it is underneath, until its teacher has signed in again. */
export function signInAgain() {
  renewing ??= new Promise((resolve) => {
    const node = dialog("Sign in again", (close) => [
      el("p", { class: "muted" }, "Your session has ended. Your place, and anything that you have typed, are kept."),
      form({
        content: [userField({ value: session.account.name, readonly: true }), passwordField("Password", "password", "current-password")],
        verb: "Sign in",
        beside: button("Use another account", leave),
        async submit(values) {
          await startSession(values);
          renewing = null;
          close();
          resolve();
        },
      }),
    ], "lock");
    find("[type=password]", node).focus();
    // Escape would uncover the page, and a browser lets a dialog refuse only the first one.
    node.addEventListener("keydown", (event) => event.key === "Escape" && event.preventDefault());
    node.addEventListener("close", () => renewing && leave());
  });
  return renewing;
}
