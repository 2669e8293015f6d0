// The single-file report of `check`.

import { el, embeddedData, find } from "./base.js";
import { startViewer } from "./check_viewer.js";

startViewer(find("main"), embeddedData(), { title: [el("b", {}, "nearkin"), " ", document.title] });
