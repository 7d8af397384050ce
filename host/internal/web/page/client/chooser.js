// Asks the player for a name, and for what to play.

/** @import { RoomList } from "./site.js" */
import { showChooser } from "./curtain.js";
import { find, make, setText } from "./dom.js";
import { recall, remember } from "./memory.js";
import { say } from "./words.js";

const NAME_KEY = "gamehost name";

/**
 * @param {RoomList} list
 * @param {{name: string, room: string, problem: string}} given a room is the one that an invitation leads to
 * @returns {Promise<{name: string, room: string}>}
 */
export function choose(list, given) {
  const form = find("form", "chooser");
  const [name, code, isPrivate] = ["name", "code", "private"].map((id) => find("input", id));
  const playlists = find("fieldset", "playlists");
  const invitedTo = list.playlists.find((playlist) => playlist.name === playlistOf(list, given.room));
  const only = list.playlists.length === 1 ? list.playlists[0] : undefined;
  const title = (invitedTo ?? only)?.title ?? say(given.room ? "You are invited" : "Choose a game");

  document.title = title;
  setText(find("h1", "title"), title);
  setText(find("p", "problem"), say(given.problem));
  find("p", "problem").hidden = !given.problem;
  setText(find("button", "play"), given.room ? say("Join {Room}", { Room: given.room }) : say("Play"));
  playlists.replaceChildren(...list.playlists.map((playlist, i) => choiceOf(list, playlist, i === 0)));
  playlists.hidden = Boolean(given.room || only);
  find("label", "private-choice").hidden = find("details", "by-code").hidden = Boolean(given.room);
  name.value = given.name || recall(NAME_KEY);
  code.value = "";
  showChooser();
  name.focus();

  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      const playlist = new FormData(form).get("playlist");
      remember(NAME_KEY, name.value.trim());
      resolve({ name: name.value.trim(), room: given.room || code.value.trim() || `${isPrivate.checked ? "new:" : ""}${playlist}` });
    };
  });
}

/**
 * Returns the name of the playlist that a room's code or a playlist's name stands for. A private room has none.
 * @param {RoomList} list
 * @param {string} room
 */
export function playlistOf({ playlists, rooms }, room) {
  return playlists.find(({ name }) => name === room)?.name ?? rooms.find(({ code }) => code === room.toUpperCase())?.playlist;
}

/**
 * @param {RoomList} list
 * @param {RoomList["playlists"][number]} playlist
 * @param {boolean} checked
 */
function choiceOf(list, { name, title }, checked) {
  const players = list.rooms.filter((room) => room.playlist === name).reduce((sum, room) => sum + room.players, 0);
  return make("label", {},
    make("input", { type: "radio", name: "playlist", value: name, checked }),
    make("strong", {}, title),
    make("span", { className: "dim" }, players > 0 ? say("{Count} playing", { Count: players }) : ""));
}
