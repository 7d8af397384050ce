// A game's fonts and its stylesheet, kept in step with its assets.

/** @import { Assets } from "./assets.js" */

const STYLESHEET = "assets/style.css";
const FONT = /^assets\/(?:.*\/)?([^/]+)\.(?:ttf|otf|woff2?)$/i;
const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)"'\s]*))\s*\)/gi;

export class GameStyle {
  /** @type {Map<string, FontFace>} */
  #fonts = new Map();
  #sheet = new CSSStyleSheet();
  #css = "";
  /** @type {Set<string>} The assets that the stylesheet names. */
  #named = new Set();
  #assets;

  /** @param {Assets} assets */
  constructor(assets) {
    this.#assets = assets;
  }

  /**
   * Starts to load what no script asks for by name.
   * @param {string[]} paths Those of a new manifest.
   */
  update(paths) {
    for (const path of paths) if (path === STYLESHEET || FONT.test(path)) this.#assets.url(path);
  }

  /** @param {string} path An asset that has loaded, failed or gone. */
  changed(path) {
    const family = FONT.exec(path)?.[1];
    if (family) this.#loadFont(path, family);
    if (path === STYLESHEET) this.#loadStylesheet();
    else if (this.#named.has(path)) this.#apply();
  }

  /**
   * @param {string} path
   * @param {string} family
   */
  async #loadFont(path, family) {
    const version = this.#assets.version(path);
    /** @type {FontFace | undefined} */
    let face;
    try {
      if (this.#assets.has(path)) face = await new FontFace(family, await this.#assets.bytes(path)).load();
    } catch {
      this.#assets.warn(path, "the font is damaged");
    }
    if (version !== this.#assets.version(path)) return;
    const old = this.#fonts.get(path);
    if (old) document.fonts.delete(old);
    if (face) {
      document.fonts.add(face);
      this.#fonts.set(path, face);
    }
  }

  async #loadStylesheet() {
    const version = this.#assets.version(STYLESHEET);
    const css = this.#assets.has(STYLESHEET) ? await this.#assets.text(STYLESHEET).catch(() => "") : "";
    if (version !== this.#assets.version(STYLESHEET)) return;
    this.#css = css.replace(/\/\*.*?\*\//gs, "");
    this.#apply();
  }

  #apply() {
    this.#named.clear();
    this.#sheet.replaceSync(this.#css.replace(CSS_URL, (whole, double, single, bare) => this.#resolve(double ?? single ?? bare) ?? whole));
    if (!document.adoptedStyleSheets.includes(this.#sheet)) document.adoptedStyleSheets = [...document.adoptedStyleSheets, this.#sheet];
  }

  /**
   * @param {string} written What a url() holds.
   * @returns {string | undefined} The url() of the asset, or nothing if it names no file.
   */
  #resolve(written) {
    if (/^(data:|#|$)/i.test(written)) return undefined;
    const url = URL.parse(written, `https://game/${STYLESHEET}`);
    if (url?.host !== "game") {
      this.#assets.warn(STYLESHEET, `${written} is outside the game; put the file in assets/`);
      return "url()";
    }
    const path = decodePath(url.pathname.slice(1)).normalize("NFC");
    this.#named.add(path);
    const blob = this.#assets.url(path);
    return blob ? `url("${blob}${url.hash}")` : "url()";
  }
}

/** @param {string} path */
function decodePath(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // a percent sign that is part of the name
  }
}
