// What the parts of the page that play effects have in common.

/** @import { Effect, Screen, Vector } from "./types.js" */
import { teamColor } from "./render/scene.js";

/** An effect that is older than this when the page first sees it, as after a hidden tab, is not played. */
const STALE_SECONDS = 0.5;

/** Picks out the effects of a screen that have not been played. */
export class NewEffects {
  /** @type {WeakSet<Effect>} */
  #seen = new WeakSet();

  /** @param {Screen} screen */
  take({ Effects }) {
    const unseen = Effects.filter((effect) => !this.#seen.has(effect));
    for (const effect of unseen) this.#seen.add(effect);
    return unseen.filter(({ Age }) => Age < STALE_SECONDS);
  }
}

/**
 * Returns how much of a sound or a shake reaches the player, from 0 to 1.
 * @param {Screen} screen
 * @param {Vector | undefined} location
 * @param {number} range 0 reaches everywhere
 */
export function reach({ Listener }, location, range) {
  if (!location || range === 0) return 1;
  const distance = Math.hypot(location.X - Listener.X, location.Y - Listener.Y, location.Z - Listener.Z);
  return Math.max(0, 1 - distance / range) ** 2;
}

/**
 * @param {Effect} effect
 * @param {string} color of one of its parts
 */
export const colorOf = (effect, color) => (color === "team" ? teamColor(effect.Team) : color);
