/** @import { Inspected, Property, World } from "../types.js" */
import { arrange, fill, find, make } from "/client/dom.js";
import { notify } from "./notices.js";
import { order } from "./api.js";

/** @typedef {{element: HTMLElement, show: (value: unknown) => void}} Editor */

/** The sections on show, by all of an object but its values. @type {Map<string, {element: HTMLElement, editors: Editor[]}>} */
let sections = new Map();

/** @type {Inspected | undefined} */
let lastShown;

/**
 * @param {World} world
 * @param {number} selected
 */
export function showInspector({ Selected, Actors }, selected) {
  const objects = Selected ?? [];
  lastShown = objects[0] ?? lastShown;
  const gone = lastShown?.ID === selected ? `${lastShown.Name} is no longer in this world. ` : "";
  const actor = Actors.find(({ ID }) => ID === objects[0]?.ID);
  const facts = actor ? [["Role", actor.Role], ["Remote role", actor.RemoteRole], ["Relevant within", actor.Range ? `${actor.Range} m` : ""]] : [];
  fill(find("div", "summary"), [objects[0]?.Name, facts, gone], () =>
    objects.length === 0
      ? [make("p", { className: "dim" }, `${gone}Choose an actor on the map or in the list, to see and edit its properties. Those in blue replicate.`)]
      : [make("strong", {}, objects[0].Name), make("dl", {}, ...facts.flatMap(([name, value]) => (value ? [make("dt", {}, name), make("dd", {}, value)] : [])))],
  );
  const old = sections;
  sections = new Map();
  for (const object of objects) {
    const key = JSON.stringify(object, (name, value) => (name === "Value" ? undefined : value));
    const section = old.get(key) ?? sectionOf(object);
    sections.set(key, section);
    section.editors.forEach((editor, i) => editor.show(object.Properties[i].Value));
  }
  arrange(find("div", "objects"), [...sections.values()].map((section) => section.element));
}

/** @param {Inspected} object */
function sectionOf(object) {
  const editors = object.Properties.map((property) => editorOf(property, (Value) => order("set", { Object: object.ID, Property: property.Name, Value })));
  const heading = make("summary", {}, object.Name, make("span", { className: "dim" }, object.Class));
  return { editors, element: make("details", { open: true }, heading, ...editors.map((editor) => editor.element)) };
}

/**
 * @param {Property} property
 * @param {(value: unknown) => void} write
 * @returns {Editor}
 */
function editorOf({ Name, Kind, Type, Replicate, ReadOnly, Choices }, write) {
  const isTriple = Kind === "Vector" || Kind === "Rotator";
  const fields = Array.from({ length: isTriple ? 3 : 1 }, () =>
    Kind === "Enum" ? make("select", {}, ...(Choices ?? []).map((choice) => make("option", { value: choice }, choice))) : make("input", { type: Kind === "Bool" ? "checkbox" : "text", spellcheck: false }),
  );
  /** @type {unknown} */
  let current;
  fields.forEach((field, i) => {
    Object.assign(field, { name: Name, ariaLabel: Name, disabled: ReadOnly !== "", title: ReadOnly });
    field.onchange = () => {
      try {
        const value = Kind === "Bool" && "checked" in field ? field.checked : parse(Kind, field.value);
        write(isTriple ? /** @type {unknown[]} */ (current).with(i, value) : value);
        field.blur();
      } catch (error) {
        notify(`${Name}: ${/** @type {Error} */ (error).message}`, true);
      }
    };
  });
  const label = make("span", { className: Replicate && "replicated", title: `${Name}: ${Type}${Replicate && `, replicated to ${Replicate}`}` }, Name);
  return {
    element: make("div", { className: "property" }, label, make("div", {}, ...fields)),
    show(value) {
      current = value;
      fields.forEach((field, i) => {
        if (field === document.activeElement) return;
        if (Kind === "Bool") Object.assign(field, { checked: value });
        else field.value = format(isTriple ? /** @type {unknown[]} */ (value)[i] : value);
      });
    },
  };
}

/** @param {unknown} value */
function format(value) {
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  return typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
}

/**
 * @param {string} kind
 * @param {string} text
 * @returns {unknown}
 */
function parse(kind, text) {
  if (kind === "String" || kind === "Enum") return text;
  if (kind === "Ref") return text.trim() || null;
  if (kind === "List" || kind === "Map" || kind === "Struct") return JSON.parse(text);
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new Error(`"${text}" is not a number`);
  return Number(text);
}
