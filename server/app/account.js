// Your own name and password.

import { request, session } from "./api.js";
import { field, form, passwordField, userField } from "./forms.js";
import { redraw } from "./router.js";
import { pageHead, setting, tell } from "./widgets.js";

/** @param {Record<string, string>} values */
async function saveName({ full }) {
  await request("PATCH", "account", { display_name: full });
  session.account.display_name = full;
  redraw();
  tell("Your name is saved.");
}

/** @param {Record<string, string>} values */
async function changePassword({ old_password, password }) {
  await request("PUT", "account/password", { old_password, password });
  redraw();
  tell("Your password is changed. Other browsers have been signed out.");
}

/** @type {import("./router.js").Loader} */
export const accountPage = async () => ({
  title: "Your account",
  draw: () => [
    pageHead({ title: "Your account", about: session.account.administrator ? "Administrator" : "Teacher" }),
    setting("Name", "Colleagues see it beside your decisions, and when an essay matches one from your course.",
      form({ content: field("Your full name", "full", { value: session.account.display_name, autocomplete: "name" }), verb: "Save name", submit: saveName })),
    setting("Password", "Changing it signs you out in every other browser.",
      form({
        content: [
          userField({ value: session.account.name, readonly: true }),
          passwordField("Current password", "old_password", "current-password"),
          passwordField("New password", "password", "new-password"),
        ],
        verb: "Change password",
        submit: changePassword,
      })),
  ],
});
