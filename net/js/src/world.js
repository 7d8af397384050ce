import { NetClass } from "./classes.js";
import { violation } from "./errors.js";
import { Clock } from "./motion.js";
import { readCall, readRecord } from "./records.js";
import { ActorReplica, Replica } from "./replica.js";
import { present, readValue, weigh } from "./values.js";
/** @import { BitReader, BitWriter } from "./bits.js" */
/** @import { Rpc } from "./classes.js" */
/** @import { Listeners } from "./listeners.js" */
/** @import { Actor } from "./objects.js" */
/** @import { Call, Stamp, StateRecord } from "./records.js" */

/**
 * @typedef {object} Host
 * @property {Listeners} events
 * @property {(id: number, rpc: Rpc, values: BitWriter) => boolean} call
 * @property {() => void} resync
 *
 * @typedef {{ actor?: ActorReplica, removedAt: number, early: StateRecord[] }} Slot
 */

const [CLASS, SPAWN, UPDATE, CALL, REMOVE] = [1, 2, 3, 4, 5];
const REMOVALS = ["destroyed", "irrelevant", "tornOff"];

const MAX_STATE = 512 << 20;
const MAX_COMPONENTS = 1024;
const MAX_EARLY = 16 << 20;
const MAX_EARLY_IN_SLOT = 512;
const SLOT_WEIGHT = 128;

/**
 * A record keeps its whole message alive.
 * @param {StateRecord} record
 */
const weighEarly = (record) => 512 + (record.fields?.data.length ?? 0);

/** One level's actors. Messages change them, and then `finishFrame` tells the game. */
export class World {
  clock = new Clock();
  /** @type {Set<Actor>} */
  actors = new Set();
  /** @type {Actor | null} */
  controller = null;
  /** @type {Actor | null} */
  gameState = null;
  /** @type {Set<Replica>} */
  changed = new Set();
  /** @type {Set<Replica>} Those with a watched property that changes when a Ref's target comes or goes. */
  refWatchers = new Set();

  /** @type {Map<number, NetClass>} */
  #classes = new Map();
  /** @type {Map<number, Slot>} */
  #slots = new Map();
  /** @type {Map<number, Replica>} */
  #objects = new Map();
  #weight = 0;
  #earlyWeight = 0;
  #lastCall = [0, 0, 0];

  /** @type {Replica[]} */
  #arrivals = [];
  /** @type {Call[]} */
  #calls = [];
  /** @type {Map<Replica, string>} */
  #removals = new Map();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {number} id */
  find = (id) => this.#objects.get(id)?.face ?? null;

  /** @param {number} weight */
  grow(weight) {
    if ((this.#weight += weight) > MAX_STATE) throw violation(`its actors take more than ${MAX_STATE >> 20} MiB`);
  }

  /**
   * @param {BitReader} reader
   * @param {Stamp} stamp
   */
  readBatch(reader, stamp) {
    while (reader.more) {
      const item = reader.bits(3);
      if (item === CLASS) this.#readClass(reader);
      else if (item === SPAWN) this.#readSpawn(reader, stamp);
      else if (item === UPDATE) this.#readUpdate(reader, stamp);
      else if (item === CALL) this.#addCall(readCall(reader, true));
      else if (item === REMOVE) this.#readRemove(reader, stamp);
      else throw violation(`a batch has an item of the unknown kind ${item}`);
    }
  }

  /**
   * @param {BitReader} reader
   * @param {Stamp} stamp
   */
  readUnreliable(reader, stamp) {
    while (reader.bit()) this.#addCall(readCall(reader, false));
    for (let number = 0; reader.more; number++) {
      number += reader.small();
      this.#offer(this.#slot(number), readRecord(reader, stamp));
    }
  }

  /** @param {Call} call */
  #addCall(call) {
    if (this.#calls.push(call) > 1 << 20) throw violation("a frame has too many calls");
  }

  /** @param {number} number */
  #slot(number) {
    let slot = this.#slots.get(number);
    if (!slot) {
      this.grow(SLOT_WEIGHT);
      this.#slots.set(number, (slot = { removedAt: 0, early: [] }));
    }
    return slot;
  }

  /** @param {BitReader} reader */
  #readClass(reader) {
    const number = reader.small();
    const netClass = new NetClass(reader.stream());
    // Objects may still use the class that this replaces, so its weight stays.
    this.grow(netClass.weight);
    this.#classes.set(number, netClass);
  }

  /** @param {BitReader} reader */
  #readClassNumber(reader) {
    const netClass = this.#classes.get(reader.small());
    if (!netClass) throw violation("an object is of a class that was never described");
    reader.spend(1 + netClass.fields.length / 16);
    return netClass;
  }

  /**
   * @param {BitReader} reader
   * @param {Stamp} stamp
   */
  #readSpawn(reader, stamp) {
    const slot = this.#slot(reader.uint());
    if (slot.actor) throw violation("an actor was spawned in a slot that is in use");
    const [id, autonomous] = [reader.uint(), reader.bit(), reader.bit()];
    const [name] = reader.bit() ? [reader.text(), reader.bytes()] : [""];
    const actor = (slot.actor = new ActorReplica(this, { id, name, netClass: this.#readClassNumber(reader) }));
    actor.autonomous = autonomous;
    this.#arrivals.push(actor);
    this.#readComponents(reader, actor);
    actor.apply(readRecord(reader, stamp));
    this.#retryEarly(slot, actor);
  }

  /**
   * @param {BitReader} reader
   * @param {Stamp} stamp
   */
  #readUpdate(reader, stamp) {
    const slot = this.#slot(reader.uint());
    const { actor } = slot;
    if (!actor) throw violation("an update is for an empty slot");
    actor.autonomous = reader.bit();
    if (reader.bit()) {
      actor.redescribe(this.#readClassNumber(reader));
      this.#readComponents(reader, actor);
    }
    this.#noteRole(actor);
    const record = readRecord(reader, stamp);
    if (stamp.frame > actor.frame) actor.apply(record);
    this.#retryEarly(slot, actor);
  }

  /**
   * @param {BitReader} reader
   * @param {ActorReplica} actor
   */
  #readComponents(reader, actor) {
    const count = reader.small();
    if (count > MAX_COMPONENTS) throw violation("an actor has too many components");
    const earlier = new Map(actor.components.map((component) => [component.id, component]));
    const before = actor.components;
    actor.components = reader.repeat(count, () => {
      const identity = { id: reader.uint(), name: reader.text(), netClass: this.#readClassNumber(reader) };
      let component = reader.bit() ? undefined : earlier.get(identity.id);
      if (component) component.redescribe(identity.netClass);
      else this.#arrivals.push((component = new Replica(this, identity, /** @type {Actor} */ (actor.face))));
      return component;
    });
    const kept = new Set(actor.components);
    for (const component of before) if (!kept.has(component)) this.#removals.set(component, "destroyed");
  }

  /**
   * @param {BitReader} reader
   * @param {Stamp} stamp
   */
  #readRemove(reader, stamp) {
    const slot = this.#slot(reader.uint());
    const reason = REMOVALS.at(reader.bits(2));
    if (!slot.actor || !reason) throw violation("a removal is for an empty slot, or has no reason");
    this.#removals.set(slot.actor, reason);
    [slot.actor, slot.removedAt] = [undefined, stamp.frame];
    this.#dropEarly(slot, (record) => record.stamp.frame <= stamp.frame);
  }

  /**
   * @param {Slot} slot
   * @param {StateRecord} record
   */
  #offer(slot, record) {
    const { actor, early } = slot;
    const { frame } = record.stamp;
    if (frame <= Math.max(actor?.frame ?? 0, slot.removedAt)) return;
    if (actor && isDue(record, actor)) {
      actor.apply(record);
      return this.#retryEarly(slot, actor);
    }
    if (early.length >= MAX_EARLY_IN_SLOT || this.#earlyWeight > MAX_EARLY) {
      this.#dropEarly(slot, () => true);
      return this.host.resync();
    }
    this.#earlyWeight += weighEarly(record);
    early.splice(early.findLastIndex((other) => other.stamp.frame <= frame) + 1, 0, record);
  }

  /**
   * @param {Slot} slot
   * @param {ActorReplica} actor
   */
  #retryEarly(slot, actor) {
    if (slot.early.length === 0) return;
    for (const record of slot.early) if (record.stamp.frame > actor.frame && isDue(record, actor)) actor.apply(record);
    this.#dropEarly(slot, (record) => record.stamp.frame <= actor.frame);
  }

  /**
   * @param {Slot} slot
   * @param {(record: StateRecord) => boolean} isSpent
   */
  #dropEarly(slot, isSpent) {
    for (const record of slot.early) if (isSpent(record)) this.#earlyWeight -= weighEarly(record);
    slot.early = slot.early.filter((record) => !isSpent(record));
  }

  /**
   * Tells the game: spawns, calls, changes, queued calls, removals.
   * @param {number} frame
   */
  finishFrame(frame) {
    const calls = this.#calls.splice(0).sort((a, b) => a.order - b.order);
    const arrivals = this.#arrivals.splice(0);
    this.#admit(arrivals);
    for (const call of calls) if (!call.queued) this.#run(call, frame);

    const changed = new Set([...this.changed, ...(arrivals.length > 0 ? this.refWatchers : [])]);
    this.changed.clear();
    for (const replica of changed) replica.show();
    for (const replica of changed) replica.tell();
    for (const call of calls) if (call.queued) this.#run(call, frame);

    if (this.#removals.size === 0) return;
    for (const [replica, reason] of this.#removals) this.#remove(replica, reason);
    this.#removals.clear();
    for (const replica of this.refWatchers) replica.tell();
  }

  /** @param {Replica[]} arrivals */
  #admit(arrivals) {
    for (const replica of arrivals) {
      const earlier = this.#objects.get(replica.id);
      if (earlier) this.#remove(earlier, this.#removals.get(earlier) ?? "destroyed");
    }
    for (const replica of arrivals) {
      this.#objects.set(replica.id, replica);
      replica.valid = true;
      replica.show();
      if (!(replica instanceof ActorReplica)) continue;
      this.actors.add(/** @type {Actor} */ (replica.face));
      this.#noteRole(replica);
    }
    for (const replica of arrivals) {
      this.host.events.emit(replica instanceof ActorReplica ? "spawn" : "addComponent", replica.face);
    }
  }

  /** @param {ActorReplica} actor */
  #noteRole(actor) {
    const face = /** @type {Actor} */ (actor.face);
    if (actor.autonomous && face.isA("PlayerController")) this.controller = face;
    if (face.isA("GameState")) this.gameState = face;
  }

  /**
   * @param {Replica} replica
   * @param {string} reason
   */
  #remove(replica, reason) {
    if (!replica.valid) return;
    const isActor = replica instanceof ActorReplica;
    if (isActor) for (const component of replica.components) this.#remove(component, reason);
    replica.valid = false;
    this.#weight -= replica.weight;
    if (this.#objects.get(replica.id) === replica) this.#objects.delete(replica.id);
    this.refWatchers.delete(replica);
    this.actors.delete(/** @type {Actor} */ (replica.face));
    if (this.controller === replica.face) this.controller = null;
    if (this.gameState === replica.face) this.gameState = null;
    this.host.events.emit(isActor ? "remove" : "removeComponent", replica.face, reason);
  }

  /**
   * @param {Call} call
   * @param {number} frame
   */
  #run(call, frame) {
    const replica = this.#objects.get(call.id);
    const rpc = replica?.netClass.rpcsBySignature.get(call.signature);
    if (!replica || !rpc || rpc.toServer) return;
    const place = [frame, Number(call.queued), call.order];
    const isLate = (place.map((number, i) => number - this.#lastCall[i]).find(Boolean) ?? 0) < 0;
    if (isLate && !call.reliable) return;
    if (!isLate) this.#lastCall = place;
    if (!replica.calls.has(rpc.name)) return;
    call.values.spend(rpc.params.length);
    const values = rpc.params.map((type) => readValue(call.values, type));
    call.values.spend(weigh(values) / 1024);
    replica.calls.emit(rpc.name, ...rpc.params.map((type, i) => present(type, values[i], this.find)));
  }

  /** Removes every actor, because the server starts afresh. */
  end() {
    for (const { actor } of this.#slots.values()) if (actor) this.#remove(actor, "level");
    for (const replica of this.#objects.values()) this.#remove(replica, "level");
  }
}

/** @type {(record: StateRecord, actor: ActorReplica) => boolean} */
const isDue = (record, actor) => record.age === 0 || record.stamp.frame - record.age <= actor.frame;
