// Checks and writes a call's arguments. The server disconnects a client that gets one wrong.
import { BitWriter, toBytes } from "./bits.js";
import { AXES, fromSteps } from "./values.js";
/** @import { Type } from "./values.js" */

const MAX_BYTES = (512 << 10) - 32;
const MAX_VALUES = 131_072;

/** @param {unknown} value */
function show(value) {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return Object(value) === value ? `this ${value?.constructor?.name ?? "Object"}` : String(value);
}

/** @type {(place: string, wanted: string, value: unknown) => TypeError} */
const wrong = (place, wanted, value) => new TypeError(`${place} must be ${wanted}, not ${show(value)}`);

/** @type {(a: any, b: any) => number} */
function byKey(a, b) {
  if (typeof a !== "string" || typeof b !== "string") return Number(a) - Number(b);
  const [left, right] = [toBytes(a), toBytes(b)];
  const at = left.findIndex((byte, i) => byte !== right[i]);
  return at < 0 ? left.length - right.length : left[at] - (right[at] ?? -1);
}

class ArgumentWriter extends BitWriter {
  #values = 0;

  /** @param {Function} referable the class of actors and components */
  constructor(referable) {
    super();
    this.referable = referable;
  }

  /**
   * @param {Type} type
   * @param {any} value
   * @param {string} place
   * @returns {unknown}
   */
  value(type, value, place) {
    if (++this.#values > MAX_VALUES) throw new RangeError(`${place}: a call may hold at most ${MAX_VALUES} values`);
    switch (type.kind) {
      case "Bool":
        if (typeof value !== "boolean") throw wrong(place, "true or false", value);
        return this.bit(value);
      case "Int":
        if (!Number.isSafeInteger(value)) throw wrong(place, "a whole number", value);
        checkRange(value, type, place);
        return type.width ? this.bits(type.width, value - type.min) : this.int(value);
      case "Float":
        this.#real(value, type.step, place);
        return checkRange(value, type, place);
      case "String":
        if (typeof value !== "string") throw wrong(place, "a string", value);
        if (value.length > type.most) checkLength([...value].length, type, place);
        return this.text(value);
      case "Vector":
      case "Rotator":
        checkKeys(value, AXES[type.kind], place);
        return AXES[type.kind].forEach((axis) => this.#real(value[axis] ?? 0, type.step, `${place}.${axis}`));
      case "Enum":
        if (!type.names.includes(value)) throw wrong(place, `one of ${type.names.map(show).join(", ")}`, value);
        return this.small(type.names.indexOf(value));
      case "Ref":
        return this.#ref(value, type.className, place);
      case "Struct":
        checkKeys(value, type.fields.map((field) => field.name), place);
        return type.fields.forEach((field) => this.value(field.type, value[field.name], `${place}.${field.name}`));
      case "List":
        if (!Array.isArray(value)) throw wrong(place, "an array", value);
        this.small(checkLength(value.length, type, place));
        return Array.from(value, (element, i) => this.value(type.of, element, `${place}[${i}]`));
      case "Map":
        if (!(value instanceof Map)) throw wrong(place, "a Map", value);
        this.small(checkLength(value.size, type, place));
        return [...value.keys()].sort(byKey).forEach((key) => {
          this.value(type.key, key, `a key of ${place}`);
          this.value(type.of, value.get(key), `${place}[${show(key)}]`);
        });
    }
  }

  /**
   * @param {any} value
   * @param {number | undefined} step
   * @param {string} place
   */
  #real(value, step, place) {
    if (!Number.isFinite(value)) throw wrong(place, "a finite number", value);
    const steps = Math.round(value / (step ?? 1));
    if (Number.isSafeInteger(steps) && (step || fromSteps(steps) === value)) this.bit(true).int(steps);
    else this.bit(false).f64(value);
  }

  /**
   * @param {any} value
   * @param {string} className
   * @param {string} place
   */
  #ref(value, className, place) {
    if (value === null) return this.bit(false);
    const isObject = Boolean(value instanceof this.referable);
    if (!isObject || (className && !value.isA(className))) {
      throw wrong(place, `null or ${className ? `of class ${className}` : "an actor or component"}`, value);
    }
    return value.valid ? this.bit(true).uint(value.id).bit(false) : this.bit(false);
  }
}

/** @type {(value: number, range: { min: number, max: number }, place: string) => void} */
function checkRange(value, { min, max }, place) {
  if (value < min || value > max) throw new RangeError(`${place} must be from ${min} to ${max}, not ${value}`);
}

/** @type {(length: number, type: { most: number }, place: string) => number} */
function checkLength(length, { most }, place) {
  if (length > most) throw new RangeError(`${place} may have a length of at most ${most}, not ${length}`);
  return length;
}

/** @type {(value: any, keys: string[], place: string) => void} */
function checkKeys(value, keys, place) {
  const wanted = `{ ${keys.join(", ")} }`;
  if (!value || typeof value !== "object" || Array.isArray(value)) throw wrong(place, wanted, value);
  // An object with every key may have more, as the vectors of graphics libraries do.
  const stray = keys.every((key) => key in value) ? undefined : Object.keys(value).find((key) => !keys.includes(key));
  if (stray !== undefined) throw new TypeError(`${place} must be ${wanted}, which has no ${show(stray)}`);
}

/**
 * @param {{ title: string, params: Type[] }} rpc
 * @param {unknown[]} values
 * @param {Function} referable the class of actors and components
 */
export function writeArguments({ title, params }, values, referable) {
  if (values.length !== params.length) {
    throw new TypeError(`${title} takes (${params.map((type) => type.kind).join(", ")}), but was given ${values.length}`);
  }
  const writer = new ArgumentWriter(referable);
  params.forEach((type, i) => writer.value(type, values[i], `${title}: argument ${i + 1}`));
  if (writer.length > MAX_BYTES * 8) throw new RangeError(`${title}: a call may take at most 512 KiB`);
  return writer;
}
