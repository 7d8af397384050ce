import { find, setText } from "/client/dom.js";

const BARS = 120;
/** The share of the graph's height at which the budget's line lies. */
const BUDGET_HEIGHT = 0.7;

const canvas = find("canvas", "frame-graph");

/**
 * Draws a bar for each of the latest frames, against the time that one may take.
 * @param {number[]} times in seconds, oldest first
 * @param {number} budget
 */
export function showFrameTimes(times, budget) {
  find("div", "frames").hidden = times.length === 0;
  if (times.length === 0) return;
  const [width, height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  times.forEach((time, i) => {
    const bar = Math.max(1, (time / budget) * BUDGET_HEIGHT * height);
    pen.fillStyle = time > budget ? "#ff7078" : "#55d68b";
    pen.fillRect(((BARS - times.length + i) * width) / BARS, height - bar, width / BARS, bar);
  });
  pen.fillStyle = "#ffc857";
  pen.fillRect(0, Math.round((1 - BUDGET_HEIGHT) * height), width, 1);

  /** @param {number} seconds */
  const ms = (seconds) => (seconds * 1000).toFixed(1);
  const [mean, worst] = [times.reduce((sum, time) => sum + time) / times.length, Math.max(...times)];
  const text = find("span", "frame-text");
  setText(text, `Frame ${ms(mean)} of ${ms(budget)} ms · worst ${ms(worst)}`);
  text.classList.toggle("over", worst > budget);
}
