// The bar above the game: who plays, which keys work, how the connection is, and the invitation.

/** @import { Control, Status } from "./types.js" */
import { fill, find, make, setText } from "./dom.js";
import { isLoopback } from "./site.js";
import { say } from "./words.js";

/** @type {Record<string, string>} */
const KEY_WORDS = { Cursor: "Mouse", MouseLeft: "Click", MouseRight: "Right click", MouseMiddle: "Middle click", MouseWheel: "Wheel" };

export class Bar {
  /** The page that an invitation leads to, or empty if there is none. */
  playersLink = location.origin + location.pathname;
  /** False for an exported site, whose hosts need not serve the page. */
  hostsServePage = true;
  #room = "";
  #roomsPage = "";
  #parts = { root: find("header", "bar"), invite: find("button", "invite"), leave: find("button", "leave") };
  #spans = Object.fromEntries(["who", "paused", "connection", "ping", "controls"].map((id) => [id, find("span", id)]));

  /** @param {() => void} leave */
  constructor(leave) {
    this.#parts.leave.onclick = leave;
    this.#parts.invite.onclick = () => this.#invite();
    // A button that has the focus takes Space and Enter from the game, so a click does not give it the focus.
    this.#parts.root.addEventListener("mousedown", (event) => {
      if (event.target instanceof Element && event.target.closest("a, button")) event.preventDefault();
    });
  }

  /**
   * @param {Status | undefined} status
   * @param {string} typingHint what Enter starts to type, if anything
   */
  show(status, typingHint) {
    const { root, invite, leave } = this.#parts;
    const { who, paused, connection, ping, controls } = this.#spans;
    root.hidden = !status?.Player && !root.classList.contains("development");
    leave.disabled = !status;
    this.#roomsPage = this.#pageFor(status?.Host);
    invite.disabled = !status?.Room || !this.#roomsPage;
    this.#room = status?.Room ?? "";
    if (status?.Player) setText(who, `${status.Player} · ${status.Experience}`);
    if (status?.Player && document.title !== who.textContent) document.title = who.textContent ?? "";
    const trouble = status ? troubleOf(status) : "";
    paused.hidden = !status?.Paused;
    connection.hidden = !trouble;
    setText(connection, say(trouble));
    setText(ping, status?.RoundTrip && !trouble ? `${status.RoundTrip} ms` : "");
    const hints = hintsOf(status?.Controls ?? [], typingHint);
    fill(controls, hints, () => hints.map(([keys, action]) => make("span", {}, make("kbd", {}, keys), action)));
  }

  /** @param {Status["Host"] | undefined} host */
  #pageFor(host) {
    if (!host) return this.playersLink;
    return this.hostsServePage && host.websocket ? host.websocket.replace(/^ws/, "http") : "";
  }

  #invite() {
    const [field, copy] = [find("input", "invite-link"), find("button", "copy")];
    const link = new URL(this.#roomsPage);
    link.searchParams.set("room", this.#room);
    field.value = link.href;
    setText(find("strong", "invite-code"), this.#room);
    find("p", "invite-local").hidden = !isLoopback(link.hostname);
    setText(copy, say("Copy"));
    copy.onclick = () => {
      // navigator.clipboard is missing on a page that is served over plain http.
      field.select();
      if (document.execCommand("copy")) setText(copy, say("Copied"));
    };
    find("dialog", "invitation").showModal();
    field.select();
  }
}

/** @param {Status} status */
function troubleOf({ Transferring, Resuming, Silent }) {
  if (Transferring) return "Going to another room…";
  if (Resuming) return "Reconnecting…";
  return Silent ? "The server does not answer…" : "";
}

/**
 * @param {Control[]} controls
 * @param {string} typingHint
 */
function hintsOf(controls, typingHint) {
  const hints = controls.filter(({ Hidden }) => !Hidden).map(({ Action, Label, Keys }) => [keysHint(Keys), Label ?? Action]).filter(([keys]) => keys);
  if (typingHint && !controls.some(({ Keys }) => Keys.includes("Enter"))) hints.push(["Enter", typingHint]);
  return hints;
}

/** @param {string[]} keys */
function keysHint(keys) {
  if ([..."WASD"].every((key) => keys.includes(key))) return "WASD";
  return keys.filter((key) => !key.startsWith("Gamepad")).map((key) => (KEY_WORDS[key] ? say(KEY_WORDS[key]) : key)).join(" / ");
}
