// The server's clock, and gliding between poses. Times are seconds.

const DELAY = 0.1;
const MAX_DELAY = 1;
const MAX_SAMPLES = 256;
const FULL_TURN = 3600;
const MAX_DRIFT = 0.25;

/** Runs between the server's stamps, and so is behind the server by the time that news takes to come. */
export class Clock {
  /** @type {number | undefined} */
  #offset;
  #frame = 0;

  now() {
    return this.#offset === undefined ? 0 : performance.now() / 1000 + this.#offset;
  }

  /** @param {{ frame: number, time: number }} stamp */
  hear({ frame, time }) {
    if (frame <= this.#frame) return;
    this.#frame = frame;
    const offset = time - performance.now() / 1000;
    const drift = offset - (this.#offset ?? -Infinity);
    // News can be late but never early, so a stamp that is ahead is believed sooner.
    this.#offset = Math.abs(drift) > MAX_DRIFT ? offset : offset - drift * (drift > 0 ? 0.7 : 0.95);
  }
}

/** An actor's recent poses, each with the time at which to show it. */
export class Glide {
  /** @type {{ at: number, pose: number[], jump: boolean }[]} */
  #samples = [];
  #lastTime = -Infinity;
  #lastGap = 0;

  get length() {
    return this.#samples.length;
  }

  /**
   * @param {number[]} pose
   * @param {{ time: number, now: number, jump: boolean }} when
   */
  add(pose, { time, now, jump }) {
    const samples = this.#samples;
    const gap = time - this.#lastTime;
    // Two long gaps in a row mean that the actor is sent seldom; one, that it stood still.
    const interval = Math.min(gap, this.#lastGap);
    [this.#lastTime, this.#lastGap] = [time, gap];

    while (samples.length >= MAX_SAMPLES || (samples.length > 1 && samples[1].at <= now)) samples.shift();
    const last = samples.at(-1);
    if (!last) {
      this.#lastGap = 0;
      return void samples.push({ at: -Infinity, pose, jump });
    }
    last.at = Math.max(last.at, now);
    const delay = interval > MAX_DELAY ? DELAY : Math.max(DELAY, interval * 1.25);
    const at = Math.max(now, time + delay);
    if (at < last.at) {
      // It is sent more often now, so it leaves the slow glide from where it is.
      jump ||= samples.some((sample) => sample.jump && sample.at > now);
      this.#samples = [{ at: now, pose: this.poseAt(now) ?? pose, jump: false }];
    }
    this.#samples.push({ at, pose, jump });
  }

  /** @param {number} now */
  poseAt(now) {
    const samples = this.#samples;
    const next = samples.findIndex((sample) => sample.at > now);
    if (next <= 0) return samples.at(next)?.pose;
    const [from, to] = [samples[next - 1], samples[next]];
    if (to.jump) return from.pose;
    const share = (now - from.at) / (to.at - from.at);
    return from.pose.map((start, axis) => {
      const change = to.pose[axis] - start;
      return start + share * (axis < 3 ? change : change - Math.round(change / FULL_TURN) * FULL_TURN);
    });
  }
}
