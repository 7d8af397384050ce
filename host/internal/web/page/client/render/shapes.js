// Draws the visuals that have no sprite.

/** @import { Visual } from "../types.js" */
/** @import { Scene } from "./scene.js" */
import { RADIANS, TURN } from "./scene.js";

/** In metres. A canvas works in 32-bit floats, and draws nothing of a shape that is too large for them. */
export const LARGEST = 1e6;

const BOX = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const TRIANGLE = [[1, 0], [-1, 1], [-1, -1]];

/**
 * @param {Scene} scene
 * @param {Visual} visual
 * @param {string} color
 * @param {number} opacity
 */
export function drawShape(scene, visual, color, opacity) {
  const { pen } = scene;
  scene.useMetres();
  if (!trace(pen, visual)) return;
  const isRing = visual.Shape === "Ring";
  pen.globalAlpha = opacity * (isRing ? 0.12 : 1);
  pen.fillStyle = color;
  pen.fill();
  pen.globalAlpha = opacity;
  pen.lineJoin = "round";
  pen.lineWidth = (isRing ? 3 : 1.5) / scene.scale;
  pen.strokeStyle = isRing ? color : "#ffffff48";
  pen.stroke();
}

/**
 * @param {Scene} scene
 * @param {Visual} visual
 * @param {number} opacity
 */
export function drawShadow(scene, visual, opacity) {
  if (visual.Opacity < 1 || visual.Shape === "Ring") return;
  const { pen } = scene;
  scene.useMetres();
  pen.translate(0.08, 0.13);
  pen.fillStyle = "#05070c";
  pen.globalAlpha = 0.45 * opacity;
  if (trace(pen, visual)) pen.fill();
}

/**
 * Makes a visual's outline the pen's path, if it has one.
 * @param {CanvasRenderingContext2D} pen
 * @param {Visual} visual
 */
function trace(pen, { Shape, Location, Yaw, Size, Points }) {
  const x = Math.min(Math.abs(Size.X), LARGEST) / 2;
  const y = Math.min(Math.abs(Size.Y), LARGEST) / 2;
  const angle = (Yaw % 360) * RADIANS;
  pen.beginPath();
  if (Shape === "Circle" || Shape === "Ring") {
    pen.ellipse(Location.X, Location.Y, x, y, angle, 0, TURN);
  } else if (Shape === "Box" || Shape === "Triangle") {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (const [i, j] of Shape === "Box" ? BOX : TRIANGLE) {
      pen.lineTo(Location.X + i * x * cos - j * y * sin, Location.Y + i * x * sin + j * y * cos);
    }
  } else if (Points) {
    for (const point of Points) pen.lineTo(point.X, point.Y);
  } else {
    return false;
  }
  pen.closePath();
  return true;
}
