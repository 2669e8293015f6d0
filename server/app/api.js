// Requests to the server. One that finds the session ended waits for a sign-in, and is sent again.

import { inPlainWords } from "./words.js";

/** @import { Account } from "./api_types.js" */

export const session = {
  /** @type {Account} */ account: { name: "", display_name: "", administrator: false },
  /** @type {(() => Promise<void>) | null} Null until someone has signed in. */ renew: null,
};

/** Its message is for the teacher. The status is 0 if no answer came. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {(error: unknown, status: number) => boolean} */
export const hasStatus = (error, status) => error instanceof Refusal && error.status === status;

/** @param {unknown} error */
export function messageOf(error) {
  if (error instanceof Refusal) return error.message;
  reportError(error);
  return "Something went wrong on this page. Reload it, and try again.";
}

const NO_ANSWER = "The school's nearkin server did not answer. Check your connection and try again. If it goes on, tell your administrator.";

/**
 * A proxy in front of the server may answer in its place, and not in JSON.
 * @param {number} status
 * @param {string} text
 */
function answerOf(status, text) {
  let answer;
  try {
    answer = JSON.parse(text);
  } catch {
    throw new Refusal(status === 413 ? 413 : 0, status === 413 ? "That is more than the server takes at once." : NO_ANSWER);
  }
  if (status >= 400) throw new Refusal(status, inPlainWords(answer.error ?? NO_ANSWER));
  return answer;
}

/**
 * The caller states the answer's type.
 * @param {string} method
 * @param {string} path Under /v1/.
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function request(method, path, body) {
  const sent = body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const { status, text } = await fetch(`/v1/${path}`, { method, ...sent })
    .then(async (reply) => ({ status: reply.status, text: await reply.text() }))
    .catch(() => ({ status: 0, text: "" }));
  if (status !== 401 || path === "session" || !session.renew) return answerOf(status, text);
  await session.renew();
  return request(method, path, body);
}

/** @param {string} path */
export const get = (path) => request("GET", path);

/** Comes before what a browser cannot send again after a sign-in: an upload or a download. */
export const ensureSession = () => get("account");

/**
 * @param {string} path
 * @param {FormData} form
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function upload(path, form, onProgress, signal) {
  await ensureSession();
  // fetch() does not tell how much has been sent.
  const sending = new XMLHttpRequest();
  if (!signal?.aborted) {
    sending.upload.addEventListener("progress", ({ loaded, total }) => onProgress(loaded / total));
    signal?.addEventListener("abort", () => sending.abort());
    sending.open("POST", `/v1/${path}`);
    sending.send(form);
    await new Promise((resolve) => sending.addEventListener("loadend", resolve));
  }
  if (sending.status) return answerOf(sending.status, sending.responseText);
  throw new Refusal(0, signal?.aborted ? "The upload was stopped."
    : "The upload broke off. Check your connection. If you have moved or saved a file since you chose it, choose it again; if the files are very large, send them in parts.");
}
