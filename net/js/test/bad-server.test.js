import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Client } from "../index.js";
import { BitReader, BitWriter, concat, toBytes } from "../src/bits.js";
import { readFrames } from "../src/frames.js";
import { Game } from "../src/game.js";
import { Inbox } from "../src/inbox.js";
import { Listeners } from "../src/listeners.js";
import { Outbox } from "../src/outbox.js";
import { readType, readValue } from "../src/values.js";

const ADDRESS = "ws://127.0.0.1:0";
const broke = (message) => ({ code: "protocol", message });
const bytes = (hex) => Uint8Array.from(hex.split(" "), (digits) => parseInt(digits, 16));

/** A client whose socket is a stand-in, which answers each Connect with `answer(echo)`. */
function clientAnswered(answer, settings) {
  class WebSocket {
    readyState = 1;
    bufferedAmount = 0;
    send(connect) {
      const data = answer(connect.subarray(7, 23));
      if (data) this.onmessage({ data: data.buffer ?? data });
    }
    close() {}
  }
  return new Client(ADDRESS, { WebSocket, ...settings });
}

describe("a handshake", { concurrency: true }, () => {
  it("ends at what is no datagram", async () => {
    await assert.rejects(clientAnswered(() => "hello").join(), broke(/other than a datagram/));
    await assert.rejects(clientAnswered(() => new Uint8Array(1201)).join(), broke(/other than a datagram/));
  });

  it("gives up on Welcomes that do not decrypt", async () => {
    const client = clientAnswered((echo) => concat([[3], echo, new Uint8Array(96).fill(9)]));
    await assert.rejects(client.join(), broke(/does not decrypt/));
  });

  it("takes a refusal only with its own echo, and as plain text", async () => {
    let answers = 0;
    const refuse = (echo) => concat(answers++ ? [[4], echo, toBytes("full\x1b[2J")] : [[4], new Uint8Array(16), toBytes("forged")]);
    await assert.rejects(clientAnswered(refuse).join(), { code: "refused", message: "full\ufffd[2J" });
  });

  it("times out in silence, and can be tried again or left", async () => {
    const client = clientAnswered(() => undefined, { joinTimeout: 0.05 });
    await assert.rejects(client.join(), { code: "unreachable", message: /within 0.05 s/ });
    await Promise.all([assert.rejects(client.join(), { code: "left" }), client.leave()]);
  });

  it("does not start with bad settings", async () => {
    assert.throws(() => new Client("127.0.0.1:7780"), /must start with ws:/);
    assert.throws(() => new Client(ADDRESS, { nmae: "Ann" }), /no setting "nmae"; there are name/);
    assert.throws(() => new Client(ADDRESS, { serverKey: "abc" }), /64 hexadecimal/);
    await assert.rejects(clientAnswered(assert.fail, { credential: "x".repeat(8192) }).join(), /at most 8 KiB/);
    await assert.rejects(Object.assign(clientAnswered(assert.fail), { credential: null }).join(), /must be a string/);
    await assert.rejects(clientAnswered(assert.fail).resume(), /no token/);
  });
});

describe("a session", () => {
  it("reads the protocol's examples", () => {
    const frames = readFrames(bytes("04 00 03 02 68 69 05 ac 02 01 61 06 01 62 83 09 21 01 00 06"));
    assert.deepEqual(
      frames.map(({ type, numbers, body }) => [type, numbers, [...body]]),
      [[4, [0], [2, 0x68, 0x69]], [5, [300], [0x61]], [6, [], [0x62]], [3, [9, 33], [1, 0, 6]]],
    );
    const inbox = new Inbox();
    for (const number of [0, 1, 2, 3, 4, 5, 6, 8, 9]) inbox.record(number, 0);
    assert.deepEqual(readFrames(inbox.ackFrame(33)), [frames[3]]);
  });

  it("refuses what passes a limit", () => {
    assert.throws(() => readFrames(bytes("09")), broke(/unknown type 9/));
    assert.throws(() => readFrames(bytes("04 00 7f 00")), broke(/cut short/));
    assert.throws(() => [...new Inbox().segment(1024, bytes("00"))], broke(/too far ahead/));
    assert.throws(() => [...new Inbox().segment(0, bytes("ff ff ff 7f"))], broke(/too long/));
    assert.throws(() => new Inbox().fragment(1, 128, bytes("00")), broke(/too long/));
    assert.throws(() => new Outbox().acknowledge([0, 0], bytes("00"), 0), broke(/never sent/));
  });

  it("acknowledges no more of a message that it gave up", () => {
    const inbox = new Inbox();
    for (let sequence = 1; sequence <= 33; sequence++) inbox.fragment(sequence, 0, bytes("00"));
    inbox.record(0, 0);
    assert.deepEqual(["07 01 03 00", "07 02 03 00"].map((packet) => inbox.refuses(readFrames(bytes(packet)))), [true, false]);
  });
});

describe("a game", () => {
  it("refuses messages out of place", () => {
    const game = new Game(new Listeners(), () => true);
    assert.throws(() => game.reliable(bytes("09")), broke(/unknown kind 9/));
    assert.throws(() => game.reliable(bytes("04 01 00")), broke(/before the level/));
  });

  it("joins the pieces of a long message, and refuses those that do not fit", () => {
    const game = new Game(new Listeners(), () => true);
    for (const message of ["05 05", "01 03", "61", "62 63"]) game.reliable(bytes(message));
    assert.equal(game.token, "abc");
    assert.throws(() => game.reliable(bytes("05 ff ff ff ff 07")), broke(/from 1 byte to 512 MiB/));
    game.reliable(bytes("05 01"));
    assert.throws(() => game.reliable(bytes("01 00")), broke(/does not fit/));
  });

  it("refuses a few bytes that stand for a vast value", () => {
    const [LIST, STRUCT] = [10, 9];
    const emptyStructs = new BitReader(new BitWriter().bits(4, LIST).uint(2 ** 40).bits(4, STRUCT).uint(0).small(2 ** 39).finish());
    assert.throws(() => readValue(emptyStructs, readType(emptyStructs)), broke(/too many values/));

    const nested = new BitWriter();
    for (let depth = 0; depth < 100; depth++) nested.bits(4, LIST).uint(1);
    assert.throws(() => readType(new BitReader(nested.finish())), broke(/nested too deeply/));
  });
});
