/** @import { State, World } from "../types.js" */
import { fill, find, make, setText } from "/client/dom.js";
import { link, linkTo } from "../link.js";
import { debuggerLink } from "../places.js";
import { address, explain, order, post, Refusal } from "./api.js";
import { showPrompt } from "./console.js";
import { showExperience } from "./experience.js";
import { showFrameTimes } from "./frames.js";
import { showInspector } from "./inspector.js";
import { clearLog, showCount, showLog } from "./log.js";
import { WorldMap } from "./map.js";
import { notify, showBadge, showBadNetwork, showProblems, showStale } from "./notices.js";
import { showNetwork, showScripts } from "./profilers.js";
import { listRecordings, showReplay } from "./replays.js";
import { showTree } from "./tree.js";

const POLL_MILLISECONDS = 100;
/** The host answers sooner than this even in the middle of a long frame, unless it has frozen. */
const SILENCE_MILLISECONDS = 6000;
const TOOLS = ["console", "experience", "network", "scripts", "replays"];
const LIVE_SPEEDS = [1, 0.5, 0.25, 0.1, 0.05];
const REPLAY_SPEEDS = [16, 8, 4, 2, 1, 0.5, 0.25, 0.1];

/** What the page asks to be shown. */
const view = { Selected: 0, ViewAs: 0, Filter: "", LogAfter: 0, Pass: 0, ArtVersion: "", Profile: false, Colliders: false, Paths: false };
/** @param {number} id */
const select = (id) => void (view.Selected = id);
const map = new WorldMap(find("canvas", "map"), select);
const [rooms, machines, viewers, speeds] = ["room", "machine", "viewer", "speed"].map((id) => find("select", id));
const [filter, colliders, paths] = ["filter", "colliders", "paths"].map((id) => find("input", id));
/** The latest. @type {State | undefined} */
let shown;
/** The chosen machine's name is kept, for when its tab has closed. */
let machineName = "Server";

rooms.onchange = () => lookAt({ Room: rooms.value, Machine: 0 });
machines.onchange = () => {
  machineName = machines.selectedOptions[0].text;
  lookAt({ Machine: Number(machines.value) });
};
viewers.onchange = () => (view.ViewAs = Number(viewers.value));
speeds.onchange = () => order(address.Replay ? "replay" : "speed", { Speed: Number(speeds.value) });
filter.oninput = () => (view.Filter = filter.value.trim());
colliders.onchange = paths.onchange = () => Object.assign(view, { Colliders: colliders.checked, Paths: paths.checked });
find("button", "pause").onclick = togglePause;
find("button", "step").onclick = () => (address.Replay ? stepReplay(1) : order("pause", { Step: true }));
find("button", "step-back").onclick = () => stepReplay(-1);
find("button", "live").onclick = () => lookAt({ Replay: "" });
find("button", "lag").onclick = () => order("network", {});
Object.assign(find("a", "debugger"), debuggerLink());
find("button", "fit").onclick = () => map.fit();
for (const tool of TOOLS) find("button", `show-${tool}`).onclick = () => openTool(tool);
poll();

/** @param {string} chosen */
function openTool(chosen) {
  view.Profile = chosen === "scripts";
  for (const tool of TOOLS) {
    find("div", tool).hidden = tool !== chosen;
    find("button", `show-${tool}`).ariaPressed = String(tool === chosen);
  }
  if (chosen === "replays") listRecordings(watch);
}

/** @param {string} Replay the name of a recording */
async function watch(Replay) {
  if (!(await order("replay", { Replay, Reopen: true, Paused: false }))) return;
  lookAt({ Replay, Machine: 0 });
  openTool("console");
}

function togglePause() {
  const hasEnded = shown?.Replay && shown.Replay.Frame === shown.Replay.Length;
  if (hasEnded) order("replay", { Seek: 0, Paused: false });
  else order(address.Replay ? "replay" : "pause", { Paused: !shown?.Paused });
}

/** @param {number} frames */
function stepReplay(frames) {
  if (shown?.Replay) order("replay", { Seek: (shown.Replay.Goal += frames), Paused: true });
}

/** @param {Partial<typeof address>} change */
function lookAt(change) {
  Object.assign(address, change);
  view.Selected = view.ViewAs = 0; // an ID means something on one machine only
  if (change.Replay === undefined) return;
  clearLog();
  view.LogAfter = 0;
  if (change.Replay) link.set("replay", change.Replay);
  else link.delete("replay");
  history.replaceState(null, "", `?${link}`);
}

async function poll() {
  if (document.hidden) return void setTimeout(poll, POLL_MILLISECONDS);
  const asked = JSON.stringify(address);
  const silence = setTimeout(() => showStale(address.Replay ? "The replay is busy…" : "gamehost does not answer. Has it frozen?"), SILENCE_MILLISECONDS);
  /** @type {State} */
  let state;
  try {
    state = await post("state", view);
  } catch (error) {
    showStale(explain(error));
    if (error instanceof Refusal && error.isOfCommand && asked === JSON.stringify(address)) leaveWhatHasGone(error);
    return void setTimeout(poll, 10 * POLL_MILLISECONDS);
  } finally {
    clearTimeout(silence);
  }
  setTimeout(poll, POLL_MILLISECONDS);
  showStale("");
  if (asked === JSON.stringify(address)) show(state);
}

/** @param {Refusal} why the chosen room has ended, or the chosen recording cannot be played */
function leaveWhatHasGone(why) {
  if (!address.Room && !address.Replay) return;
  notify(`${why.message}; the dashboard now shows the oldest room`, true);
  lookAt({ Room: "", Machine: 0, Replay: "" });
}

/** @param {State} state */
function show(state) {
  const { World: world, Replay: replay } = state;
  if (!replay) address.Room ||= state.Rooms[0].Name; // so that commands never go to another room than the one on show
  showEntries(state);
  shown = state;
  showMachines(state);
  showControls(state);
  showReplay(replay);
  showProblems(state.Problems);
  showBadNetwork(state.Network);
  showFrameTimes(state.FrameTimes ?? [], state.FrameBudget);
  showPrompt(state.Rooms.length > 1 && !replay ? `${address.Room} ${machineName}` : machineName, world?.Selected?.[0], Boolean(replay));
  showBadge(find("div", "no-world"), world ? "" : `This is not live: ${state.NoWorld}.`);
  if (world) showWorld(world, state);
}

/** @param {State} state */
function showEntries({ Log, Replay: replay }) {
  if (replay && replay.Pass !== view.Pass) {
    clearLog();
    Object.assign(view, { Pass: replay.Pass, LogAfter: 0 });
  }
  const isBacklog = view.LogAfter === 0;
  if (!isBacklog && !replay && find("div", "console").hidden) {
    for (const { Category, Level, Message } of Log) if (Category === "reload" && Level === "INFO") notify(`Reloaded: ${Message}`, false);
  }
  view.LogAfter = Log.at(-1)?.ID ?? view.LogAfter;
  showLog(Log, Boolean(replay));
}

/**
 * A client whose tab has closed stays chosen, so that a line meant for it never runs on the server.
 * If a tab of its name opens, that takes its place.
 * @param {State} state
 */
function showMachines({ Rooms, Machines }) {
  const chosen = Machines.find(({ ID }) => ID === address.Machine) ?? Machines.find(({ ID, Name }) => ID !== 0 && Name === machineName);
  if (chosen && chosen.ID !== address.Machine) lookAt({ Machine: chosen.ID });
  machineName = chosen?.Name ?? machineName;
  offer(machines, [...Machines.map(({ ID, Name }) => [ID, Name]), ...(chosen ? [] : [[address.Machine, `${machineName} (closed)`]])], address.Machine);
  offer(rooms, Rooms.map(({ Name, Playlist }) => [Name, `${Name} ${Playlist}`]), address.Room);
  find("label", "rooms").hidden = Rooms.length < 2;
}

/** @param {State} state */
function showControls({ Rooms, Paused, Replay: replay, World: world }) {
  document.body.classList.toggle("replay", Boolean(replay));
  find("button", "live").hidden = Rooms.length === 0;
  find("a", "play").href = linkTo("/", address.Room);
  const speed = replay?.Speed ?? world?.TimeDilation ?? Number(speeds.value);
  offer(speeds, [...new Set([...(replay ? REPLAY_SPEEDS : LIVE_SPEEDS), speed])].map((choice) => [choice, `${choice}×`]), speed);
  showBadge(find("span", "paused"), Paused ? "Paused" : !replay && speed < 1 ? "Slow motion" : "");
  setText(find("button", "pause"), !Paused ? "Pause" : replay ? "Play" : "Resume");
}

/**
 * @param {World} world
 * @param {State} state
 */
function showWorld(world, state) {
  const machine = JSON.stringify([address, view.Pass]); // it tells one machine's figures from another's
  setText(find("span", "clock"), `${world.Experience.Name} · ${world.NetMode} · frame ${state.Replay?.Frame ?? world.Frame} · ${world.Time.toFixed(1)} s`);
  if (!world.Players.some(({ ID }) => ID === view.ViewAs)) view.ViewAs = 0;
  offer(viewers, [[0, "Nobody"], ...world.Players.map(({ ID, Name }) => [ID, Name])], view.ViewAs);
  viewers.disabled = address.Machine !== 0;
  const origin = { Room: state.Replay ? "" : address.Room, Source: address.Machine ? machineName : "" };
  for (const [Message, times] of Object.entries(world.Repeats)) showCount({ ...origin, Message }, times);
  map.show(world, view);
  showTree(world, view.Selected, select);
  showInspector(world, view.Selected);
  showExperience(world.Experience);
  showNetwork(world.Traffic, state.Network, machine);
  if (view.Profile) showScripts(world.Profile, machine);
}

/**
 * @param {HTMLSelectElement} menu
 * @param {(string | number)[][]} choices each a value and its text
 * @param {string | number} chosen
 */
function offer(menu, choices, chosen) {
  fill(menu, [choices, chosen], () => choices.map(([value, text]) => make("option", { value: String(value), selected: value === chosen }, String(text))));
}
