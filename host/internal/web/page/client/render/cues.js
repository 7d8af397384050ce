// A cue that the game gives no effect is a burst, whose colour comes from its tag.

/** @import { Cue } from "../types.js" */
/** @import { Scene } from "./scene.js" */

const LIFETIME = 0.55;
const SPARKS = 9;

/** @type {[RegExp, number][]} */
const HUES = [[/hurt|hit|damage|death|die/i, 355], [/explo|fire|shot/i, 30], [/pickup|heal/i, 140]];

export class Cues {
  /** @type {{cue: Cue, age: number}[]} */
  #playing = [];
  #lastID = 0;

  /** @param {Cue[]} cues */
  add(cues) {
    for (const cue of cues) if (cue.ID > this.#lastID && cue.Age < LIFETIME && !cue.HasEffect) this.#playing.push({ cue, age: 0 });
    this.#lastID = cues.at(-1)?.ID ?? 0;
    this.#playing = this.#playing.slice(-256);
  }

  /**
   * @param {Scene} scene
   * @param {number} dt
   */
  draw(scene, dt) {
    this.#playing = this.#playing.filter((burst) => (burst.age += dt) < LIFETIME);
    const { pen } = scene;
    for (const { cue, age } of this.#playing) {
      const left = 1 - age / LIFETIME;
      const isBlast = /explo/i.test(cue.Tag);
      const radius = (isBlast ? Math.abs(cue.Magnitude) : 1) * (1 - 0.8 * left ** 3);
      const hue = HUES.find(([words]) => words.test(cue.Tag))?.[1] ?? [...cue.Tag].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 360, 0);
      const color = (pen.fillStyle = `hsl(${hue} 100% 68%)`);
      pen.globalAlpha = left;
      scene.ring(cue.Location, radius, color, { width: 1 + 3 * left });
      pen.globalAlpha = left * left * 0.35;
      pen.fill();
      pen.globalAlpha = left;
      for (let i = 0; i < SPARKS; i++) {
        const [angle, reach] = [cue.ID + i * 2.4, radius * (1 + (i % 3) * 0.25)];
        pen.fillRect(cue.Location.X + Math.cos(angle) * reach - 0.05, cue.Location.Y + Math.sin(angle) * reach - 0.05, 0.1, 0.1);
      }
    }
    pen.globalAlpha = 1;
  }
}
