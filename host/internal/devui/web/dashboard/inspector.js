/** @import { Inspected, World } from "../types.js" */
/** @import { Editor } from "./editor.js" */
import { arrange, fill, find, make } from "/client/dom.js";
import { address, order } from "./api.js";
import { editorOf } from "./editor.js";

/** @typedef {{element: HTMLElement, editors: Editor[], fields: HTMLElement}} Section */

const search = find("input", "search");

/** The sections on show, by all of an object but its values. @type {Map<string, Section>} */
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
  const facts = actor
    ? [["Known as", actor.Label], ["Role", actor.Role], ["Remote role", actor.RemoteRole], ["Relevant within", actor.Range ? `${actor.Range} m` : ""], ["Withheld, since", actor.Withheld]]
    : [];
  fill(find("div", "summary"), [objects[0]?.Name, facts, gone], () =>
    objects.length === 0
      ? [make("p", { className: "dim" }, `${gone}Choose an actor on the map or in the list, to see its properties. Those in blue replicate.`)]
      : [make("strong", {}, objects[0].Name), make("dl", {}, ...facts.flatMap(([name, value]) => (value ? [make("dt", {}, name ?? ""), make("dd", {}, value)] : [])))],
  );
  const old = sections;
  sections = new Map();
  for (const object of objects) {
    const key = JSON.stringify([address, object], (name, value) => (name === "Value" || name === "Fields" ? undefined : value));
    const section = old.get(key) ?? sectionOf(object);
    sections.set(key, section);
    showSection(section, object);
  }
  arrange(find("div", "objects"), [...sections.values()].map((section) => section.element));
  find("p", "no-match").hidden = objects.length === 0 || [...sections.values()].some((section) => !section.element.hidden);
}

/**
 * The game's own properties come first, then its scripts' fields, and then what is built in.
 * @param {Inspected} object
 * @returns {Section}
 */
function sectionOf(object) {
  const editors = object.Properties.map((property) =>
    editorOf({ ...property, ReadOnly: address.Replay ? "A replay cannot be changed" : property.ReadOnly }, (Value) => order("set", { Object: object.ID, Property: property.Name, Value })),
  );
  const rows = editors.map((editor) => editor.element);
  const ownCount = object.Properties.filter(({ BuiltIn }) => !BuiltIn).length;
  const fields = make("div", { className: "fields" });
  const heading = make("summary", {}, object.Name, make("span", { className: "dim" }, object.Class));
  if (ownCount > 0) rows[ownCount]?.classList.add("first-built-in");
  return { editors, fields, element: make("details", { open: true }, heading, ...rows.slice(0, ownCount), fields, ...rows.slice(ownCount)) };
}

/**
 * A search keeps the properties whose name holds it, and the whole of a component whose name does.
 * @param {Section} section
 * @param {Inspected} object
 */
function showSection({ element, editors, fields }, object) {
  const sought = search.value.trim().toLowerCase();
  /** @param {string} name */
  const matches = (name) => name.toLowerCase().includes(sought) || (object !== lastShown && object.Name.toLowerCase().includes(sought));
  object.Properties.forEach(({ Name, Value }, i) => {
    editors[i].show(Value);
    editors[i].element.hidden = !matches(Name);
  });
  const found = (object.Fields ?? []).filter(([name]) => matches(name));
  fill(fields, found, () => found.map(([name, text]) => make("div", { className: "property" }, make("span", { title: name }, name), make("code", {}, text))));
  element.hidden = sought !== "" && found.length === 0 && editors.every((editor) => editor.element.hidden);
}
