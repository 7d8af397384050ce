import { BitReader, BitWriter, concat } from "./bits.js";
import { violation } from "./errors.js";
import { ACK, FRAGMENT, MAX_UNRELIABLE, WINDOW, writeFrame } from "./frames.js";
/** @import { Frame } from "./frames.js" */

const MAX_RELIABLE = 32 << 20;
const MAX_INCOMPLETE = 32;
const MAX_FRAGMENTS = 64;
const MAX_ACK_BYTES = 120;

/** What a session has received: which packets, and the messages that are not yet whole. */
export class Inbox {
  #largest = -1;
  #largestAt = 0;
  /** Holds each received number at its remainder. */
  #seen = new Float64Array(WINDOW).fill(-1);

  #nextSegment = 0;
  /** @type {Map<number, Uint8Array>} */
  #earlySegments = new Map();
  /** @type {number[]} */
  #lengthBytes = [];
  /** @type {Uint8Array | undefined} */
  #message;
  #filled = 0;

  /** @type {Map<number, { parts: Map<number, Uint8Array>, count: number, size: number }>} */
  #incomplete = new Map();
  #givenUp = -1;

  /**
   * The whole number of a packet, unless it is a repeat or too old.
   * @param {Uint8Array} header
   */
  numberOf(header) {
    const span = 2 ** 23;
    const low = ((header[0] & 127) << 16) | (header[1] << 8) | header[2];
    const number = low + Math.max(0, Math.round((this.#largest + 1 - low) / span)) * span;
    return number <= this.#largest - WINDOW || this.#has(number) ? undefined : number;
  }

  /** @param {number} number */
  #has(number) {
    return this.#seen[number % WINDOW] === number;
  }

  /**
   * Whether a packet must go unacknowledged, since a message that it carries can no longer be delivered.
   * @param {Frame[]} frames
   */
  refuses(frames) {
    return frames.some((frame) => frame.type === FRAGMENT && frame.numbers[0] <= this.#givenUp);
  }

  /**
   * @param {number} number a packet whose frames have been handled
   * @param {number} now
   */
  record(number, now) {
    this.#seen[number % WINDOW] = number;
    if (number > this.#largest) [this.#largest, this.#largestAt] = [number, now];
    while (this.#incomplete.size > MAX_INCOMPLETE) {
      this.#givenUp = Math.min(...this.#incomplete.keys());
      this.#incomplete.delete(this.#givenUp);
    }
  }

  /** @param {number} now */
  ackFrame(now) {
    const runs = new BitWriter();
    const lowest = Math.max(0, this.#largest - WINDOW + 1);
    for (let at = this.#largest, received = true; at >= lowest && runs.length < MAX_ACK_BYTES * 8; received = !received) {
      const top = at;
      while (at >= lowest && this.#has(at) === received) at--;
      if (received || at >= lowest) runs.uint(top - at - 1);
      if (received && runs.length >= (MAX_ACK_BYTES - 4) * 8) break;
    }
    return writeFrame(ACK, [this.#largest, Math.round(now - this.#largestAt)], runs.finish());
  }

  /**
   * Gives the reliable messages that this segment completes.
   * @param {number} index
   * @param {Uint8Array} body
   */
  *segment(index, body) {
    if (index >= this.#nextSegment + WINDOW) throw violation("a segment is too far ahead");
    if (index >= this.#nextSegment) this.#earlySegments.set(index, body);
    for (let next; (next = this.#earlySegments.get(this.#nextSegment)); ) {
      this.#earlySegments.delete(this.#nextSegment++);
      yield* this.#readStream(next);
    }
  }

  /** @param {Uint8Array} bytes */
  *#readStream(bytes) {
    for (let at = 0; at < bytes.length; ) {
      if (!this.#message) {
        if (this.#lengthBytes.push(bytes[at]) > 4) throw violation("a message is too long");
        if (bytes[at++] >= 128) continue;
        const length = new BitReader(Uint8Array.from(this.#lengthBytes.splice(0))).uint();
        if (length > MAX_RELIABLE) throw violation("a message is too long");
        [this.#message, this.#filled] = [new Uint8Array(length), 0];
      }
      const message = this.#message;
      const part = bytes.subarray(at, at + message.length - this.#filled);
      message.set(part, this.#filled);
      at += part.length;
      if ((this.#filled += part.length) < message.length) return;
      this.#message = undefined;
      yield message;
    }
  }

  /**
   * Gives the unreliable message, if this fragment completes it.
   * @param {number} sequence
   * @param {number} part
   * @param {Uint8Array} body
   */
  fragment(sequence, part, body) {
    const index = Math.floor(part / 2);
    const message = this.#incomplete.get(sequence) ?? { parts: new Map(), count: Infinity, size: 0 };
    this.#incomplete.set(sequence, message);
    if (part % 2 === 1) message.count = index + 1;
    message.parts.set(index, body);
    message.size += body.length;
    if (index >= MAX_FRAGMENTS || message.size > MAX_UNRELIABLE) throw violation("an unreliable message is too long");
    if (message.parts.size < message.count) return;
    this.#incomplete.delete(sequence);
    const parts = Array.from(message.parts, (_, i) => message.parts.get(i));
    if (parts.includes(undefined)) throw violation("a fragment comes after the last");
    return concat(parts);
  }
}
