// The host sends totals. What is shown is their growth over the last second.

/** @import { Counts, Network, Profile, Traffic } from "../types.js" */
/** @import { Row } from "./table.js" */
import { find, make, setText } from "/client/dom.js";
import { order } from "./api.js";
import { bytes, table } from "./table.js";

const MOST_ROWS = 60;

/** @template T */
class Sampler {
  /** @type {{totals: T, at: number, machine: string} | undefined} */
  #last;

  /** @param {() => void} onNewMachine takes the last machine's figures off the page */
  constructor(onNewMachine) {
    this.onNewMachine = onNewMachine;
  }

  /**
   * Returns the totals of a second ago or more, at most once a second.
   * @param {T} totals
   * @param {string} machine
   * @param {(before: T) => boolean} [isEnough] can make it wait for more
   */
  sample(totals, machine, isEnough = () => true) {
    const [last, at] = [this.#last, performance.now() / 1000];
    if (last?.machine === machine && (at - last.at < 1 || !isEnough(last.totals))) return undefined;
    this.#last = { totals, at, machine };
    if (last?.machine === machine) return { before: last.totals, seconds: at - last.at };
    this.onNewMachine();
    return undefined;
  }
}

/** @type {Sampler<Traffic>} */
const trafficSampler = new Sampler(() => [find("span", "totals"), find("div", "connections"), find("div", "traffic")].forEach((part) => part.replaceChildren()));
/** @type {Sampler<Profile>} */
const profileSampler = new Sampler(() => find("div", "scripts").replaceChildren(make("p", { className: "dim" }, "Measuring. The figures come once this machine has run a frame.")));

const sliders = /** @type {const} */ ([["Latency", 1000, " ms"], ["Jitter", 1000, " ms"], ["Loss", 100, "%"]]).map(([field, scale, unit]) => {
  const input = find("input", field.toLowerCase());
  input.oninput = () => order("network", Object.fromEntries(sliders.map((slider) => [slider.field, slider.input.valueAsNumber / slider.scale])));
  return { field, scale, unit, input, output: find("output", `${input.id}-text`) };
});

/** @param {Row[]} rows */
const heaviest = (rows) => rows.sort((a, b) => b.weight - a.weight).slice(0, MOST_ROWS);

/**
 * @param {Traffic} traffic
 * @param {Network} network
 * @param {string} machine
 */
export function showNetwork(traffic, network, machine) {
  for (const { field, scale, unit, input, output } of sliders) {
    if (input !== document.activeElement) input.valueAsNumber = network[field] * scale;
    setText(output, Math.round(network[field] * scale) + unit);
  }
  const sample = trafficSampler.sample(traffic, machine);
  if (!sample) return;
  const { before, seconds } = sample;
  /** @type {(now: number, then?: number) => number} */
  const rate = (now, then = 0) => Math.max(0, now - then) / seconds;
  setText(find("span", "totals"), `Out ${bytes(rate(traffic.BytesSent, before.BytesSent))}/s · in ${bytes(rate(traffic.BytesReceived, before.BytesReceived))}/s`);

  const connections = (traffic.Connections ?? []).map((now) => {
    const then = before.Connections?.find(({ Address }) => Address === now.Address);
    const [out, into] = [rate(now.BytesSent, then?.BytesSent), rate(now.BytesReceived, then?.BytesReceived)];
    const quality = [`${Math.round(now.RoundTrip * 1000)} ms`, `${(now.Loss * 100).toFixed(1)}%`];
    const corrections = now.Corrections ? `${now.Corrections} (${now.LastCorrected})` : "0";
    return { weight: out, cells: [`${now.Name} ${now.Address}`, ...quality, String(now.Actors), bytes(out), bytes(into), corrections] };
  });
  find("div", "connections").replaceChildren(table(["Connection", "Round trip", "Loss", "Actors", "Out/s", "In/s", "Corrections"], heaviest(connections)));

  /** @type {(what: string, now: Counts, then: Counts) => HTMLElement} */
  const byName = (what, now, then) => {
    const rows = Object.entries(now ?? {}).map(([name, total]) => ({ name, total, weight: rate(total, then?.[name]) }));
    return table([what, "Bytes/s", "Total"], heaviest(rows.map(({ name, total, weight }) => ({ weight, cells: [name, bytes(weight), bytes(total)] }))));
  };
  const calls = Object.entries(traffic.RPCs ?? {}).map(([name, now]) => {
    const weight = rate(now.Bytes, before.RPCs?.[name]?.Bytes);
    return { weight, cells: [name, bytes(weight), String(now.Calls)] };
  });
  const dropped = Object.entries(traffic.DroppedCalls ?? {}).filter(([, count]) => count > 0).map(([why, count]) => ({ weight: count, cells: [why, String(count)] }));
  find("div", "traffic").replaceChildren(
    make(
      "div",
      {},
      traffic.Classes ? byName("Class", traffic.Classes, before.Classes) : "",
      table(["RPC", "Bytes/s", "Calls"], heaviest(calls)),
      dropped.length ? table(["Dropped calls", "Calls"], heaviest(dropped)) : "",
    ),
    traffic.Properties ? byName("Property", traffic.Properties, before.Properties) : "",
  );
}

/**
 * @param {Profile} profile
 * @param {string} machine
 */
export function showScripts(profile, machine) {
  const panel = find("div", "scripts");
  // The host starts a new run of totals when the tool has been closed for a while.
  const before = profileSampler.sample(profile, `${machine} ${profile.Since}`, ({ Frames }) => profile.Frames > Frames)?.before;
  if (!before) return;
  const frames = profile.Frames - before.Frames;
  const old = new Map(before.Callbacks?.map((callback) => [`${callback.Class}:${callback.Name}`, callback]));
  /** @type {Map<string, number>} */
  const byClass = new Map();
  const callbacks = (profile.Callbacks ?? []).map(({ Class, Name, Calls, Seconds }) => {
    const then = old.get(`${Class}:${Name}`);
    const weight = ((Seconds - (then?.Seconds ?? 0)) * 1e6) / frames;
    byClass.set(Class, (byClass.get(Class) ?? 0) + weight);
    return { weight, cells: [`${Class}: ${Name}`, weight.toFixed(1), ((Seconds * 1e6) / Calls).toFixed(1), String(Calls)] };
  });
  const classes = [...byClass].map(([name, weight]) => ({ weight, cells: [name, weight.toFixed(1)] }));
  const total = classes.reduce((sum, row) => sum + row.weight, 0);
  panel.replaceChildren(
    make("p", { className: "dim" }, `Callbacks take ${total.toFixed(0)} µs a frame. The time of each leaves out the callbacks that it causes.`),
    make("div", { className: "columns" }, table(["Callback", "µs/frame", "µs/call", "Calls"], heaviest(callbacks)), table(["Class", "µs/frame"], heaviest(classes))),
  );
}
