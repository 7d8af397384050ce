// Draws the sprites and the particles of effects.

/** @import { Drawn, Effect, Particles, Screen, SpriteEffect, Vector, Visual } from "../types.js" */
/** @import { Scene } from "./scene.js" */
import { colorOf, NewEffects } from "../effects.js";
import { RADIANS } from "./scene.js";

/** Past these the oldest end early, so that no game can freeze the page. */
const MOST_SPRITES = 200;
const MOST_BURSTS = 100;

export class Effects {
  #newEffects = new NewEffects();
  /** @type {{actor: Drawn, visual: Visual, sprite: SpriteEffect, age: number}[]} */
  #sprites = [];
  /** @type {{effect: Effect, location: Vector, particles: Particles, age: number, seed: number}[]} */
  #bursts = [];

  /**
   * Starts the screen's new effects, and moves the others on.
   * @param {Screen} screen
   * @param {number} dt
   */
  advance(screen, dt) {
    for (const part of [...this.#sprites, ...this.#bursts]) part.age += dt;
    for (const effect of this.#newEffects.take(screen)) {
      const location = effect.Location ?? screen.Listener;
      if (effect.Sprite) this.#addSprite(effect, effect.Sprite, location);
      for (const particles of effect.Particles ?? []) this.#bursts.push({ effect, location, particles, age: 0, seed: Math.random() });
    }
    this.#sprites = this.#sprites.filter(({ sprite, age }) => age < sprite.Duration).slice(-MOST_SPRITES);
    this.#bursts = this.#bursts.filter(({ particles, age }) => age < particles.Duration).slice(-MOST_BURSTS);
    for (const { visual, sprite, age } of this.#sprites) {
      const share = age / sprite.Duration;
      visual.Size.X = visual.Size.Y = sprite.Size * (1 + (sprite.Grow - 1) * easeOut(share));
      visual.Opacity = sprite.Fade ? 1 - share : 1;
      visual.AnimationStart = screen.Time - age;
    }
  }

  /**
   * @param {Effect} effect
   * @param {SpriteEffect} sprite
   * @param {Vector} Location
   */
  #addSprite({ Yaw, Team }, sprite, Location) {
    const { File, Sheet, Animation, Tint, Layer, Turns } = sprite;
    const visual = { Shape: "None", Sprite: File, Sheet, Animation, Tint, Layer, Location, Yaw: Turns ? Yaw : 0, Size: { X: 0, Y: 0, Z: 0 }, Opacity: 1 };
    this.#sprites.push({ actor: { ID: 0, Name: "", Class: "", Team, Location, Visuals: [visual] }, visual, sprite, age: 0 });
  }

  /** Returns the sprites as actors, to be drawn in order among the others. */
  actors() {
    return this.#sprites.map(({ actor }) => actor);
  }

  /** @param {Scene} scene */
  drawParticles({ pen }) {
    for (const { effect, location, particles, age, seed } of this.#bursts) {
      const share = age / particles.Duration;
      // A particle slows evenly to a stop, so it goes half as far as its first speed would take it.
      const farthest = ((particles.Speed * particles.Duration) / 2) * easeOut(share);
      const size = particles.Size * (1 - share / 2);
      pen.fillStyle = colorOf(effect, particles.Color);
      pen.globalAlpha = Math.min(1, 2 * (1 - share));
      for (let i = 0; i < particles.Count; i++) {
        const angle = (effect.Yaw + (scatter(seed, 2 * i) - 0.5) * particles.Spread) * RADIANS;
        const distance = farthest * (0.25 + 0.75 * scatter(seed, 2 * i + 1));
        pen.fillRect(location.X + Math.cos(angle) * distance - size / 2, location.Y + Math.sin(angle) * distance - size / 2, size, size);
      }
    }
    pen.globalAlpha = 1;
  }
}

/** @param {number} share */
const easeOut = (share) => 1 - (1 - share) ** 2;

/**
 * Returns a number from 0 to 1 that looks random and is the same in each picture, so that a particle needs no state.
 * @param {number} seed
 * @param {number} index
 */
const scatter = (seed, index) => Math.abs(Math.sin(seed * 1000 + index * 12.9898) * 43758.5453) % 1;
