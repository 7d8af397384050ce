// Draws a part of an image into the world. Sprites and a map's tiles both go through here.

/** @import { Drawable } from "../assets.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Rect } from "./sheet.js" */
/** @typedef {Pick<Scene, "pen" | "zoom" | "originX" | "originY" | "area">} Surface A scene, or a part of one that is kept. */
/**
 * @typedef {object} Art
 * @property {Drawable} image
 * @property {Rect} rect
 * @property {boolean} isVector Whether the image is an SVG.
 * @property {boolean} [isMissing] Whether it is the placeholder.
 * @property {string} [tint] "#rrggbb"
 * @property {string} [keyColor] "#rrggbb", a colour that is made transparent.
 * @property {string} [filter] Auto, Crisp or Smooth.
 */

/** Art with up to this many pixels to a metre is taken for pixel art. */
const PIXEL_ART = 64;
/** The limits on the copies that are kept, and on those that are made for one picture. */
const KEPT_PIXELS = 1 << 24;
const KEPT_COPIES = 4096;
const NEW_PIXELS = 1 << 20;
/** Making a copy costs at least as much as this many pixels. */
const COPY_OVERHEAD = 1 << 14;
const LARGEST_COPY = 2048;

/** @param {string} path */
export const isVector = (path) => /\.svg$/i.test(path);

export class Stamps {
  /** Tinted parts of images, and SVGs turned into pixels, oldest first. @type {Map<string, HTMLCanvasElement>} */
  #copies = new Map();
  #keptPixels = 0;
  #newPixels = 0;
  /** @type {WeakMap<Drawable, number>} */
  #ids = new WeakMap();
  #lastID = 0;

  /** Whether this picture has made its share of copies, so that some art may be left out or lack its tint. */
  get isBehind() {
    return this.#newPixels > NEW_PIXELS;
  }

  /** Starts a picture. */
  begin() {
    this.#newPixels = 0;
  }

  /**
   * Draws art around a place, in metres. A negative width or height mirrors it.
   * Art that is square to the screen has its edges on whole pixels, so two tiles that touch leave no seam.
   * @param {Surface} surface
   * @param {Art} art
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @param {number} angle in radians, clockwise
   */
  draw({ pen, zoom, originX, originY }, art, x, y, width, height, angle) {
    if (!(art.rect.w > 0 && art.rect.h > 0)) return;
    const pixelsPerMetre = art.rect.w / Math.abs(width);
    const enlargement = zoom / pixelsPerMetre;
    const copy = art.isVector || art.tint || art.keyColor ? this.#copyOf(art, enlargement) : undefined;
    if (!copy && art.isVector) return;
    const isPixelArt = art.filter === "Crisp" || (art.filter !== "Smooth" && !art.isVector && pixelsPerMetre <= PIXEL_ART);
    const isCrisp = isPixelArt && enlargement >= 1;
    if (pen.imageSmoothingEnabled === isCrisp) pen.imageSmoothingEnabled = !isCrisp;
    // Only this quality averages all the pixels of a much reduced image, and it is slower.
    if (!isCrisp) pen.imageSmoothingQuality = enlargement < 0.5 && !art.isVector ? "medium" : "low";

    const quarters = (angle * 2) / Math.PI;
    let [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    if (Math.abs(quarters - Math.round(quarters)) < 1e-9) {
      [cos, sin] = [Math.round(cos), Math.round(sin)];
      const across = Math.abs(sin ? height : width) / 2;
      const down = Math.abs(sin ? width : height) / 2;
      const [left, right] = [snap((x - across) * zoom), snap((x + across) * zoom)];
      const [top, bottom] = [snap((y - down) * zoom), snap((y + down) * zoom)];
      const [w, h, flipX, flipY] = [right - left, bottom - top, Math.sign(width), Math.sign(height)];
      pen.setTransform(cos * flipX * w, sin * flipX * h, -sin * flipY * w, cos * flipY * h, originX + left + w / 2, originY + top + h / 2);
    } else {
      const [w, h] = [width * zoom, height * zoom];
      pen.setTransform(cos * w, sin * w, -sin * h, cos * h, originX + x * zoom, originY + y * zoom);
    }
    if (copy) pen.drawImage(copy, -0.5, -0.5, 1, 1);
    else pen.drawImage(art.image, art.rect.x, art.rect.y, art.rect.w, art.rect.h, -0.5, -0.5, 1, 1);
  }

  /**
   * Returns nothing once this picture has made its share of copies. The next picture makes more.
   * @param {Art} art
   * @param {number} enlargement
   */
  #copyOf(art, enlargement) {
    const { image, rect, tint = "", keyColor = "" } = art;
    // An SVG is kept at the next power of two, so that a zoom does not draw it anew in each picture.
    const wanted = art.isVector ? 2 ** Math.ceil(Math.log2(enlargement)) : 1;
    const scale = Math.min(wanted, LARGEST_COPY / Math.max(rect.w, rect.h));
    if (!this.#ids.has(image)) this.#ids.set(image, ++this.#lastID);
    const key = `${this.#ids.get(image)} ${rect.x} ${rect.y} ${rect.w} ${rect.h} ${scale} ${tint} ${keyColor}`;
    const kept = this.#copies.get(key);
    if (kept || this.isBehind) return kept;

    const copy = makeCopy(art, scale);
    this.#newPixels += copy.width * copy.height + COPY_OVERHEAD;
    this.#keptPixels += copy.width * copy.height;
    for (const [oldKey, old] of this.#copies) {
      if (this.#keptPixels <= KEPT_PIXELS && this.#copies.size < KEPT_COPIES) break;
      this.#keptPixels -= old.width * old.height;
      this.#copies.delete(oldKey);
    }
    this.#copies.set(key, copy);
    return copy;
  }
}

/**
 * Rounds to a pixel. The nudge makes two sums that should be equal, and lie at half a pixel, round the same way.
 * @param {number} pixels
 */
const snap = (pixels) => Math.round(pixels + 1e-4);

/** @param {string} color "#rrggbb" */
const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

/**
 * @param {Art} art
 * @param {number} scale
 */
function makeCopy({ image, rect, tint, keyColor }, scale) {
  const canvas = document.createElement("canvas");
  const width = (canvas.width = Math.max(1, Math.round(rect.w * scale)));
  const height = (canvas.height = Math.max(1, Math.round(rect.h * scale)));
  const isRecolored = Boolean(tint || keyColor);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: isRecolored }));
  pen.drawImage(image, rect.x, rect.y, rect.w, rect.h, 0, 0, width, height);
  if (!isRecolored) return canvas;

  // The canvas's own "multiply" would brighten the pixels that are partly transparent.
  const pixels = pen.getImageData(0, 0, width, height);
  const { data } = pixels;
  const [red, green, blue] = channels(tint || "#ffffff");
  const key = keyColor ? channels(keyColor) : [-1, -1, -1];
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] === key[0] && data[i + 1] === key[1] && data[i + 2] === key[2]) data[i + 3] = 0;
    data[i] *= red / 255;
    data[i + 1] *= green / 255;
    data[i + 2] *= blue / 255;
  }
  pen.putImageData(pixels, 0, 0);
  return canvas;
}
