// The bar above every page but an essay's, and signing out.

import { ensureSession, request, session } from "./api.js";
import { el, find, refill } from "./base.js";
import { toggle, withStorage } from "./check_state.js";
import { icon } from "./icons.js";
import { menu } from "./menu.js";
import { avatar, bdi, button } from "./widgets.js";

export const brand = () => [el("img", { src: "/assets/icon.svg", alt: "", width: 28, height: 28 }), el("span", {}, "nearkin")];

/** Starts afresh, so that nothing of one teacher's is left for the next: a kept search may hold a name. */
export function leave() {
  addEventListener("pagehide", () => withStorage(() => sessionStorage.clear()));
  history.replaceState(null, "", "/");
  location.reload();
}

const signOuts = new BroadcastChannel("nearkin:signed-out");

/** On a shared computer, no tab should go on showing essays once the session is over. */
export function watchSession() {
  signOuts.addEventListener("message", leave);
  document.addEventListener("visibilitychange", () => document.hidden || ensureSession().catch(() => {}));
}

async function signOut() {
  await request("DELETE", "session").catch((error) => {
    if (error.status !== 401) throw error;
  });
  signOuts.postMessage(null);
  leave();
}

/** @param {boolean} shown An essay has the viewer's bar instead. */
export function drawMasthead(shown = true) {
  const { display_name: name, administrator } = session.account;
  const masthead = find("#masthead");
  const focused = masthead.contains(document.activeElement) && document.activeElement?.id;
  const part = /^#(school|account)/.exec(location.hash)?.[1] ?? "courses";
  refill(masthead, shown && [
    el("a", { id: "brand", class: "brand", href: "#courses", "aria-label": "nearkin: your courses" }, brand()),
    el("nav", { "aria-label": "Main" },
      el("a", { id: "to-courses", href: "#courses", "aria-current": part === "courses" && "true" }, "Courses"),
      administrator && el("a", { id: "to-school", href: "#school", "aria-current": part === "school" && "true" }, "School")),
    toggle("hideNames", "Hide names"),
    menu({ id: "account-menu" }, [avatar(name), el("span", { class: "who" }, bdi(name)), el("span", { class: "unseen" }, ": account and sign out"), icon("down")],
      el("a", { href: "#account" }, "Your account"), button("Sign out", signOut)),
  ]);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
