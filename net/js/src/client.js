// The client as a game sees it. index.d.ts documents each member.
import { ConnectionError, Redirect } from "./errors.js";
import { Game, writeHello } from "./game.js";
import { Listeners } from "./listeners.js";
import { Session } from "./session.js";
import { checkLanguage, Translations } from "./translations.js";
/** @import * as api from "../index.js" */

const EVENTS = ["spawn", "remove", "addComponent", "removeComponent", "level", "reload", "transfer", "translations", "close"];
const SETTINGS = {
  name: "string",
  options: "object",
  room: "string",
  language: "string",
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

/**
 * A host, and the token that takes a player's place there, or "" to join.
 * @typedef {{ url: string, key: string | undefined, token: string }} Place
 */

/** @typedef {{ resolve: () => void, reject: (error: Error) => void }} Entry settles the promise of join or resume */

/** A transfer is given up after this many connections that led into no room. */
const MAX_TRANSFER_DIALS = 7;

/** @param {ConnectionError} error */
const isSilence = ({ code }) => code === "dropped" || code === "unreachable";

/** @implements {api.Client} */
export class Client {
  #url;
  #settings;
  #events = new Listeners();
  #game = new Game(this.#events, () => false);
  /** @type {Session | undefined} */
  #session;
  #connected = false;
  /** The last place that admitted or redirected the player. @type {Place} */
  #home;
  /** @type {Map<string, api.Vector>} */
  #heldInput = new Map();
  /** @type {api.Actor | null} */
  #steered = null;
  #translations = new Translations(() => this.#events.emit("translations"));

  /**
   * @param {string | URL} url
   * @param {api.Settings} settings
   */
  constructor(url, settings = {}) {
    this.#url = String(url);
    checkSettings(this.#url, settings);
    this.#settings = { ...settings };
    if (settings.language) this.setLanguage(settings.language);
    this.#home = this.#firstHost("");
    this.credential = settings.credential ?? newSecret();
  }

  get connected() {
    return this.#connected;
  }

  get token() {
    return this.#home.token;
  }

  get url() {
    return this.#home.url;
  }

  get serverKey() {
    return this.#home.key;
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

  get language() {
    return this.#translations.catalog.language;
  }

  get languages() {
    return [...this.#translations.catalog.languages];
  }

  /** @param {string} language */
  setLanguage(language) {
    checkLanguage(language);
    this.#translations.choose(language, this.#session ? this.#game.controller : null);
  }

  /** @param {string} text */
  translate(text) {
    if (!this.#translations.preference) throw new Error('the client has no language: give it the setting language, such as "en"');
    return this.#translations.translate(text);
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
    return this.#enter(this.#firstHost(""));
  }

  async resume(token = this.token) {
    if (!token || typeof token !== "string") throw new TypeError("there is no token to resume with: join first");
    return this.#enter(token === this.token ? this.#home : this.#firstHost(token));
  }

  async leave() {
    const session = this.#session;
    await session?.drain();
    await session?.close(new ConnectionError("left", "the player left"));
  }

  /**
   * @param {string} token
   * @returns {Place}
   */
  #firstHost(token) {
    return { url: this.#url, key: this.#settings.serverKey, token };
  }

  /**
   * @param {Place} place
   * @returns {Promise<void>}
   */
  async #enter(place) {
    if (this.#session) throw new Error("the client is already connected, or connecting");
    if (typeof this.credential !== "string") throw new TypeError("the credential must be a string");
    return new Promise((resolve, reject) => {
      this.#connect(place, { dials: 0, transferFailed: false }, { resolve, reject });
      this.#home = place;
      if (!place.token) this.#heldInput.clear();
    });
  }

  /**
   * Opens one session.
   * @param {Place} place
   * @param {{ dials: number, transferFailed: boolean }} transfer counts the sessions since a redirect, with this one
   * @param {Entry} entry
   */
  #connect(place, { dials, transferFailed }, entry) {
    const { name = "", room = "", options, joinTimeout = 30 } = this.#settings;
    // The credential is for the first host alone. On another, the token stands for it.
    const credential = place.url === this.#url ? this.credential : "";
    const language = this.#translations.preference;
    const hello = writeHello({ name, token: place.token, credential, room, language, options: Object.entries(options ?? {}), transferFailed });
    const socket = this.#openSocket(place.url);

    /** @type {(message: Uint8Array, reliable: boolean) => boolean} */
    const send = (message, reliable) => {
      if (this.#game !== game || !this.#session) return false;
      this.#session.send(message, reliable);
      return true;
    };
    const game = new Game(this.#events, send, this.#game.world);
    game.level = this.level;
    this.#game = game;

    const late = new ConnectionError("unreachable", `the server did not let the player in within ${joinTimeout} s`);
    const timer = setTimeout(() => this.#session?.close(late), joinTimeout * 1000);
    let hasArrived = false;
    this.#session = new Session(socket, { hello, pin: place.key }, {
      reliable: (message) => {
        game.reliable(message);
        if (game.token && game.token !== this.token) this.#home = { ...place, token: game.token };
      },
      unreliable: (message) => game.unreliable(message),
      caughtUp: () => {
        game.caughtUp();
        this.#repeatInputForNewPawn();
        this.#translations.follow(game.controller);
        if (hasArrived || !game.controller || !game.world.gameState || this.#translations.isWaiting) return;
        clearTimeout(timer);
        hasArrived = true;
        if (this.#connected) return this.#events.emit("transfer", this.room);
        this.#connected = true;
        entry.resolve();
      },
      closed: (error) => {
        clearTimeout(timer);
        this.#session = undefined;
        try {
          if (!this.#follow(error, game.token ? this.#home : place, game.token ? 0 : dials, entry)) this.#end(error, entry);
        } catch (failure) {
          this.#end(failure instanceof ConnectionError ? failure : error, entry);
        }
      },
    });
  }

  /**
   * Connects again if a transfer calls for that. A client that cannot get into the new place presents its old token
   * at the old one, whose host redirects it again: to the same seat, or to one in the room that it came from.
   * @param {ConnectionError} error
   * @param {Place} place where the session that has ended led
   * @param {number} dials
   * @param {Entry} entry
   */
  #follow(error, place, dials, entry) {
    if (dials >= MAX_TRANSFER_DIALS || error.code === "left") return false;
    if (error instanceof Redirect) {
      const { token, websocket = "", key } = error.to;
      if (place.token) this.#home = place;
      try {
        this.#connect(key ? { url: websocket, key, token } : { ...place, token }, { dials: dials + 1, transferFailed: false }, entry);
        return true;
      } catch {
        // The other host has no address that this client can open, so it goes back.
      }
    } else if (dials === 0 || (place === this.#home && !isSilence(error))) {
      return false;
    }
    this.#connect(this.#home, { dials: dials + 1, transferFailed: true }, entry);
    return true;
  }

  /**
   * @param {ConnectionError} error
   * @param {Entry} entry
   */
  #end(error, entry) {
    const wasConnected = this.#connected;
    this.#connected = false;
    if (!isSilence(error)) this.#home = this.#firstHost("");
    if (wasConnected) this.#events.emit("close", error instanceof Redirect ? new ConnectionError("closed", error.message) : error);
    else entry.reject(error.code === "closed" ? new ConnectionError("refused", error.message) : error);
  }

  /**
   * @param {string} url
   * @returns {WebSocket}
   */
  #openSocket(url) {
    const Socket = this.#settings.WebSocket ?? globalThis.WebSocket;
    if (!Socket) {
      throw new ConnectionError(
        "unsupported",
        "there is no WebSocket: pass one as the setting WebSocket, or run Node 20 with --experimental-websocket",
      );
    }
    try {
      return /** @type {WebSocket} */ (new Socket(url));
    } catch (error) {
      throw new ConnectionError("unreachable", `cannot open ${url}: ${error}`);
    }
  }
}
