/** @import { Entry } from "../types.js" */
import { find, make } from "/client/dom.js";
import { withPlaces } from "../places.js";

const MOST = 3;
const board = find("div", "notices");

/**
 * Shows a message over the page, until it is clicked or its time is up.
 * @param {string} text
 * @param {boolean} isError
 * @param {number} [seconds]
 */
export function notify(text, isError, seconds = isError ? 8 : 4) {
  const notice = make("div", { className: isError ? "notice error" : "notice", title: "Click to close" }, ...withPlaces(text));
  notice.onclick = () => getSelection()?.isCollapsed && notice.remove();
  board.append(notice);
  if (board.children.length > MOST) board.firstElementChild?.remove();
  if (Number.isFinite(seconds)) setTimeout(() => notice.remove(), seconds * 1000);
}

/**
 * Shows a reload's report or an error. An error stays until the next reload.
 * @param {Entry} entry
 */
export function notifyOf(entry) {
  const isError = entry.Level === "ERROR";
  if (entry.Category === "reload") board.replaceChildren();
  const heading = entry.Category === "reload" ? (isError ? "" : "Reloaded: ") : `${entry.Source || "Server"}: `;
  notify(heading + entry.Message, isError, isError ? Infinity : undefined);
}
