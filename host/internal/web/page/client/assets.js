// A game's art and sound in the page. The game stream says which assets there are, and this fetches
// them by their hashes. Paths are those of the game folder, such as "assets/hero.png".

import { GameStyle } from "./game-style.js";

/** @typedef {Record<string, { Hash: string, Size: number }>} Manifest */
/** @typedef {HTMLImageElement | HTMLCanvasElement} Drawable */

/**
 * One version of an asset.
 * @typedef {object} Entry
 * @property {string} path
 * @property {string} hash
 * @property {number} size
 * @property {Promise<Blob>} [blob] Set once the download has been asked for.
 * @property {boolean} [isUsed] Whether something has asked for it, and not only the preloading.
 * @property {boolean} settled Whether it has loaded or failed.
 * @property {Loaded} [loaded] What is shown: this version's, or the last one's until this one has settled.
 */

/** @typedef {{ version: string, url?: string, image?: Drawable }} Loaded */

/** @type {Record<string, string>} */
const TYPES = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  webp: "image/webp",
  svg: "image/svg+xml",
  wav: "audio/wav",
  ogg: "audio/ogg",
  mp3: "audio/mpeg",
  json: "application/json",
  css: "text/css",
  js: "text/javascript",
};

/** @param {Entry} entry */
const typeOf = ({ path }) => TYPES[path.slice(path.lastIndexOf(".") + 1).toLowerCase()] ?? "";

/** @param {Entry} entry */
const isSound = (entry) => typeOf(entry).startsWith("audio/");

const MAX_IMAGE_SIDE = 8192;
// Assets are fetched ahead of their use, the smallest first, up to these sizes. The rest wait until they are needed.
const PRELOAD_EACH = 2 << 20;
const PRELOAD_TOTAL = 32 << 20;
// A browser opens six connections to a host. Preloading leaves some free for what is needed now.
const DOWNLOADS_AT_ONCE = 4;
const RETRY_MS = 3000;

export class Assets {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  #hasManifest = false;
  #preloads = false;
  /** @type {Entry[]} */
  #toPreload = [];
  #downloads = 0;
  /** @type {Set<string>} */
  #warned = new Set();
  /** @type {Set<(path: string) => void>} */
  #listeners = new Set();
  #placeholder = drawPlaceholder();
  #style = new GameStyle(this);
  #bases;
  #warn;

  /**
   * @param {object} options
   * @param {(string | URL)[]} options.bases The sites to try in turn, each the folder that holds assets/.
   * @param {(message: string) => void} options.warn
   */
  constructor({ bases, warn }) {
    this.#bases = bases.map((base) => new URL(base, document.baseURI));
    this.#warn = warn;
  }

  /** @param {Manifest | null | undefined} manifest Nothing means that the game's files have not arrived yet. */
  setManifest(manifest) {
    if (!manifest) return;
    const before = this.#entries;
    this.#entries = new Map();
    this.#hasManifest = true;
    for (const [path, { Hash: hash, Size: size }] of Object.entries(manifest)) {
      const old = before.get(path);
      this.#entries.set(path, old?.hash === hash ? old : { path, hash, size, settled: false, loaded: old?.loaded });
    }
    for (const [path, old] of before) {
      if (this.#entries.has(path)) continue;
      release(old.loaded);
      this.#warned.delete(`${path}\n`);
      this.#tell(path);
    }
    if (this.#preloads) this.#planPreload();
    this.#style.update([...this.#entries.keys()]);
  }

  /** Fetches assets ahead of their use from now on. */
  startPreloading() {
    this.#preloads = true;
    this.#planPreload();
  }

  /** @param {string} path */
  has(path) {
    return this.#find(path) !== undefined;
  }

  /**
   * Returns an image at once: the last version while a new one loads, and a placeholder if it is missing or damaged.
   * @param {string} path
   * @returns {Drawable | undefined} Nothing while the first load runs.
   */
  image(path) {
    const entry = this.#use(path);
    if (!entry) return this.#hasManifest ? this.#placeholder : undefined;
    if (entry.loaded?.url && !entry.loaded.image) this.warn(path, "it is not an image");
    return entry.loaded && (entry.loaded.image ?? this.#placeholder);
  }

  /**
   * @param {string} path
   * @returns {string | undefined} A blob URL for the DOM, or nothing while the first load runs or if it failed.
   */
  url(path) {
    return this.#use(path)?.loaded?.url;
  }

  /**
   * Rejects if the asset cannot be had, which has been warned of by then.
   * @param {string} path
   */
  async bytes(path) {
    return (await this.#blob(path)).arrayBuffer();
  }

  /**
   * @param {string} path
   * @returns {Promise<string>}
   */
  async text(path) {
    return readText(await this.#blob(path));
  }

  /**
   * Changes whenever what is loaded does, so it is a key for caches. It is "" while nothing is loaded.
   * @param {string} path
   */
  version(path) {
    return this.#find(path)?.loaded?.version ?? "";
  }

  /** Counts the bytes of what has been asked for, and how many of them have arrived. A picture needs no sound, so none counts. */
  progress() {
    let [loaded, total] = [0, 0];
    for (const entry of this.#entries.values()) {
      if (!entry.isUsed || isSound(entry)) continue;
      total += entry.size;
      if (entry.settled) loaded += entry.size;
    }
    return { loaded, total };
  }

  /**
   * @param {(path: string) => void} listener Called when an asset has loaded, failed or gone.
   * @returns {() => void} What removes the listener.
   */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /**
   * Warns once for each version of an asset.
   * @param {string} path
   * @param {string} problem
   */
  warn(path, problem) {
    const key = `${path}\n${this.#find(path)?.hash ?? ""}`;
    // A script can make up any number of names.
    if (this.#warned.has(key) || this.#warned.size >= 1000) return;
    this.#warned.add(key);
    this.#warn(`${path}: ${problem}`);
  }

  /** @param {string} path */
  #find(path) {
    return this.#entries.get(path) ?? this.#entries.get(path.replaceAll("\\", "/").normalize("NFC"));
  }

  /** @param {string} path */
  #use(path) {
    const entry = this.#find(path);
    if (entry) {
      entry.isUsed = true;
      this.#start(entry);
    } else if (this.#hasManifest) {
      this.warn(path, "the game has no such asset; `gamehost check` says why");
    }
    return entry;
  }

  /** @param {string} path */
  async #blob(path) {
    const entry = this.#use(path);
    if (!entry) throw new Error(`${path}: the game has no such asset`);
    return this.#start(entry);
  }

  #planPreload() {
    let total = 0;
    const bySize = [...this.#entries.values()].sort((a, b) => a.size - b.size);
    // A new version of something that is loaded is always wanted.
    const wanted = bySize.filter((entry) => {
      total += entry.size;
      return entry.loaded || (entry.size <= PRELOAD_EACH && total <= PRELOAD_TOTAL);
    });
    const waiting = wanted.filter((entry) => !entry.blob).reverse();
    this.#toPreload = [...waiting.filter(isSound), ...waiting.filter((entry) => !isSound(entry))];
    this.#preload();
  }

  #preload() {
    while (this.#downloads < DOWNLOADS_AT_ONCE) {
      const entry = this.#toPreload.pop();
      if (!entry) return;
      this.#start(entry);
    }
  }

  /** @param {Entry} entry */
  #start(entry) {
    if (!entry.blob) {
      this.#downloads++;
      entry.blob = this.#load(entry).finally(() => {
        this.#downloads--;
        this.#preload();
      });
      entry.blob.catch(() => {}); // #load has warned
    }
    return entry.blob;
  }

  /** @param {Entry} entry */
  async #load(entry) {
    /** @type {Loaded} */
    const loaded = { version: entry.hash };
    try {
      let blob = await this.#download(entry);
      if (blob.type === TYPES.svg) blob = await withSize(blob);
      loaded.url = URL.createObjectURL(blob);
      if (blob.type.startsWith("image/")) loaded.image = await loadImage(loaded.url);
      this.#settle(entry, loaded);
      return blob;
    } catch (error) {
      release(loaded);
      if (this.#isCurrent(entry)) this.warn(entry.path, error instanceof Error ? error.message : String(error));
      this.#settle(entry, { version: `failed ${entry.hash}` });
      throw error;
    }
  }

  /** @param {Entry} entry */
  async #download(entry) {
    for (const base of this.#bases) {
      const response = await fetch(new URL(`assets/${entry.hash}.bin`, base)).catch(() => undefined);
      const blob = response?.ok ? await response.blob().catch(() => undefined) : undefined;
      // Some static hosts answer an unknown address with their front page.
      if (blob?.size === entry.size) return blob.slice(0, blob.size, typeOf(entry));
      if (base === this.#bases.at(-1) && response?.status !== 404) this.#retryLater(entry);
    }
    throw new Error("it could not be downloaded");
  }

  /**
   * The network may have dropped, or the server may be restarting.
   * @param {Entry} entry
   */
  #retryLater(entry) {
    setTimeout(() => {
      if (!this.#isCurrent(entry)) return;
      entry.blob = undefined;
      this.#start(entry);
    }, RETRY_MS);
  }

  /** @param {Entry} entry */
  #isCurrent(entry) {
    return this.#entries.get(entry.path) === entry;
  }

  /**
   * @param {Entry} entry
   * @param {Loaded} loaded
   */
  #settle(entry, loaded) {
    if (!this.#isCurrent(entry)) return release(loaded);
    const before = entry.loaded;
    entry.loaded = loaded;
    entry.settled = true;
    if (before?.version !== loaded.version) this.#tell(entry.path);
    release(before);
  }

  /** @param {string} path */
  #tell(path) {
    this.#style.changed(path);
    for (const listener of this.#listeners) {
      try {
        listener(path);
      } catch (error) {
        reportError(error);
      }
    }
  }
}

/**
 * Frees a blob, once whatever shows it has had time to take the new version.
 * @param {Loaded | undefined} loaded
 */
function release(loaded) {
  const url = loaded?.url;
  if (url) setTimeout(() => URL.revokeObjectURL(url), 10_000);
}

/**
 * Unlike Blob.text, a FileReader follows a byte order mark.
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function readText(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });
}

/**
 * An SVG in an image element runs no script and fetches nothing.
 * @param {string} url
 * @returns {Promise<HTMLImageElement>}
 */
function loadImage(url) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onerror = () => reject(new Error("the image is damaged"));
    image.onload = () => {
      if (Math.max(image.width, image.height) <= MAX_IMAGE_SIDE) resolve(image);
      else reject(new Error(`the image is ${image.width} by ${image.height} pixels, and the limit is ${MAX_IMAGE_SIDE} on each side`));
    };
    image.src = url;
  });
}

/**
 * Gives an SVG the size of its viewBox if it states none, since each browser would make up its own.
 * @param {Blob} blob
 */
async function withSize(blob) {
  const text = await readText(blob);
  const tag = /<svg\s[^>]*>/.exec(text)?.[0] ?? "";
  const box = /\sviewBox\s*=\s*["']([^"']*)/.exec(tag)?.[1] ?? "";
  const [, , width, height] = box.trim().split(/[\s,]+/).map(Number);
  const unsized = tag.replace(/\s(width|height)\s*=\s*["'][\d.]+%["']/g, "");
  if (!(width > 0 && height > 0) || /\s(width|height)\s*=/.test(unsized)) return blob;
  const sized = `<svg width="${width}" height="${height}"${unsized.slice("<svg".length)}`;
  return new Blob([text.replace(tag, () => sized).replace(/^<\?xml[^>]*>/, "")], { type: blob.type });
}

function drawPlaceholder() {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = 32;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "#ff00ff";
  context.fillRect(0, 0, 32, 32);
  context.fillStyle = "#202020";
  context.fillRect(0, 0, 16, 16);
  context.fillRect(16, 16, 16, 16);
  return canvas;
}
