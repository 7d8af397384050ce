// The frames of a data packet. A session's "number" is a bit stream's uint, on whole bytes.
import { BitReader, BitWriter } from "./bits.js";
import { violation } from "./errors.js";

export const [PADDING, PING, PROBE, ACK, SEGMENT, MESSAGE, NEXT_MESSAGE, FRAGMENT, GOODBYE] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

export const MAX_DATAGRAM = 1200;
export const MAX_FRAMES = 1181;
export const MAX_UNRELIABLE = 64 << 10;

/** How far packet numbers and segment indexes may lie apart. */
export const WINDOW = 1024;

/** How many numbers stand before the body, by type. */
const NUMBERS = [0, 0, 0, 2, 1, 1, 0, 2, 1];

/** @typedef {{ type: number, numbers: number[], body: Uint8Array }} Frame */

/** @param {Uint8Array} packet */
export function readFrames(packet) {
  const reader = new BitReader(packet);
  /** @type {Frame[]} */
  const frames = [];
  while (reader.left > 0) {
    const type = reader.bits(7);
    const runsToEnd = reader.bit();
    if (type === PADDING) break;
    if (type > GOODBYE) throw violation(`a frame has the unknown type ${type}`);
    const numbers = reader.repeat(NUMBERS[type], () => reader.uint());
    const size = type <= PROBE ? 0 : runsToEnd ? reader.left / 8 : reader.uint();
    frames.push({ type, numbers, body: reader.bytes(size) });
  }
  return frames;
}

/**
 * @param {number} type
 * @param {number[]} numbers
 * @param {Uint8Array} [body]
 */
export function writeFrame(type, numbers = [], body) {
  const writer = new BitWriter().bits(8, type);
  for (const number of numbers) writer.uint(number);
  if (body) writer.uint(body.length).raw(body);
  return writer.finish();
}
