import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { describe, it } from "node:test";
import { Client, ConnectionError } from "../index.js";
import { Game } from "../src/game.js";
import { Listeners } from "../src/listeners.js";
import { collect, folder, newClient, play, seeded, serverKey, socketThrough, until } from "./harness.js";

const moversOf = (client) => client.actors.filter((actor) => actor.isA("Mover"));
const closesOf = (client) => collect((add) => client.on("close", add));

describe("translations", () => {
  it("turn the game's texts into words, and follow a choice", async (t) => {
    const { client, hero, heard } = await play(t, { language: "ru-RU,en" });
    assert.deepEqual([client.language, client.languages], ["ru", ["en", "ru"]]);
    hero.call("Do", "text");
    const line = await until(() => heard[0]);
    assert.equal(client.translate(line), "> 21 монета, a sword? nothing");

    const changes = collect((add) => client.on("translations", add));
    client.setLanguage("en");
    await until(() => changes.length > 0);
    assert.equal(client.translate(line), "> 21 coins, a sword? nothing");
    assert.throws(() => newClient(t).translate(line), /has no language/);
  });
});

describe("joining", { concurrency: true }, () => {
  it("gives a named player a controller and a pawn", async (t) => {
    const { client, hero } = await play(t, { name: "Zoë", serverKey });
    assert.equal(client.controller.get("PlayerState").get("PlayerName"), "Zoë");
    assert.deepEqual([client.connected, client.level, hero.className, hero.autonomous], [true, "main", "Hero", true]);
    assert.deepEqual(["Pawn", "hero:Hero", "Mover"].map((name) => hero.isA(name)), [true, true, false]);
    await assert.rejects(client.join(), /already connected/);
  });

  it("passes options, and a credential that decides the id", async (t) => {
    const ask = (letter) => newClient(t, { options: { Ask: 7 }, credential: letter.repeat(32) }).join().catch((error) => error.message);
    const [first, again, other] = await Promise.all(["a", "a", "b"].map(ask));
    assert.match(first, /^7 \S+/);
    assert.equal(first, again);
    assert.notEqual(first, other);
  });

  it("makes a secret that can be kept, and replaced", async (t) => {
    const ask = (client) => client.join().catch((error) => error.message);
    const [client, stranger] = [1, 2].map(() => newClient(t, { options: { Ask: "id" } }));
    const id = await ask(client);
    assert.match(id, /^id anon-/);
    assert.equal(await ask(client), id);
    assert.notEqual(await ask(stranger), id);
    stranger.credential = client.credential;
    assert.equal(await ask(stranger), id);
  });

  it("meets a friend by the room's code, and sees that friend leave", async (t) => {
    const ann = await play(t);
    const bo = await play(t, { room: ann.client.room });
    const seen = await until(() => bo.client.actors.find((actor) => actor.id === ann.hero.id));
    const murmurs = collect((add) => seen.onCall("Murmur", add));
    assert.equal(seen.autonomous, false);

    seen.call("SetInt", 99); // not Bo's, so the server drops it
    ann.hero.call("Do", "order");
    await until(() => murmurs.length > 0 && ann.hero.get("Secret") === 5);
    assert.deepEqual([seen.get("Secret"), seen.get("AInt"), bo.client.connected], [0, 0, true]);

    const closes = closesOf(ann.client);
    await ann.client.leave();
    assert.deepEqual([closes[0].code, ann.client.token, ann.hero.call("SetInt", 1)], ["left", "", false]);
    await until(() => !seen.valid);
  });

  it("says why it was refused", async (t) => {
    await assert.rejects(newClient(t, { name: "Mallory" }).join(), { code: "refused", message: /^Not you[^\x1b]*$/ });
    await assert.rejects(newClient(t, { room: "nowhere" }).join(), { code: "refused", message: /nowhere/ });
    await assert.rejects(newClient(t).resume("stale"), { code: "refused" });
    await assert.rejects(newClient(t, { serverKey: "0".repeat(64) }).join(), { code: "key", message: new RegExp(serverKey) });
  });

  it("says so when the address is not a game's", async (t) => {
    const web = createServer((_, response) => response.writeHead(404, { connection: "close" }).end());
    await new Promise((resolve) => web.listen(0, "127.0.0.1", resolve));
    t.after(() => web.close());
    const error = await new Client(`ws://127.0.0.1:${web.address().port}`).join().catch((error) => error);
    assert.ok(error instanceof ConnectionError);
    assert.equal(error.code, "unreachable");
  });

  it("resumes as the same player, also from a new Client", async (t) => {
    const WebSocket = socketThrough((deliver) => deliver());
    const { client, hero } = await play(t, { WebSocket });
    const closes = closesOf(client);
    hero.call("SetInt", 42);
    await until(() => hero.get("AInt") === 42);

    for (const next of [client, newClient(t)]) {
      WebSocket.latest.close();
      assert.equal((await until(() => closes.pop())).code, "dropped");
      await next.resume(client.token);
      await until(() => next.pawn);
      assert.deepEqual([hero.valid, next.pawn.id], [false, hero.id]);
      const before = next.pawn.get("AInt");
      assert.ok(before >= 42);
      next.pawn.call("SetInt", before + 1);
      await until(() => next.pawn.get("AInt") === before + 1);
    }
  });

  it("says why the server sent it away", async (t) => {
    const { client, hero } = await play(t);
    const closes = closesOf(client);
    hero.call("Checked", -1);
    const error = await until(() => closes[0]);
    assert.equal(error.code, "closed");
    assert.match(error.message, /Checked/);
  });
});

describe("playing", { concurrency: true }, () => {
  it("carries every type up, down, and in a property", async (t) => {
    const { hero } = await play(t);
    const samples = [
      ["Bool", true],
      ["Int", -(2 ** 52) - 1],
      ["Ranged", -3],
      ["Ranged", 10],
      ["Float", Math.PI],
      ["Float", -4],
      ["Coarse", 0.34, 0.3],
      ["Text", "\ufeff😀é\0x"],
      ["Long", "long ".repeat(13000)],
      ["Vector", { x: 1.5, y: -2, z: 1e30 }],
      ["Rotator", { yaw: 90 }, { pitch: 0, yaw: 90, roll: 0 }],
      ["Enum", "Blue"],
      ["Ref", hero],
      ["Ref", hero.getComponent("Bag")],
      ["Ref", null],
      ["Struct", { Count: 2, Tags: ["a", ""] }],
      ["List", [3, 1, 2]],
      ["List", []],
      ["Map", new Map([["😀", [1]], ["\uffee", []], ["ab", [2]], ["a", [3]]])],
      ["ByNumber", new Map([[10, true], [-1, false], [9, true]])],
    ];
    for (const [name, sent, wanted = sent] of samples) {
      const calls = collect((add) => hero.onCall(`Got${name}`, (value) => add({ value })));
      const changes = collect((add) => hero.onChange(`A${name}`, (value, old) => add({ value, old })));
      const old = hero.get(`A${name}`);
      assert.equal(hero.call(`Set${name}`, sent), true);
      await until(() => calls.length > 0 && changes.length > 0);
      assert.deepEqual([calls, changes, hero.get(`A${name}`)], [[{ value: wanted }], [{ value: wanted, old }], wanted], name);
    }
  });

  it("applies edits deep in collections", async (t) => {
    const { hero } = await play(t);
    const many = Array.from({ length: 50 }, (_, i) => i * 1000);
    hero.call("SetList", [1e9, 2e9, 3e9]);
    hero.call("SetMap", new Map([["a", [1]], ["b", many]]));
    hero.call("SetStruct", { Count: 1, Tags: many.map(String) });
    await until(() => hero.get("AStruct").Count === 1);
    hero.get("AList").push("a copy");
    hero.call("Do", "edit");
    await until(() => hero.get("AMap").has("c"));
    assert.deepEqual(hero.get("AList"), [2e9, 3e9]);
    assert.deepEqual(hero.get("AMap"), new Map([["b", [...many, 9]], ["c", [7]]]));
    assert.deepEqual(hero.get("AStruct"), { Count: 1, Tags: ["first", ...many.map(String)] });
  });

  it("throws at a mistake, and stays connected", async (t) => {
    const { client, hero, heard } = await play(t);
    const mistakes = [
      [["SetInt"], /Hero.SetInt takes \(Int\), but was given 0/],
      [["SetInt", 1.5], /argument 1 must be a whole number, not 1.5/],
      [["SetBool", 1], /true or false/],
      [["SetRanged", 11], /from -3 to 10, not 11/],
      [["SetFloat", NaN], /finite/],
      [["SetText", "sixsix"], /at most 5, not 6/],
      [["SetVector", { X: 1 }], /{ x, y, z }, which has no "X"/],
      [["SetEnum", "red"], /one of "Red", "Green", "Blue"/],
      [["SetRef", hero.id], /an actor or component/],
      [["SetStruct", { Count: 1, Tags: [2] }], /argument 1.Tags\[0\] must be a string/],
      [["SetList", [1, 2, 3, 4, 5]], /at most 4/],
      [["SetMap", {}], /must be a Map/],
      [["SetStruct", { Count: 1, Tags: Array(9).fill("x".repeat(60000)) }], /512 KiB/],
      [["Hear", "x"], /no Server RPC "Hear"; it has .*Whisper/],
    ];
    for (const [call, message] of mistakes) assert.throws(() => hero.call(...call), message);
    assert.throws(() => hero.get("secret"), /no replicated property "secret"; it has .*Secret/);
    assert.throws(() => client.on("spawned", () => {}), /no event "spawned"/);
    hero.call("Count", 1);
    await until(() => heard.includes("1"));
  });

  it("runs calls, then changes, then queued calls, past a callback that throws", async (t) => {
    const { hero } = await play(t);
    const logged = t.mock.method(console, "error", () => {});
    const order = [];
    hero.onCall("Hear", () => assert.fail("a game's bug"));
    hero.onCall("Hear", () => order.push("removed"))();
    for (const rpc of ["Hear", "Murmur"]) hero.onCall(rpc, (text) => order.push(`${text} ${hero.get("Secret")}`));
    hero.onChange("Secret", (value) => order.push(`changed ${value}`));
    hero.call("Do", "order");
    await until(() => order.length >= 3);
    assert.deepEqual(order, ["at once 0", "changed 5", "queued 5"]);
    assert.equal(logged.mock.callCount(), 1);
  });

  it("sends and takes an unreliable call in fragments", async (t) => {
    const { hero } = await play(t);
    const murmurs = collect((add) => hero.onCall("Murmur", add));
    hero.call("Whisper", "psst".repeat(1000));
    assert.equal(await until(() => murmurs[0]), "psst".repeat(1000));
  });

  it("hears a cue", async (t) => {
    const { hero } = await play(t);
    const cues = collect((add) => hero.onCall("MulticastCue", add));
    hero.call("Do", "cue");
    assert.deepEqual(await until(() => cues[0]), ["Hero.Shout", { x: 1, y: 2, z: 3 }, 4, hero, null]);
  });

  it("sends input of each kind", async (t) => {
    const { client, heard } = await play(t);
    for (const [action, value] of [["Jump", true], ["Zoom", -0.5], ["Aim", { x: 3, y: 4.25 }], ["Jump", false]]) {
      const count = heard.length;
      client.input(action, value);
      await until(() => heard.length > count);
    }
    assert.deepEqual(heard, ["jump true", "zoom -0.5", "aim 3 4.25", "jump false"]);
  });

  it("holds an input until there is a pawn, and for the next one", async (t) => {
    const client = newClient(t);
    const heard = collect((add) => client.on("spawn", (actor) => actor.isA("Hero") && actor.onCall("Hear", add)));
    await client.join();
    client.input("Zoom", 1);
    await until(() => heard.pop() === "zoom 1");
    client.pawn.call("Do", "travel");
    await until(() => client.level === "other");
    await until(() => client.pawn);
    await until(() => client.pawn.call("Do", "zoom") && heard.pop() === "1");
  });

  it("follows components as they come and go", async (t) => {
    const { client, hero } = await play(t);
    const added = collect((add) => client.on("addComponent", add));
    const removed = collect((add) => client.on("removeComponent", add));
    hero.call("Do", "equip");
    const extra = await until(() => added.find((component) => component.isA("Pack")));
    assert.equal(extra.owner, hero);
    extra.call("Spend");
    await until(() => extra.get("Coins") === 2);
    assert.equal(hero.getComponent("Bag").get("Coins"), 3);
    hero.call("Do", "unequip");
    await until(() => removed.length > 0);
    assert.equal(removed[0][0], extra);
    assert.deepEqual([extra.valid, hero.components.includes(extra)], [false, false]);
  });

  it("tells why an actor went, and a Ref follows its target", async (t) => {
    const { client, hero } = await play(t);
    const targets = collect((add) => hero.onChange("ARef", (target) => add(target?.className ?? null)));
    const reasons = collect((add) => client.on("remove", (_, reason) => add(reason)));
    for (const deed of ["move", "hide", "show", "destroy", "move", "tear"]) {
      const count = targets.length;
      hero.call("Do", deed);
      await until(() => targets.length > count);
    }
    await until(() => reasons.length === 3);
    assert.deepEqual(targets, ["Mover", null, "Mover", null, "Mover", null]);
    assert.deepEqual(reasons, ["irrelevant", "destroyed", "tornOff"]);
  });

  it("glides behind a mover, and not across a teleport", async (t) => {
    const { hero } = await play(t);
    hero.call("Do", "move");
    const mover = await until(() => hero.get("ARef"));
    let between = 0;
    await until(() => {
      const { x, y } = mover.interpolate().location;
      assert.ok(x <= mover.location.x && Math.abs(y + 2 * x) < 1e-6, `(${x}, ${y}) is off the path`);
      if (Math.abs(x * 10 - Math.round(x * 10)) > 0.01) between++;
      return between > 20 && x > 3;
    });

    const start = hero.location.x;
    hero.call("Do", "teleport");
    await until(() => {
      const { x } = hero.interpolate().location;
      assert.ok(x === start || x === -90, `it was drawn at ${x}`);
      return x === -90;
    });
    assert.deepEqual(hero.location, { x: -90, y: 40.25, z: 3 });
  });

  it("keeps the server's clock", async (t) => {
    const { client, hero, heard } = await play(t);
    await until(() => client.serverTime > 2);
    // A busy machine spoils some readings, but a wrong clock spoils all.
    for (let tries = 0, error = Infinity; error > 0.15; tries++) {
      assert.ok(tries < 50, `the clock is ${error} s off`);
      hero.call("Do", "time");
      error = Math.abs(Number(await until(() => heard.pop())) - client.serverTime);
    }
  });

  it("travels, and gets a pawn again", async (t) => {
    const { client, hero } = await play(t);
    const events = collect((add) => client.on("level", add) && client.on("remove", (actor, why) => actor === hero && add(why)));
    hero.call("Do", "travel");
    await until(() => client.level === "other" && client.pawn);
    assert.deepEqual([events, hero.valid, client.connected], [["level", "other"], false, true]);
    client.pawn.call("SetInt", 1);
    await until(() => client.pawn.get("AInt") === 1);
  });

  it("reports each new load when the experience changes", async (t) => {
    const { client, hero } = await play(t);
    hero.call("Do", "switch");
    await until(() => client.pawn?.className === "Pawn");
  });

  it("holds whole frames and ordered calls through loss, repeats and reordering", async (t) => {
    const seed = Number(process.env.SEED ?? 1);
    t.diagnostic(`SEED=${seed}`);
    const random = seeded(seed);
    const WebSocket = socketThrough((deliver) => {
      for (const chance of [0.75, 0.15]) if (random() < chance) setTimeout(deliver, random() * 150);
    });
    const { client, hero, heard } = await play(t, { WebSocket });
    const numbers = Array.from({ length: 300 }, (_, i) => i);
    hero.call("Do", "crowd");
    hero.call("SetLong", "x".repeat(60000));
    for (const number of numbers) hero.call("Count", number);

    const isWhole = (mover) => {
      const step = mover.get("Step");
      const trail = Array.from({ length: Math.min(step, 20) }, (_, i) => Math.max(1, step - 19) + i);
      assert.deepEqual([mover.location.x, mover.rotation.yaw, mover.get("Trail")], [step / 10, step % 170, trail]);
      return step;
    };
    await until(() => Math.min(...moversOf(client).map(isWhole)) > 90 && heard.length === numbers.length);
    assert.deepEqual(heard.splice(0), numbers.map(String));
    hero.call("Do", "halt");
    hero.call("Do", "tally");
    const last = Number(await until(() => heard[0]));
    await until(() => moversOf(client).filter((mover) => isWhole(mover) === last).length === 40);
    await until(() => hero.get("ALong").length === 60000);
  });
});

// It listens in on every client, so it runs alone.
describe("a real match's messages, damaged", () => {
  it("are read or refused, and throw nothing else", async (t) => {
    const seed = Number(process.env.SEED ?? 1);
    t.diagnostic(`SEED=${seed}`);
    const match = [];
    for (const method of ["reliable", "unreliable"]) {
      const original = Game.prototype[method];
      t.mock.method(Game.prototype, method, function (message) {
        match.push({ method, message });
        original.call(this, message);
      });
    }
    const { client, hero } = await play(t);
    hero.call("SetList", [1, 2, 3]);
    hero.call("SetMap", new Map([["b", [1]]]));
    for (const deed of ["move", "equip", "order"]) hero.call("Do", deed);
    await until(() => hero.get("Secret") === 5);
    hero.call("Do", "edit");
    await until(() => hero.get("AMap").has("c"));
    await client.leave();
    t.mock.restoreAll();

    const random = seeded(seed);
    const below = (count) => Math.floor(random() * count);
    let refusals = 0;
    for (let round = 0; round < 500; round++) {
      const game = new Game(new Listeners(), () => true);
      const damaged = below(match.length);
      try {
        match.forEach(({ method, message }, i) => {
          const copy = message.slice();
          if (i === damaged) copy[below(copy.length)] ^= 1 << below(8);
          game[method](copy);
          game.caughtUp();
        });
      } catch (error) {
        assert.equal(error.code, "protocol", error.stack);
        refusals++;
      }
    }
    assert.ok(refusals > 0);
  });
});

// It edits the scripts of every room, so it runs alone.
describe("a hot reload", () => {
  it("changes classes under the same objects", async (t) => {
    const { client, hero, heard } = await play(t);
    const reloads = collect((add) => client.on("reload", add));
    const changes = collect((add) => hero.onChange("AInt", (value) => add(value)));
    hero.call("SetInt", 7);
    await until(() => changes.length === 1);

    const path = `${folder}/scripts/hero.lua`;
    const source = (await readFile(path, "utf8"))
      .replace("Before = Type.Int { Default = 1", 'After = Type.String { Default = "new"')
      .replace("Count = Rpc.Server { Type.Int }", "Count = Rpc.Server { Type.String }")
      .replace("Properties = { Coins", 'Properties = { Beads = Type.Int { Default = 8, Replicate = "All" }, Coins');
    await writeFile(path, source);
    await until(() => hero.propertyNames.includes("After"));

    assert.equal(client.pawn, hero);
    assert.deepEqual([reloads.length, hero.get("After"), hero.get("AInt")], [1, "new", 7]);
    assert.deepEqual(["Beads", "Coins"].map((name) => hero.getComponent("Bag").get(name)), [8, 3]);
    assert.throws(() => hero.get("Before"), /no replicated property/);
    assert.throws(() => hero.call("Count", 1), /must be a string/);
    hero.call("Count", "one");
    hero.call("SetInt", 8);
    await until(() => heard.includes("one") && changes.length === 2);
    assert.deepEqual(changes, [7, 8]);
  });
});
