import { link } from "../link.js";
import { notify } from "./notices.js";

/** Where commands go: a room, and in it a tab's client or, for 0, the server. A Replay takes the place of both. */
export const address = { Room: link.get("room") ?? "", Machine: 0, Replay: link.get("replay") ?? "" };

/** An answer of the host's, as opposed to none. */
export class Refusal extends Error {
  /** It is false if the page itself was refused, as it is once the host has started again. */
  isOfCommand = false;
}

/**
 * @template T
 * @param {string} command
 * @param {object} request
 * @returns {Promise<T>}
 */
export async function post(command, request) {
  const response = await fetch(`/desk/${command}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${link.get("token")}` },
    body: JSON.stringify({ ...address, ...request }),
  });
  if (!response.ok) throw Object.assign(new Refusal((await response.text()).trim()), { isOfCommand: response.status === 422 });
  return response.json();
}

/** @param {unknown} error */
export const explain = (error) => (error instanceof Refusal ? error.message : "gamehost does not answer. Is it still running?");

/**
 * Sends a command, and shows why if it is refused.
 * @param {string} command
 * @param {object} request
 * @returns {Promise<unknown>} the reply, or undefined after a refusal
 */
export function order(command, request) {
  return post(command, request).catch((error) => notify(explain(error), true));
}
