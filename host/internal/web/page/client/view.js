// Keeps the page's copy of the game's screen, from the frames that host/internal/viewport encodes.

/** @import { Cue, Drawn, Effect, Ending, Screen, Status, Vector, Visual, Widget } from "./types.js" */

/**
 * @typedef {object} Changes
 * @property {Partial<Status>} [Status]
 * @property {Partial<Screen> | null} Screen
 * @property {{ID: number, Name: string, Class: string, Team: number, Visuals: (Visual | null)[]}[]} [Actors]
 * @property {number[]} [Removed]
 * @property {(Widget | number)[]} [Widgets]
 * @property {Cue[]} [Cues]
 * @property {Effect[]} [Effects]
 */
/** @typedef {{changes: Changes, poses: Float64Array}} Frame */

/** Seconds for which the screen keeps a cue or an effect, as the game does. */
const EVENT_LIFETIME = 2;

/**
 * @param {ArrayBuffer} buffer
 * @returns {Frame}
 */
export function decodeFrame(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return { changes: JSON.parse(text), poses: new Float64Array(buffer, Math.ceil((4 + length) / 8) * 8) };
}

/** One stay in a game, from the join to its ending. */
export class View {
  /** @type {Status} */
  status = {
    Player: "", Experience: "", Room: "", Token: "", Controller: 0, Controls: null, Assets: null,
    RoundTrip: 0, Paused: false, TimeDilation: 1, Silent: false, Resuming: false, Transferring: false, Host: null, Ended: null,
  };
  /** It is undefined while the player is not in the game. @type {Screen | undefined} */
  screen;
  /** @type {Map<number, Drawn>} */
  #actors = new Map();
  /** @type {(ending: Ending) => void} */
  #resolve = () => {};
  /** @type {Promise<Ending>} */
  ended = new Promise((resolve) => (this.#resolve = resolve));

  /** @param {Ending} ending */
  end(ending) {
    this.#resolve((this.status.Ended ??= ending));
  }

  /** @param {Frame} frame */
  apply({ changes, poses }) {
    Object.assign(this.status, changes.Status);
    if (this.status.Ended) return this.end(this.status.Ended);
    if (!changes.Screen) {
      this.screen = undefined;
      return this.#actors.clear();
    }
    // The first frame of a screen has all of its fields.
    const screen = (this.screen ??= /** @type {Screen} */ (/** @type {unknown} */ ({ Actors: [], Widgets: [], Cues: [], Effects: [] })));
    const elapsed = (changes.Screen.Time ?? screen.Time) - screen.Time;
    Object.assign(screen, changes.Screen);
    this.#applyActors(screen, changes);
    this.#applyPoses(poses);
    if (changes.Widgets) screen.Widgets = mergeWidgets(screen.Widgets, changes.Widgets);
    screen.Cues = [...age(screen.Cues, elapsed), ...(changes.Cues ?? [])];
    screen.Effects = [...age(screen.Effects, elapsed), ...(changes.Effects ?? [])];
  }

  /**
   * @param {Screen} screen
   * @param {Changes} changes
   */
  #applyActors(screen, { Actors = [], Removed = [] }) {
    if (Actors.length + Removed.length === 0) return;
    for (const id of Removed) this.#actors.delete(id);
    for (const change of Actors) {
      const before = this.#actors.get(change.ID)?.Visuals ?? [];
      const Visuals = change.Visuals.map((visual, i) => visual ?? before[i]);
      this.#actors.set(change.ID, { ...change, Location: { X: 0, Y: 0, Z: 0 }, Visuals });
    }
    screen.Actors = [...this.#actors.values()].sort((a, b) => a.ID - b.ID);
  }

  /** @param {Float64Array} poses */
  #applyPoses(poses) {
    let at = 0;
    /** @param {Vector} location */
    const read = (location) => {
      location.X = poses[at++];
      location.Y = poses[at++];
      location.Z = poses[at++];
    };
    while (at < poses.length) {
      const actor = /** @type {Drawn} */ (this.#actors.get(poses[at++]));
      read(actor.Location);
      for (const visual of actor.Visuals ?? []) {
        read(visual.Location);
        visual.Yaw = poses[at++];
      }
    }
  }
}

/**
 * @param {Widget[]} before
 * @param {(Widget | number)[]} list has only the ID of a widget that is as it was
 */
function mergeWidgets(before, list) {
  const byID = new Map(before.map((widget) => [widget.ID, widget]));
  return list.map((entry) => (typeof entry === "number" ? /** @type {Widget} */ (byID.get(entry)) : entry));
}

/**
 * @template {Cue | Effect} Event
 * @param {Event[]} events
 * @param {number} elapsed is below 0 in a new world, which has none of the old one's
 */
function age(events, elapsed) {
  for (const event of events) event.Age += elapsed;
  return elapsed < 0 ? [] : events.filter((event) => event.Age < EVENT_LIFETIME);
}
