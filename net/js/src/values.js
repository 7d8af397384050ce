// Types, and values as the client holds them: never changed in place, a Struct as an array of its
// fields, a Map as an array of pairs, a Ref as an ID.
import { violation } from "./errors.js";
/** @import { BitReader } from "./bits.js" */

/**
 * @typedef {{ min: number, max: number }} Range
 * @typedef {{ kind: "Bool" }
 *   | { kind: "Int", width: number } & Range
 *   | { kind: "Float", step: number | undefined } & Range
 *   | { kind: "String", most: number }
 *   | { kind: "Vector" | "Rotator", step: number | undefined }
 *   | { kind: "Enum", names: string[] }
 *   | { kind: "Ref", className: string }
 *   | { kind: "Struct", fields: { name: string, type: Type }[] }
 *   | { kind: "List", most: number, of: Type }
 *   | { kind: "Map", most: number, key: Type, of: Type }} Type
 */

export const AXES = { Vector: ["x", "y", "z"], Rotator: ["pitch", "yaw", "roll"] };

const MAX_DEPTH = 16;
const [END, DELETE, INSERT] = [0, 1, 2];

/**
 * @param {BitReader} reader
 * @returns {Type}
 */
export function readType(reader, depth = 0) {
  if (depth > MAX_DEPTH) throw violation("a type is nested too deeply");
  const inner = () => readType(reader, depth + 1);
  const range = () => (reader.bit() ? { min: reader.f64(), max: reader.f64() } : { min: -Infinity, max: Infinity });
  const step = () => (reader.bit() ? reader.f64() : undefined);
  switch (reader.bits(4)) {
    case 1:
      return { kind: "Bool" };
    case 2: {
      const { min, max } = range();
      return { kind: "Int", min, max, width: max - min < 65536 ? Math.max(1, 32 - Math.clz32(max - min)) : 0 };
    }
    case 3:
      return { kind: "Float", ...range(), step: step() };
    case 4:
      return { kind: "String", most: reader.uint() };
    case 5:
      return { kind: "Vector", step: step() };
    case 6:
      return { kind: "Rotator", step: step() };
    case 7:
      return { kind: "Enum", names: reader.repeat(reader.uint(), () => reader.text()) };
    case 8:
      return { kind: "Ref", className: reader.text() };
    case 9:
      return { kind: "Struct", fields: reader.repeat(reader.uint(), () => ({ name: reader.text(), type: inner() })) };
    case 10:
      return { kind: "List", most: reader.uint(), of: inner() };
    case 11:
      return { kind: "Map", most: reader.uint(), key: inner(), of: inner() };
  }
  throw violation("a type is of an unknown kind");
}

/**
 * @param {number} steps
 * @param {number} step
 */
export function fromSteps(steps, step = 1) {
  return Number.isInteger(1 / step) ? steps / (1 / step) : steps * step;
}

/**
 * @param {BitReader} reader
 * @param {number | undefined} step
 */
const readReal = (reader, step) => (reader.bit() ? fromSteps(reader.int(), step) : reader.f64());

/**
 * @param {BitReader} reader
 * @param {Type} type
 * @returns {any}
 */
export function readValue(reader, type) {
  switch (type.kind) {
    case "Bool":
      return reader.bit();
    case "Int":
      return type.width ? type.min + reader.bits(type.width) : reader.int();
    case "Float":
      return Math.min(type.max, Math.max(type.min, readReal(reader, type.step)));
    case "String":
      return reader.text();
    case "Vector":
    case "Rotator":
      return reader.repeat(3, () => readReal(reader, type.step));
    case "Enum": {
      const name = type.names.at(reader.small());
      if (name === undefined) throw violation("an Enum has no such value");
      return name;
    }
    case "Ref":
      return readAddress(reader);
    case "Struct":
      reader.spend(type.fields.length);
      return type.fields.map((field) => readValue(reader, field.type));
    case "List":
    case "Map":
      return reader.repeat(checkCount(reader.small(), type), () => readElement(reader, type));
  }
}

/**
 * @param {number} count
 * @param {{ most: number }} type
 */
function checkCount(count, type) {
  if (count > type.most) throw violation("a collection is longer than its type allows");
  return count;
}

/**
 * @param {BitReader} reader
 * @param {Type & { kind: "List" | "Map" }} type
 */
function readElement(reader, type) {
  return type.kind === "Map" ? [readValue(reader, type.key), readValue(reader, type.of)] : readValue(reader, type.of);
}

/**
 * Gives an ID, or 0 for nil and for what is never sent.
 * @param {BitReader} reader
 */
function readAddress(reader) {
  if (!reader.bit()) return 0;
  const id = reader.uint();
  if (id === 0) reader.bytes();
  if (!reader.bit()) return id;
  reader.bytes();
  return 0;
}

/**
 * @param {BitReader} reader
 * @param {Type} type
 * @param {any[]} old
 * @returns {any[]}
 */
export function readPatch(reader, type, old) {
  if (type.kind !== "Struct" && type.kind !== "List" && type.kind !== "Map") throw violation("it patched a plain value");
  reader.spend(1 + old.length / 16);
  /** @type {any[]} */
  const patched = [];
  let at = 0;
  /** @param {number} count */
  const pass = (count) => {
    if (at + count > old.length) throw violation("a patch runs past the end of its value");
    return old.slice(at, (at += count));
  };
  /** @param {number} count */
  const keep = (count) => pass(count).forEach((element) => patched.push(element));
  /** @type {(type: Type, old: any) => any} */
  const change = (inner, value) => ("of" in inner || "fields" in inner ? readPatch(reader, inner, value) : readValue(reader, inner));

  for (let edit; (edit = reader.bits(2)) !== END; ) {
    reader.spend(1);
    keep(reader.small());
    if (edit === DELETE || edit === INSERT) {
      if (type.kind === "Struct") throw violation("a patch adds or removes a Struct's field");
      if (edit === DELETE) pass(reader.small() + 1);
      else patched.push(readElement(reader, type));
      continue;
    }
    const [element] = pass(1);
    if (type.kind === "Struct") patched.push(change(type.fields[at - 1].type, element));
    else patched.push(type.kind === "Map" ? [element[0], change(type.of, element[1])] : change(type.of, element));
  }
  keep(old.length - at);
  if (type.kind !== "Struct") checkCount(patched.length, type);
  return patched;
}

/** @type {WeakMap<unknown[], number>} */
const weights = new WeakMap();

/**
 * Roughly the bytes that a value takes.
 * @param {unknown} value
 * @returns {number}
 */
export function weigh(value) {
  if (!Array.isArray(value)) return 16 + (typeof value === "string" ? 2 * value.length : 0);
  const weight = weights.get(value) ?? value.reduce((sum, element) => sum + weigh(element), 48);
  if (weight > 1024) weights.set(value, weight);
  return weight;
}

/**
 * @param {Type} type
 * @returns {boolean}
 */
export function holdsRefs(type) {
  if (type.kind === "Struct") return type.fields.some((field) => holdsRefs(field.type));
  return type.kind === "Ref" || ("of" in type && holdsRefs(type.of));
}

/**
 * A copy of a value in the form that a game sees.
 * @param {Type} type
 * @param {any} value
 * @param {(id: number) => object | null} find
 * @returns {any}
 */
export function present(type, value, find) {
  /** @type {any[]} */
  const parts = value;
  switch (type.kind) {
    case "Vector":
    case "Rotator":
      return Object.fromEntries(AXES[type.kind].map((axis, i) => [axis, parts[i]]));
    case "Ref":
      return find(value);
    case "Struct":
      return Object.fromEntries(type.fields.map((field, i) => [field.name, present(field.type, parts[i], find)]));
    case "List":
      return parts.map((element) => present(type.of, element, find));
    case "Map":
      return new Map(parts.map(([key, element]) => [present(type.key, key, find), present(type.of, element, find)]));
    default:
      return value;
  }
}

/**
 * Compares two presented values. Actors and components are equal only to themselves.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (Object.is(a, b)) return true;
  if (a instanceof Map && b instanceof Map) return same([...a], [...b]);
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((element, i) => same(element, b[i]));
  const plain = [a, b].every((value) => value && Object.getPrototypeOf(value) === Object.prototype);
  return plain && same(Object.entries(a), Object.entries(b));
}
