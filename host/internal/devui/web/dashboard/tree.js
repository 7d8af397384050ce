/** @import { Actor, World } from "../types.js" */
import { arrange, fill, find, make, setText } from "/client/dom.js";
import { teamColor } from "/client/render/scene.js";

const HOLD_MILLISECONDS = 1000;

/** @type {Map<number, HTMLButtonElement>} */
let rows = new Map();
let revealed = 0;
let pointerMovedAt = -Infinity;

find("div", "tree").onpointermove = () => (pointerMovedAt = performance.now());

/**
 * Lists each actor under its owner. What a map placed and never sends comes last.
 * @param {World} world
 * @param {number} selected
 * @param {(id: number) => void} select
 */
export function showTree({ Actors, ActorCount }, selected, select) {
  const tree = find("div", "tree");
  // Bullets come and go too fast to aim at a row, so the rows keep their places under a moving pointer.
  if (performance.now() - pointerMovedAt < HOLD_MILLISECONDS && selected === revealed) return;
  const listed = new Set(Actors.map((actor) => actor.ID));
  /** @type {Map<number, Actor[]>} */
  const owned = new Map();
  for (const actor of Actors) {
    const owner = listed.has(actor.Owner) ? actor.Owner : 0;
    if (!owned.get(owner)?.push(actor)) owned.set(owner, [actor]);
  }
  const old = rows;
  rows = new Map();
  /** @type {(actor: Actor, depth: number) => void} */
  const list = (actor, depth) => {
    const row = old.get(actor.ID) ?? make("button", { onclick: () => select(actor.ID) });
    rows.set(actor.ID, row);
    update(row, actor, { depth, isSelected: actor.ID === selected });
    for (const child of owned.get(actor.ID) ?? []) list(child, depth + 1);
  };
  /** @param {Actor} actor */
  const isScenery = (actor) => Number(roleWord(actor) === "local" && Boolean(actor.Location.X || actor.Location.Y));
  for (const root of (owned.get(0) ?? []).sort((a, b) => isScenery(a) - isScenery(b))) list(root, 0);
  arrange(tree, [...rows.values()]);
  setText(find("span", "count"), ActorCount > Actors.length ? `first ${Actors.length} of ${ActorCount}` : String(ActorCount));
  if (revealed !== selected) rows.get((revealed = selected))?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLButtonElement} row
 * @param {Actor} actor
 * @param {{depth: number, isSelected: boolean}} place
 */
function update(row, actor, { depth, isSelected }) {
  fill(row, [actor.Label, actor.Name, actor.Team, actor.Withheld, roleWord(actor), depth, isSelected], () => {
    Object.assign(row, { className: actor.Withheld ? "row withheld" : "row", ariaPressed: String(isSelected), title: actor.Withheld ? `Withheld, since ${actor.Withheld}` : actor.Class });
    row.style.paddingLeft = `${10 + 13 * Math.min(depth, 8)}px`;
    const dot = make("span", { className: "dot" });
    dot.style.background = teamColor(actor.Team);
    const note = actor.Label ? make("span", { className: "player" }, actor.Label) : make("span", { className: "dim" }, roleWord(actor));
    return [dot, make("span", { className: "name" }, actor.Name), note];
  });
}

/**
 * Returns the role that an actor has on a client, or "local" for one that does not replicate.
 * @param {Actor} actor
 */
function roleWord({ Role, RemoteRole }) {
  const role = Role.endsWith("Proxy") ? Role : RemoteRole;
  return role.endsWith("Proxy") ? role.replace("Proxy", "").toLowerCase() : "local";
}
