// The client as a game sees it. index.d.ts documents each member.
import { ConnectionError } from "./errors.js";
import { Game, writeHello } from "./game.js";
import { Listeners } from "./listeners.js";
import { Session } from "./session.js";
/** @import * as api from "../index.js" */

const EVENTS = ["spawn", "remove", "addComponent", "removeComponent", "level", "reload", "close"];
const SETTINGS = {
  name: "string",
  options: "object",
  room: "string",
  credential: "string",
  serverKey: "string",
  joinTimeout: "number",
  WebSocket: "function",
};

/**
 * @param {string} url
 * @param {api.Settings} settings
 */
function checkSettings(url, settings) {
  if (!/^wss?:\/\/./i.test(url)) throw new TypeError(`the address must start with ws:// or wss://, unlike "${url}"`);
  for (const [key, value] of Object.entries(settings)) {
    if (!Object.hasOwn(SETTINGS, key)) throw new TypeError(`there is no setting "${key}"; there are ${Object.keys(SETTINGS).join(", ")}`);
    const wanted = SETTINGS[/** @type {keyof typeof SETTINGS} */ (key)];
    if (value !== undefined && typeof value !== wanted) throw new TypeError(`the setting "${key}" must be of type ${wanted}`);
  }
  const { serverKey, joinTimeout = 1, options } = settings;
  if (serverKey !== undefined && !/^[0-9a-f]{64}$/i.test(serverKey)) throw new TypeError("serverKey must be 64 hexadecimal digits");
  if (!(joinTimeout > 0 && joinTimeout <= 86400)) throw new RangeError("joinTimeout must be above 0 and at most 86400 seconds");
  for (const [key, value] of Object.entries(options ?? {})) {
    if (!["string", "number", "boolean"].includes(typeof value)) throw new TypeError(`the option "${key}" must be a string, number or boolean`);
  }
}

const newSecret = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @implements {api.Client} */
export class Client {
  #url;
  #settings;
  #events = new Listeners();
  #game = new Game(this.#events, () => false);
  /** @type {Session | undefined} */
  #session;
  #connected = false;
  /** @type {Map<string, api.Vector>} */
  #heldInput = new Map();
  /** @type {api.Actor | null} */
  #steered = null;

  /**
   * @param {string | URL} url
   * @param {api.Settings} settings
   */
  constructor(url, settings = {}) {
    this.#url = String(url);
    checkSettings(this.#url, settings);
    this.#settings = { ...settings };
    this.credential = settings.credential ?? newSecret();
  }

  get connected() {
    return this.#connected;
  }

  get token() {
    return this.#game.token;
  }

  get room() {
    return this.token.slice(0, Math.max(0, this.token.indexOf(".")));
  }

  get level() {
    return this.#game.level;
  }

  get actors() {
    return [...this.#game.world.actors];
  }

  get controller() {
    return this.#game.world.controller;
  }

  get pawn() {
    return this.controller?.get("Pawn") ?? null;
  }

  get gameState() {
    return this.#game.world.gameState;
  }

  get serverTime() {
    return this.#game.world.clock.now() + (this.#session?.roundTrip ?? 0) / 2;
  }

  /** @type {api.Client["on"]} */
  on(event, callback) {
    if (!EVENTS.includes(event)) throw new TypeError(`there is no event "${event}"; there are ${EVENTS.join(", ")}`);
    return this.#events.add(event, callback);
  }

  /** @type {api.Client["input"]} */
  input(action, value) {
    const vector = typeof value === "boolean" || typeof value === "number" ? { x: Number(value) } : value;
    if (!this.controller?.call("ServerInput", action, vector)) {
      this.#heldInput.delete(action);
      return false;
    }
    const { x = 0, y = 0, z = 0 } = vector;
    if (x || y || z) this.#heldInput.set(action, { x, y, z });
    else this.#heldInput.delete(action);
    return true;
  }

  /** The server forgets an action that the player has no pawn for, so a key that is still down is sent again. */
  #repeatInputForNewPawn() {
    if (this.pawn === this.#steered) return;
    this.#steered = this.pawn;
    if (this.#steered) for (const [action, value] of this.#heldInput) this.controller?.call("ServerInput", action, value);
  }

  join() {
    return this.#connect("");
  }

  async resume(token = this.token) {
    if (!token || typeof token !== "string") throw new TypeError("there is no token to resume with: join first");
    return this.#connect(token);
  }

  async leave() {
    const session = this.#session;
    await session?.drain();
    await session?.close(new ConnectionError("left", "the player left"));
  }

  /**
   * @param {string} token
   * @returns {Promise<void>}
   */
  async #connect(token) {
    if (this.#session) throw new Error("the client is already connected, or connecting");
    const { credential } = this;
    if (typeof credential !== "string") throw new TypeError("the credential must be a string");
    const { name = "", room = "", options, serverKey, joinTimeout = 30 } = this.#settings;
    const hello = writeHello({ name, token, credential, room, options: Object.entries(options ?? {}) });
    const socket = this.#openSocket();

    /** @type {(message: Uint8Array, reliable: boolean) => boolean} */
    const send = (message, reliable) => {
      if (this.#game !== game || !this.#session) return false;
      this.#session.send(message, reliable);
      return true;
    };
    if (!token) this.#heldInput.clear();
    const game = new Game(this.#events, send, this.#game.world);
    [game.token, game.level] = [token, this.level];
    this.#game = game;

    return new Promise((resolve, reject) => {
      const late = new ConnectionError("unreachable", `the server did not let the player in within ${joinTimeout} s`);
      const timer = setTimeout(() => this.#session?.close(late), joinTimeout * 1000);
      this.#session = new Session(socket, { hello, pin: serverKey }, {
        reliable: (message) => game.reliable(message),
        unreliable: (message) => game.unreliable(message),
        caughtUp: () => {
          game.caughtUp();
          this.#repeatInputForNewPawn();
          if (this.#connected || !game.controller || !game.world.gameState) return;
          clearTimeout(timer);
          this.#connected = true;
          resolve();
        },
        closed: (error) => {
          clearTimeout(timer);
          const wasConnected = this.#connected;
          [this.#session, this.#connected] = [undefined, false];
          if (error.code !== "dropped" && error.code !== "unreachable") game.token = "";
          if (wasConnected) this.#events.emit("close", error);
          else reject(error.code === "closed" ? new ConnectionError("refused", error.message) : error);
        },
      });
    });
  }

  /** @returns {WebSocket} */
  #openSocket() {
    const Socket = this.#settings.WebSocket ?? globalThis.WebSocket;
    if (!Socket) {
      throw new ConnectionError(
        "unsupported",
        "there is no WebSocket: pass one as the setting WebSocket, or run Node 20 with --experimental-websocket",
      );
    }
    try {
      return /** @type {WebSocket} */ (new Socket(this.#url));
    } catch (error) {
      throw new ConnectionError("unreachable", `cannot open ${this.#url}: ${error}`);
    }
  }
}
