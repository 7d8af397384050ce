// A client in the host has a frame rate of its own, so the page shows a moment between two of its frames.

/** @import { Vector } from "/client/types.js" */
/** @import { Frame, View } from "/client/view.js" */

/** A move of more metres than this in one frame is a teleport, and is not smoothed. */
const TELEPORT = 4;
/** How many of the game's frames the picture is behind the newest. */
const DELAY = 1.25;
/** The picture's clock jumps when it is wrong by more seconds than this. */
const JUMP = 0.3;
/** No more frames than this wait, as they would in a hidden tab. */
const MOST_WAITING = 8;

/** @typedef {{Location: Vector, Yaw?: number}} Placed an actor, a visual or the camera */
/** @typedef {Vector & {Yaw: number}} Pose */

export class Smoother {
  /** Frames that have come and are not yet due, each with its game time. @type {{frame: Frame, time: number}[]} */
  #waiting = [];
  /** What moves between the last two frames that were applied. @type {{placed: Placed, from: Pose, to: Pose}[]} */
  #moves = [];
  /** The game times of those two frames, of the newest that has come, and of the picture. */
  #times = { from: 0, to: 0, newest: Infinity, shown: 0 };
  #interval = 1 / 30;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
  }

  /** @param {Frame} frame */
  add(frame) {
    const time = frame.changes.Screen?.Time ?? this.#times.newest;
    const gap = time - this.#times.newest;
    this.#times.newest = time;
    this.#waiting.push({ frame, time });
    if (gap > 0) this.#interval += (Math.min(gap, JUMP) - this.#interval) * 0.1;
    // Where no time has passed there is nothing to smooth: a pause, a new world, or no screen at all.
    while (this.#waiting.length > (gap > 0 ? MOST_WAITING : 0)) this.#applyNext();
    if (!(gap > 0)) this.#finishMoves();
  }

  /** @param {number} dt seconds since the last picture */
  advance(dt) {
    const times = this.#times;
    if (!Number.isFinite(times.newest)) return;
    times.shown += dt * this.view.status.TimeDilation;
    const error = times.newest - DELAY * this.#interval - times.shown;
    times.shown += Math.abs(error) > JUMP ? error : error * Math.min(1, 4 * dt);
    while (this.#waiting.length > 0 && times.to <= times.shown) this.#applyNext();
    this.#blend(times.to > times.from ? Math.max(0, Math.min(1, (times.shown - times.from) / (times.to - times.from))) : 1);
  }

  #applyNext() {
    const { frame, time } = /** @type {{frame: Frame, time: number}} */ (this.#waiting.shift());
    this.#finishMoves();
    const before = new Map([...this.#everything()].map(([key, placed]) => [key, poseOf(placed)]));
    this.view.apply(frame);
    Object.assign(this.#times, { from: this.#times.to, to: time });
    for (const [key, placed] of this.#everything()) {
      const [from, to] = [before.get(key), poseOf(placed)];
      if (from && Math.hypot(to.X - from.X, to.Y - from.Y) <= TELEPORT) this.#moves.push({ placed, from, to });
    }
  }

  /**
   * Gives all that has a place, under a key that outlasts a change of its look.
   * @returns {Generator<[string, Placed]>}
   */
  *#everything() {
    if (!this.view.screen) return;
    yield ["camera", this.view.screen.Camera];
    for (const { ID, Location } of this.view.screen.Widgets) if (Location) yield [`widget ${ID}`, { Location }];
    for (const actor of this.view.screen.Actors) {
      yield [`${actor.ID}`, actor];
      for (const [i, visual] of actor.Visuals?.entries() ?? []) yield [`${actor.ID} ${i} of ${actor.Visuals?.length}`, visual];
    }
  }

  #finishMoves() {
    this.#blend(1);
    this.#moves = [];
  }

  /** @param {number} share */
  #blend(share) {
    const left = 1 - share;
    for (const { placed, from, to } of this.#moves) {
      placed.Location.X = to.X - (to.X - from.X) * left;
      placed.Location.Y = to.Y - (to.Y - from.Y) * left;
      placed.Location.Z = to.Z - (to.Z - from.Z) * left;
      const turn = ((((to.Yaw - from.Yaw) % 360) + 540) % 360) - 180;
      if (placed.Yaw !== undefined) placed.Yaw = to.Yaw - turn * left;
    }
  }
}

/**
 * @param {Placed} placed
 * @returns {Pose}
 */
const poseOf = ({ Location: { X, Y, Z }, Yaw = 0 }) => ({ X, Y, Z, Yaw });
