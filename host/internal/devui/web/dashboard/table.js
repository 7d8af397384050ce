import { make } from "/client/dom.js";

/** @typedef {{weight: number, cells: string[]}} Row */

/** The module before a class's name takes too much room, so only the tooltip has it. */
const MODULE = /^[\w./-]+:(?=[A-Za-z_])/;

/**
 * Makes a table whose first column has a bar behind it, as long as the row's weight.
 * @param {string[]} headings
 * @param {Row[]} rows
 */
export function table(headings, rows) {
  const heaviest = rows.reduce((most, row) => Math.max(most, row.weight), 0) || 1;
  const lines = rows.map(({ weight, cells }) => {
    const line = make("tr", {}, ...cells.map((cell) => make("td", { title: cell }, cell.replace(MODULE, ""))));
    line.style.setProperty("--share", `${(100 * weight) / heaviest}%`);
    return line;
  });
  return make("table", {}, make("tr", {}, ...headings.map((text) => make("th", { className: text.length > 8 ? "wide" : "" }, text))), ...lines);
}

/** @param {number} count */
export const bytes = (count) => (count < 1000 ? `${Math.round(count)} B` : count < 1e6 ? `${(count / 1e3).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`);
