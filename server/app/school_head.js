// What stands above the administrator's pages.

import { pageHead } from "./widgets.js";

/** @type {(tab: string, actions?: import("./base.js").Content) => HTMLElement} */
export const schoolHead = (tab, actions) =>
  pageHead({
    title: "School",
    about: "For administrators. A course's essays are shown only to its teachers.",
    actions,
    tabs: [["Teachers", "#school"], ["Libraries", "#school/libraries"], ["Settings", "#school/settings"], ["Erase a student", "#school/erase"]],
    tab,
  });
