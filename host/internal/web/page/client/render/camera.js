// Works out what a camera sees of the ground.

/** @import { Screen } from "../types.js" */
/** @import { Scene } from "./scene.js" */
import { clamp, RADIANS } from "./scene.js";

/** A camera that does not look down is shown from at least this many metres up. */
const LEVEL_CAMERA_HEIGHT = 12;
/** In metres: the least and the most that the shorter side of the window shows, and how far from the origin. */
const [LEAST_SPAN, MOST_SPAN, FARTHEST] = [0.1, 1e7, 1e9];

/**
 * The field of view spans the shorter side of the window.
 * @param {Scene} scene
 * @param {Screen} screen
 */
export function followCamera(scene, { Camera: camera, Map: map }) {
  const { Location, Rotation, FieldOfView } = camera;
  const [width, height] = [Math.max(1, scene.width), Math.max(1, scene.height)];
  const altitude = Math.max(Location.Z, Rotation.Pitch < -45 ? 1 : LEVEL_CAMERA_HEIGHT);
  const span = 2 * altitude * Math.tan((Math.min(170, FieldOfView || 90) * RADIANS) / 2);
  scene.scale = Math.min(width, height) / clamp(span, LEAST_SPAN, MOST_SPAN);
  scene.x = clamp(Location.X, -FARTHEST, FARTHEST);
  scene.y = clamp(Location.Y, -FARTHEST, FARTHEST);
  if (!map || map.Max.X <= map.Min.X || map.Max.Y <= map.Min.Y) return;

  const filling = Math.max(scene.scale, width / (map.Max.X - map.Min.X), height / (map.Max.Y - map.Min.Y));
  scene.scale += (Math.min(filling, Math.min(width, height) / LEAST_SPAN) - scene.scale) * camera.FillWindow;
  scene.x += (keptInside(scene.x, width / 2 / scene.scale, map.Min.X, map.Max.X) - scene.x) * camera.StayInMap;
  scene.y += (keptInside(scene.y, height / 2 / scene.scale, map.Min.Y, map.Max.Y) - scene.y) * camera.StayInMap;
}

/**
 * Returns the nearest middle for a view that stays between two edges, or their own middle if they are too close for that.
 * @param {number} middle
 * @param {number} half of the view
 * @param {number} low
 * @param {number} high
 */
function keptInside(middle, half, low, high) {
  // An edge gives way to a camera that has left the map, so that what it follows stays in view.
  const from = middle < low ? middle - Math.min(low - middle, half) : low;
  const to = middle > high ? middle + Math.min(middle - high, half) : high;
  return to - from < 2 * half ? (from + to) / 2 : clamp(middle, from + half, to - half);
}
