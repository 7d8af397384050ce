// One property in the inspector.

/** @import { Property } from "../types.js" */
import { make } from "/client/dom.js";
import { notify } from "./notices.js";

/** @typedef {{element: HTMLElement, show: (value: unknown) => void}} Editor */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/**
 * @param {Property} property
 * @param {(value: unknown) => void} write
 * @returns {Editor}
 */
export function editorOf(property, write) {
  const { Name, Kind, Type, Replicate, ReadOnly } = property;
  const isTriple = Kind === "Vector" || Kind === "Rotator";
  const fields = Array.from({ length: isTriple ? 3 : 1 }, () => fieldOf(property));
  /** @type {unknown} */
  let current;
  /** @param {number} i */
  const show = (i) => {
    const [field, value] = [fields[i], isTriple ? /** @type {unknown[]} */ (current)[i] : current];
    // A third of a row has no room for every digit, until it is being edited.
    const text = isTriple && field !== document.activeElement ? shorten(value) : format(value);
    if (Kind === "Bool") Object.assign(field, { checked: value });
    else if (field.value !== text) field.value = text;
    field.title = ReadOnly || format(value);
  };
  /** @param {number} i */
  const commit = (i) => {
    const field = fields[i];
    try {
      const value = Kind === "Bool" && "checked" in field ? field.checked : parse(Kind, field.value);
      write(isTriple ? /** @type {unknown[]} */ (current).with(i, value) : value);
      field.blur();
    } catch (error) {
      notify(`${Name}: ${/** @type {Error} */ (error).message}`, true);
    }
  };
  fields.forEach((field, i) => {
    Object.assign(field, { name: Name, ariaLabel: Name, disabled: ReadOnly !== "" });
    if (Kind === "Bool" || Kind === "Enum") return void (field.onchange = () => commit(i));
    // Only Enter writes, and it always does, since the game may have changed the value while the field showed the old one.
    field.onfocus = field.onblur = () => show(i);
    field.onkeydown = (event) => {
      if (event.key === "Escape") field.blur();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      commit(i);
    };
  });
  const label = make("span", { className: Replicate && "replicated", title: `${Name}: ${Type}${Replicate && `, replicated to ${Replicate}`}` }, Name);
  return {
    element: make("div", { className: "property" }, label, make("div", {}, ...fields)),
    show(value) {
      current = value;
      fields.forEach((field, i) => field === document.activeElement || show(i));
    },
  };
}

/**
 * @param {Property} property
 * @returns {Field}
 */
function fieldOf({ Kind, Choices }) {
  if (Kind === "Enum") return make("select", {}, ...(Choices ?? []).map((choice) => make("option", { value: choice }, choice)));
  if (["String", "List", "Map", "Struct"].includes(Kind)) return make("textarea", { rows: 1, spellcheck: false });
  return make("input", { type: Kind === "Bool" ? "checkbox" : "text", spellcheck: false });
}

/** @param {unknown} value */
const format = (value) => (typeof value === "string" ? value : value === null ? "" : JSON.stringify(value));

/**
 * Keeps three decimals, or of a small number three digits, so that it is never shown as 0.
 * @param {unknown} value
 */
const shorten = (value) => (typeof value === "number" ? String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(3))) : format(value));

/**
 * @param {string} kind
 * @param {string} text
 * @returns {unknown}
 */
function parse(kind, text) {
  if (kind === "String" || kind === "Enum") return text;
  if (kind === "Ref") return text.trim() || null;
  if (kind === "List" || kind === "Map" || kind === "Struct") return JSON.parse(text);
  if (/^-?math\.huge$/.test(text.trim())) return text.trim();
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new Error(`"${text}" is not a number`);
  return Number(text);
}
