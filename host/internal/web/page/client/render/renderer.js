/** @import { Camera, Renderer } from "../types.js" */
import { make } from "../dom.js";
import { Cues } from "./cues.js";
import { radiusOf, Scene } from "./scene.js";

/** A camera that does not look down is shown from at least this many metres up. */
const LEVEL_CAMERA_HEIGHT = 12;

/**
 * Makes the built-in renderer, which draws the world from above.
 * @param {{root: HTMLElement}} page
 * @returns {Renderer}
 */
export function createRenderer({ root }) {
  const canvas = root.appendChild(make("canvas", { role: "img", ariaLabel: "The game, seen from above" }));
  const scene = new Scene(canvas);
  const cues = new Cues();
  return {
    draw(screen, dt) {
      follow(scene, screen.Camera);
      scene.begin();
      scene.drawActors(screen.Actors);
      const pawn = screen.Actors.find((actor) => actor.ID === screen.Pawn);
      if (pawn) scene.ring(pawn.Location, radiusOf(pawn) + 4 / scene.scale, "#ffffffc0");
      cues.add(screen.Cues);
      cues.draw(scene, dt);
    },
    toWorld: (clientX, clientY) => scene.placeOf({ clientX, clientY }),
    toPage({ X, Y }) {
      const box = canvas.getBoundingClientRect();
      return { x: box.left + box.width / 2 + (X - scene.x) * scene.scale, y: box.top + box.height / 2 + (Y - scene.y) * scene.scale };
    },
    dispose: () => canvas.remove(),
  };
}

/**
 * The field of view spans the shorter side of the window.
 * @param {Scene} scene
 * @param {Camera} camera
 */
function follow(scene, { Location, Rotation, FieldOfView }) {
  const height = Math.max(Location.Z, Rotation.Pitch < -45 ? 1 : LEVEL_CAMERA_HEIGHT);
  const span = 2 * height * Math.tan((Math.min(170, FieldOfView || 90) * Math.PI) / 360);
  Object.assign(scene, { x: Location.X, y: Location.Y, scale: Math.max(1, Math.min(scene.width, scene.height)) / span });
}
