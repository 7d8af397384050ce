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

/** @param {string} what */
export function violation(what) {
  return new ConnectionError("protocol", `the server broke the protocol: ${what}`);
}
