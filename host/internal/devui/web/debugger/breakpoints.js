/** @import { Placement, Source } from "./protocol.js" */
import { arrange, find, make, setText } from "/client/dom.js";
import { writeError } from "./output.js";
import { ask, isSameSource, on, wireSource } from "./protocol.js";

/** @typedef {{source: Source, line: number, condition: string, logMessage: string, id?: number, problem?: string}} Breakpoint */

const STORAGE_KEY = "breakpoints";
/** @type {Breakpoint[]} */
let all = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
/** A row is kept, so that its fields keep the focus. @type {WeakMap<Breakpoint, ReturnType<typeof rowOf>>} */
const rows = new WeakMap();

/** Fires "change" whenever linesIn may give something else. */
export const breakpoints = new EventTarget();

on("breakpoint", (/** @type {{breakpoint: Placement}} */ { breakpoint }) => {
  for (const moved of all) if (moved.id === breakpoint.id) moved.line = breakpoint.line;
  show();
});

/** @param {Source} source */
const allIn = (source) => all.filter((breakpoint) => isSameSource(breakpoint.source, source));

/** @param {Source} source */
export const linesIn = (source) => new Set(allIn(source).map(({ line }) => line));

/**
 * @param {Source} source
 * @param {number} line
 */
export function toggle(source, line) {
  const present = allIn(source).find((breakpoint) => breakpoint.line === line);
  all = present ? all.filter((other) => other !== present) : [...all, { source, line, condition: "", logMessage: "" }];
  return send(source);
}

/** Sets those that the tab had before it was reloaded. */
export function restore() {
  return Promise.all([...new Set(all.map(({ source }) => source.name))].map((name) => send({ name })));
}

/** @param {Source} source */
async function send(source) {
  const sent = allIn(source);
  try {
    /** @type {{breakpoints: Placement[]}} */
    const answer = await ask("setBreakpoints", {
      source: wireSource(source),
      breakpoints: sent.map(({ line, condition, logMessage }) => ({ line, condition, logMessage })),
    });
    answer.breakpoints.forEach(({ id, line, message }, i) => Object.assign(sent[i], { id, line, problem: message }));
  } catch (error) {
    all = all.filter((breakpoint) => !sent.includes(breakpoint));
    writeError(error);
  }
  // A click on a line without code leads to the next one, which may have a breakpoint already.
  const twin = allIn(source).findLast((a, i, others) => others.findIndex((b) => a.line === b.line) < i);
  if (!twin) return show();
  all = all.filter((other) => other !== twin);
  await send(source);
}

function show() {
  // The number of an older text means nothing to the next session.
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(all.filter(({ source }) => !source.sourceReference)));
  const shown = all.map((breakpoint) => {
    const row = rows.get(breakpoint) ?? rowOf(breakpoint);
    rows.set(breakpoint, row);
    setText(row.link, `${breakpoint.source.name}:${breakpoint.line}`);
    row.link.href = `#${row.link.textContent}`;
    setText(row.problem, breakpoint.problem ?? "");
    return row.root;
  });
  arrange(find("div", "breakpoints"), shown);
  breakpoints.dispatchEvent(new Event("change"));
}

/** @param {Breakpoint} breakpoint */
function rowOf(breakpoint) {
  /** @type {(name: "condition" | "logMessage", placeholder: string, title: string) => HTMLInputElement} */
  const field = (name, placeholder, title) => {
    const input = make("input", { name, placeholder, title, ariaLabel: placeholder, value: breakpoint[name], spellcheck: false });
    input.onchange = () => {
      breakpoint[name] = input.value.trim();
      send(breakpoint.source);
    };
    return input;
  };
  const link = make("a");
  const problem = make("p", { className: "error" });
  const remove = make("button", { title: "Remove", onclick: () => toggle(breakpoint.source, breakpoint.line) }, "×");
  const root = make(
    "div",
    { className: "breakpoint" },
    make("div", {}, link, remove),
    field("condition", "Condition", "Stops only if this is true, such as: self.Health < 10"),
    field("logMessage", "Log instead", "Writes this and does not stop, such as: health is {self.Health}"),
    problem,
  );
  return { root, link, problem };
}
