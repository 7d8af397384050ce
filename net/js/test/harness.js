import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../index.js";

// tests/javascript_test.go serves a copy of testdata, and says where.
export const [url, folder, serverKey] = process.argv.slice(2);

const PATIENCE = 1000 * (process.env.PATIENCE ?? 60);

export async function until(condition) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(5)) {
    const value = condition();
    if (value) return value;
    assert.ok(Date.now() < deadline, `never came true: ${condition}`);
  }
}

export function newClient(t, settings) {
  const client = new Client(url, { room: "new:", joinTimeout: 60, ...settings });
  t.after(() => client.leave());
  return client;
}

/** A player with a pawn, in a room of its own unless the settings name one. */
export async function play(t, settings) {
  const client = newClient(t, settings);
  await client.join();
  const hero = await until(() => client.pawn);
  return { client, hero, heard: collect((add) => hero.onCall("Hear", add)) };
}

export function collect(subscribe) {
  const values = [];
  subscribe((...given) => values.push(given.length === 1 ? given[0] : given));
  return values;
}

export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A WebSocket class whose datagrams, both ways, go through `carry(deliver)`. */
export function socketThrough(carry) {
  return class Socket {
    static latest;
    constructor(address) {
      this.real = new WebSocket(address);
      this.real.binaryType = "arraybuffer";
      this.real.onmessage = (event) => carry(() => this.onmessage(event));
      this.real.onclose = () => this.onclose();
      Socket.latest = this;
    }
    get readyState() {
      return this.real.readyState;
    }
    bufferedAmount = 0;
    send(data) {
      carry(() => this.readyState === WebSocket.OPEN && this.real.send(data));
    }
    close() {
      this.real.close();
    }
  };
}
