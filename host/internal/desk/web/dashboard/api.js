import { link } from "../link.js";
import { notify } from "./notices.js";

/** Where commands go: a room, and in it a tab's client or, for 0, the server. */
export const address = { Room: link.get("room") ?? "", Machine: 0 };

/** An answer of the host's, as opposed to none. */
export class Refusal extends Error {}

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
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response.json();
}

/** @param {unknown} error */
export const explain = (error) => (error instanceof Refusal ? error.message : "gamehost does not answer. Is it still running?");

/**
 * Sends a command, and shows why if it is refused.
 * @param {string} command
 * @param {object} request
 */
export function order(command, request) {
  return post(command, request).catch((error) => notify(explain(error), true));
}
