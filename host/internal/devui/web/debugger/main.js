/** @import { Frame, Stop } from "./protocol.js" */
import { find, make, setText } from "/client/dom.js";
import { debuggerLink } from "../places.js";
import { restore } from "./breakpoints.js";
import { write, writeError } from "./output.js";
import { ask, on } from "./protocol.js";
import { listFiles, open, refresh, unmark } from "./source.js";
import { showVariables } from "./variables.js";

const STEPS = ["next", "stepIn", "stepOut"];
/** @type {Record<string, string>} */
const REASONS = { breakpoint: "Stopped at a breakpoint", exception: "Stopped by an error" };
// Stepping would flicker if each step emptied the panels.
const CLEAR_AFTER_MILLISECONDS = 200;

const status = find("span", "status");
const errors = find("input", "errors");
const input = find("input", "input");

/** Why the page cannot control the game, or "" while it can. */
let trouble = "Connecting…";
/** @type {{id: number, name: string}[]} */
let machines = [];
/** The machines that are stopped. @type {Map<number, Stop>} */
const stops = new Map();
let chosen = 0;
/** @type {Frame | undefined} */
let frame;

on("open", async () => {
  await ask("initialize", { adapterID: "gamehost", clientName: "Another tab of the dashboard" });
  trouble = await ask("attach").then(
    () => "",
    (error) => error.message,
  );
  await listMachines();
  await openPlace(await listFiles());
  if (!trouble) await Promise.all([restore(), setErrorFilters()]);
});
on("close", (/** @type {string} */ why) => {
  trouble = why;
  stops.clear();
  showControls();
  clearIfRunning();
});
on("thread", listMachines);
on("output", (/** @type {{output: string}} */ { output }) => write(output));
on("reloaded", () => Promise.all([listFiles(), refresh()]).catch(writeError));
on("stopped", (/** @type {Stop} */ stop) => {
  stops.set(stop.threadId, stop);
  if (stop.text) write(stop.text, "error");
  choose(stops.has(chosen) ? chosen : stop.threadId);
});

window.name = debuggerLink().target;
onhashchange = () => openPlace();
errors.onchange = setErrorFilters;
find("button", "pause").onclick = () => ask("pause", { threadId: chosen }).catch(writeError);
for (const command of ["continue", ...STEPS]) find("button", command).onclick = () => go(command);
onkeydown = (event) => {
  const command = { F8: stops.size ? "continue" : "pause", F10: "next", F11: event.shiftKey ? "stepOut" : "stepIn" }[event.key];
  if (!command) return;
  event.preventDefault();
  find("button", command).click();
};
input.onkeydown = async ({ key, isComposing }) => {
  const expression = input.value.trim();
  if (key !== "Enter" || isComposing || !expression) return;
  input.value = "";
  write(`> ${expression}`, "dim");
  try {
    /** @type {{result: string}} */
    const { result } = await ask("evaluate", { expression, frameId: frame?.id, context: "repl" });
    if (result) write(result);
    await showVariables(frame);
  } catch (error) {
    writeError(error);
  }
};
showControls();

function setErrorFilters() {
  return ask("setExceptionBreakpoints", { filters: errors.checked ? ["errors"] : [] }).catch(writeError);
}

/** Opens the file:line after the link's #. */
async function openPlace(otherwise = "") {
  const [name, line] = (decodeURIComponent(location.hash.slice(1)) || otherwise).split(/:(?=\d+$)/);
  if (name) await open({ name }, Number(line ?? 0), "marked").catch(writeError);
}

async function listMachines() {
  machines = (await ask("threads")).threads;
  if (!machines.some(({ id }) => id === chosen)) chosen = machines[0]?.id ?? 0;
  showControls();
}

/** @param {string} command */
function go(command) {
  if (command === "continue") stops.clear();
  stops.delete(chosen);
  frame = undefined;
  unmark("current");
  showControls();
  setTimeout(clearIfRunning, CLEAR_AFTER_MILLISECONDS);
  ask(command, { threadId: chosen }).catch(writeError);
}

function clearIfRunning() {
  if (stops.has(chosen)) return;
  frame = undefined;
  unmark("current");
  find("div", "stack").replaceChildren();
  showVariables(undefined);
}

/** @param {number} machine */
async function choose(machine) {
  chosen = machine;
  showControls();
  clearIfRunning();
  const stop = stops.get(machine);
  if (!stop) return;
  try {
    /** @type {{stackFrames: Frame[]}} */
    const { stackFrames } = await ask("stackTrace", { threadId: machine, levels: 100 });
    if (stops.get(chosen) === stop) await showFrame(stackFrames, stackFrames[0]);
  } catch (error) {
    if (stops.get(chosen) === stop) writeError(error); // otherwise the user has stepped on meanwhile
  }
}

/**
 * @param {Frame[]} frames
 * @param {Frame} wanted
 */
async function showFrame(frames, wanted) {
  frame = wanted;
  const rows = frames.map((other) => {
    const place = other.source ? `${other.source.name}:${other.line}` : "";
    return row(other.name, place, other === wanted, () => showFrame(frames, other).catch(writeError));
  });
  find("div", "stack").replaceChildren(...rows);
  history.replaceState(null, "", "#"); // so that the link that led here works again
  await Promise.all([wanted.source && open(wanted.source, wanted.line, "current"), showVariables(wanted)]);
  if (!frame) unmark("current");
}

function showControls() {
  const stop = stops.get(chosen);
  status.className = stop ? "badge" : trouble ? "error" : "dim";
  setText(status, trouble || (stop ? (REASONS[stop.reason] ?? "Stopped") : "Running"));
  status.title = status.textContent ?? "";
  document.title = `${stops.size ? "Stopped" : "Debugger"} · gamehost`;
  for (const command of STEPS) find("button", command).disabled = !stop;
  find("button", "continue").disabled = stops.size === 0;
  find("button", "pause").disabled = Boolean(trouble || stop);
  errors.disabled = input.disabled = Boolean(trouble);
  const rows = machines.map(({ id, name }) => row(name, stops.has(id) ? "stopped" : "", id === chosen, () => choose(id)));
  find("div", "machines").replaceChildren(...rows);
}

/**
 * @param {string} name
 * @param {string} note
 * @param {boolean} isChosen
 * @param {() => void} onclick
 */
function row(name, note, isChosen, onclick) {
  return make("button", { className: "row", ariaPressed: String(isChosen), onclick }, make("span", {}, name), make("span", { className: "dim" }, note));
}
