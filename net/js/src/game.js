import { BitReader, BitWriter, concat } from "./bits.js";
import { violation } from "./errors.js";
import { readStamp } from "./records.js";
import { World } from "./world.js";
/** @import { Rpc } from "./classes.js" */
/** @import { Listeners } from "./listeners.js" */
/** @import { Stamp } from "./records.js" */

const VERSION = 1;
const [NO_SCRIPTS, FOLLOWS_TRANSFERS, TRANSFER_FAILED, HAS_LANGUAGE] = [1, 2, 4, 8];
const [WELCOME, SCRIPTS, LEVEL, BATCH, LONG] = [1, 2, 3, 4, 5];
const [LOADED, RUNNING, CALLS, RESYNC] = [1, 2, 3, 4];

const MAX_HELLO = 8192;
const MAX_OPTIONS = 64;
const MAX_HELD = 16 << 20;
const MAX_LONG = 512 << 20;
const RESYNC_INTERVAL = 1000;

/** @typedef {{ reader: BitReader, stamp: Stamp, epoch: number, reliable: boolean }} Message */

/** @param {{ name: string, token: string, credential: string, room: string, options: [string, unknown][], transferFailed?: boolean, language?: string }} request */
export function writeHello({ name, token, credential, room, options, transferFailed, language }) {
  if (options.length > MAX_OPTIONS) throw new RangeError(`a join may have at most ${MAX_OPTIONS} options`);
  const flags = NO_SCRIPTS | FOLLOWS_TRANSFERS | (transferFailed ? TRANSFER_FAILED : 0) | (language ? HAS_LANGUAGE : 0);
  const writer = new BitWriter().uint(VERSION).uint(flags).text(name).text(token).text(credential).text(room);
  writer.uint(options.length);
  for (const [key, value] of options) writer.text(key).text(String(value));
  if (language) writer.text(language);
  if (writer.length > MAX_HELLO * 8) throw new RangeError("the name, credential, room and options may take at most 8 KiB");
  return writer.finish();
}

/** The game messages of one session, as docs/protocol-game.md describes them. */
export class Game {
  /** It is empty until the server has admitted the player. */
  token = "";
  level = "";
  #send;
  #epoch = 0;
  #levelFrame = 0;
  /** @type {Message[]} */
  #arrived = [];
  /** @type {Message[]} */
  #held = [];
  #heldWeight = 0;
  #callNumber = 0;
  #needsResync = false;
  #resyncedAt = -Infinity;
  /** @type {{ controller: unknown, load: unknown } | undefined} */
  #reported;
  /** @type {{ missing: number, pieces: Uint8Array[] } | undefined} A message that is coming in pieces. */
  #long;

  /**
   * @param {Listeners} events
   * @param {(message: Uint8Array, reliable: boolean) => boolean} send
   * @param {World} [world] the one that an earlier session left, which stays until the first Level
   */
  constructor(events, send, world) {
    this.events = events;
    this.#send = send;
    this.world = world ?? new World(this);
  }

  /** @param {Uint8Array} message */
  reliable(message) {
    if (this.#long) return this.#takePiece(this.#long, message);
    const reader = new BitReader(message);
    const kind = reader.uint();
    if (kind === LONG) return this.#startLong(reader.uint());
    if (kind === BATCH) {
      if (this.#levelFrame === 0) throw violation("a batch came before the level");
      return void this.#arrived.push({ reader, stamp: readStamp(reader), epoch: this.#epoch, reliable: true });
    }
    this.caughtUp();
    if (kind === WELCOME) return void (this.token = reader.text());
    if (kind === SCRIPTS) this.#takeScripts(reader);
    else if (kind === LEVEL) this.#takeLevel(reader);
    else throw violation(`a message is of the unknown kind ${kind}`);

    this.#epoch++;
    this.#heldWeight = 0;
    for (const held of this.#held.splice(0)) this.#admit(held);
  }

  /** @param {number} length */
  #startLong(length) {
    if (length === 0 || length > MAX_LONG) throw violation(`a long message must have from 1 byte to ${MAX_LONG >> 20} MiB`);
    this.#long = { missing: length, pieces: [] };
  }

  /**
   * @param {{ missing: number, pieces: Uint8Array[] }} long
   * @param {Uint8Array} piece
   * @returns {void}
   */
  #takePiece(long, piece) {
    if (piece.length === 0 || piece.length > long.missing) throw violation("a piece does not fit its long message");
    long.missing -= piece.length;
    long.pieces.push(piece);
    if (long.missing > 0) return;
    this.#long = undefined;
    this.reliable(concat(long.pieces));
  }

  /** @param {BitReader} reader */
  #takeScripts(reader) {
    this.#answer(RUNNING, reader.uint());
    if (this.#epoch > 0) this.events.emit("reload");
  }

  /** @param {BitReader} reader */
  #takeLevel(reader) {
    const stamp = readStamp(reader);
    const [number, name] = [reader.uint(), reader.text()];
    this.world.end();
    this.world = new World(this);
    this.world.clock.hear(stamp);
    [this.#levelFrame, this.level] = [Math.max(1, stamp.frame), name];
    this.#answer(LOADED, number);
    this.events.emit("level", name);
  }

  /**
   * @param {number} kind
   * @param {number} number
   */
  #answer(kind, number) {
    this.#send(new BitWriter().uint(kind).uint(number).finish(), true);
  }

  /** @param {Uint8Array} message */
  unreliable(message) {
    const reader = new BitReader(message);
    this.#admit({ reader, epoch: reader.uint(), stamp: readStamp(reader), reliable: false });
  }

  /** @param {Message} message */
  #admit(message) {
    if (message.epoch <= this.#epoch) {
      if (this.#levelFrame > 0 && message.stamp.frame >= this.#levelFrame) this.#arrived.push(message);
    } else if (this.#heldWeight > MAX_HELD) {
      this.resync();
    } else {
      this.#heldWeight += 1024 + message.reader.data.length;
      this.#held.push(message);
    }
  }

  /** Applies what has arrived, a frame at a time. */
  caughtUp() {
    const { world } = this;
    const messages = this.#arrived.splice(0);
    messages.sort((a, b) => a.stamp.frame - b.stamp.frame || Number(b.reliable) - Number(a.reliable));
    if (messages.length > 0) world.clock.hear(messages[messages.length - 1].stamp);
    messages.forEach(({ reader, stamp, reliable }, i) => {
      if (reliable) world.readBatch(reader, stamp);
      else world.readUnreliable(reader, stamp);
      if (messages[i + 1]?.stamp.frame !== stamp.frame) world.finishFrame(stamp.frame);
    });
    if (messages.length > 0) this.#reportLoad();
    if (this.#needsResync && performance.now() - this.#resyncedAt >= RESYNC_INTERVAL) {
      [this.#needsResync, this.#resyncedAt] = [false, performance.now()];
      this.#answer(RESYNC, 0);
    }
  }

  /** The player gets no pawn until the server hears that the client has loaded the experience. */
  #reportLoad() {
    const { controller, gameState } = this.world;
    try {
      const load = gameState?.getComponent("ExperienceManager")?.get("ServerLoad");
      if (!controller || !load || (this.#reported?.controller === controller && this.#reported.load === load)) return;
      this.#reported = { controller, load };
      controller.call("ServerExperienceLoaded", load);
    } catch (error) {
      throw violation(`its framework classes are not as documented: ${error}`);
    }
  }

  /** The player's controller, once this session has brought it. */
  get controller() {
    return this.#levelFrame > 0 ? this.world.controller : null;
  }

  resync() {
    this.#needsResync = true;
  }

  /**
   * @param {number} id
   * @param {Rpc} rpc
   * @param {BitWriter} values
   */
  call(id, rpc, values) {
    const writer = new BitWriter().uint(CALLS).uint(this.#callNumber + 1).uint(id).bits(32, rpc.signature).sized(values);
    const sent = this.#send(writer.finish(), rpc.reliable);
    this.#callNumber++;
    return sent;
  }
}
