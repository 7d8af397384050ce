/** @import { Source } from "./protocol.js" */
import { find, make, setText } from "/client/dom.js";
import { breakpoints, linesIn, toggle } from "./breakpoints.js";
import { ask, wireSource } from "./protocol.js";

const lines = find("div", "lines");
const files = find("select", "file");
const origin = find("p", "origin");

/** @type {{source: Source, text: string} | undefined} */
let shown;
/** The lines that show a breakpoint. */
let dotted = new Set([0]);

files.onchange = () => (location.hash = files.value);
breakpoints.addEventListener("change", showDots);

/** Fills the menu of files, and returns the first of the game's own scripts. */
export async function listFiles() {
  /** @type {{sources: Source[]}} */
  const { sources } = await ask("loadedSources");
  /** @param {string} name */
  const rank = (name) => (name.startsWith("scripts/std/") ? 2 : name.startsWith("scripts/") ? 0 : 1);
  const names = sources.map(({ name }) => name).sort((a, b) => rank(a) - rank(b));
  files.replaceChildren(...names.map((name) => make("option", { selected: name === shown?.source.name }, name)));
  return names[0];
}

/**
 * @param {Source} source
 * @param {number} line 0 for none
 * @param {"marked" | "current"} style a current line is where the game is stopped
 */
export async function open(source, line, style) {
  await load(source);
  unmark("marked");
  unmark(style);
  const row = lines.children[line - 1];
  row?.classList.add(style);
  const { top = 0, bottom = 0 } = row?.getBoundingClientRect() ?? {};
  const view = lines.getBoundingClientRect();
  if (top < view.top + 40 || bottom > view.bottom - 40) row?.firstElementChild?.scrollIntoView({ block: "center" });
}

/** @param {"marked" | "current"} style */
export const unmark = (style) => lines.querySelector(`.${style}`)?.classList.remove(style);

/** Shows the latest text of the open file, unless the game is stopped in the one that is shown. */
export async function refresh() {
  if (shown && !lines.querySelector(".current")) await load({ name: shown.source.name });
}

/** @param {Source} asked */
async function load(asked) {
  /** @type {(source: Source) => Promise<string>} */
  const read = async (source) => (await ask("source", { source: wireSource(source), sourceReference: 0 })).content;
  const text = await read(asked);
  // A file that is not on disk, such as one of std, comes by number even when it is the latest text.
  const isLatest = !asked.sourceReference || text === (await read({ name: asked.name }).catch(() => ""));
  const source = isLatest ? { name: asked.name } : asked;
  if (text !== shown?.text) {
    lines.replaceChildren(...text.split(/\r?\n/).map(rowOf));
    dotted.clear();
  }
  if (source.name !== shown?.source.name) lines.scrollTo(0, 0);
  shown = { source, text };
  files.value = source.name;
  origin.hidden = isLatest;
  setText(origin, "This is the text that runs here. The file has been saved since.");
  showDots();
}

/**
 * @param {string} text
 * @param {number} index
 */
function rowOf(text, index) {
  const onclick = () => shown && toggle(shown.source, index + 1);
  return make("div", { className: "line" }, make("button", { title: "Set or remove a breakpoint", tabIndex: -1, onclick }, String(index + 1)), text);
}

function showDots() {
  const wanted = shown ? linesIn(shown.source) : new Set();
  for (const line of [...dotted, ...wanted]) lines.children[line - 1]?.firstElementChild?.setAttribute("aria-pressed", String(wanted.has(line)));
  dotted = wanted;
}
