// Shows a screen: the world, through the game's own renderer if it has one, the widgets over it, and its sound.

/** @import { Input, Renderer, Screen, Status } from "./types.js" */
import { Assets } from "./assets.js";
import { AudioPlayer } from "./audio.js";
import { find } from "./dom.js";
import { Feedback } from "./feedback.js";
import { Hud } from "./hud/hud.js";
import { createRenderer } from "./render/renderer.js";

const GAME_RENDERER = "assets/renderer.js";
/** The player is in the match already, so the page waits no longer than this for the first art. */
const PATIENCE_MILLISECONDS = 4000;

export class Stage {
  view = find("div", "view");
  /** @type {Renderer} */
  #current;
  #isBuiltIn = true;
  /** The version of the game's renderer that is in use or on its way, or empty for the built-in one. */
  #rendererVersion = "";
  /** @type {Status["Assets"]} */
  #manifest = null;
  #waitsForArt = true;
  /** It is set by the first picture. @type {number | undefined} */
  #artDeadline;

  /** It stays the same object when a hot reload brings another renderer. @type {Renderer} */
  renderer = {
    draw: (screen, dt) => this.#guard(() => this.#current.draw(screen, dt)),
    toWorld: (x, y) => this.#guard(() => this.#current.toWorld(x, y)),
    toPage: (location) => this.#guard(() => this.#current.toPage(location)),
    dispose: () => this.#current.dispose(),
  };

  /**
   * @param {object} page
   * @param {string[]} page.bases the sites that may have the assets
   * @param {(input: Input) => void} page.send
   * @param {(message: string) => void} page.warn
   */
  constructor({ bases, send, warn }) {
    const assets = (this.assets = new Assets({ bases, warn }));
    this.#current = this.#create(createRenderer);
    this.hud = new Hud({ root: find("div", "hud"), assets, send, renderer: this.renderer });
    this.feedback = new Feedback(this.view, this.renderer);
    this.audio = new AudioPlayer(assets, this.renderer);
  }

  /**
   * Takes the assets that the game has now.
   * @param {Status} status
   */
  useAssets({ Assets: manifest }) {
    if (!manifest || manifest === this.#manifest) return;
    this.#manifest = manifest;
    this.assets.setManifest(manifest);
    this.#loadRenderer(manifest[GAME_RENDERER]?.Hash ?? "");
  }

  /**
   * Returns the share of the first picture's art that has arrived, or undefined once it is no longer waited for.
   * Call it after show, since drawing is what asks for the art. The other assets load once the wait is over.
   */
  loading() {
    if (!this.#waitsForArt) return undefined;
    this.#artDeadline ??= performance.now() + PATIENCE_MILLISECONDS;
    const { loaded, total } = this.assets.progress();
    if (loaded < total && performance.now() < this.#artDeadline) return loaded / total;
    this.#waitsForArt = false;
    this.assets.startPreloading();
    return undefined;
  }

  /**
   * @param {Screen} screen
   * @param {number} dt
   */
  show(screen, dt) {
    this.renderer.draw(screen, dt);
    this.hud.show(screen);
    this.feedback.show(screen, dt);
    this.audio.play(screen);
  }

  /** @param {string} version */
  async #loadRenderer(version) {
    if (version === this.#rendererVersion) return;
    this.#rendererVersion = version;
    if (!version) return this.#replaceRenderer(createRenderer);
    let url = "";
    try {
      url = URL.createObjectURL(new Blob([await this.assets.text(GAME_RENDERER)], { type: "text/javascript" }));
      const module = await import(url);
      if (typeof module.createRenderer !== "function") throw new Error("it does not export a function createRenderer");
      if (version === this.#rendererVersion) this.#replaceRenderer(module.createRenderer);
    } catch (error) {
      this.assets.warn(GAME_RENDERER, `it cannot be used: ${error}`);
    } finally {
      URL.revokeObjectURL(url);
    }
  }

  /**
   * If the new renderer cannot be made, the built-in one takes its place.
   * @param {typeof createRenderer} create
   */
  #replaceRenderer(create) {
    try {
      this.#current.dispose();
    } catch (error) {
      console.warn(error);
    }
    this.view.replaceChildren();
    try {
      this.#current = this.#create(create);
    } catch (error) {
      this.view.replaceChildren();
      this.#current = this.#create(createRenderer);
      throw error;
    }
  }

  /** @param {typeof createRenderer} create */
  #create(create) {
    this.#isBuiltIn = create === createRenderer;
    return create({ root: this.view, assets: this.assets });
  }

  /**
   * A game's renderer that throws gives way to the built-in one, so that the match can go on.
   * @template T
   * @param {() => T} call
   */
  #guard(call) {
    if (this.#isBuiltIn) return call();
    try {
      return call();
    } catch (error) {
      this.assets.warn(GAME_RENDERER, `it failed, so the built-in renderer is used: ${error}`);
      this.#replaceRenderer(createRenderer);
      return call();
    }
  }
}
