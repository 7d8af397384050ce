// Runs the game's client, which is host/webclient compiled to WebAssembly, on the page's own thread.
// So a key that is pressed before a picture is in that picture.

/** @import { GameClient, Input, JoinRequest } from "./types.js" */
/** @import { Site } from "./site.js" */
/** @import { View } from "./view.js" */
import { fetchSite, Hopeless, sleep, socketURL } from "./site.js";
import { decodeFrame } from "./view.js";

/**
 * The functions of run_js.go. Each returns an Error in place of throwing one.
 * @typedef {{join(request: string): Error | null, input(input: string): Error | null, leave(): null,
 *   step(dt: number): ArrayBuffer | Error | null}} Exports
 */
/** @typedef {{env: Record<string, string>, importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} GoRuntime */

const page = /** @type {{Go: new () => GoRuntime, gamehostStarted: (exports: Exports) => void}} */ (/** @type {unknown} */ (globalThis));

const BUILD_POLL_SECONDS = 0.5;

/** @implements {GameClient} */
export class WasmClient {
  /** What the download is doing, for the page to show. @type {{text: string, detail?: string, progress?: number} | undefined} */
  loading = { text: "Loading…" };
  /** @type {Site} */
  #site;
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;
  /** @type {Exports | undefined} */
  #program;
  /** @type {View | undefined} */
  #view;

  /**
   * The download starts at once, while the player is still choosing a name.
   * @param {Site} site
   */
  constructor(site) {
    this.#site = site;
    this.#module = this.#download();
    this.#module.catch(() => {}); // join reports it
  }

  /**
   * @param {JoinRequest} request
   * @param {View} view
   */
  async join(request, view) {
    try {
      this.#program ??= await start(await (this.#module ??= this.#download()));
    } catch (error) {
      this.#module = undefined;
      const { message } = /** @type {Error} */ (error);
      return view.end({ Kind: error instanceof Hopeless || error instanceof WebAssembly.CompileError ? "NoClient" : "Unreachable", Reason: message });
    }
    this.#view = view;
    this.#call((program) => program.join(JSON.stringify({ ...this.#site, ...request, Server: socketURL(this.#site) })));
  }

  /** @param {number} dt */
  advance(dt) {
    const frame = this.#call((program) => program.step(dt));
    if (frame instanceof ArrayBuffer) this.#view?.apply(decodeFrame(frame));
  }

  /** @param {Input} input */
  send(input) {
    this.#call((program) => program.input(JSON.stringify(input)));
  }

  leave() {
    this.#call((program) => program.leave());
    this.#view = undefined;
  }

  /**
   * A call throws if the program has run out of memory or of stack. It cannot go on then, and the next join starts another.
   * @param {(program: Exports) => unknown} call
   */
  #call(call) {
    if (!this.#program || !this.#view) return undefined;
    try {
      const result = call(this.#program);
      if (result === undefined) throw new Error("the client has stopped");
      if (result instanceof Error) this.#view.end({ Kind: "Failed", Reason: result.message });
      return result;
    } catch (error) {
      console.error(error);
      this.#program = undefined;
      return this.#view.end({ Kind: "Crashed", Reason: String(error) });
    }
  }

  async #download() {
    if (typeof WebAssembly === "undefined") throw new Hopeless("This browser cannot run WebAssembly, or has it switched off.");
    for (let asked = false; !this.#site.Client; asked = true) {
      const { Progress = 0, Problem = "" } = this.#site.Build ?? {};
      if (Problem && asked) throw new Hopeless(Problem);
      this.loading = { text: "The server is building the game's client…", detail: "This happens once, and takes a minute or two.", progress: Progress };
      await sleep(BUILD_POLL_SECONDS);
      this.#site = await fetchSite();
    }
    this.loading = { text: "Loading…", progress: 0 };
    const [response] = await Promise.all([fetch(this.#site.Client), import(new URL(this.#site.Runtime, location.href).href)]);
    if (!response.ok || !response.body) {
      this.#site = await fetchSite(); // a server that was upgraded has another client
      throw new Error(`the game's client could not be downloaded (${response.status})`);
    }
    // The response is made anew to count its bytes, and because a static host may not know the type of a .wasm.
    const body = response.body.pipeThrough(this.#countBytes());
    const module = await WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
    this.loading = undefined;
    return module;
  }

  #countBytes() {
    let received = 0;
    return new TransformStream({
      transform: (/** @type {Uint8Array} */ chunk, output) => {
        received += chunk.length;
        this.loading = { text: "Loading…", progress: Math.min(1, received / this.#site.ClientBytes) };
        output.enqueue(chunk);
      },
    });
  }
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<Exports>}
 */
async function start(module) {
  const go = new page.Go();
  // Go's collector runs on the page's own thread here, so it is worth some memory to have it run less often.
  go.env = { GOGC: "400" };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  return new Promise((resolve, reject) => {
    page.gamehostStarted = resolve;
    go.run(instance).then(() => reject(new Hopeless("The game's client stopped as it started. The browser's console says why.")), reject);
  });
}
