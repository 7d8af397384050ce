/** @import { Entry } from "../types.js" */
import { find, make, setText } from "/client/dom.js";
import { withPlaces } from "../places.js";

/** This many warnings and errors are kept, and this many other lines, so that a flood of those cannot push an error out. */
const MOST_LINES = 1000;

const log = find("div", "log");
const onlyProblems = find("input", "problems");
/** The lines of each sort, oldest first. @type {{troubles: HTMLElement[], chatter: HTMLElement[]}} */
let kept = { troubles: [], chatter: [] };
/** The count beside the latest line of each error. @type {Map<string, HTMLElement>} */
const counts = new Map();
/** @type {Set<string>} */
const rooms = new Set();
/** It is noted as the designer scrolls, since a hidden log cannot be measured. */
let follows = true;

log.onscroll = () => {
  if (log.clientHeight > 0) follows = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
};
new ResizeObserver(scrollToNewest).observe(log);
onlyProblems.onchange = () => {
  log.classList.toggle("problems", onlyProblems.checked);
  follows = true;
  scrollToNewest();
};
find("button", "clear").onclick = clearLog;

export function clearLog() {
  log.replaceChildren();
  kept = { troubles: [], chatter: [] };
  counts.clear();
  follows = true;
}

/** @param {{Room: string, Source: string, Message: string}} error */
const keyOf = ({ Room, Source, Message }) => JSON.stringify([Room, Source, Message]);

/**
 * @param {Entry[]} entries
 * @param {boolean} isReplay
 */
export function showLog(entries, isReplay) {
  for (const entry of entries) if (entry.Room) rooms.add(entry.Room);
  log.classList.toggle("rooms", rooms.size > 1 && !isReplay);
  append(entries.flatMap((entry) => (entry.Repeats && showCount(entry, entry.Repeats) ? [] : lineOf(entry, isReplay))));
}

/**
 * Shows how often an error has happened, and reports whether the log still has its line.
 * @param {{Room: string, Source: string, Message: string}} error
 * @param {number} times
 */
export function showCount(error, times) {
  const count = counts.get(keyOf(error));
  if (count) setText(count, `×${times}`);
  return count !== undefined;
}

/**
 * @param {Entry} entry
 * @param {boolean} isReplay
 */
function lineOf(entry, isReplay) {
  const { Level, Source, Room, Category, Message, Details, Traceback, Place, GameTime = 0, Repeats } = entry;
  /** @param {...(Node | string)} parts */
  const dim = (...parts) => make("span", { className: "dim" }, ...parts);
  const when = isReplay ? `frame ${entry.Frame ?? 0}` : new Date(entry.Time).toLocaleTimeString("en-GB");
  const who = [Source ? `[${Source}]` : Place && "[Server]", Place ? `${GameTime.toFixed(2)} s` : Category].filter(Boolean);
  const count = make("span", { className: "count" }, Repeats ? `×${Repeats}` : "");
  if (Level === "ERROR" || Repeats) {
    counts.set(keyOf(entry), count);
    if (counts.size > MOST_LINES) counts.delete(/** @type {string} */ (counts.keys().next().value));
  }
  return line(
    Level,
    dim(`${when} `, make("span", { className: "room" }, Room && `${Room} `), ...who.map((part) => `${part} `)),
    count,
    ...withPlaces(Message),
    dim(Details && ` ${Details}`, ...withPlaces(`${Place ? ` ${Place}` : ""}${Traceback && `\n${Traceback}`}`)),
  );
}

/**
 * @param {string} level
 * @param {...(Node | string)} parts
 */
export const line = (level, ...parts) => make("div", { className: `entry ${level}` }, ...parts);

/**
 * @param {HTMLElement[]} lines
 * @param {{follow?: boolean}} [options] follow goes back to the newest line
 */
export function append(lines, { follow = false } = {}) {
  if (lines.length === 0) return;
  log.append(...lines);
  for (const added of lines) {
    const sort = added.matches(".WARN, .ERROR") ? kept.troubles : kept.chatter;
    if (sort.push(added) > MOST_LINES) sort.shift()?.remove();
  }
  follows ||= follow;
  scrollToNewest();
}

function scrollToNewest() {
  if (follows) log.scrollTop = log.scrollHeight;
}
