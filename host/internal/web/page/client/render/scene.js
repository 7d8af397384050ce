// A canvas that shows the world from above, with X to the right and Y down the screen.

/** @import { Drawn, Vector } from "../types.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Area In metres. */

const TEAM_COLORS = ["#ff5d68", "#4da3ff", "#4fd483", "#ffd24d", "#c084fc", "#3dd9d6", "#ff9a4d", "#ff8ad1"];
const NEUTRAL = "#8494b2";
const BACKGROUND = "#161c2a";
/** Safari draws nothing on a canvas with more pixels. */
const MOST_PIXELS = 4096 * 4096;

export const TURN = 2 * Math.PI;
export const RADIANS = TURN / 360;

/** @param {number} team */
export const teamColor = (team) => (team > 0 ? TEAM_COLORS[(team - 1) % TEAM_COLORS.length] : NEUTRAL);

/**
 * Gives low for NaN.
 * @type {(value: number, low: number, high: number) => number}
 */
export const clamp = (value, low, high) => (value > low ? Math.min(value, high) : low);

export class Scene {
  /** The place in the middle of the canvas, in metres, and the CSS pixels to a metre. */
  x = 0;
  y = 0;
  scale = 20;

  // These are set by begin, for one picture.

  /** The canvas's own pixels to a CSS pixel, and to a metre. */
  density = 1;
  zoom = 20;
  /** The pixel of the canvas at which the world's origin lies. It is whole, so that art does not shimmer as it scrolls. */
  originX = 0;
  originY = 0;
  /** What the canvas shows. @type {Area} */
  area = { left: 0, top: 0, right: 0, bottom: 0 };

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  }

  get width() {
    return this.canvas.clientWidth;
  }

  get height() {
    return this.canvas.clientHeight;
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {Vector}
   */
  placeOf(pointer) {
    const box = this.canvas.getBoundingClientRect();
    return {
      X: this.x + (pointer.clientX - box.left - box.width / 2) / this.scale,
      Y: this.y + (pointer.clientY - box.top - box.height / 2) / this.scale,
      Z: 0,
    };
  }

  /**
   * Undoes placeOf.
   * @param {Vector} place
   */
  pointOf({ X, Y }) {
    const box = this.canvas.getBoundingClientRect();
    return { x: box.left + box.width / 2 + (X - this.x) * this.scale, y: box.top + box.height / 2 + (Y - this.y) * this.scale };
  }

  /**
   * Starts an empty picture, and leaves the pen measuring in metres.
   * @param {string} [background]
   */
  begin(background) {
    const { canvas, pen } = this;
    this.density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (this.width * this.height)));
    const [width, height] = [Math.round(this.width * this.density), Math.round(this.height * this.density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const zoom = (this.zoom = this.scale * this.density);
    this.originX = Math.round(width / 2) - Math.round(this.x * zoom);
    this.originY = Math.round(height / 2) - Math.round(this.y * zoom);
    const [left, top] = [-this.originX / zoom, -this.originY / zoom];
    this.area = { left, top, right: left + width / zoom, bottom: top + height / zoom };

    pen.resetTransform();
    pen.globalAlpha = 1;
    pen.fillStyle = background || BACKGROUND;
    pen.fillRect(0, 0, width, height);
    this.useMetres();
  }

  useMetres() {
    this.pen.setTransform(this.zoom, 0, 0, this.zoom, this.originX, this.originY);
  }

  /** Draws a floor for a game that has none, so that its players can tell that they move. */
  grid() {
    const step = 5 ** Math.max(0, Math.ceil(Math.log(12 / this.scale) / Math.log(5)));
    this.#lines(step, "#1b2233");
    this.#lines(5 * step, "#232c41");
  }

  /**
   * @param {number} step
   * @param {string} color
   */
  #lines(step, color) {
    const [width, height, line] = [this.width / this.scale, this.height / this.scale, 1 / this.scale];
    const { left, top } = this.area;
    this.pen.fillStyle = color;
    for (let i = 0; i <= width / step; i++) this.pen.fillRect((Math.ceil(left / step) + i) * step, top, line, height);
    for (let i = 0; i <= height / step; i++) this.pen.fillRect(left, (Math.ceil(top / step) + i) * step, width, line);
  }

  /**
   * @param {Vector} centre
   * @param {number} radius in metres
   * @param {string} color
   * @param {{width?: number, dashed?: boolean}} [line] the width is in pixels
   */
  ring(centre, radius, color, { width = 1.5, dashed = false } = {}) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(centre.X, centre.Y, clamp(radius, 0, 1e6), 0, TURN);
    pen.setLineDash(dashed ? [radius / 20, radius / 30] : []);
    pen.lineWidth = width / this.scale;
    pen.strokeStyle = color;
    pen.stroke();
    pen.setLineDash([]);
  }

  /**
   * @param {string} text
   * @param {Vector} place
   * @param {number} lift CSS pixels above the place
   * @param {string} color
   */
  text(text, place, lift, color) {
    const { pen, density } = this;
    const x = this.originX + Math.round(place.X * this.zoom);
    const y = this.originY + Math.round(place.Y * this.zoom - lift * density);
    pen.setTransform(density, 0, 0, density, x, y);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { lineWidth: 3, lineJoin: "round", strokeStyle: "#0d111ad0", fillStyle: color });
    pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
    this.useMetres();
  }
}

/**
 * Returns how far an actor's first visual reaches from its middle, in metres.
 * @param {Drawn} actor
 */
export function radiusOf({ Visuals }) {
  return Visuals?.length ? Math.max(Visuals[0].Size.X, Visuals[0].Size.Y) / 2 : 0;
}
