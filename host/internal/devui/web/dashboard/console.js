import { find, make, setText } from "/client/dom.js";
import { withPlaces } from "../places.js";
import { explain, post } from "./api.js";
import { append, line } from "./log.js";

const input = find("textarea", "input");
/** @type {string[]} */
const history = [];
let recalled = 0;
/** Where a line runs, and the ID of the actor that it knows as self. */
let target = { machine: "", selected: 0 };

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

/**
 * @param {string} machine the name of the one that lines run on
 * @param {{ID: number, Name: string} | undefined} selected
 * @param {boolean} isReplay
 */
export function showPrompt(machine, selected, isReplay) {
  target = { machine, selected: selected?.ID ?? 0 };
  setText(find("span", "where"), `${machine}>`);
  input.disabled = isReplay;
  input.placeholder = isReplay ? "A replay cannot be changed, so it takes no Lua" : selected ? `Lua; self is ${selected.Name}` : "Lua, such as World.GameState.MatchState";
}

/** @param {string} source */
async function run(source) {
  recalled = history.push(source);
  append([line("INPUT", make("span", { className: "dim" }, `${target.machine}> `), source)], { follow: true });
  try {
    /** @type {string[]} */
    const results = await post("console", { Input: source, Selected: target.selected });
    if (results.length) append([line("RESULT", results.join("\t"))]);
  } catch (error) {
    append([line("ERROR", ...withPlaces(explain(error)))]);
  }
}
