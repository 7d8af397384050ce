/** @import * as api from "../index.js" */

/** @implements {api.ConnectionError} */
export class ConnectionError extends Error {
  /**
   * @param {api.ConnectionError["code"]} code
   * @param {string} message which may come from the server, and so is made safe for a terminal
   */
  constructor(code, message) {
    super(message.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd"));
    this.name = "ConnectionError";
    this.code = code;
  }
}

/** The goodbye of a server that sends the player to another room. It holds a secret, so the game is never given it. */
export class Redirect extends ConnectionError {
  /** @param {string} json */
  constructor(json) {
    super("closed", "The player has gone to another room");
    const { token, websocket, key } = JSON.parse(json);
    if (!token || [token, websocket ?? "", key ?? ""].some((text) => typeof text !== "string")) throw violation("its redirect cannot be read");
    /** @type {{ token: string, websocket?: string, key?: string }} */
    this.to = { token, websocket, key };
  }
}

/** @param {string} what */
export function violation(what) {
  return new ConnectionError("protocol", `the server broke the protocol: ${what}`);
}
