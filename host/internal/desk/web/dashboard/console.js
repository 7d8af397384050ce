/** @import { Entry } from "../types.js" */
import { find, make } from "/client/dom.js";
import { withPlaces } from "../places.js";
import { notifyOf } from "./notices.js";
import { explain, post } from "./api.js";

const MOST_LINES = 1000;

const log = find("div", "log");
const input = find("textarea", "input");
const problems = find("input", "problems");
/** @type {string[]} */
const history = [];
let recalled = 0;
let hasBacklog = false;

problems.onchange = () => log.classList.toggle("problems", problems.checked);
find("button", "clear").onclick = () => log.replaceChildren();
input.onkeydown = (event) => {
  const isRecalling = !input.value.includes("\n") || input.value === history[recalled];
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    if (input.value.trim()) run(input.value);
    input.value = "";
  } else if ((event.key === "ArrowUp" || event.key === "ArrowDown") && isRecalling) {
    recalled = Math.max(0, Math.min(history.length, recalled + (event.key === "ArrowUp" ? -1 : 1)));
    input.value = history[recalled] ?? "";
  } else {
    return;
  }
  event.preventDefault();
};

/** @param {string} source */
async function run(source) {
  recalled = history.push(source);
  append([line("INPUT", `> ${source}`)]);
  log.scrollTop = log.scrollHeight;
  try {
    /** @type {string[]} */
    const results = await post("console", { Input: source });
    if (results.length) append([line("RESULT", results.join("\t"))]);
  } catch (error) {
    append([line("ERROR", ...withPlaces(explain(error)))]);
  }
}

/** @param {Entry[]} entries */
export function showLog(entries) {
  if (hasBacklog && !log.checkVisibility()) entries.filter((entry) => entry.Category === "reload").forEach(notifyOf);
  hasBacklog = true;
  /** @param {string} text */
  const dim = (text) => make("span", { className: "dim" }, ...withPlaces(text));
  append(
    entries.map(({ Time, Level, Source, Category, Message, Details, Traceback }) => {
      const heading = [new Date(Time).toLocaleTimeString("en-GB"), Source && `[${Source}]`, Category].filter(Boolean).join(" ");
      return line(Level, dim(`${heading} `), ...withPlaces(Message), dim(` ${Details}${Traceback && `\n${Traceback}`}`));
    }),
  );
}

/**
 * @param {string} level
 * @param {...(Node | string)} parts
 */
const line = (level, ...parts) => make("div", { className: `entry ${level}` }, ...parts);

/** @param {HTMLElement[]} lines */
function append(lines) {
  if (lines.length === 0) return;
  const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  log.append(...lines);
  while (log.children.length > MOST_LINES) log.firstElementChild?.remove();
  if (follows) log.scrollTop = log.scrollHeight;
}
