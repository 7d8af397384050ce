// Reads the parts of game messages that may have to wait before they are applied.
/** @import { BitReader } from "./bits.js" */

/**
 * @typedef {{ frame: number, time: number }} Stamp the time is in seconds
 *
 * @typedef {object} StateRecord
 * @property {Stamp} stamp
 * @property {number} age
 * @property {boolean} whole whether the motion starts from a pose of zeros
 * @property {number} teleportFrame or 0
 * @property {{ axis: number, width: number, low: number }[]} motion
 * @property {BitReader} [fields]
 *
 * @typedef {object} Call
 * @property {number} order
 * @property {boolean} queued
 * @property {boolean} reliable
 * @property {number} id
 * @property {number} signature
 * @property {BitReader} values
 */

const SHORT_WIDTHS = [5, 7, 8, 10];
const [STILL, NEAR, TELEPORT] = [0, 1, 3];

/**
 * @param {BitReader} reader
 * @returns {Stamp}
 */
export const readStamp = (reader) => ({ frame: reader.uint(), time: reader.uint() / 1000 });

/**
 * @param {BitReader} reader
 * @param {Stamp} stamp
 * @returns {StateRecord}
 */
export function readRecord(reader, stamp) {
  reader.spend(1);
  if (!reader.bit()) {
    const width = SHORT_WIDTHS[reader.bits(2)];
    const motion = [0, 1].map((axis) => ({ axis, width, low: reader.bits(width) }));
    return { stamp, age: 3, whole: false, teleportFrame: 0, motion };
  }
  const age = reader.small();
  const kind = reader.bits(2);
  const teleportFrame = kind === TELEPORT ? stamp.frame - reader.small() : 0;
  const motion = [];
  for (const first of kind === STILL ? [] : [0, 3]) {
    const given = reader.bits(3);
    const width = given && reader.bits(kind === NEAR ? 4 : 6) + 1;
    for (const i of [0, 1, 2]) {
      if (given & (1 << i)) motion.push({ axis: first + i, width, low: reader.bits(width) });
    }
  }
  return { stamp, age, whole: kind > NEAR, teleportFrame, motion, fields: reader.sized() };
}

/**
 * @param {number[]} pose
 * @param {StateRecord} record
 */
export function move(pose, record) {
  const moved = record.whole ? [0, 0, 0, 0, 0, 0] : [...pose];
  for (const { axis, width, low } of record.motion) {
    const span = 2 ** width;
    const ahead = (((low - moved[axis]) % span) + span) % span;
    moved[axis] += ahead < span / 2 ? ahead : ahead - span;
  }
  return moved;
}

/**
 * @param {BitReader} reader
 * @param {boolean} reliable
 * @returns {Call}
 */
export function readCall(reader, reliable) {
  reader.spend(4);
  const [order, queued] = [reader.small(), reader.bit()];
  return { order, queued, reliable, id: reader.uint(), signature: reader.bits(32), values: reader.sized() };
}
