// Puts the page together, and runs its loop: input, one step of the game, and a picture.

/** @import { GameClient, Input } from "./types.js" */
import { Bar } from "./bar.js";
import { raise, tell } from "./curtain.js";
import { Devices } from "./devices.js";
import { Session } from "./session.js";
import { serverURL } from "./site.js";
import { Stage } from "./stage.js";
import { site, wasmClient } from "./start.js";
import { LanguageMenu } from "./words.js";

/** On a faster display some pictures are skipped, since each is a step of the game and a packet to the server. */
const SHORTEST_STEP_MILLISECONDS = 12;
/** With no picture for this long the tab is hidden, and the game is stepped without drawing. */
const HIDDEN_MILLISECONDS = 90;

const bar = new Bar(() => session.leave());
bar.hostsServePage = !site.Server;
const development = site.Development ? (await import("/desk/web/play/main.js")).start(bar) : undefined;
export const client = /** @type {GameClient} */ (development?.client ?? wasmClient);
export const session = new Session(site, client);

/** @param {Input} input */
const send = (input) => client.send(input);
// An exported site has the assets of the day that it was made. What has been saved since then is on the server.
const bases = [...new Set([new URL(".", location.href).href, serverURL(site)])];
export const stage = new Stage({ bases, send, warn: development?.warn ?? console.warn });
export const { renderer, hud } = stage;
const devices = new Devices({ view: stage.view, renderer, send, widgets: hud.keys });
const languageMenu = new LanguageMenu(send);
let steppedAt = performance.now();

requestAnimationFrame(picture);
new Worker(new URL("ticker.js", import.meta.url)).onmessage = () => {
  if (document.hidden && performance.now() - steppedAt > HIDDEN_MILLISECONDS) step(performance.now());
};
session.run();

/** @param {number} now */
function picture(now) {
  requestAnimationFrame(picture);
  if (now - steppedAt < SHORTEST_STEP_MILLISECONDS) return;
  const dt = step(now);
  const { status, screen } = session.view ?? {};
  languageMenu.show(status);
  bar.show(status, screen ? (hud.keys.textInput?.placeholder ?? "") : "");
  if (!status || status.Ended) return stage.audio.stop();
  stage.useAssets(status);
  if (!screen) return showLoading();
  devices.useControls(status);
  stage.show(screen, dt * status.TimeDilation);
  development?.layer.draw(renderer);
  const progress = stage.loading();
  if (progress === undefined) raise();
  else tell("Loading the game's art…", { progress });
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
  const { text = "Joining…", ...more } = wasmClient?.loading ?? {};
  tell(text, more);
}
