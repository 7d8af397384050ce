import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { collect, newClient, serverKey, socketThrough, until } from "./harness.js";

function traveller(t, settings) {
  const client = newClient(t, { name: "Ann", serverKey, ...settings });
  return { client, transfers: collect((add) => client.on("transfer", add)), closes: collect((add) => client.on("close", add)) };
}

describe("a transfer", { concurrency: true }, () => {
  it("is followed from room to room, with no close", async (t) => {
    const { client, transfers, closes } = traveller(t, { options: { Trips: 2 } });
    await client.join();
    const first = { room: client.room, controller: client.controller };
    await until(() => transfers.length === 2 && client.pawn);
    assert.equal(new Set([first.room, ...transfers]).size, 3);
    assert.deepEqual([client.room, client.connected, closes, first.controller.valid], [transfers[1], true, [], false]);
    assert.equal(client.controller.get("PlayerState").get("PlayerName"), "Ann");
    client.pawn.call("SetInt", 7);
    await until(() => client.pawn.get("AInt") === 7);
  });

  it("is found again with the old token, as after a reload of the page", async (t) => {
    const { client, transfers, closes } = traveller(t, { options: { Trips: 1 } });
    await client.join();
    const oldToken = client.token;
    await until(() => transfers.length === 1);
    const reloaded = newClient(t);
    await reloaded.resume(oldToken);
    assert.equal(reloaded.room, transfers[0]);
    assert.match((await until(() => closes[0])).message, /resumed on another connection/);
  });

  it("outlasts a connection that breaks on the way", async (t) => {
    let opened = 0;
    class SecondBreaks extends socketThrough((deliver) => deliver()) {
      constructor(address) {
        super(address);
        if (++opened === 2) this.real.onopen = () => this.real.close();
      }
    }
    const { client, transfers, closes } = traveller(t, { options: { Trips: 1 }, WebSocket: SecondBreaks });
    await client.join();
    const first = client.room;
    await until(() => transfers.length === 1);
    assert.deepEqual([opened, closes, client.room === first], [4, [], false]);
  });

  it("ends in the old room if the new one refuses the player", async (t) => {
    const { client, transfers, closes } = traveller(t, { options: { Trips: 1, Unwelcome: true } });
    await client.join();
    const first = client.room;
    await until(() => transfers.length === 1 && client.pawn);
    assert.deepEqual([transfers, closes], [[first], []]);
  });
});
