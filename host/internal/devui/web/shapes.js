// Draws debug shapes, for Play and for the dashboard's map. It needs only a renderer's toPage, so it works in 3D too.

/** @import { Vector } from "/client/types.js" */
/** @import { Shape } from "./types.js" */
/** @typedef {(location: Vector) => {x: number, y: number} | undefined} ToPage */

const CIRCLE_SIDES = 32;
/** In CSS pixels. */
const ARROW_HEAD = 10;
const ORIGIN = { X: 0, Y: 0, Z: 0 };

/**
 * Draws over what the canvas has.
 * @param {HTMLCanvasElement} canvas
 * @param {Shape[]} shapes
 * @param {ToPage} toPage
 */
export function drawShapes(canvas, shapes, toPage) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const box = canvas.getBoundingClientRect();
  const density = canvas.width / box.width;
  pen.save();
  pen.setTransform(density, 0, 0, density, -box.left * density, -box.top * density);
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  for (const shape of shapes) {
    if (shape.Kind === "String") drawText(pen, shape, toPage);
    else drawOutline(pen, shape, toPage);
  }
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Shape} shape
 * @param {ToPage} toPage
 */
function drawText(pen, { Location, Text = "", Color }, toPage) {
  const point = toPage(Location);
  if (!point) return;
  Object.assign(pen, { lineWidth: 3, strokeStyle: "#0d111ad0", fillStyle: Color });
  pen.strokeText(Text, point.x, point.y);
  pen.fillText(Text, point.x, point.y);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Shape} shape
 * @param {ToPage} toPage
 */
function drawOutline(pen, shape, toPage) {
  pen.beginPath();
  for (const line of linesOf(shape)) {
    const points = line.map(toPage);
    // A place behind the camera has no point, and breaks the line.
    points.forEach((point, i) => point && (points[i - 1] ? pen.lineTo(point.x, point.y) : pen.moveTo(point.x, point.y)));
    const [from, to] = points;
    if (shape.Kind !== "Arrow" || !from || !to) continue;
    const backwards = Math.atan2(from.y - to.y, from.x - to.x);
    for (const angle of [backwards - 0.45, backwards + 0.45]) {
      pen.moveTo(to.x, to.y);
      pen.lineTo(to.x + ARROW_HEAD * Math.cos(angle), to.y + ARROW_HEAD * Math.sin(angle));
    }
  }
  Object.assign(pen, { lineWidth: 2, strokeStyle: shape.Color });
  pen.stroke();
}

/**
 * @param {Shape} shape
 * @returns {Vector[][]} each a line through some places in the world
 */
function linesOf({ Kind, Location, End = ORIGIN, Radius = 0, Size = ORIGIN, Yaw = 0 }) {
  /** @type {(x: number, y: number, z: number, angle: number) => Vector} */
  const at = (x, y, z, angle) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return { X: Location.X + x * cos - y * sin, Y: Location.Y + x * sin + y * cos, Z: Location.Z + z };
  };
  if (Kind === "Circle") return [Array.from({ length: CIRCLE_SIDES + 1 }, (_, i) => at(Radius, 0, 0, (2 * Math.PI * i) / CIRCLE_SIDES))];
  if (Kind !== "Box") return [[Location, End]];
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]];
  const [bottom, top] = [-1, 1].map((z) => corners.map(([x, y]) => at((x * Size.X) / 2, (y * Size.Y) / 2, (z * Size.Z) / 2, (Yaw * Math.PI) / 180)));
  return [bottom, top, ...bottom.slice(1).map((corner, i) => [corner, top[i + 1]])];
}
