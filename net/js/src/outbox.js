import { BitReader, BitWriter, concat } from "./bits.js";
import { ConnectionError, violation } from "./errors.js";
import { FRAGMENT, MAX_FRAMES, MAX_UNRELIABLE, MESSAGE, SEGMENT, WINDOW, writeFrame } from "./frames.js";

/** Leaves room for an ack in the same packet. */
const MAX_BODY = 1024;
/** Keeps a burst within what a server queues for one frame, and takes in a second. */
const MAX_IN_FLIGHT = 48;
const MAX_BACKLOG = 4 << 20;
const MAX_ACK_WAIT = 60_000;

/** @typedef {{ index: number, frame: Uint8Array, since: number }} Segment */

/** What a session has to send, and what it must send again. Times are milliseconds. */
export class Outbox {
  #nextPacket = 0;
  #largestAcked = -1;
  /** @type {Map<number, { at: number, segments: Segment[] }>} */
  #inFlight = new Map();

  /** @type {Uint8Array[]} */
  #stream = [];
  #backlog = 0;
  #nextSegment = 0;
  /** @type {Set<Segment>} */
  #unacked = new Set();
  /** @type {Segment[]} */
  #due = [];

  #nextSequence = 1;
  /** @type {Uint8Array[]} */
  #sendOnce = [];

  roundTrip = 0;
  #variation = 125;
  lastAskedAt = 0;

  /** Whether the server has acknowledged every reliable message. */
  get settled() {
    return this.#stream.length === 0 && this.#unacked.size === 0;
  }

  /** @param {Uint8Array} message */
  reliable(message) {
    if (this.#backlog + message.length > MAX_BACKLOG) throw new RangeError("4 MiB of calls are already waiting to be sent");
    const bytes = concat([new BitWriter().uint(message.length).finish(), message]);
    this.#stream.push(bytes);
    this.#backlog += bytes.length;
  }

  /** @param {Uint8Array} message */
  unreliable(message) {
    if (message.length > MAX_UNRELIABLE) throw new RangeError("an unreliable call may take at most 64 KiB");
    if (this.#sendOnce.length > WINDOW) return;
    const sequence = this.#nextSequence++;
    if (message.length <= MAX_BODY) return this.once(writeFrame(MESSAGE, [sequence], message));
    for (let index = 0, at = 0; at < message.length; index++) {
      const body = message.subarray(at, (at += MAX_BODY));
      this.once(writeFrame(FRAGMENT, [sequence, index * 2 + Number(at >= message.length)], body));
    }
  }

  /** @param {Uint8Array} frame one that asks for an ack, and is not sent again */
  once(frame) {
    this.#sendOnce.push(frame);
  }

  takeNumber() {
    return this.#nextPacket++;
  }

  /**
   * Gives the packets to send now.
   * @param {number} now
   * @param {Uint8Array | undefined} ack
   */
  *packets(now, ack) {
    this.#findLosses(now);
    for (; ; ack = undefined) {
      const frames = ack ? [ack] : [];
      let room = MAX_FRAMES - (ack?.length ?? 0);
      /** @param {Uint8Array | undefined} frame */
      const add = (frame) => frame && frame.length <= room && frames.push(frame) && (room -= frame.length) >= 0;
      const segments = [];
      while (this.#inFlight.size < MAX_IN_FLIGHT && add(this.#dueSegment(now)?.frame)) segments.push(...this.#due.splice(0, 1));
      while (add(this.#sendOnce[0])) this.#sendOnce.shift();
      if (frames.length === 0) return;

      const number = this.takeNumber();
      if (frames.at(-1) !== ack) {
        this.#inFlight.set(number, { at: now, segments });
        this.lastAskedAt = now;
      }
      yield { number, frames: concat(frames) };
    }
  }

  /** @param {number} now */
  #dueSegment(now) {
    const [oldest] = this.#unacked;
    if (this.#due.length > 0 || this.#stream.length === 0) return this.#due.at(0);
    if (oldest && this.#nextSegment - oldest.index >= WINDOW) return;

    const parts = [];
    for (let room = MAX_BODY; room > 0 && this.#stream.length > 0; ) {
      const part = this.#stream[0].subarray(0, room);
      if (part.length === this.#stream[0].length) this.#stream.shift();
      else this.#stream[0] = this.#stream[0].subarray(room);
      parts.push(part);
      room -= part.length;
      this.#backlog -= part.length;
    }
    const index = this.#nextSegment++;
    const segment = { index, frame: writeFrame(SEGMENT, [index], concat(parts)), since: now };
    this.#unacked.add(segment);
    this.#due.push(segment);
    return segment;
  }

  /** @param {number} now */
  #findLosses(now) {
    const [oldest] = this.#unacked;
    if (oldest && now - oldest.since > MAX_ACK_WAIT) throw new ConnectionError("dropped", "the server takes no more messages");
    const patience = Math.min(this.roundTrip + 4 * this.#variation, 5000);
    for (const [number, packet] of this.#inFlight) {
      if (now - packet.at <= patience + (number < this.#largestAcked ? 0 : 110)) break;
      this.#inFlight.delete(number);
      this.#due.push(...packet.segments);
    }
  }

  /**
   * @param {number[]} fields an Ack's largest number and delay
   * @param {Uint8Array} body
   * @param {number} now
   */
  acknowledge([largest, delay], body, now) {
    if (largest >= this.#nextPacket) throw violation("it acknowledged a packet that was never sent");
    const newest = this.#inFlight.get(largest);
    if (newest) this.#measure(Math.max(0.1, now - newest.at - delay));
    this.#largestAcked = Math.max(this.#largestAcked, largest);

    const runs = new BitReader(body);
    for (let top = largest, received = true; runs.left > 0; received = !received) {
      const below = top - runs.uint() - 1;
      if (below < -1 || largest - below > WINDOW) throw violation("an ack covers too many packets");
      for (; top > below; top--) {
        if (!received) continue;
        for (const segment of this.#inFlight.get(top)?.segments ?? []) this.#unacked.delete(segment);
        this.#inFlight.delete(top);
      }
    }
  }

  /** @param {number} sample */
  #measure(sample) {
    if (this.roundTrip === 0) [this.roundTrip, this.#variation] = [sample, sample / 2];
    this.#variation += (Math.abs(sample - this.roundTrip) - this.#variation) / 4;
    this.roundTrip += (sample - this.roundTrip) / 8;
  }
}
