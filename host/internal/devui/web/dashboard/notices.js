// What the whole page says, whichever tool is open.

/** @import { Entry, Network } from "../types.js" */
import { fill, find, make, setText } from "/client/dom.js";
import { withPlaces } from "../places.js";

const MOST = 3;
const passing = find("div", "passing");

/**
 * Shows a message over the page, until it is clicked or its time is up.
 * @param {string} text
 * @param {boolean} isError
 */
export function notify(text, isError) {
  const notice = noticeOf(text, isError);
  passing.append(notice);
  if (passing.children.length > MOST) passing.firstElementChild?.remove();
  setTimeout(() => notice.remove(), isError ? 8000 : 4000);
}

/**
 * @param {string} text
 * @param {boolean} isError
 */
function noticeOf(text, isError) {
  const notice = make("div", { className: isError ? "notice error" : "notice", title: "Click to close" }, ...withPlaces(text));
  notice.onclick = () => getSelection()?.isCollapsed && notice.remove();
  return notice;
}

/**
 * Shows a failed reload for as long as it stands, and counts the errors that do.
 * @param {Entry[]} problems
 */
export function showProblems(problems) {
  const errors = problems.filter(({ Level }) => Level === "ERROR");
  const failedReload = errors.find(({ Category }) => Category === "reload");
  fill(find("div", "standing"), failedReload?.ID ?? 0, () => (failedReload ? [noticeOf(failedReload.Message, true)] : []));
  showBadge(find("span", "errors"), failedReload ? "Old code runs" : errors.length > 0 ? `${errors.length} error${errors.length > 1 ? "s" : ""}` : "");
}

/** @param {Network} network */
export function showBadNetwork({ Latency, Jitter, Loss }) {
  /** @type {[number, string][]} */
  const parts = [[Latency * 1000, " ms delay"], [Jitter * 1000, " ms jitter"], [Loss * 100, "% loss"]];
  showBadge(find("button", "lag"), parts.flatMap(([amount, unit]) => (amount > 0 ? Math.round(amount) + unit : [])).join(", "));
}

/**
 * Fades the page under a message, since what it shows is no longer live.
 * @param {string} why is empty once it is live again
 */
export function showStale(why) {
  document.body.classList.toggle("stale", why !== "");
  showBadge(find("div", "stale"), why);
}

/**
 * @param {HTMLElement} badge
 * @param {string} text is empty to hide it
 */
export function showBadge(badge, text) {
  badge.hidden = text === "";
  setText(badge, text);
}
