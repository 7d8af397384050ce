import { find, make } from "/client/dom.js";
import { withPlaces } from "../places.js";

const MOST_LINES = 1000;
const output = find("div", "output");

/**
 * @param {string} text
 * @param {"" | "dim" | "error"} [className]
 */
export function write(text, className = "") {
  const follows = output.scrollHeight - output.scrollTop - output.clientHeight < 30;
  output.append(make("div", { className }, ...withPlaces(text.trimEnd())));
  if (output.children.length > MOST_LINES) output.firstElementChild?.remove();
  if (follows) output.scrollTop = output.scrollHeight;
}

/** @param {unknown} error */
export const writeError = (error) => write(error instanceof Error ? error.message : String(error), "error");
