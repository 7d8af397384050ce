// The page's end of the Debug Adapter Protocol. It names only the fields that the page reads.
import { linkTo } from "../link.js";

/**
 * @typedef {{name: string, sourceReference?: number, origin?: string}} Source
 * @typedef {{id: number, name: string, source?: Source, line: number}} Frame
 * @typedef {{name: string, value?: string, variablesReference: number, presentationHint?: object}} Variable
 * @typedef {{id: number, line: number, verified: boolean, message?: string}} Placement
 * @typedef {{threadId: number, reason: string, text?: string}} Stop
 */

const socket = new WebSocket(`ws://${location.host}${linkTo("/desk/debug", "")}`);
const GONE = "gamehost has ended. Open the link that the next run prints.";
/** @type {Map<number, {resolve: (body: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
/** @type {Map<string, (body: any) => void>} */
const listeners = new Map();
let lastSeq = 0;

socket.onopen = () => listeners.get("open")?.(undefined);
socket.onclose = () => {
  for (const { reject } of waiting.values()) reject(new Error(GONE));
  listeners.get("close")?.(GONE);
};
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "event") return listeners.get(message.event)?.(message.body);
  const request = waiting.get(message.request_seq);
  waiting.delete(message.request_seq);
  if (message.success) request?.resolve(message.body);
  else request?.reject(new Error(message.message));
};

/**
 * @template T
 * @param {string} command
 * @param {object} [args]
 * @returns {Promise<T>}
 */
export function ask(command, args = {}) {
  if (socket.readyState !== WebSocket.OPEN) return Promise.reject(new Error(GONE));
  socket.send(JSON.stringify({ type: "request", seq: ++lastSeq, command, arguments: args }));
  return new Promise((resolve, reject) => waiting.set(lastSeq, { resolve, reject }));
}

/**
 * @template T
 * @param {string} event one of the protocol's, or "open" or "close"
 * @param {(body: T) => void} listener
 */
export function on(event, listener) {
  listeners.set(event, listener);
}

/**
 * Returns a source as a request names it.
 * @param {Source} source
 */
export const wireSource = ({ name, sourceReference }) => ({ path: name, sourceReference });

/** @type {(a: Source, b: Source) => boolean} */
export const isSameSource = (a, b) => a.name === b.name && a.sourceReference === b.sourceReference;
