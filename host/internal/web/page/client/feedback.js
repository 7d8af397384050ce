// The parts of effects that are the same whichever renderer draws the world: floating text, and the shake of the view.

/** @import { Renderer, Screen, Vector } from "./types.js" */
import { find, make } from "./dom.js";
import { colorOf, NewEffects, reach } from "./effects.js";

const MOST_TEXTS = 48;
const MOST_SHAKES = 16;
/** In pixels, at a Scale of 1: the size of a text, where it starts above its place, and how far it rises. */
const TEXT = { size: 17, lift: 14, rise: 40 };
/** The strongest shake moves the view by this share of the window's shorter side. */
const FULL_SHAKE = 0.025;

export class Feedback {
  #root = find("div", "floating");
  #newEffects = new NewEffects();
  /** @type {{element: HTMLElement, location: Vector, size: number, age: number, duration: number}[]} */
  #texts = [];
  /** @type {{strength: number, age: number, duration: number}[]} */
  #shakes = [];
  #prefersCalm = matchMedia("(prefers-reduced-motion: reduce)");

  /**
   * @param {HTMLElement} view
   * @param {Renderer} renderer
   */
  constructor(view, renderer) {
    this.view = view;
    this.renderer = renderer;
  }

  /**
   * @param {Screen} screen
   * @param {number} dt
   */
  show(screen, dt) {
    for (const part of [...this.#texts, ...this.#shakes]) part.age += dt;
    for (const effect of this.#newEffects.take(screen).slice(-MOST_TEXTS)) {
      const { Text, Shake, Location } = effect;
      if (Shake) this.#shakes.push({ strength: Shake.Strength * reach(screen, Location, Shake.Range), age: 0, duration: Shake.Duration });
      if (!Text) continue;
      const element = this.#root.appendChild(make("span", { className: "floating-text" }, Text.Text));
      const size = TEXT.size * Text.Scale;
      Object.assign(element.style, { color: colorOf(effect, Text.Color), fontSize: `${size}px` });
      this.#texts.push({ element, location: Location ?? screen.Listener, size, age: 0, duration: Text.Duration });
    }
    this.#moveTexts();
    this.#shake();
  }

  #moveTexts() {
    if (this.#texts.length === 0) return;
    const kept = this.#texts.filter(({ age, duration }) => age < duration).slice(-MOST_TEXTS);
    // All that reads the page's layout comes before all that changes it, or the browser would lay it out for each text.
    const box = this.#root.getBoundingClientRect();
    const points = kept.map(({ location }) => this.renderer.toPage(location));
    for (const text of this.#texts) if (!kept.includes(text)) text.element.remove();
    this.#texts = kept;
    /** @type {{x: number, y: number, size: number}[]} */
    const placed = [];
    // The newest is placed first, and pushes up the older ones that it would cover.
    for (let i = kept.length - 1; i >= 0; i--) {
      const { element, age, duration, size } = kept[i];
      const [point, share] = [points[i], age / duration];
      element.style.opacity = point ? String(Math.min(1, 3 * (1 - share))) : "0";
      if (!point) continue;
      const x = point.x - box.left;
      let y = point.y - box.top - TEXT.lift - TEXT.rise * (1 - (1 - share) ** 2);
      for (const newer of placed) {
        const line = (size + newer.size) / 2;
        if (Math.abs(newer.x - x) < 2 * line && Math.abs(newer.y - y) < line) y = newer.y - line;
      }
      placed.push({ x, y, size });
      placed.sort((a, b) => b.y - a.y);
      element.style.translate = `${x}px ${y}px`;
    }
  }

  #shake() {
    this.#shakes = this.#shakes.filter(({ age, duration }) => age < duration).slice(-MOST_SHAKES);
    const strength = Math.max(0, ...this.#shakes.map((shake) => shake.strength * (1 - shake.age / shake.duration)));
    const pixels = this.#prefersCalm.matches ? 0 : strength * FULL_SHAKE * Math.min(innerWidth, innerHeight);
    const offset = () => `${Math.round((2 * Math.random() - 1) * pixels)}px`;
    this.view.style.translate = pixels > 0 ? `${offset()} ${offset()}` : "";
  }
}
