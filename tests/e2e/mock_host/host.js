// Mounts the viewer as an application would, with the hooks that the address names: /?dismiss&undo

import { startViewer } from "./check_viewer.js";

async function call(name, ...values) {
  const reply = await (await fetch(name, { method: "POST", body: JSON.stringify(values) })).json();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

const host = { prefix: "#checks/7/", title: "Essay one" };
for (const hook of new URLSearchParams(location.search).keys()) {
  host[hook] = hook === "original" ? (text) => `/files/${text.file}` : (...values) => call(hook, ...values);
}
window.viewer = startViewer(document.querySelector("main"), await call("data"), host);
