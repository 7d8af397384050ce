import { toBytes, toText } from "./bits.js";
import { ConnectionError, Redirect, violation } from "./errors.js";
import * as frame from "./frames.js";
import { Handshake, open, sealPacket } from "./handshake.js";
import { Inbox } from "./inbox.js";
import { Outbox } from "./outbox.js";
/** @import { Keys } from "./handshake.js" */

// In milliseconds.
const TICK = 30;
const CONNECT_INTERVAL = 100;
const PING_AFTER = 1000;
const PROBE_AFTER = 2000;
const TIMEOUT = 10_000;
const LINGER = 1000;

const MAX_WAITING_DATAGRAMS = 2048;
const MAX_DATAGRAMS_A_TURN = 256;
const MAX_UNSENT_BYTES = 1 << 20;
const [ON_PURPOSE, TIMED_OUT, VIOLATION, REDIRECT] = [0, 1, 2, 3];
const OPEN = 1;

/**
 * @typedef {object} Listener
 * @property {(message: Uint8Array) => void} reliable
 * @property {(message: Uint8Array) => void} unreliable
 * @property {() => void} caughtUp all that had arrived has been handed over
 * @property {(error: ConnectionError) => void} closed
 */

/** An encrypted session on a WebSocket, as docs/protocol.md describes it. */
export class Session {
  #socket;
  #listener;
  #pin;
  #inbox = new Inbox();
  #outbox = new Outbox();
  /** @type {Handshake | undefined} */
  #handshake;
  /** @type {Keys | undefined} */
  #keys;
  /** @type {Uint8Array[]} */
  #waiting = [];
  #timer = setInterval(() => this.#wake(), TICK);
  #heardAt = performance.now();
  #promptedAt = -Infinity;
  #repeatAcksUntil = 0;
  #owesAck = false;
  #socketEnded = false;
  #woken = false;
  #busy = false;
  #closed = false;

  /**
   * @param {WebSocket} socket
   * @param {{ hello: Uint8Array, pin: string | undefined }} request
   * @param {Listener} listener
   */
  constructor(socket, { hello, pin }, listener) {
    this.#socket = socket;
    this.#listener = listener;
    this.#pin = pin;
    this.#outbox.reliable(hello);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#wake();
    socket.onmessage = ({ data }) => {
      if (this.#closed || this.#waiting.length >= MAX_WAITING_DATAGRAMS) return;
      if (typeof data === "string" || data.byteLength > frame.MAX_DATAGRAM) {
        return void this.close(violation("it sent something other than a datagram"));
      }
      this.#waiting.push(new Uint8Array(data));
      this.#wake();
    };
    socket.onerror = socket.onclose = () => {
      this.#socketEnded = true;
      this.#wake();
    };
  }

  /** In seconds. */
  get roundTrip() {
    return this.#outbox.roundTrip / 1000;
  }

  /**
   * @param {Uint8Array} message
   * @param {boolean} reliable
   */
  send(message, reliable = true) {
    if (reliable) this.#outbox.reliable(message);
    else this.#outbox.unreliable(message);
    this.#wake();
  }

  /** Waits, briefly, until the server has every reliable message. */
  async drain() {
    const deadline = performance.now() + LINGER;
    while (this.#keys && !this.#closed && !this.#outbox.settled && performance.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, TICK));
    }
  }

  /**
   * Ends the session from this side. A drop says no goodbye, which would give up the player's place.
   * @param {ConnectionError} error
   */
  async close(error) {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#timer);
    this.#listener.closed(error);
    if (this.#keys && (error.code === "left" || error.code === "protocol")) {
      const code = error.code === "left" ? ON_PURPOSE : VIOLATION;
      const goodbye = frame.writeFrame(frame.GOODBYE, [code], toBytes(error.message.slice(0, 300)));
      const packet = await sealPacket(this.#keys.send, this.#outbox.takeNumber(), goodbye);
      for (let i = 0; i < 5; i++) this.#transmit(packet);
    }
    this.#socket.close();
  }

  /**
   * WebCrypto is asynchronous, so one turn at a time does all the work, in order.
   * Arrivals start one too, because a hidden tab's timers are slowed.
   */
  async #wake() {
    this.#woken = true;
    if (this.#busy || this.#closed) return;
    this.#busy = true;
    try {
      await undefined; // so that calls made together share a packet
      this.#handshake ??= await Handshake.start(this.#pin);
      do await this.#turn(this.#handshake);
      while (!this.#closed && (this.#woken || this.#waiting.length > 0));
    } catch (error) {
      this.close(error instanceof ConnectionError ? error : violation(String(error)));
    }
    this.#busy = false;
  }

  /** @param {Handshake} handshake */
  async #turn(handshake) {
    /** @type {ConnectionError | undefined} */
    let goodbye;
    this.#woken = false;
    for (let count = 0, next; !goodbye && count < MAX_DATAGRAMS_A_TURN && (next = this.#waiting.shift()); count++) {
      if (this.#keys) goodbye = await this.#receive(this.#keys, next);
      else if ((this.#keys = await handshake.receive(next))) this.#heardAt = performance.now();
      if (this.#closed) return;
    }
    this.#listener.caughtUp();
    if (goodbye) throw goodbye;
    if (this.#closed) return;

    const now = performance.now();
    if (this.#waiting.length === 0 && this.#socketEnded) throw this.#lost("the connection broke");
    if (now - this.#heardAt > TIMEOUT) throw this.#lost(`the server has been silent for ${TIMEOUT / 1000} s`);
    if (this.#keys) return this.#flush(this.#keys, now);
    if (this.#socket.readyState === OPEN && now - this.#promptedAt >= CONNECT_INTERVAL) {
      this.#promptedAt = now;
      this.#transmit(handshake.connectPacket());
    }
  }

  /** @param {string} how */
  #lost(how) {
    if (this.#keys) return new ConnectionError("dropped", how);
    const hint = "is that the server's http address, and does its net.allowed_origins admit this page?";
    return new ConnectionError("unreachable", `cannot reach a game at ${this.#socket.url} (${how}): ${hint}`);
  }

  /**
   * Handles a data packet, and gives the server's goodbye if it holds one.
   * @param {Keys} keys
   * @param {Uint8Array} packet
   */
  async #receive(keys, packet) {
    const number = packet[0] >= 0x80 ? this.#inbox.numberOf(packet) : undefined;
    if (number === undefined) return;
    const plain = await open(keys.receive, number, packet.subarray(0, 3), packet.subarray(3)).catch(() => undefined);
    if (!plain || this.#closed) return;
    const now = (this.#heardAt = performance.now());
    const frames = frame.readFrames(plain);
    if (this.#inbox.refuses(frames)) return;

    for (const { type, numbers, body } of frames) {
      this.#owesAck ||= type !== frame.ACK;
      if (type === frame.GOODBYE) {
        if (numbers[0] === REDIRECT) return new Redirect(toText(body));
        const code = numbers[0] === TIMED_OUT ? "dropped" : "closed";
        return new ConnectionError(code, toText(body) || "the server closed the connection");
      } else if (type === frame.PROBE) {
        this.#repeatAcksUntil = now + 1000;
      } else if (type === frame.ACK) {
        this.#outbox.acknowledge(numbers, body, now);
      } else if (type === frame.SEGMENT) {
        for (const message of this.#inbox.segment(numbers[0], body)) this.#listener.reliable(message);
      } else if (type !== frame.PING) {
        const message = type === frame.FRAGMENT ? this.#inbox.fragment(numbers[0], numbers[1], body) : body;
        if (message) this.#listener.unreliable(message);
      }
    }
    this.#inbox.record(number, now);
  }

  /**
   * @param {Keys} keys
   * @param {number} now
   */
  async #flush(keys, now) {
    if (now - this.#promptedAt >= TICK) {
      this.#promptedAt = now;
      this.#owesAck ||= now < this.#repeatAcksUntil;
      if (now - this.#heardAt > PROBE_AFTER) this.#outbox.once(frame.writeFrame(frame.PROBE));
      else if (now - this.#outbox.lastAskedAt > PING_AFTER) this.#outbox.once(frame.writeFrame(frame.PING));
    }
    const ack = this.#owesAck ? this.#inbox.ackFrame(now) : undefined;
    this.#owesAck = false;
    const sealed = Array.from(this.#outbox.packets(now, ack), ({ number, frames }) => sealPacket(keys.send, number, frames));
    for (const packet of await Promise.all(sealed)) this.#transmit(packet);
  }

  /** @param {Uint8Array<ArrayBuffer>} datagram */
  #transmit(datagram) {
    if (this.#socket.readyState === OPEN && this.#socket.bufferedAmount < MAX_UNSENT_BYTES) this.#socket.send(datagram);
  }
}
