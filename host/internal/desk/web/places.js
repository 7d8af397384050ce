import { make } from "/client/dom.js";

/**
 * Makes each file:line in a message stand out.
 * @param {string} text
 */
export function withPlaces(text) {
  return text.split(/([\w./-]{1,200}\.(?:lua|tmx|json|toml):\d+)/).map((part, i) => (i % 2 ? make("span", { className: "place" }, part) : part));
}
