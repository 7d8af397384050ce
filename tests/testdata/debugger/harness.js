const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const gamehost = process.env.GAMEHOST;
const PATIENCE = Number(process.env.PATIENCE_MILLISECONDS ?? 90_000);
const ANY_PORTS = ["listen", "http", "admin"].flatMap((flag) => [`--${flag}`, "127.0.0.1:0"]);

async function until(what, condition) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(10)) {
    const result = await condition();
    if (result) return result;
  }
  assert.fail(`waited in vain for ${what()}`);
}

/** What a process has written. */
class Output {
  text = "";
  wait(pattern, from = 0) {
    return until(() => `${pattern} in:\n${this.text.slice(-3000)}`, () => this.text.slice(from).match(pattern));
  }
  /** Waits for something that has not been written yet. */
  waitForNew(pattern) {
    return this.wait(pattern, this.text.length);
  }
}

/** A copy of the test game. */
class Game {
  constructor(t) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "gamehost debug é"));
    this.children = [];
    fs.cpSync(path.join(__dirname, "game"), this.folder, { recursive: true });
    t.after(() => {
      this.children.forEach((child) => child.kill("SIGKILL"));
      fs.rmSync(this.folder, { recursive: true, maxRetries: 5 });
    });
  }
  path(name) {
    return path.join(this.folder, name);
  }
  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }
  edit(name, from, to) {
    fs.writeFileSync(this.path(name), this.read(name).replace(from, to));
  }
  /** The number of the line that ends with a comment. */
  line(name, comment) {
    const index = this.read(name).split("\n").findIndex((line) => line.endsWith(`-- ${comment}`));
    assert.ok(index >= 0, comment);
    return index + 1;
  }
  start(...args) {
    const child = spawn(gamehost, args, { cwd: this.folder });
    const output = Object.assign(new Output(), { child, exited: new Promise((resolve) => child.on("close", resolve)) });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output.text += data));
    this.children.push(child);
    return output;
  }
  recording() {
    const folder = this.path(".gamehost/recordings");
    return path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith(".rec")));
  }
}

/** An editor, with shorthands. */
class Editor extends DebugClient {
  output = new Output();
  events = [];

  static async open(game) {
    const editor = Object.assign(new Editor(gamehost, "dap", "gamehost"), { game });
    await editor.start();
    game.children.push(editor._adapterProcess);
    editor.on("output", ({ body }) => (editor.output.text += body.output));
    for (const name of ["initialized", "stopped", "exited", "terminated", "breakpoint"]) editor.on(name, (event) => editor.events.push(event));
    await editor.initializeRequest({ adapterID: "gamehost", clientName: "The test", linesStartAt1: true, columnsStartAt1: true, pathFormat: "path" });
    return editor;
  }
  async ask(command, args) {
    return (await this.send(command, args)).body;
  }
  async next(name) {
    const find = () => this.events.findIndex(({ event }) => event === name);
    await until(() => `the event ${name}, after:\n${this.output.text.slice(-3000)}`, () => find() >= 0);
    return this.events.splice(find(), 1)[0].body;
  }
  async begin(request, args, configure = () => {}) {
    await this.send(request, args);
    await this.next("initialized");
    await configure();
    await this.configurationDoneRequest();
  }
  /** Each breakpoint is the comment on its line, or an object with that as `at`. */
  async breakAt(name, ...places) {
    const breakpoints = places
      .map((place) => (typeof place === "string" ? { at: place } : place))
      .map(({ at, ...rest }) => ({ ...rest, line: this.game.line(name, at) }));
    return (await this.ask("setBreakpoints", { source: { path: this.game.path(name) }, breakpoints })).breakpoints;
  }
  /** Waits for a stop, and checks why and on which line of the text that runs. */
  async stopped(reason, comment) {
    this.stop = await this.next("stopped");
    this.frames = (await this.ask("stackTrace", { threadId: this.stop.threadId })).stackFrames;
    const [{ source, line }] = this.frames;
    assert.equal(this.stop.reason, reason, this.stop.text);
    if (comment) {
      const { content } = await this.ask("source", { source, sourceReference: source.sourceReference ?? 0 });
      assert.equal(content.split("\n")[line - 1].split("-- ")[1], comment, `stopped at ${source.name}:${line}`);
    }
  }
  go(command = "continue") {
    return this.send(command, { threadId: this.stop.threadId });
  }
  async step(command, comment) {
    await this.go(command);
    await this.stopped("step", comment);
  }
  async threadName() {
    return (await this.ask("threads")).threads.find(({ id }) => id === this.stop.threadId).name;
  }
  async evaluate(expression, frame = 0) {
    return (await this.ask("evaluate", { expression, frameId: this.frames[frame].id })).result;
  }
  /** Follows names from a scope down, and returns the reference of the last. */
  async find(scope, ...names) {
    let found = (await this.ask("scopes", { frameId: this.frames[0].id })).scopes.find(({ name }) => name === scope);
    for (const name of names) found = (await this.children(found.variablesReference)).find((child) => child.name === name);
    return found.variablesReference;
  }
  async children(variablesReference) {
    return (await this.ask("variables", { variablesReference })).variables;
  }
  async values(...names) {
    return Object.fromEntries((await this.children(await this.find(...names))).map(({ name, value }) => [name, value]));
  }
  async set(names, name, value) {
    return (await this.ask("setVariable", { variablesReference: await this.find(...names), name, value })).value;
  }
}

module.exports = { ANY_PORTS, Editor, Game, sleep, until };
