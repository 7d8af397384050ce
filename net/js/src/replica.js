import { violation } from "./errors.js";
import { Listeners } from "./listeners.js";
import { Glide } from "./motion.js";
import { Actor, Component } from "./objects.js";
import { move } from "./records.js";
import { present, readPatch, readValue, same, weigh } from "./values.js";
/** @import { BitReader } from "./bits.js" */
/** @import { NetClass } from "./classes.js" */
/** @import { StateRecord } from "./records.js" */
/** @import { World } from "./world.js" */

const OBJECT_WEIGHT = 2048;
const SAMPLE_WEIGHT = 160;

/** The client's copy of an actor or component. A game sees it through its face. */
export class Replica {
  valid = false;
  changes = new Listeners();
  calls = new Listeners();
  /** @type {Map<string, unknown>} What each watched property was when the game was last told. */
  told = new Map();
  weight = 0;
  #valuesWeight = 0;

  /**
   * @param {World} world
   * @param {{ id: number, name: string, netClass: NetClass }} identity
   * @param {Actor} [owner] for a component
   */
  constructor(world, { id, name, netClass }, owner) {
    this.world = world;
    this.id = id;
    this.name = name;
    this.netClass = netClass;
    /** @type {any[]} */
    this.values = netClass.fields.map((field) => field.initial);
    /** What the game reads. It trails the values until a frame's calls that are not queued have run. */
    this.shown = { netClass, values: this.values };
    /** @type {Actor | Component} */
    this.face = owner ? new Component(this, owner) : new Actor(/** @type {any} */ (this));
    this.#reweigh();
  }

  /** @param {number} weight */
  grow(weight) {
    this.weight += weight;
    this.world.grow(weight);
  }

  #reweigh() {
    const weight = this.values.reduce((sum, value) => sum + weigh(value), OBJECT_WEIGHT + weigh(this.name));
    this.grow(weight - this.#valuesWeight);
    this.#valuesWeight = weight;
  }

  /** @param {NetClass} netClass */
  redescribe(netClass) {
    if (netClass === this.netClass) return;
    const kept = new Map(this.netClass.fields.map((field, i) => [field.declaration, this.values[i]]));
    this.netClass = netClass;
    this.values = netClass.fields.map((field) => kept.get(field.declaration) ?? field.initial);
    this.#reweigh();
    this.world.changed.add(this);
  }

  /**
   * @param {number} index
   * @param {BitReader} reader
   */
  readField(index, reader) {
    const { type, initial } = this.netClass.fields[index];
    let value = this.values[index];
    if (!reader.bit()) value = readValue(reader, type);
    else if (!reader.bit()) value = initial;
    else for (let count = reader.small() + 1; count > 0; count--) value = readPatch(reader, type, value);

    if (this.values === this.shown.values) {
      reader.spend(this.values.length / 16);
      this.values = [...this.values];
    }
    const growth = weigh(value) - weigh(this.values[index]);
    this.#valuesWeight += growth;
    this.grow(growth);
    this.values[index] = value;
    this.world.changed.add(this);
  }

  show() {
    this.shown = { netClass: this.netClass, values: this.values };
  }

  /**
   * A property as the game sees it, or undefined if the class has none of that name.
   * @param {string} name
   */
  read(name) {
    const { netClass, values } = this.shown;
    const index = netClass.indexes.get(name);
    return index === undefined ? undefined : present(netClass.fields[index].type, values[index], this.world.find);
  }

  /** Runs the callbacks of the watched properties that differ from what the game was last told. */
  tell() {
    for (const [name, old] of [...this.told]) {
      const value = this.read(name);
      if (!this.valid || same(value, old)) continue;
      this.told.set(name, value);
      if (value !== undefined) this.changes.emit(name, this.read(name), old);
    }
  }
}

export class ActorReplica extends Replica {
  autonomous = false;
  frame = 0;
  pose = [0, 0, 0, 0, 0, 0];
  glide = new Glide();
  /** @type {Replica[]} */
  components = [];

  /** @param {StateRecord} record */
  apply(record) {
    const pose = move(this.pose, record);
    if (this.frame === 0 || pose.some((number, axis) => number !== this.pose[axis])) {
      const samples = this.glide.length;
      this.glide.add(pose, { time: record.stamp.time, now: this.world.clock.now(), jump: record.teleportFrame > this.frame });
      this.grow((this.glide.length - samples) * SAMPLE_WEIGHT);
    }
    [this.pose, this.frame] = [pose, record.stamp.frame];
    if (record.fields) this.#readFields(record.fields);
  }

  /** @param {BitReader} reader */
  #readFields(reader) {
    /** @type {Replica} */
    let object = this;
    for (let index = 0, next = 0; reader.left > 0; index++) {
      reader.spend(1);
      for (index += reader.small(); index >= object.values.length; object = this.components[next++]) {
        if (next === this.components.length) throw violation("a record has a field that its actor lacks");
        reader.spend(1 / 16);
        index -= object.values.length;
      }
      object.readField(index, reader);
    }
  }
}
