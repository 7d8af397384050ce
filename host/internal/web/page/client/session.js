// Gets the player into a game, and back into it when that can be done without asking.

/** @import { Ending, GameClient, JoinRequest } from "./types.js" */
/** @import { Place } from "./memory.js" */
/** @import { Site } from "./site.js" */
import { choose, playlistOf } from "./chooser.js";
import { ask, tell } from "./curtain.js";
import { carryPlace, secretFor } from "./memory.js";
import { fetchRooms, serverURL, SiteRefused, sleep } from "./site.js";
import { View } from "./view.js";
import { preference } from "./words.js";

/** Plain words for each kind of ending. viewport/ending.go has most of the kinds, and the page adds the rest. @type {Record<string, string>} */
const WORDS = {
  Unreachable: "The server does not answer. Trying again…",
  ShutDown: "The server has shut down. You will join again when it is back.",
  Elsewhere: "You are playing in another tab now.",
  NoRoom: "That room has closed, or its code is wrong.",
  RoomFull: "That room is full.",
  RoomLocked: "That room takes no more players.",
  ServerFull: "The server is full. Try again in a while.",
  NotSignedIn: "You are not signed in. Open the game from where you sign in.",
  Outdated: "The game has been updated. Reload this page.",
  Failed: "The game ran into an error, and cannot go on.",
  Crashed: "The game stopped working in this browser.",
  NoClient: "The game cannot start here.",
  Left: "You have left the game.",
};

const RETRY_SECONDS = 1.5;
/** After a crash the page goes back in by itself, unless the last one was less than this long ago. */
const CRASH_MILLISECONDS = 60_000;

export class Session {
  /** It is undefined between two stays. @type {View | undefined} */
  view;
  /** @type {Place | undefined} */
  #place;
  #crashedAt = -Infinity;

  /**
   * @param {Site} site
   * @param {GameClient} client
   */
  constructor(site, client) {
    this.site = site;
    this.client = client;
  }

  /** Plays for as long as the page is open. */
  async run() {
    const request = requestFromLink(this.site);
    this.#place = carryPlace(() => this.#currentPlace());
    if (!this.#place && (request.Name || this.site.Development)) this.#place = { request, playlist: undefined };
    for (let problem = ""; ; ) {
      this.#place ??= await this.#choose(request, problem);
      problem = await this.#playAt(this.#place);
      Object.assign(request, { Name: this.#place.request.Name, Room: "" });
      this.#place = undefined;
    }
  }

  leave() {
    this.view?.end({ Kind: "Left", Reason: "" });
  }

  #currentPlace() {
    const { Token, Host } = this.view?.status ?? {};
    if (this.#place && Token) Object.assign(this.#place.request, { Token, Host });
    return this.#place;
  }

  /**
   * @param {JoinRequest} request
   * @param {string} problem
   * @returns {Promise<Place>}
   */
  async #choose(request, problem) {
    const { name, room } = await choose(await this.#reachServer(), { name: request.Name, room: request.Room, problem });
    return { request: { ...request, Name: name, Room: room }, playlist: undefined };
  }

  /** The server is asked again, since it may have been upgraded while this page was open. */
  async #otherBuildNote() {
    if (this.site.Source) await fetchRooms(this.site).catch(() => {});
    if (!this.site.OtherBuild) return "";
    return "\nThis page and its server come from different builds of gamehost. Reload it. If that does not help, its owner must export it again.";
  }

  async #reachServer() {
    for (; ; await sleep(RETRY_SECONDS)) {
      try {
        const list = await fetchRooms(this.site);
        if (list) return list;
        tell(WORDS.Unreachable);
      } catch (error) {
        const detail = /** @type {Error} */ (error).message;
        if (error instanceof SiteRefused) tell("The server cannot be reached from here. Trying again…", { detail });
        else await ask(WORDS.NoClient, detail, ["Try again"]);
      }
    }
  }

  /**
   * Plays until the player has to choose again.
   * @param {Place} place
   * @returns {Promise<string>} what the chooser is to say of why
   */
  async #playAt(place) {
    for (;;) {
      const ending = await this.#stay(place);
      if (await this.#recover(place, ending)) continue;
      const isChoice = ["Left", "NoRoom", "RoomFull", "RoomLocked"].includes(ending.Kind);
      if (isChoice && !this.site.Development) return ending.Kind === "Left" ? "" : WORDS[ending.Kind];
      const answers = ending.Kind === "Outdated" ? ["Reload"] : this.site.Development ? ["Join again"] : ["Join again", "Back"];
      if (["Failed", "Crashed"].includes(ending.Kind)) ending.Reason += await this.#otherBuildNote();
      // A game's own reason, from PreLogin or a kick, is written for the player already.
      const answer = await (ending.Kind in WORDS ? ask(WORDS[ending.Kind], ending.Reason, answers) : ask(ending.Reason, "", answers));
      if (answer === "Reload") location.reload();
      if (answer === "Back") return "";
      if (ending.Kind === "NoRoom") place.request.Room = "";
      if (ending.Kind !== "Crashed") place.request.Token = "";
    }
  }

  /**
   * Joins, and waits for the ending.
   * @param {Place} place
   */
  async #stay(place) {
    if (!this.site.Development && !isOnOtherHost(place.request)) {
      const list = await this.#reachServer();
      place.playlist ??= playlistOf(list, place.request.Room);
    }
    const view = (this.view = new View());
    place.request.Language = preference;
    await this.client.join(place.request, view);
    const ending = await view.ended;
    this.#currentPlace();
    this.client.leave();
    this.view = undefined;
    return ending;
  }

  /**
   * Prepares another try after an ending that needs no word from the player.
   * @param {Place} place
   * @param {Ending} ending
   * @returns {Promise<boolean>} whether to try
   */
  async #recover(place, { Kind }) {
    const { request } = place;
    if (Kind === "Unreachable" || Kind === "ShutDown") {
      if (isOnOtherHost(request)) request.Token = ""; // only the page's own server is sure to come back
      tell(WORDS[Kind]);
      await sleep(RETRY_SECONDS);
      return true;
    }
    if (Kind === "PlaceLost" && request.Token) {
      request.Token = "";
      return true;
    }
    // Rooms do not outlast their server. One of the same playlist is the next best, but not for a private room.
    const playlist = this.site.Development ? "" : place.playlist;
    if (Kind === "NoRoom" && playlist !== undefined && request.Room !== playlist) {
      request.Room = playlist;
      return true;
    }
    if (Kind === "Crashed" && performance.now() - this.#crashedAt > CRASH_MILLISECONDS) {
      this.#crashedAt = performance.now();
      return true;
    }
    return false;
  }
}

/** @param {JoinRequest} request */
const isOnOtherHost = ({ Token, Host }) => Boolean(Token && Host);

/**
 * @param {Site} site
 * @returns {JoinRequest}
 */
function requestFromLink(site) {
  const link = new URLSearchParams(location.search);
  // A credential is best given after the #, which a browser sends to no server and no log.
  const credential = new URLSearchParams(location.hash.slice(1)).get("credential") ?? link.get("credential");
  const options = link.getAll("option").map((option) => /^([^=]*)=?(.*)$/s.exec(option)?.slice(1) ?? []);
  return {
    Name: link.get("name") ?? "",
    Room: link.get("room") ?? "",
    Token: "",
    // Each server gets a secret of its own, so that none can pose as this player on another.
    Credential: credential ?? (site.Development ? "" : secretFor(`gamehost secret ${serverURL(site)}`)),
    Options: Object.fromEntries(options),
  };
}
