// Puts the page together, and runs its loop: input, one step of the game, and a picture.

/** @import { GameClient, Input } from "./types.js" */
import { Bar } from "./bar.js";
import { ask, raise, tell } from "./curtain.js";
import { Devices } from "./devices.js";
import { find } from "./dom.js";
import { Hud } from "./hud/hud.js";
import { createRenderer } from "./render/renderer.js";
import { Session } from "./session.js";
import { fetchSite } from "./site.js";
import { WasmClient } from "./wasm-client.js";

/** On a faster display some pictures are skipped, since each is a step of the game and a packet to the server. */
const SHORTEST_STEP_MILLISECONDS = 12;
/** With no picture for this long the tab is hidden, and the game is stepped without drawing. */
const HIDDEN_MILLISECONDS = 90;

const site = await loadSite();
const bar = new Bar(() => session.leave());
/** @type {GameClient} */
export const client = site.Development ? (await import("/desk/web/play/main.js")).start(bar) : new WasmClient(site);
export const session = new Session(site, client);

/** @param {Input} input */
const send = (input) => client.send(input);
const view = find("div", "view");
export const renderer = createRenderer({ root: view });
const hud = new Hud({ root: find("div", "hud"), send, renderer });
const devices = new Devices({ view, renderer, send, textInput: () => hud.firstInput() });
let steppedAt = performance.now();

requestAnimationFrame(picture);
new Worker(new URL("ticker.js", import.meta.url)).onmessage = () => {
  if (document.hidden && performance.now() - steppedAt > HIDDEN_MILLISECONDS) step(performance.now());
};
session.run();

async function loadSite() {
  for (;;) {
    try {
      return await fetchSite();
    } catch (error) {
      const advice = location.protocol === "file:" ? "Put this folder on a web server: a browser runs no game from a file." : String(error);
      await ask("The game could not be loaded.", advice, ["Try again"]);
    }
  }
}

/** @param {number} now */
function picture(now) {
  requestAnimationFrame(picture);
  if (now - steppedAt < SHORTEST_STEP_MILLISECONDS) return;
  const dt = step(now);
  const { status, screen } = session.view ?? {};
  bar.show(status, screen ? (hud.firstInput()?.placeholder ?? "") : "");
  if (!status || status.Ended) return;
  if (!screen) return showLoading();
  raise();
  renderer.draw(screen, dt);
  hud.show(screen);
}

/**
 * @param {number} now
 * @returns {number} the seconds since the last step
 */
function step(now) {
  const dt = (now - steppedAt) / 1000;
  steppedAt = now;
  const { status, screen } = session.view ?? {};
  if (status && screen) devices.poll(status, (screen.Actors.find(({ ID }) => ID === screen.Pawn) ?? screen.Camera).Location);
  client.advance(dt);
  return dt;
}

function showLoading() {
  const { text = "Joining…", ...more } = (client instanceof WasmClient && client.loading) || {};
  tell(text, more);
}
