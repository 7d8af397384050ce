const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { ANY_PORTS, Editor, Game, sleep, until } = require("./harness.js");

const [CRATE, HERO] = ["scripts/crate.lua", "scripts/hero.lua"];
// The game's net.timeout is 2 s, a room is stuck after 3 s, and a host is unhealthy after 5 s.
const LONG_STOP = 1000 * Number(process.env.STOP_SECONDS ?? 7);

async function launch(t, configure) {
  const game = new Game(t);
  const editor = await Editor.open(game);
  await editor.begin("launch", { program: game.path("experiences/main.lua"), args: ANY_PORTS }, () => configure(editor));
  return { game, editor };
}

async function attach(t) {
  const game = new Game(t);
  const host = game.start("run", ...ANY_PORTS);
  await host.wait(/token=/);
  const editor = await Editor.open(game);
  await editor.begin("attach", { game: game.folder }, () => editor.send("setExceptionBreakpoints", { filters: ["errors"] }));
  return { game, host, editor };
}

test("a launched match is stepped through, looked into and changed", async (t) => {
  const { game, editor } = await launch(t, (editor) => editor.breakAt(CRATE, "at the start"));
  await editor.stopped("breakpoint", "at the start");
  assert.equal(editor.frames[0].source.path, game.path(CRATE));
  assert.equal(editor.frames[0].name, "Crate:BeginPlay");

  const moved = await editor.breakAt(CRATE, "heading", "no code here", { at: "call", condition: "self.Ticks ==" });
  assert.deepEqual(moved.map(({ line, verified }) => verified && line), [game.line(CRATE, "heading") + 1, game.line(CRATE, "call"), false]);
  await editor.breakAt(CRATE, { at: "call", condition: "self.Ticks == 5" });
  await editor.go();
  await editor.stopped("breakpoint", "call");
  assert.equal(await editor.evaluate("self.Ticks, WORTH"), "5, 3");

  await editor.step("stepIn", "in double");
  assert.deepEqual(editor.frames.map(({ name }) => name), ["double", "Crate:Tick"]);
  assert.deepEqual(await editor.values("Locals"), { n: "3" });
  assert.equal((await editor.values("Upvalues")).WORTH, "3");
  assert.equal(await editor.evaluate("self.Ticks", 1), "5");
  assert.equal(await editor.set(["Locals"], "n", "n + 7"), "10");
  await editor.step("stepOut", "after the call");
  assert.equal(await editor.evaluate("price"), "20");

  const self = await editor.values("Locals", "self");
  assert.deepEqual([self.Ticks, self.Loot, self.notes], ["5", '{"gem", "key"}', '{"first", owner = {…}}']);
  assert.deepEqual(await editor.values("Locals", "self", "notes", "owner"), { name: '"Ann"' });
  assert.ok("Color" in (await editor.values("Locals", "self", "Look")));
  assert.equal((await editor.values("Locals", "self", "(built in)", "Location")).X, "0");
  assert.ok("GameState" in (await editor.values("Globals", "World")));
  assert.equal(await editor.set(["Locals", "self"], "Gold", "7"), "7");
  await assert.rejects(editor.set(["Locals", "self"], "Gold", "'lots'"), /Gold/);
  await assert.rejects(editor.evaluate("self.Tiks"), /^Error: Crate has no property "Tiks"; did you mean "Ticks"/);
  await assert.rejects(editor.evaluate("while true do end"), /ran too long/);
  await assert.rejects(editor.evaluate("Wait(1)"), /task/);
  await editor.evaluate("price = 99; self:After(0.1, function() print('kept ' .. price) end)");
  await editor.step("next");
  assert.equal(await editor.evaluate("self.price"), "99");

  await editor.breakAt(CRATE, "before the wait");
  await editor.go();
  await editor.stopped("breakpoint", "before the wait");
  await editor.breakAt(CRATE);
  await editor.step("next");
  await editor.step("next", "after the wait");
  assert.ok(Number(await editor.evaluate("self.Ticks - before")) >= 5, "the game went on during the wait");

  await editor.breakAt(CRATE, { at: "after the call", logMessage: "price {price} of {self.Loot[1]}" });
  await editor.go();
  await editor.output.wait(/crate.lua:\d+: price 6 of gem/);
  await editor.output.wait(/kept 99/);
  await assert.rejects(editor.evaluate("price"), /must be stopped/);
  assert.equal((await editor.ask("evaluate", { expression: "World:GetTime() > 0" })).result, "true");
  await editor.go("pause");
  await editor.stopped("pause");

  await editor.disconnectRequest();
  assert.equal((await editor.next("exited")).exitCode, 0);
  const replay = game.start("replay", game.recording());
  assert.equal(await replay.exited, 1);
  assert.match(replay.text, /A debugger may have changed the match from frame \d+ .* where it ran "n = n \+ 7"/);
});

test("players stay through a long stop, which leaves the recording true", async (t) => {
  const { game, host, editor } = await attach(t);
  const [udp, socket, admin] = [/gamehost join (\S+)/, /(ws:\/\/\S+)/, /admin=(\S+)/].map((pattern) => host.text.match(pattern)[1]);
  const players = [udp, socket].map((address) => game.start("join", address));
  for (const player of players) await player.wait(/answer/);

  await editor.breakAt(HERO, "on the server");
  await editor.stopped("breakpoint", "on the server");
  const time = Number(await editor.evaluate("World:GetTime()"));
  players.push(game.start("join", udp));
  for (const group of [["Locals", "self", "(built in)"], ["Globals", "World"], ["Globals", "(built in)"]]) {
    for (const child of await editor.children(await editor.find(...group))) if (child.variablesReference) await editor.children(child.variablesReference);
  }
  await editor.evaluate("math.random(), os.time(), print('from the debugger')");
  await sleep(LONG_STOP);
  assert.equal((await fetch(`${admin}/healthz`)).status, 200);

  await editor.breakAt(HERO);
  await editor.breakAt(CRATE, "call");
  await editor.go();
  await editor.stopped("breakpoint", "call");
  assert.ok(Number(await editor.evaluate("World:GetTime()")) - time < 0.1, "game time jumped");
  await assert.rejects((await Editor.open(game)).send("attach", { game: game.folder }), /The test is debugging this game already/);
  await editor.disconnectRequest();
  for (const player of players) await player.waitForNew(/answer/);
  assert.doesNotMatch(host.text, /logout|stuck|dropped|lost|too long/);
  for (const [, answered, asked] of players[0].text.matchAll(/answer (\d+) to (\d+)/g)) {
    assert.ok(asked - answered < LONG_STOP / 200, "the client played on while the server was stopped");
  }

  const again = await Editor.open(game);
  await again.begin("attach", { game: game.folder }, () => again.breakAt(CRATE, "call"));
  await again.stopped("breakpoint", "call");
  host.child.kill("SIGINT");
  assert.equal(await host.exited, 0);
  await again.next("terminated");
  await again.disconnectRequest();
  assert.match(host.text, /logout/);
  const replay = game.start("replay", game.recording());
  assert.equal(await replay.exited, 0, replay.text.slice(-2000));
  await assert.rejects((await Editor.open(game)).send("attach", { game: game.folder }), /no game is running in/);
});

test("breakpoints follow their lines through saves, and errors stop once", async (t) => {
  const { game, host, editor } = await attach(t);
  await editor.breakAt(CRATE, "after the call");
  await editor.stopped("breakpoint", "after the call");
  game.edit(CRATE, "local WORTH = 3", "-- Two\n-- more lines\nlocal WORTH = 4");
  await host.wait(/is stopped in the debugger, and gets the new code/);
  await editor.step("next");
  assert.ok(editor.frames[0].source.sourceReference, "the old text is shown");
  assert.equal(await editor.evaluate("price"), "6");
  await editor.go();
  await editor.stopped("breakpoint", "after the call");
  assert.equal(await editor.evaluate("price"), "8");
  assert.equal(editor.frames[0].source.path, game.path(CRATE));
  assert.equal((await editor.next("breakpoint")).breakpoint.line, game.line(CRATE, "after the call"));

  await editor.breakAt(CRATE, "after the wait"); // the task still runs the first text
  await editor.go();
  await editor.stopped("breakpoint", "after the wait");
  await editor.breakAt(CRATE);
  await editor.evaluate("self.isBroken = true");
  await editor.go();
  await editor.stopped("exception", "failure");
  assert.match((await editor.ask("exceptionInfo", { threadId: editor.stop.threadId })).description, /crate.lua:\d+: attempt to index field 'missing'/);
  assert.equal(await editor.evaluate("price"), "8");
  await editor.evaluate("self:After(0.3, function() self.isBroken, self.isDeep = nil, true end)");
  await editor.go();
  await editor.stopped("exception");
  assert.match(editor.stop.text, /stack overflow/);
  await editor.evaluate("self.isDeep = nil");

  await editor.breakAt(CRATE, { at: "call", condition: "nothing.here" });
  await editor.go();
  await editor.stopped("breakpoint", "call");
  await editor.output.wait(/the breakpoint's condition failed: attempt to index/);
  editor._adapterProcess.kill("SIGKILL");
  await host.waitForNew(/roll \d+ at 8/);
});

test("a replay stops in the recorded text", async (t) => {
  const game = new Game(t);
  const run = game.start("run", "--ticks", "30", "--record", ".gamehost/recordings");
  assert.equal(await run.exited, 0, run.text);
  game.edit(CRATE, "local WORTH = 3", "\n\nlocal WORTH = 100");
  const editor = await Editor.open(game);
  await editor.begin("launch", { program: game.recording() }, () => editor.breakAt(CRATE, { at: "call", condition: "self.Ticks == 20" }));
  await editor.stopped("breakpoint", "call");
  assert.equal(await editor.threadName(), "Replay");
  assert.equal(editor.frames[0].line, game.line(CRATE, "call") - 2);
  await editor.step("next", "after the call");
  assert.equal(await editor.evaluate("price, math.random(1)"), "6, 1");
  await editor.go();
  assert.equal((await editor.next("exited")).exitCode, 0, editor.output.text);
  assert.deepEqual(editor.output.text.match(/roll.*/g), run.text.match(/roll.*/g));
});

test("a replay that the dashboard plays stops too", async (t) => {
  const game = new Game(t);
  assert.equal(await game.start("run", "--ticks", "300", "--record", ".gamehost/recordings").exited, 0);
  const host = game.start("run", ...ANY_PORTS);
  const [, admin, token] = await host.wait(/(http:\S+)\/\?token=(\w+)/);
  await host.wait(/\.rec/);
  const editor = await Editor.open(game);
  await editor.begin("attach", { game: game.folder }, () => editor.breakAt(CRATE, { at: "call", condition: "self.Ticks == 200 and not Live" }));
  await editor.ask("evaluate", { expression: "Live = true" });
  const recorded = fs.readdirSync(game.path(".gamehost/recordings")).find((name) => name.endsWith(".rec") && !host.text.includes(name));
  await fetch(`${admin}/desk/replay?token=${token}`, { method: "POST", body: JSON.stringify({ Replay: recorded, Seek: 250 }) });
  await editor.stopped("breakpoint", "call");
  assert.equal(await editor.threadName(), "Replay");
  host.child.kill("SIGINT");
  assert.equal(await host.exited, 0);
});

test("a spec stops in itself, on its server and on its client", async (t) => {
  const game = new Game(t);
  const [editor, spec] = [await Editor.open(game), "scripts/crate_spec.lua"];
  await editor.begin("launch", { program: game.path(spec) }, async () => {
    await editor.breakAt(spec, "in the spec");
    await editor.breakAt(HERO, "on the server", "on the client");
    await editor.send("setExceptionBreakpoints", { filters: ["errors"] });
  });
  for (const [comment, name] of [["in the spec", spec], ["on the server", "Server"], ["on the client", "Client Ann"]]) {
    await editor.stopped("breakpoint", comment);
    assert.equal(await editor.threadName(), name);
    if (name === "Server") await editor.breakAt(HERO, "on the client");
    if (name === "Client Ann") await editor.breakAt(HERO);
    await editor.go();
  }
  await until(() => "the end", () => editor.events.length > 0);
  assert.equal(editor.events[0].event, "exited", JSON.stringify(editor.events));
  assert.match(editor.output.text, /1 passed, 0 failed/);
});

test("mistakes are explained, and production cannot be debugged", async (t) => {
  const game = new Game(t);
  const editor = await Editor.open(game);
  await assert.rejects(editor.send("launch", {}), /needs a "program"/);
  await assert.rejects(editor.send("launch", { program: "main", args: "--bots 3" }), /"args" is a list of strings/);
  const host = game.start("run", "--production", ...ANY_PORTS);
  const [, admin] = await host.wait(/admin\W+(http:\/\/[\d.:]+)/);
  await assert.rejects(editor.send("attach", { game: game.folder }), /no game is running in .* without --production/);
  assert.equal((await fetch(`${admin}/desk/debug`)).status, 404);

  await editor.begin("launch", { program: "main", cwd: game.folder, args: ["--production", ...ANY_PORTS] }, async () => {
    const other = new Game(t);
    const { breakpoints } = await editor.ask("setBreakpoints", { source: { path: other.path(CRATE) }, breakpoints: [{ line: 9 }] });
    assert.match(breakpoints[0].message, /not in the game that runs/);
    await assert.rejects(editor.ask("source", { source: { path: "gamehost.toml" }, sourceReference: 0 }), /has no Lua file/);
  });
  assert.equal((await editor.next("exited")).exitCode, 1);
  assert.match(editor.output.text, /cannot be debugged under --production/);
});

test("attaching needs the token", async (t) => {
  const game = new Game(t);
  await game.start("run", ...ANY_PORTS).wait(/token=/);
  const contact = ".gamehost/running/host.json";
  if (process.platform !== "win32") assert.equal(fs.statSync(game.path(contact)).mode & 0o077, 0);
  assert.equal((await fetch(`http://${JSON.parse(game.read(contact)).Address}/desk/debug`)).status, 403);
  game.edit(contact, /"Token":"/, '"Token":"x');
  await assert.rejects((await Editor.open(game)).send("attach", { game: game.folder }), /no game is running/);
});
