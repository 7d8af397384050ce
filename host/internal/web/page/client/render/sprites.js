// Draws the visuals that have a sprite.

/** @import { Assets, Drawable } from "../assets.js" */
/** @import { SpriteSheet, Visual } from "../types.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Frame, Sheet } from "./sheet.js" */
/** @import { Art, Stamps } from "./stamps.js" */
/** @typedef {{path: string, image: Drawable, sheet: Sheet}} Source */
import { RADIANS, teamColor } from "./scene.js";
import { LARGEST } from "./shapes.js";
import { asepriteSheet, gridSheet, wholeSheet } from "./sheet.js";
import { isVector } from "./stamps.js";

const EXTENSION = /\.(png|jpe?g|webp|svg|json)$/i;
/** The repeats of all the sprites with Fit = "Tile" in one picture. Past it, such a sprite is stretched. */
const MOST_REPEATS = 10000;
const MOST_SOURCES = 4096;

/** @param {string} name */
export const isSpriteFile = (name) => EXTENSION.test(name);

/**
 * Tells whether a visual's Sprite names a file. Any other text is written over the shape.
 * @param {Visual} visual
 */
export const hasSprite = ({ Sprite }) => Sprite !== undefined && isSpriteFile(Sprite);

export class Sprites {
  /** What each visual was last drawn from. A visual is a new object when its look changes. @type {WeakMap<Visual, Source>} */
  #byVisual = new WeakMap();
  /** By the sprite's name and grid. @type {Map<string, Source>} */
  #sources = new Map();
  /** Aseprite's sheets by path. One keeps its last version while a new one loads. @type {Map<string, {version: string, sheet?: Sheet | "damaged"}>} */
  #exports = new Map();
  #repeats = 0;

  /**
   * @param {Scene} scene
   * @param {Assets} assets
   * @param {Stamps} stamps
   */
  constructor(scene, assets, stamps) {
    this.scene = scene;
    this.assets = assets;
    this.stamps = stamps;
    this.dispose = assets.onChange(() => this.#forget());
  }

  /** Starts a picture. */
  begin() {
    this.#repeats = 0;
  }

  /**
   * @param {Visual} visual
   * @param {number} team
   * @param {number} time the screen's
   */
  draw(visual, team, time) {
    const source = this.#sourceOf(visual);
    if (!source) return;
    const frame = this.#frameOf(visual, source, time);
    const tint = visual.Tint === "team" ? teamColor(team) : visual.Tint;
    const art = { image: source.image, rect: frame.rect, isVector: isVector(source.path), tint, filter: visual.Filter };
    const width = Math.min(Math.abs(visual.Size.X), LARGEST);
    const height = Math.min(Math.abs(visual.Size.Y), LARGEST);
    if (visual.Fit === "Tile" && this.#tile(visual, art, frame, width, height)) return;
    const fitted = Math.min(width / frame.width, height / frame.height);
    if (visual.Fit === "Stretch" || visual.Fit === "Tile") this.#place(visual, art, frame, 0, 0, width, height);
    else this.#place(visual, art, frame, 0, 0, frame.width * fitted, frame.height * fitted);
  }

  /**
   * Draws a frame into a box whose middle is at x and y along the visual's own axes.
   * @param {Visual} visual
   * @param {Art} art
   * @param {Frame} frame
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  #place({ Location, Yaw, FlipX, FlipY }, art, frame, x, y, width, height) {
    const scaleX = (FlipX ? -width : width) / frame.width;
    const scaleY = (FlipY ? -height : height) / frame.height;
    const along = x + (frame.left + frame.rect.w / 2 - frame.width / 2) * scaleX;
    const across = y + (frame.top + frame.rect.h / 2 - frame.height / 2) * scaleY;
    const angle = (Yaw % 360) * RADIANS;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    this.stamps.draw(this.scene, art, Location.X + along * cos - across * sin, Location.Y + along * sin + across * cos,
      frame.rect.w * scaleX, frame.rect.h * scaleY, angle);
  }

  /**
   * Repeats a frame a whole number of times, as near to once a metre as fits. It returns false if that is too often.
   * @param {Visual} visual
   * @param {Art} art
   * @param {Frame} frame
   * @param {number} width
   * @param {number} height
   */
  #tile(visual, art, frame, width, height) {
    const { area } = this.scene;
    const [columns, rows] = [Math.max(1, Math.round(width)), Math.max(1, Math.round(height))];
    const [cellWidth, cellHeight] = [width / columns, height / rows];
    // Only the repeats near the screen are drawn. These are its middle and its reach along the visual's axes.
    const [cos, sin] = [Math.cos(visual.Yaw * RADIANS), Math.sin(visual.Yaw * RADIANS)];
    const [halfX, halfY] = [(area.right - area.left) / 2, (area.bottom - area.top) / 2];
    const [x, y] = [area.left + halfX - visual.Location.X, area.top + halfY - visual.Location.Y];
    const [left, right] = cellsNear(x * cos + y * sin, Math.abs(halfX * cos) + Math.abs(halfY * sin), cellWidth, columns);
    const [top, bottom] = cellsNear(y * cos - x * sin, Math.abs(halfX * sin) + Math.abs(halfY * cos), cellHeight, rows);
    const count = Math.max(0, right - left) * Math.max(0, bottom - top);
    if (!(this.#repeats + count <= MOST_REPEATS)) return false;
    this.#repeats += count;
    for (let row = top; row < bottom && count > 0; row++) {
      for (let column = left; column < right; column++) {
        this.#place(visual, art, frame, (column + 0.5) * cellWidth - width / 2, (row + 0.5) * cellHeight - height / 2, cellWidth, cellHeight);
      }
    }
    return true;
  }

  /**
   * @param {Visual} visual
   * @param {Source} source
   * @param {number} time
   */
  #frameOf({ Frame, Animation = "", AnimationStart = 0, PlayRate = 1, Loop = false }, { path, sheet }, time) {
    const frame = Frame ? sheet.frames[Frame - 1] : sheet.animations.get(Animation)?.frameAt((time - AnimationStart) * PlayRate, Loop);
    if (!frame) this.assets.warn(path, Frame ? `it has no frame ${Frame}` : `it has no animation "${Animation}"`);
    return frame ?? sheet.frames[0];
  }

  #forget() {
    this.#byVisual = new WeakMap();
    this.#sources.clear();
  }

  /**
   * Returns nothing while the image or its sheet loads.
   * @param {Visual} visual
   */
  #sourceOf(visual) {
    const known = this.#byVisual.get(visual);
    if (known) return known;
    const key = `${visual.Sprite}\n${JSON.stringify(visual.Sheet)}`;
    const source = this.#sources.get(key) ?? this.#load(`assets/${visual.Sprite}`, visual.Sheet);
    if (!source) return undefined;
    if (this.#sources.size >= MOST_SOURCES) this.#sources.clear();
    this.#sources.set(key, source);
    this.#byVisual.set(visual, source);
    return source;
  }

  /**
   * @param {string} named an image, or Aseprite's JSON
   * @param {SpriteSheet | undefined} grid
   * @returns {Source | undefined}
   */
  #load(named, grid) {
    const { assets } = this;
    const namesSheet = /\.json$/i.test(named);
    const json = namesSheet ? named : named.replace(EXTENSION, ".json");
    const exported = assets.has(json) && (namesSheet || !grid) ? this.#exported(json) : "none";
    if (!exported) return undefined;
    const sheet = typeof exported === "string" ? undefined : exported;
    const path = namesSheet && sheet ? this.#imageOf(json, sheet) : named;
    const image = assets.image(path);
    if (!image) return undefined;
    // The placeholder for a missing image is a canvas, and is shown whole.
    if (image instanceof HTMLCanvasElement) return { path, image, sheet: wholeSheet(image) };
    return { path, image, sheet: grid ? gridSheet(image, grid) : (sheet ?? wholeSheet(image)) };
  }

  /**
   * Aseprite may have written the image's whole path on the artist's machine, so only its name counts.
   * @param {string} json
   * @param {Sheet} sheet
   */
  #imageOf(json, { image = "" }) {
    const named = json.slice(0, json.lastIndexOf("/") + 1) + image.split(/[\\/]/).at(-1);
    return this.assets.has(named) ? named : json.replace(EXTENSION, ".png");
  }

  /** @param {string} path */
  #exported(path) {
    const { assets } = this;
    assets.url(path); // starts the download
    const version = assets.version(path);
    const entry = this.#exports.get(path) ?? { version: "" };
    if (version === entry.version) return entry.sheet;
    entry.version = version;
    this.#exports.set(path, entry);
    assets.text(path).then(asepriteSheet).catch((/** @type {Error} */ error) => {
      assets.warn(path, error.message);
      return /** @type {const} */ ("damaged");
    }).then((sheet) => {
      if (entry.version !== version) return;
      entry.sheet = sheet;
      this.#forget();
    });
    return entry.sheet;
  }
}

/**
 * Returns the first of the cells that lie within reach of a place, and the one after the last. Place 0 is in their middle.
 * @param {number} place
 * @param {number} reach
 * @param {number} size of a cell
 * @param {number} count
 */
function cellsNear(place, reach, size, count) {
  return [Math.max(0, Math.floor((place - reach) / size + count / 2)), Math.min(count, Math.ceil((place + reach) / size + count / 2))];
}
