// Actors and components as a game sees them. index.d.ts documents each member.
import { writeArguments } from "./arguments.js";
/** @import * as api from "../index.js" */
/** @import { ActorReplica, Replica } from "./replica.js" */

/** @type {(className: string, what: string, name: string, names: Iterable<string>) => TypeError} */
const missing = (className, what, name, names) =>
  new TypeError(`${className} has no ${what} "${name}"; it has ${[...names].join(", ") || "none"}`);

/** @implements {api.GameObject} */
class GameObject {
  #replica;

  /** @param {Replica} replica */
  constructor(replica) {
    this.#replica = replica;
    this.id = replica.id;
    this.name = replica.name;
  }

  get className() {
    return this.#replica.shown.netClass.name;
  }

  get valid() {
    return this.#replica.valid;
  }

  get propertyNames() {
    return [...this.#replica.shown.netClass.indexes.keys()];
  }

  /** @param {string} className */
  isA(className) {
    return this.#replica.shown.netClass.lineage.has(className);
  }

  /** @param {string} name */
  get(name) {
    const value = this.#replica.read(name);
    if (value === undefined) throw missing(this.className, "replicated property", name, this.propertyNames);
    return value;
  }

  /** @type {api.GameObject["onChange"]} */
  onChange(name, callback) {
    const replica = this.#replica;
    const value = this.get(name);
    const stop = replica.changes.add(name, callback);
    if (!replica.told.has(name)) replica.told.set(name, value);
    const { fields, indexes } = replica.shown.netClass;
    if (replica.valid && fields[indexes.get(name) ?? 0].holdsRefs) replica.world.refWatchers.add(replica);
    return () => {
      stop();
      if (!replica.changes.has(name)) replica.told.delete(name);
    };
  }

  /**
   * @param {string} name
   * @param {boolean} toServer
   */
  #rpc(name, toServer) {
    const rpcs = this.#replica.netClass.rpcsByName;
    const rpc = rpcs.get(name);
    if (rpc?.toServer === toServer) return rpc;
    const names = [...rpcs.values()].filter((other) => other.toServer === toServer).map((other) => other.name);
    throw missing(this.className, toServer ? "Server RPC" : "Client or Multicast RPC", name, names);
  }

  /** @type {api.GameObject["onCall"]} */
  onCall(name, callback) {
    return this.#replica.calls.add(this.#rpc(name, false).name, callback);
  }

  /** @type {api.GameObject["call"]} */
  call(name, ...values) {
    const rpc = this.#rpc(name, true);
    const written = writeArguments(rpc, values, GameObject);
    return this.valid && this.#replica.world.host.call(this.id, rpc, written);
  }
}

/** @param {number[]} pose */
const locationOf = ([x, y, z]) => ({ x: x / 100, y: y / 100, z: z / 100 });

/** @param {number[]} pose */
const rotationOf = ([, , , pitch, yaw, roll]) => ({ pitch: pitch / 10, yaw: yaw / 10, roll: roll / 10 });

/** @implements {api.Actor} */
export class Actor extends GameObject {
  #replica;

  /** @param {ActorReplica} replica */
  constructor(replica) {
    super(replica);
    this.#replica = replica;
  }

  get autonomous() {
    return this.#replica.autonomous;
  }

  get components() {
    return this.#replica.components.map((component) => /** @type {Component} */ (component.face));
  }

  /** @param {string} name */
  getComponent(name) {
    const all = this.components;
    return all.find((component) => component.name === name) ?? all.find((component) => component.isA(name)) ?? null;
  }

  get location() {
    return locationOf(this.#replica.pose);
  }

  get rotation() {
    return rotationOf(this.#replica.pose);
  }

  interpolate() {
    const { glide, world, pose } = this.#replica;
    const shown = glide.poseAt(world.clock.now()) ?? pose;
    return { location: locationOf(shown), rotation: rotationOf(shown) };
  }
}

/** @implements {api.Component} */
export class Component extends GameObject {
  /**
   * @param {Replica} replica
   * @param {Actor} owner
   */
  constructor(replica, owner) {
    super(replica);
    this.owner = owner;
  }
}
