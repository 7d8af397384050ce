import { make } from "/client/dom.js";
import { link, linkTo } from "./link.js";

/**
 * Makes each file:line in a message stand out. One in a script opens the debugger there.
 * @param {string} text
 */
export function withPlaces(text) {
  return text.split(/([\p{L}\p{N}_./-]{1,200}\.(?:lua|tmx|json|toml):\d+)/u).map((part, i) => (i % 2 ? place(part) : part));
}

/** @param {string} text such as scripts/hero.lua:12 */
function place(text) {
  // The debugger shows the live game's code, which may not be a replay's.
  if (!/\.lua:\d+$/.test(text) || link.has("replay")) return make("span", { className: "place" }, text);
  return make("a", { ...debuggerLink(text), className: "place", title: "Open in the debugger" }, text);
}

/** All links share one tab. They differ only after the #, so following one does not end that tab's session. */
export const debuggerLink = (place = "") => ({ href: `${linkTo("/desk/debugger", "")}#${place}`, target: "gamehost-debugger" });
