// What the browser remembers of its player. With storage switched off, it is forgotten with the page.

/** @import { JoinRequest } from "./types.js" */

/** @type {Map<string, string>} */
const fallback = new Map();

/**
 * Returns what is stored under a key, for every tab and every visit.
 * @param {string} key
 */
export function recall(key) {
  try {
    return localStorage.getItem(key) ?? "";
  } catch {
    return fallback.get(key) ?? "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    fallback.set(key, value);
  }
}

/**
 * Returns what makes this browser the same player each time, so that it keeps its saves.
 * @param {string} key
 */
export function secretFor(key) {
  // crypto.randomUUID would do, but a page that is served over plain http on a local network lacks it.
  if (!recall(key)) remember(key, [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  return recall(key);
}

/** @typedef {{request: JoinRequest, playlist: string | undefined}} Place where a tab plays, and as whom */

const PLACE_KEY = `gamehost place ${location.pathname}`;

/**
 * Carries the tab's place across a reload of the page. It is stored only while the page is hidden or gone,
 * because a duplicated tab gets a copy of the storage and must not take the first one's player.
 * @param {() => Place | undefined} current
 * @returns {Place | undefined} the place from before the reload, unless the link has changed since
 */
export function carryPlace(current) {
  const link = () => {
    const query = new URLSearchParams(location.search);
    return JSON.stringify([query.get("name"), query.get("room"), query.getAll("option")]);
  };
  try {
    const stored = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "null");
    const store = () => sessionStorage.setItem(PLACE_KEY, JSON.stringify({ link: link(), place: current() }));
    const clear = () => sessionStorage.removeItem(PLACE_KEY);
    clear();
    addEventListener("pagehide", store);
    document.addEventListener("visibilitychange", () => (document.hidden ? store() : clear()));
    return stored?.link === link() ? stored.place : undefined;
  } catch {
    return undefined;
  }
}
