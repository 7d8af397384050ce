/** @import { State } from "../types.js" */
import { fill, find, make, setText } from "/client/dom.js";
import { linkTo } from "../link.js";
import { debuggerLink } from "../places.js";
import { address, explain, order, post, Refusal } from "./api.js";
import { showLog } from "./console.js";
import { showExperience } from "./experience.js";
import { showInspector } from "./inspector.js";
import { WorldMap } from "./map.js";
import { showNetwork, showScripts } from "./profilers.js";
import { showTree } from "./tree.js";

const POLL_MILLISECONDS = 100;
const TOOLS = ["console", "experience", "network", "scripts"];

/** What the page asks to be shown. */
const view = { Selected: 0, ViewAs: 0, Filter: "", LogAfter: 0, ArtVersion: "", Profile: false };
/** @param {number} id */
const select = (id) => void (view.Selected = id);
const map = new WorldMap(find("canvas", "map"), select);
const [rooms, machines, viewers] = ["room", "machine", "viewer"].map((id) => find("select", id));
const filter = find("input", "filter");
let paused = false;

rooms.onchange = () => lookAt(rooms.value, 0);
machines.onchange = () => lookAt(address.Room, Number(machines.value));
viewers.onchange = () => (view.ViewAs = Number(viewers.value));
filter.oninput = () => (view.Filter = filter.value.trim());
find("button", "pause").onclick = () => order("pause", { Paused: !paused });
find("button", "step").onclick = () => order("pause", { Step: true });
Object.assign(find("a", "debugger"), debuggerLink());
find("button", "fit").onclick = () => map.fit();
for (const chosen of TOOLS) {
  find("button", `show-${chosen}`).onclick = () => {
    view.Profile = chosen === "scripts";
    for (const tool of TOOLS) {
      find("div", tool).hidden = tool !== chosen;
      find("button", `show-${tool}`).ariaPressed = String(tool === chosen);
    }
  };
}
poll();

/**
 * @param {string} room
 * @param {number} machine
 */
function lookAt(room, machine) {
  Object.assign(address, { Room: room, Machine: machine });
  view.Selected = view.ViewAs = 0; // an ID means something on one machine only
}

async function poll() {
  const asked = JSON.stringify(address);
  /** @type {State | undefined} */
  let state;
  try {
    if (!document.hidden) state = await post("state", view);
  } catch (error) {
    setText(find("span", "clock"), explain(error));
    if (error instanceof Refusal) lookAt("", 0); // the room may have ended
    return void setTimeout(poll, 10 * POLL_MILLISECONDS);
  }
  setTimeout(poll, POLL_MILLISECONDS);
  if (state && asked === JSON.stringify(address)) show(state, asked);
}

/**
 * @param {State} state
 * @param {string} machine tells one machine's figures from another's
 */
function show(state, machine) {
  const world = state.World;
  view.LogAfter = state.Log.at(-1)?.ID ?? view.LogAfter;
  showLog(state.Log);
  if (!state.Machines.some(({ ID }) => ID === address.Machine)) lookAt(address.Room, 0);
  offer(rooms, state.Rooms.map(({ Name, Playlist }) => [Name, `${Name} ${Playlist}`]), address.Room || state.Rooms[0].Name);
  offer(machines, state.Machines.map(({ ID, Name }) => [ID, Name]), address.Machine);
  find("label", "rooms").hidden = state.Rooms.length < 2;
  find("a", "play").href = linkTo("/", address.Room);
  paused = state.Paused;
  find("span", "paused").hidden = !paused;
  setText(find("button", "pause"), paused ? "Resume" : "Pause");
  if (!world) return setText(find("span", "clock"), state.Held ? "Stopped in the debugger" : "Loading…");

  setText(find("span", "clock"), `${world.Experience.Name} · ${world.NetMode} · frame ${world.Frame} · ${world.Time.toFixed(1)} s`);
  if (!world.Players.some(({ ID }) => ID === view.ViewAs)) view.ViewAs = 0;
  offer(viewers, [[0, "Nobody"], ...world.Players.map(({ ID, Name }) => [ID, Name])], view.ViewAs);
  viewers.disabled = address.Machine !== 0;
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
