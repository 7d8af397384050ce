// The curtain covers the game while there is none to show: it says what the page is doing, or asks the player.

import { find, make, setText } from "./dom.js";
import { say } from "./words.js";

const curtain = find("div", "curtain");
const message = find("div", "message");
const chooser = find("form", "chooser");
const progressBar = find("progress", "progress");
const choices = find("div", "choices");

/**
 * @param {string} text
 * @param {{detail?: string, progress?: number}} [more] progress is from 0 to 1
 */
export function tell(text, { detail = "", progress } = {}) {
  curtain.hidden = message.hidden = false;
  chooser.hidden = true;
  setText(find("p", "status"), say(text));
  setText(find("p", "detail"), detail);
  progressBar.hidden = progress === undefined;
  progressBar.value = progress ?? 0;
  if (choices.firstChild) choices.replaceChildren();
}

/**
 * Shows a message with a button for each answer, and waits for one.
 * @param {string} text
 * @param {string} detail
 * @param {string[]} answers
 * @returns {Promise<string>}
 */
export function ask(text, detail, answers) {
  tell(text, { detail });
  return new Promise((resolve) => {
    choices.append(...answers.map((answer, i) => make("button", { className: i === 0 ? "primary" : "", onclick: () => resolve(answer) }, say(answer))));
  });
}

export function showChooser() {
  curtain.hidden = chooser.hidden = false;
  message.hidden = true;
}

export function raise() {
  curtain.hidden = true;
}
