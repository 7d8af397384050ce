import { violation } from "./errors.js";

// A message may hold a value for each of its bits and MIN_WORK more, up to MAX_WORK.
const MIN_WORK = 1 << 22;
const MAX_WORK = 1 << 24;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const float = new DataView(new ArrayBuffer(8));

/** @param {string} text */
export const toBytes = (text) => encoder.encode(text);

/** @param {Uint8Array} bytes */
export const toText = (bytes) => decoder.decode(bytes);

/** @param {ArrayLike<number>[]} parts */
export function concat(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Reads one message. The readers of its parts share its allowance of work. */
export class BitReader {
  /** @param {Uint8Array} data */
  constructor(data, allowance = { work: Math.min(MIN_WORK + data.length * 8, MAX_WORK) }, at = 0, end = data.length * 8) {
    this.data = data;
    this.allowance = allowance;
    this.at = at;
    this.end = end;
  }

  get left() {
    return this.end - this.at;
  }

  /** Whether more than the last byte's filling is left. */
  get more() {
    return this.left >= 8 || (this.left > 0 && this.data[this.at >> 3] >> (this.at & 7) !== 0);
  }

  /**
   * A message's size does not bound its cost: a value may take no bits, and a patch copies a list.
   * @param {number} work
   */
  spend(work) {
    if ((this.allowance.work -= work) < 0) throw violation("a message holds too many values");
  }

  /** @param {number} count */
  #need(count) {
    if (count > this.left) throw violation("a message is cut short");
  }

  /** @param {number} count */
  bits(count) {
    if (count > 48) throw violation("a number is too wide");
    this.#need(count);
    let value = 0;
    for (let done = 0; done < count; ) {
      const offset = this.at & 7;
      const take = Math.min(8 - offset, count - done);
      value += ((this.data[this.at >> 3] >> offset) & ((1 << take) - 1)) * 2 ** done;
      done += take;
      this.at += take;
    }
    return value;
  }

  bit() {
    return this.bits(1) === 1;
  }

  small() {
    let zeros = 0;
    while (zeros <= 48 && !this.bit()) zeros++;
    return 2 ** zeros + this.bits(zeros) - 1;
  }

  uint() {
    let value = 0;
    for (let shift = 0; shift < 56; shift += 7) {
      const group = this.bits(8);
      value += (group & 127) * 2 ** shift;
      if (group < 128 && value <= 2 ** 53) return value;
    }
    throw violation("a number is too large");
  }

  int() {
    return this.bit() ? 0 - this.uint() : this.uint();
  }

  f64() {
    float.setUint32(0, this.bits(32), true);
    float.setUint32(4, this.bits(32), true);
    return float.getFloat64(0, true);
  }

  bytes(count = this.uint()) {
    this.#need(count * 8);
    if (this.at % 8 === 0) return this.data.slice(this.at / 8, (this.at += count * 8) / 8);
    const bytes = new Uint8Array(count);
    for (let i = 0; i < count; i++) bytes[i] = this.bits(8);
    return bytes;
  }

  text() {
    return toText(this.bytes());
  }

  /** A text that is a stream of its own. */
  stream() {
    return new BitReader(this.bytes(), this.allowance);
  }

  sized() {
    const count = this.small();
    this.#need(count);
    return new BitReader(this.data, this.allowance, this.at, (this.at += count));
  }

  /**
   * @template T
   * @param {number} count
   * @param {() => T} readOne
   */
  repeat(count, readOne) {
    this.spend(count);
    return Array.from({ length: count }, readOne);
  }
}

export class BitWriter {
  /** @type {number[]} */
  #data = [];
  length = 0;

  /**
   * @param {number} count
   * @param {number} value
   */
  bits(count, value) {
    while (count > 0) {
      const offset = this.length & 7;
      const take = Math.min(8 - offset, count);
      this.#data[this.length >> 3] |= value % (1 << take) << offset;
      value = Math.floor(value / (1 << take));
      count -= take;
      this.length += take;
    }
    return this;
  }

  /** @param {boolean} value */
  bit(value) {
    return this.bits(1, Number(value));
  }

  /** @param {number} value */
  small(value) {
    const zeros = (value + 1).toString(2).length - 1;
    return this.bits(zeros, 0).bit(true).bits(zeros, value + 1 - 2 ** zeros);
  }

  /** @param {number} value */
  uint(value) {
    for (; value >= 128; value = Math.floor(value / 128)) this.bits(8, 128 + (value % 128));
    return this.bits(8, value);
  }

  /** @param {number} value */
  int(value) {
    return this.bit(value < 0).uint(Math.abs(value));
  }

  /** @param {number} value */
  f64(value) {
    float.setFloat64(0, value, true);
    return this.bits(32, float.getUint32(0, true)).bits(32, float.getUint32(4, true));
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    for (const byte of bytes) this.bits(8, byte);
    return this;
  }

  /** @param {string} text */
  text(text) {
    const bytes = toBytes(text);
    return this.uint(bytes.length).raw(bytes);
  }

  /** @param {BitWriter} part */
  sized(part) {
    this.small(part.length);
    part.#data.forEach((byte, i) => this.bits(Math.min(8, part.length - i * 8), byte));
    return this;
  }

  finish() {
    return Uint8Array.from(this.#data);
  }
}
