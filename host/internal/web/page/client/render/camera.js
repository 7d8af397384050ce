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
export function followCamera(scene, { Camera: camera }) {
  const { Location, Rotation, FieldOfView } = camera;
  const [width, height] = [Math.max(1, scene.width), Math.max(1, scene.height)];
  const altitude = Math.max(Location.Z, Rotation.Pitch < -45 ? 1 : LEVEL_CAMERA_HEIGHT);
  const span = 2 * altitude * Math.tan((Math.min(170, FieldOfView || 90) * RADIANS) / 2);
  scene.scale = Math.min(width, height) / clamp(span, LEAST_SPAN, MOST_SPAN);
  scene.x = clamp(Location.X, -FARTHEST, FARTHEST);
  scene.y = clamp(Location.Y, -FARTHEST, FARTHEST);
}
