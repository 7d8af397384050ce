// Keeps what has been drawn of tile layers, so that a picture copies a few squares in place of thousands of tiles.

/** @import { Scene } from "./scene.js" */
/** @import { Surface } from "./stamps.js" */
/** @typedef {{pen: CanvasRenderingContext2D, drawnAt: number, goodUntil: number}} Page The times are the screen's. */

/** The side of a page, in the canvas's pixels. */
const SIDE = 256;

export class Pages {
  /** Those in view, by column and row. They lie on the canvas's own pixels, so a copy is exact. @type {Map<string, Page>} */
  #pages = new Map();
  /** @type {Page[]} */
  #spare = [];
  #key = "";

  clear() {
    this.#spare = [...this.#pages.values()];
    this.#pages.clear();
  }

  /**
   * @param {Scene} scene
   * @param {number} time
   * @param {number} stride All pages are drawn anew when it changes.
   * @param {(surface: Surface) => number} paint Draws an area, and returns the time until which that stays true.
   */
  draw(scene, time, stride, paint) {
    const { pen, zoom, originX, originY, canvas } = scene;
    const key = `${zoom} ${stride}`;
    if (key !== this.#key) {
      // While the camera zooms, a page would be used only once.
      this.#key = key;
      this.clear();
      paint(scene);
      return;
    }
    const before = this.#pages;
    this.#pages = new Map();
    pen.resetTransform();
    pen.globalAlpha = 1;
    const [firstColumn, firstRow] = [Math.floor(-originX / SIDE), Math.floor(-originY / SIDE)];
    for (let j = 0; j <= Math.ceil(canvas.height / SIDE); j++) {
      for (let i = 0; i <= Math.ceil(canvas.width / SIDE); i++) {
        const [x, y] = [(firstColumn + i) * SIDE, (firstRow + j) * SIDE];
        const name = `${x} ${y}`;
        const kept = before.get(name);
        const page = kept ?? this.#spare.pop() ?? newPage();
        if (!kept || time >= page.goodUntil || time < page.drawnAt) {
          page.pen.resetTransform();
          page.pen.clearRect(0, 0, SIDE, SIDE);
          const area = { left: x / zoom, top: y / zoom, right: (x + SIDE) / zoom, bottom: (y + SIDE) / zoom };
          page.goodUntil = paint({ pen: page.pen, zoom, originX: -x, originY: -y, area });
          page.drawnAt = time;
        }
        before.delete(name);
        this.#pages.set(name, page);
        pen.drawImage(page.pen.canvas, originX + x, originY + y);
      }
    }
    this.#spare.push(...before.values());
  }
}

/** @returns {Page} */
function newPage() {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  return { pen: /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), drawnAt: 0, goodUntil: 0 };
}
