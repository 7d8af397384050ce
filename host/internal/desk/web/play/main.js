/** @import { Camera, Control, Frame, Input } from "../types.js" */
import { fill, find, link, linkTo, make, setText } from "../dom.js";
import { notifyOf } from "../notices.js";
import { radiusOf, Scene } from "../scene.js";
import { Cues } from "./cues.js";
import { Devices } from "./devices.js";
import { Hud } from "./hud.js";
import { Smoother } from "./smoother.js";

/** A camera that does not look down is shown from at least this many metres up. */
const LEVEL_CAMERA_HEIGHT = 12;

const socket = new WebSocket(`ws://${location.host}/desk/play?${link}&secret=${browserSecret()}`);
/** @param {Input} input */
const send = (input) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(input));

export const scene = new Scene(find("canvas", "view"));
export const smoother = new Smoother();
const cues = new Cues();
const hud = new Hud(find("div", "hud"), send);
const devices = new Devices(scene, send, () => hud.firstInput());
let hasEnded = false;

find("a", "another").href = linkTo("/");
find("a", "dashboard").href = linkTo("/dashboard");
find("button", "rejoin").onclick = () => location.reload();
socket.onmessage = (event) => receive(JSON.parse(event.data));
socket.onclose = () => end("The connection to gamehost was lost. If it was started again, open the new link that it printed.");
requestAnimationFrame((now) => draw(now, now));

/** Returns what makes this browser the same player each time, so that it keeps its saves. */
function browserSecret() {
  try {
    return (localStorage.gamehostSecret ??= crypto.randomUUID());
  } catch {
    return crypto.randomUUID(); // storage is switched off
  }
}

/** @param {Frame} frame */
function receive(frame) {
  send({ Seen: true });
  frame.Notices?.forEach(notifyOf);
  if (frame.Ended) return end(frame.Ended);
  find("div", "curtain").hidden = frame.Screen !== null;
  find("span", "paused").hidden = !frame.Paused;
  if (!frame.Screen) return setText(find("p", "status"), "Loading…");
  const title = `${frame.Player} · ${frame.Experience}`;
  if (document.title !== title) document.title = title;
  setText(find("span", "who"), title);
  setText(find("span", "ping"), frame.RoundTrip ? `${Math.round(frame.RoundTrip * 100) * 10} ms` : "");
  smoother.add(frame.Screen);
  cues.add(frame.Screen.Cues);
  hud.show(frame.Screen.Widgets);
  showControls(frame.Controls ?? []);
}

/** @param {string} reason */
function end(reason) {
  if (hasEnded) return;
  hasEnded = true;
  setText(find("p", "status"), reason);
  find("div", "curtain").hidden = find("button", "rejoin").hidden = false;
}

/** @param {Control[]} controls */
function showControls(controls) {
  devices.mapped = new Set(controls.flatMap((control) => control.Keys));
  const hints = controls.map(({ Action, Keys }) => [keysHint(Keys), Action]).filter(([keys]) => keys);
  const input = hud.firstInput();
  if (input && !devices.mapped.has("Enter")) hints.push(["Enter", input.placeholder]);
  fill(find("span", "controls"), hints, () => hints.map(([keys, action]) => make("span", {}, make("kbd", {}, keys), action)));
}

/** @param {string[]} keys */
function keysHint(keys) {
  if ([..."WASD"].every((key) => keys.includes(key))) return "WASD";
  /** @type {Record<string, string>} */
  const words = { Cursor: "Mouse", MouseLeft: "Click", MouseRight: "Right click" };
  return keys.filter((key) => !key.startsWith("Gamepad")).map((key) => words[key] ?? key).join(" / ");
}

/**
 * The field of view spans the shorter side of the window.
 * @param {Camera} camera
 */
function follow({ Location, Rotation, FieldOfView }) {
  const height = Math.max(Location.Z, Rotation.Pitch < -45 ? 1 : LEVEL_CAMERA_HEIGHT);
  const span = 2 * height * Math.tan((Math.min(170, FieldOfView || 90) * Math.PI) / 360);
  Object.assign(scene, { x: Location.X, y: Location.Y, scale: Math.max(1, Math.min(scene.width, scene.height)) / span });
}

/**
 * @param {number} now
 * @param {number} before
 */
function draw(now, before) {
  requestAnimationFrame((next) => draw(next, now));
  const dt = (now - before) / 1000;
  const screen = smoother.advance(dt);
  if (screen) follow(screen.Camera);
  scene.begin();
  if (!screen) return;
  const pawn = screen.Actors.find((actor) => actor.ID === screen.Pawn);
  scene.drawActors(screen.Actors);
  if (pawn) scene.ring(pawn.Location, radiusOf(pawn) + 4 / scene.scale, "#ffffffc0");
  cues.draw(scene, dt);
  devices.poll(pawn?.Location ?? screen.Camera.Location);
}
