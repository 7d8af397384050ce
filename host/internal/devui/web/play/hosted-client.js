// The client of a Play tab runs in the host, where the dashboard can inspect it. This is the page's end of its WebSocket.

/** @import { GameClient, Input, JoinRequest } from "/client/types.js" */
/** @import { View } from "/client/view.js" */
/** @import { News, Overlays } from "../types.js" */
import { secretFor } from "/client/memory.js";
import { decodeFrame } from "/client/view.js";
import { link } from "../link.js";
import { Smoother } from "./smoother.js";

/** With no frame for this long, the host itself has frozen. */
const SILENCE_MILLISECONDS = 2500;

/** @implements {GameClient} */
export class HostedClient {
  /** @type {{socket: WebSocket, view: View, smoother: Smoother} | undefined} */
  #stay;
  /** What gets this page the new token after the host has started again. */
  #pass = "";
  #heardAt = 0;
  #hostIsSilent = false;

  /** @param {(news: News) => void} onNews */
  constructor(onNews) {
    this.onNews = onNews;
  }

  /** The code of the room that the tab plays in. */
  get room() {
    return this.#stay?.view.status.Room ?? "";
  }

  /**
   * @param {JoinRequest} request
   * @param {View} view
   */
  async join(request, view) {
    const problem = await this.#renewToken();
    if (problem) return view.end(problem);
    const query = new URLSearchParams({ token: link.get("token") ?? "", secret: secretFor("gamehostSecret"), request: JSON.stringify(request) });
    const socket = new WebSocket(`ws://${location.host}/desk/play?${query}`);
    const smoother = new Smoother(view);
    this.#stay = { socket, view, smoother };
    this.#heardAt = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onclose = () => view.end({ Kind: "Unreachable", Reason: "" });
    socket.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      if (data instanceof ArrayBuffer) {
        this.#write({ Seen: true });
        return smoother.add(decodeFrame(data));
      }
      /** @type {News} */
      const news = JSON.parse(data);
      // The tab keeps the name that it was given, since the name is part of its identity.
      request.Name = news.Name ?? request.Name;
      this.#pass = news.Pass ?? this.#pass;
      this.onNews(news);
    };
  }

  /** Returns an ending if the host cannot be joined. */
  async #renewToken() {
    if (!this.#pass) return undefined;
    const response = await fetch("/desk/token", { method: "POST", body: this.#pass }).catch(() => undefined);
    if (!response) return { Kind: "Unreachable", Reason: "" };
    if (!response.ok) return { Kind: "Dismissed", Reason: "gamehost has started again. Open the link that it printed." };
    link.set("token", await response.text());
    history.replaceState(null, "", `?${link}${location.hash}`);
    return undefined;
  }

  /** @param {number} dt */
  advance(dt) {
    if (!this.#stay) return;
    this.#stay.smoother.advance(dt);
    const isSilent = performance.now() - this.#heardAt > SILENCE_MILLISECONDS;
    if (isSilent !== this.#hostIsSilent) this.#stay.view.status.Silent = this.#hostIsSilent = isSilent;
  }

  /** @param {Input} input */
  send(input) {
    this.#write(input);
  }

  /** @param {Overlays} overlays */
  askFor(overlays) {
    this.#write({ Overlays: overlays });
  }

  leave() {
    this.#write({ Leave: true });
    this.#stay?.socket.close();
    this.#stay = undefined;
  }

  /** @param {object} message */
  #write(message) {
    if (this.#stay?.socket.readyState === WebSocket.OPEN) this.#stay.socket.send(JSON.stringify(message));
  }
}
