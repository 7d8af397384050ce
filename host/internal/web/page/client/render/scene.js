// Draws a world from above, with X to the right and Y down the screen.

/** @import { Drawn, Vector, Visual } from "../types.js" */

const TEAM_COLORS = ["#ff5d68", "#4da3ff", "#4fd483", "#ffd24d", "#c084fc", "#3dd9d6", "#ff9a4d", "#ff8ad1"];
const NEUTRAL = "#8494b2";
const TURN = 2 * Math.PI;
/** The height of a label, in pixels. */
const LINE = 14;
const MOST_LABELS = 300;

/** @param {number} team */
export const teamColor = (team) => (team > 0 ? TEAM_COLORS[(team - 1) % TEAM_COLORS.length] : NEUTRAL);

export class Scene {
  /** The place in the middle of the canvas, in metres, and the pixels to a metre. */
  x = 0;
  y = 0;
  scale = 20;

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

  /** Starts a picture with the floor, and leaves the pen measuring in metres. */
  begin() {
    const { canvas, pen } = this;
    const [width, height] = [Math.round(this.width * devicePixelRatio), Math.round(this.height * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.fillStyle = "#161c2a";
    pen.fillRect(0, 0, width, height);
    const zoom = this.scale * devicePixelRatio;
    pen.setTransform(zoom, 0, 0, zoom, width / 2 - this.x * zoom, height / 2 - this.y * zoom);
    const step = 5 ** Math.max(0, Math.ceil(Math.log(12 / this.scale) / Math.log(5)));
    this.#grid(step, "#1b2233");
    this.#grid(5 * step, "#232c41");
  }

  /**
   * @param {number} step
   * @param {string} color
   */
  #grid(step, color) {
    const [width, height, line] = [this.width / this.scale, this.height / this.scale, 1 / this.scale];
    const [left, top] = [this.x - width / 2, this.y - height / 2];
    this.pen.fillStyle = color;
    for (let i = 0; i <= width / step; i++) this.pen.fillRect((Math.ceil(left / step) + i) * step, top, line, height);
    for (let i = 0; i <= height / step; i++) this.pen.fillRect(left, (Math.ceil(top / step) + i) * step, width, line);
  }

  /**
   * @param {Drawn[]} actors
   * @param {number} [opacity]
   */
  drawActors(actors, opacity = 1) {
    const { pen } = this;
    const [reachX, reachY] = [(this.width / 2 + 100) / this.scale, (this.height / 2 + 100) / this.scale];
    const shapes = actors
      .flatMap((actor) => (actor.Visuals ?? []).map((visual) => ({ visual, color: visual.Color || teamColor(actor.Team) })))
      .filter(({ visual: { Location, Size, Points } }) => {
        const radius = Math.hypot(Size.X, Size.Y) / 2;
        return Points || (Math.abs(Location.X - this.x) < reachX + radius && Math.abs(Location.Y - this.y) < reachY + radius);
      })
      .sort((a, b) => a.visual.Layer - b.visual.Layer);
    // Shadows go first, so that none falls across a neighbouring wall.
    pen.save();
    pen.translate(0.08, 0.13);
    pen.fillStyle = "#05070c";
    pen.globalAlpha = 0.45 * opacity;
    for (const { visual } of shapes) {
      if (visual.Opacity === 1 && visual.Shape !== "Ring" && this.#trace(visual)) pen.fill();
    }
    pen.restore();
    for (const { visual, color } of shapes) this.#paint(visual, color, opacity);
    pen.globalAlpha = opacity;
    this.#label(shapes.map(({ visual }) => visual));
    pen.globalAlpha = 1;
  }

  /**
   * Writes sprites' names and labels. A label that would cover another goes a line higher.
   * @param {Visual[]} visuals
   */
  #label(visuals) {
    /** In pixels. @type {{x: number, y: number, reach: number}[]} */
    const written = [];
    for (const { Sprite, Label, Location, Shape, Size } of visuals) {
      if (Sprite) this.text(Sprite, Location, 0, "#fff");
      if (!Label || this.scale < 6 || written.length === MOST_LABELS) continue;
      const lift = Shape === "None" && !Sprite ? 0 : (Size.Y / 2) * this.scale + LINE;
      const label = { x: Location.X * this.scale, y: Location.Y * this.scale - lift, reach: 3.6 * Label.length };
      for (let tries = 0; tries < 3; tries++) {
        const covered = written.find(({ x, y, reach }) => Math.abs(x - label.x) < reach + label.reach && Math.abs(y - label.y) < LINE - 1);
        if (covered) label.y = covered.y - LINE;
      }
      written.push(label);
      this.text(Label, Location, Location.Y * this.scale - label.y, "#e4e9f2");
    }
  }

  /**
   * Makes a visual's outline the pen's path, if it has one.
   * @param {Visual} visual
   */
  #trace({ Shape, Location, Yaw, Size, Points }) {
    const { pen } = this;
    const [x, y, angle] = [Math.abs(Size.X) / 2, Math.abs(Size.Y) / 2, (Yaw * TURN) / 360];
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    /** @type {(along: number, across: number) => void} */
    const corner = (along, across) => pen.lineTo(Location.X + along * cos - across * sin, Location.Y + along * sin + across * cos);
    pen.beginPath();
    if (Shape === "Circle" || Shape === "Ring") pen.ellipse(Location.X, Location.Y, x, y, angle, 0, TURN);
    else if (Shape === "Box") for (const [i, j] of [[-1, -1], [1, -1], [1, 1], [-1, 1]]) corner(i * x, j * y);
    else if (Shape === "Triangle") for (const [i, j] of [[1, 0], [-1, 1], [-1, -1]]) corner(i * x, j * y);
    else if (Points) for (const point of Points) pen.lineTo(point.X, point.Y);
    else return false;
    pen.closePath();
    return true;
  }

  /**
   * @param {Visual} visual
   * @param {string} color
   * @param {number} opacity
   */
  #paint(visual, color, opacity) {
    if (!this.#trace(visual)) return;
    const { pen } = this;
    const isRing = visual.Shape === "Ring";
    pen.globalAlpha = visual.Opacity * opacity * (isRing ? 0.12 : 1);
    pen.fillStyle = color;
    pen.fill();
    pen.globalAlpha = visual.Opacity * opacity;
    pen.lineJoin = "round";
    pen.lineWidth = (isRing ? 3 : 1.5) / this.scale;
    pen.strokeStyle = isRing ? color : "#ffffff48";
    pen.stroke();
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
    pen.arc(centre.X, centre.Y, Math.max(0, radius), 0, TURN);
    pen.setLineDash(dashed ? [radius / 20, radius / 30] : []);
    pen.lineWidth = width / this.scale;
    pen.strokeStyle = color;
    pen.stroke();
    pen.setLineDash([]);
  }

  /**
   * @param {string} text
   * @param {Vector} place
   * @param {number} lift pixels above the place
   * @param {string} color
   */
  text(text, place, lift, color) {
    const { pen } = this;
    pen.save();
    pen.translate(place.X, place.Y);
    pen.scale(1 / this.scale, 1 / this.scale);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { lineWidth: 3, lineJoin: "round", strokeStyle: "#0d111ad0", fillStyle: color });
    pen.strokeText(text, 0, -lift);
    pen.fillText(text, 0, -lift);
    pen.restore();
  }
}

/**
 * Returns how far an actor's first visual reaches from its middle, in metres.
 * @param {Drawn} actor
 */
export function radiusOf({ Visuals }) {
  return Visuals?.length ? Math.max(Visuals[0].Size.X, Visuals[0].Size.Y) / 2 : 0;
}
