// What the page knows of where it is served: its site.json, and the game's server.

/**
 * @typedef {object} Site
 * @property {string} Server a ws:// or wss:// URL, or empty for the page's own address
 * @property {string} Client the path of the .wasm, or empty while it is being built
 * @property {number} ClientBytes
 * @property {string} Runtime the path of Go's wasm_exec.js
 * @property {{Progress: number, Problem: string}} [Build]
 * @property {string} [Source] identifies the source that the client was built from
 * @property {boolean} [OtherBuild] whether the server has said that it was built from other source
 * @property {boolean} Development
 * @property {{Language: string, Words: Record<string, string>}[]} [Translations] the page's own words in each of the game's languages
 */
/**
 * @typedef {{playlists: {name: string, title: string, max_players: number}[],
 *   rooms: {code: string, playlist: string, players: number, max_players: number}[]}} RoomList
 */

/** A problem that trying again will not mend. Its message is for the player. */
export class Hopeless extends Error {}

const ANSWER_MILLISECONDS = 8000;

/** @returns {Promise<Site>} */
export async function fetchSite() {
  const response = await fetch("site.json", { cache: "no-cache" });
  if (!response.ok) throw new Error(`site.json: ${response.status}`);
  return response.json();
}

/**
 * Returns the server's address for HTTP, ending in a slash.
 * @param {Site} site
 */
export function serverURL({ Server }) {
  return Server ? Server.replace(/^ws/, "http").replace(/\/?$/, "/") : new URL(".", location.href).href;
}

/**
 * Returns the server's address for a WebSocket.
 * @param {Site} site
 */
export const socketURL = (site) => site.Server || serverURL(site).replace(/^http/, "ws");

/**
 * @param {Site} site
 * @returns {Promise<RoomList | undefined>} undefined if the server does not answer
 */
export async function fetchRooms(site) {
  const url = `${serverURL(site)}rooms?client=${site.Source ?? ""}`;
  const isLocal = isLoopback(new URL(url).hostname);
  if (location.protocol === "https:" && url.startsWith("http:") && !isLocal) {
    throw new Hopeless("This page is served over https, so its server needs a wss:// address. Its owner must export it again with one.");
  }
  const ask = (/** @type {RequestMode} */ mode) => fetch(url, { mode, signal: AbortSignal.timeout(ANSWER_MILLISECONDS) });
  try {
    const response = await ask("cors");
    site.OtherBuild = response.headers.has("Gamehost-Build");
    return await response.json();
  } catch {
    // A browser hides why a request failed. If the server answers one whose reply stays unread, it is up and has refused this site.
    const answers = await ask("no-cors").then((response) => response.type === "opaque", () => false);
    if (answers) throw new SiteRefused(`The server does not take players from this site. Its owner must add ${location.origin} to net.allowed_origins.`);
    return undefined;
  }
}

/** A proxy whose server is down looks the same, so this one is worth trying again. */
export class SiteRefused extends Error {}

/** @param {string} hostname */
export const isLoopback = (hostname) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);

/** @param {number} seconds */
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
