import assert from "node:assert/strict";
import { it } from "node:test";
import { Glide } from "../src/motion.js";

/** Tells a glide of [time, x, yaw] as each happens, and gives the pose that it shows at a later time. */
function shownAt(now, news) {
  const glide = new Glide();
  for (const [time, x, yaw = 0] of news) glide.add([x, 0, 0, 0, yaw, 0], { time, now: time, jump: false });
  return glide.poseAt(now).map(Math.round);
}

/** Half a second at 600 cm/s. */
const walkFrom = (time, x) => Array.from({ length: 15 }, (_, i) => [time + (i + 1) / 30, x + (i + 1) * 20]);

it("trails by 0.1 s when an actor that stood still starts to walk", () => {
  assert.equal(shownAt(1.3, [[0, 0], ...walkFrom(0.8, 0)])[0], 240);
});

it("catches up when an actor that was sent seldom is sent often", () => {
  assert.equal(shownAt(2.1, [[0, 0], [0.8, 10], ...walkFrom(1.6, 10)])[0], 250);
});

it("keeps moving between seldom news", () => {
  const news = [0, 0.4, 0.8, 1.2, 1.6].map((time) => [time, time * 100]);
  assert.deepEqual([1.7, 1.8, 1.9].map((now) => shownAt(now, news)[0]), [120, 130, 140]);
});

it("turns the short way round", () => {
  assert.equal(shownAt(1.05, [[0, 0, 1700], [1, 0, -1700]])[4], 1800);
});
