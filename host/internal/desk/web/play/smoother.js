// The game has a frame rate of its own, so the page draws a moment between two of its screens.

/** @import { Drawn, Screen, Vector } from "../types.js" */

/** A move of more metres than this in one frame is a teleport, and is not smoothed. */
const TELEPORT = 4;
/** How many of the game's frames the picture is behind the newest. */
const DELAY = 1.25;
/** The picture's clock jumps when it is wrong by more seconds than this. */
const JUMP = 0.3;

export class Smoother {
  /** @type {Screen[]} */
  screens = [];
  #time = 0;
  #interval = 1 / 30;

  /** @param {Screen} screen */
  add(screen) {
    const gap = screen.Time - (this.screens.at(-1)?.Time ?? Infinity);
    if (gap <= 0) this.screens = []; // a pause, or a new world
    else this.#interval += (Math.min(gap, JUMP) - this.#interval) * 0.1;
    if (this.screens.push(screen) > 8) this.screens.shift();
  }

  /**
   * @param {number} dt seconds since the last picture
   * @returns {Screen | undefined}
   */
  advance(dt) {
    const newest = this.screens.at(-1);
    if (!newest) return undefined;
    const error = newest.Time - DELAY * this.#interval - (this.#time += dt);
    this.#time += Math.abs(error) > JUMP ? error : error * Math.min(1, 4 * dt);
    const next = this.screens.findIndex((screen) => screen.Time > this.#time);
    if (next <= 0) return next === 0 ? this.screens[0] : newest;
    const [from, to] = [this.screens[next - 1], this.screens[next]];
    const share = (this.#time - from.Time) / (to.Time - from.Time);
    const before = new Map(from.Actors.map((actor) => [actor.ID, actor]));
    return {
      ...to,
      Camera: { ...to.Camera, Location: between(from.Camera.Location, to.Camera.Location, share) },
      Actors: to.Actors.map((actor) => actorBetween(before.get(actor.ID), actor, share)),
    };
  }
}

/**
 * @param {Vector} from
 * @param {Vector} to
 * @param {number} share
 * @returns {Vector}
 */
function between(from, to, share) {
  const [x, y, z] = [to.X - from.X, to.Y - from.Y, to.Z - from.Z];
  return Math.hypot(x, y) > TELEPORT ? to : { X: from.X + x * share, Y: from.Y + y * share, Z: from.Z + z * share };
}

/**
 * @param {Drawn | undefined} from
 * @param {Drawn} to
 * @param {number} share
 * @returns {Drawn}
 */
function actorBetween(from, to, share) {
  const before = from?.Visuals;
  if (!from || !before || before.length !== to.Visuals?.length) return to;
  const Visuals = to.Visuals.map((visual, i) => {
    const turn = ((((visual.Yaw - before[i].Yaw) % 360) + 540) % 360) - 180;
    return { ...visual, Location: between(before[i].Location, visual.Location, share), Yaw: before[i].Yaw + turn * share };
  });
  return { ...to, Location: between(from.Location, to.Location, share), Visuals };
}
