// The frames and animations of an image: from Aseprite's JSON, from a script's grid, or the whole image as one frame.

/** @import { SpriteSheet } from "../types.js" */
/** @typedef {{x: number, y: number, w: number, h: number}} Rect In the image's pixels. */
/**
 * @typedef {object} Frame
 * @property {Rect} rect Where it is in the image.
 * @property {number} width That of the whole frame, before its empty edges were trimmed.
 * @property {number} height
 * @property {number} left How much was trimmed from the left.
 * @property {number} top
 */
/** @typedef {{frame: Frame, seconds: number}} Step */

export class Animation {
  /** The time at which each step ends. @type {number[]} */
  #ends = [];
  #steps;
  #duration;
  #lastFrame;

  /**
   * @param {Step[]} steps One cycle.
   * @param {number} count The steps that are played in all, going round the cycle; Infinity for a loop.
   */
  constructor(steps, count) {
    let time = 0;
    for (const { seconds } of steps) this.#ends.push((time += seconds));
    this.#steps = steps;
    this.cycle = time;
    const last = count - 1;
    this.#duration = count === Infinity ? Infinity : Math.floor(last / steps.length) * time + this.#ends[last % steps.length];
    this.#lastFrame = steps[count === Infinity ? steps.length - 1 : last % steps.length].frame;
  }

  /**
   * @param {number} seconds since it began
   * @param {boolean} loop False stops an animation that would loop for ever after one cycle.
   */
  frameAt(seconds, loop) {
    const duration = this.#duration === Infinity && !loop ? this.cycle : this.#duration;
    if (seconds >= duration) return this.#lastFrame;
    const time = seconds > 0 ? seconds % this.cycle : 0;
    let [low, high] = [0, this.#ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#ends[middle] <= time) low = middle + 1;
      else high = middle;
    }
    return this.#steps[low].frame;
  }
}

/**
 * @typedef {object} Sheet
 * @property {Frame[]} frames
 * @property {Map<string, Animation>} animations The one named "" is for a visual that names none.
 * @property {string} [image] The image that Aseprite's JSON names.
 */

/**
 * @param {Rect} rect
 * @returns {Frame}
 */
const untrimmed = (rect) => ({ rect, width: rect.w, height: rect.h, left: 0, top: 0 });

/**
 * A sheet with no named animations plays all its frames. One with them waits on its first.
 * @param {Step[]} steps
 * @param {Map<string, Animation>} animations
 * @returns {Sheet}
 */
function sheetOf(steps, animations) {
  animations.set("", new Animation(animations.size > 0 ? steps.slice(0, 1) : steps, Infinity));
  return { frames: steps.map(({ frame }) => frame), animations };
}

/** @param {{width: number, height: number}} image */
export function wholeSheet({ width, height }) {
  return sheetOf([{ frame: untrimmed({ x: 0, y: 0, w: width, h: height }), seconds: 1 }], new Map());
}

/**
 * @param {{width: number, height: number}} image
 * @param {SpriteSheet} grid
 * @param {number} i counts from 0
 */
export function gridFrame({ width, height }, { Columns, Rows, Margin, Spacing }, i) {
  const w = Math.max(0, width - 2 * Margin - (Columns - 1) * Spacing) / Columns;
  const h = Math.max(0, height - 2 * Margin - (Rows - 1) * Spacing) / Rows;
  return untrimmed({ x: Margin + (i % Columns) * (w + Spacing), y: Margin + Math.floor(i / Columns) * (h + Spacing), w, h });
}

/**
 * @param {{width: number, height: number}} image
 * @param {SpriteSheet} grid
 */
export function gridSheet({ width, height }, grid) {
  const { Columns, Rows, FrameRate, Animations = [] } = grid;
  const steps = Array.from({ length: Columns * Rows }, (_, i) => ({ frame: gridFrame({ width, height }, grid, i), seconds: 1 / FrameRate }));
  const animations = new Map();
  for (const { Name, Frames, FrameRate: rate, Loop } of Animations) {
    const own = Frames.map((number) => ({ frame: steps[number - 1].frame, seconds: 1 / rate }));
    animations.set(Name, new Animation(own, Loop ? Infinity : own.length));
  }
  return sheetOf(steps, animations);
}

const MOST_FRAMES = 4096;
const MOST_TAGS = 1024;
const DEFAULT_MILLISECONDS = 100;

/**
 * Reads Aseprite's export, in its hash or its array form. It throws an error that says what is wrong with it.
 * @param {string} text
 * @returns {Sheet}
 */
export function asepriteSheet(text) {
  // An object lists keys such as "0" and "10" by their number and before all others, but tags count frames in the file's order.
  const { frames, meta } = JSON.parse(text.replace(/([{,]\s*")(\d+"\s*:)/g, "$1#$2"));
  const steps = Object.values(frames ?? {}).map(readStep);
  if (steps.length === 0) throw new Error("the sheet has no frames");
  const tags = Array.isArray(meta?.frameTags) ? meta.frameTags : [];
  if (steps.length > MOST_FRAMES || tags.length > MOST_TAGS) throw new Error(`a sheet may have ${MOST_FRAMES} frames and ${MOST_TAGS} tags`);
  const animations = new Map();
  for (const tag of tags) {
    // An export of only some frames still lists the tags of the others.
    const own = steps.slice(tag.from, tag.to + 1);
    if (own.length > 0 && !animations.has(tag.name)) animations.set(tag.name, readTag(tag, own));
  }
  return { ...sheetOf(steps, animations), image: typeof meta?.image === "string" ? meta.image : undefined };
}

/**
 * @param {{frame: Rect, rotated?: boolean, spriteSourceSize?: Rect, sourceSize?: Rect, duration?: number}} entry
 * @param {number} index
 * @returns {Step}
 */
function readStep({ frame: rect, rotated, spriteSourceSize: trim, sourceSize: size, duration }, index) {
  const frame = { rect, width: size?.w ?? rect?.w, height: size?.h ?? rect?.h, left: trim?.x ?? 0, top: trim?.y ?? 0 };
  if (![rect?.x, rect?.y, rect?.w, rect?.h, frame.width, frame.height, frame.left, frame.top].every(Number.isFinite)) {
    throw new Error(`frame ${index + 1} has no place or size`);
  }
  if (rotated) throw new Error(`frame ${index + 1} is rotated; export the sheet without rotation`);
  return { frame, seconds: Math.max(1, Number(duration) || DEFAULT_MILLISECONDS) / 1000 };
}

/**
 * Aseprite writes a tag's repeat as a string, and leaves it out of one that loops.
 * In a ping-pong it counts each way as one, and does not show the frame at a turn twice.
 * @param {{direction?: string, repeat?: string}} tag
 * @param {Step[]} steps
 */
function readTag({ direction = "forward", repeat }, steps) {
  const times = Math.floor(Number(repeat)) > 0 ? Math.floor(Number(repeat)) : Infinity;
  const out = direction.endsWith("reverse") ? steps.toReversed() : steps;
  if (!direction.startsWith("pingpong") || out.length === 1) return new Animation(out, times * out.length);
  return new Animation([...out, ...out.slice(1, -1).reverse()], 1 + times * (out.length - 1));
}
