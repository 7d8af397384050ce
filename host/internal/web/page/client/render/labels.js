// Writes the labels of visuals, over everything else.

/** @import { Vector } from "../types.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{text: string, place: Vector, clearance: number, opacity: number}} Label Its clearance is the metres to stay above its place. */

/** The height of a label, and about half the width of a letter, in CSS pixels. */
const LINE = 14;
const HALF_LETTER = 3.6;
/** Text is slow to draw, and more than this could not be read. */
const MOST_LABELS = 300;
const MOST_LETTERS = 6000;
/** In CSS pixels to a metre. */
const SMALLEST_SCALE = 6;

/**
 * A label that would cover another goes a line higher.
 * @param {Scene} scene
 * @param {Label[]} labels
 */
export function drawLabels(scene, labels) {
  const { scale } = scene;
  if (scale < SMALLEST_SCALE) return;
  /** In CSS pixels. @type {{x: number, y: number, reach: number}[]} */
  const written = [];
  let letters = 0;
  for (const { text, place, clearance, opacity } of labels.slice(0, MOST_LABELS)) {
    letters += text.length;
    if (letters > MOST_LETTERS) break;
    const lift = clearance > 0 ? clearance * scale + LINE : 0;
    const box = { x: place.X * scale, y: place.Y * scale - lift, reach: HALF_LETTER * text.length };
    for (let tries = 0; tries < 3; tries++) {
      const covered = written.find(({ x, y, reach }) => Math.abs(x - box.x) < reach + box.reach && Math.abs(y - box.y) < LINE - 1);
      if (!covered) break;
      box.y = covered.y - LINE;
    }
    written.push(box);
    scene.pen.globalAlpha = opacity;
    scene.text(text, place, place.Y * scale - box.y, "#e4e9f2");
  }
}
