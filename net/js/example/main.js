// Plays `gamehost run hello`. Add ?name=Ann or ?server=ws://HOST:PORT to the page's address.
import { Client } from "../index.js";
/** @import { Actor } from "../index.js" */

const PIXELS_PER_METRE = 32;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] };

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const [status, scores] = document.querySelectorAll("p");

const query = new URLSearchParams(location.search);
export const client = new Client(query.get("server") ?? `ws://${location.hostname}:7780`, {
  name: query.get("name") ?? "Web",
  // Each tab is a player of its own. With localStorage, a browser would be one player for good.
  credential: (sessionStorage.secret ??= crypto.randomUUID()),
});

/** @param {Promise<void>} attempt */
async function connect(attempt) {
  status.textContent = await attempt.then(() => "Walk with W, A, S and D.", (error) => error.message);
}

function showScores() {
  const players = client.actors.filter((actor) => actor.isA("PlayerState"));
  scores.textContent = players.map((player) => `${player.get("PlayerName")}: ${player.get("Score")}`).join("\n");
}

client.on("spawn", (actor) => {
  if (!actor.isA("PlayerState")) return;
  actor.onChange("PlayerName", showScores);
  actor.onChange("Score", showScores);
  showScores();
});
client.on("remove", (actor) => actor.isA("PlayerState") && showScores());
client.on("close", (error) => {
  status.textContent = error.message;
  if (error.code === "dropped") connect(client.resume());
});

/** @type {Set<string>} */
const held = new Set();

function steer() {
  const sum = (/** @type {0 | 1} */ axis) => [...held].reduce((total, key) => total + DIRECTIONS[key][axis], 0);
  client.input("Move", { x: sum(0), y: sum(1) });
}

onkeydown = ({ code, repeat }) => void (code in DIRECTIONS && !repeat && held.add(code) && steer());
onkeyup = ({ code }) => void (held.delete(code) && steer());
onblur = () => {
  held.clear();
  steer();
};

/** @param {Actor} actor */
function drawActor(actor) {
  const look = actor.getComponent("Visual");
  if (!look && !actor.isA("Pawn")) return;
  const { location } = actor.interpolate();
  const [x, y] = [canvas.width / 2 + location.x * PIXELS_PER_METRE, canvas.height / 2 + location.y * PIXELS_PER_METRE];
  pen.fillStyle = actor === client.pawn ? "#55d68b" : look?.get("Color") || "#8494b2";
  pen.beginPath();
  pen.arc(x, y, ((look?.get("Size").x ?? 1) / 2) * PIXELS_PER_METRE, 0, 2 * Math.PI);
  pen.fill();
  if (actor.isA("Pawn")) pen.fillText(actor.get("PlayerState")?.get("PlayerName") ?? "", x, y - 0.75 * PIXELS_PER_METRE);
}

function draw() {
  requestAnimationFrame(draw);
  Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
  Object.assign(pen, { font: "14px system-ui, sans-serif", textAlign: "center" });
  client.actors.forEach(drawActor);
}

draw();
connect(client.join());
