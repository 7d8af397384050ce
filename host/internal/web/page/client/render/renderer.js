/** @import { Assets } from "../assets.js" */
/** @import { Renderer } from "../types.js" */
import { make } from "../dom.js";
import { followCamera } from "./camera.js";
import { Cues } from "./cues.js";
import { Effects } from "./effects.js";
import { Painter } from "./painter.js";
import { radiusOf, Scene } from "./scene.js";
import { hasSprite } from "./sprites.js";

/**
 * Makes the built-in renderer, which draws the world from above.
 * @param {{root: HTMLElement, assets: Assets}} page
 * @returns {Renderer}
 */
export function createRenderer({ root, assets }) {
  const canvas = root.appendChild(make("canvas", { role: "img", ariaLabel: "The game, seen from above" }));
  const scene = new Scene(canvas);
  const painter = new Painter(scene, assets);
  const cues = new Cues();
  const effects = new Effects();
  return {
    draw(screen, dt) {
      followCamera(scene, screen);
      effects.advance(screen, dt);
      painter.draw({ ...screen, Actors: [...screen.Actors, ...effects.actors()] });
      effects.drawParticles(scene);
      // Plain shapes all look alike, so a ring tells the player which is theirs.
      const pawn = screen.Actors.find((actor) => actor.ID === screen.Pawn);
      if (pawn && !pawn.Visuals?.some(hasSprite)) scene.ring(pawn.Location, radiusOf(pawn) + 4 / scene.scale, "#ffffffc0");
      cues.add(screen.Cues);
      cues.draw(scene, dt);
    },
    toWorld: (clientX, clientY) => scene.placeOf({ clientX, clientY }),
    toPage: (location) => scene.pointOf(location),
    dispose() {
      painter.dispose();
      canvas.remove();
    },
  };
}
