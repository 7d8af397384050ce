// Finds the image and the sheet that a sprite's name stands for.

/** @import { Assets, Drawable } from "../assets.js" */
/** @import { SpriteSheet } from "../types.js" */
/** @import { Sheet } from "./sheet.js" */
/** @typedef {{path: string, image: Drawable, sheet: Sheet}} Source */
/** @typedef {{Sprite?: string, Sheet?: SpriteSheet}} Look A visual, or an image widget. */
import { asepriteSheet, gridSheet, wholeSheet } from "./sheet.js";

export const EXTENSION = /\.(png|jpe?g|webp|svg|json)$/i;
const MOST_SOURCES = 4096;

export class SpriteSources {
  /** It rises whenever a name may have come to stand for something else. */
  version = 0;
  /** What each visual was last drawn from. A visual is a new object when its look changes. @type {WeakMap<Look, Source>} */
  #byVisual = new WeakMap();
  /** By the sprite's name and grid. @type {Map<string, Source>} */
  #sources = new Map();
  /** Aseprite's sheets by path. One keeps its last version while a new one loads. @type {Map<string, {version: string, sheet?: Sheet | "damaged"}>} */
  #exports = new Map();

  /** @param {Assets} assets */
  constructor(assets) {
    this.assets = assets;
    this.dispose = assets.onChange(() => this.#forget());
  }

  #forget() {
    this.#byVisual = new WeakMap();
    this.#sources.clear();
    this.version++;
  }

  /**
   * Returns nothing while the image or its sheet loads.
   * @param {Look} visual
   */
  sourceOf(visual) {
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
