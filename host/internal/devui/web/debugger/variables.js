/** @import { Frame, Variable } from "./protocol.js" */
import { find, make } from "/client/dom.js";
import { writeError } from "./output.js";
import { ask } from "./protocol.js";

const panel = find("div", "variables");
/** The paths that are unfolded. They stay so from one stop to the next. */
const unfolded = new Set(["/Locals", "/Locals/self"]);
/** @type {Frame | undefined} */
let shown;

/** @param {Frame | undefined} frame */
export async function showVariables(frame) {
  shown = frame;
  if (!frame) return panel.replaceChildren();
  /** @type {{scopes: Variable[]}} */
  const { scopes } = await ask("scopes", { frameId: frame.id });
  const rows = await Promise.all(scopes.map((scope) => rowOf(scope, 0, "")));
  if (shown === frame) panel.replaceChildren(...rows);
}

/**
 * @param {Variable} variable
 * @param {number} parent the reference of what holds it
 * @param {string} parentPath
 * @returns {Promise<HTMLElement>}
 */
async function rowOf(variable, parent, parentPath) {
  const parts = [make("span", { className: "name", title: variable.name }, variable.name), ...(variable.value ? [fieldOf(variable, parent)] : [])];
  if (!variable.variablesReference) return make("div", { className: "variable" }, ...parts);

  const path = `${parentPath}/${variable.name}`;
  const children = make("div");
  const fill = async () => {
    /** @type {{variables: Variable[]}} */
    const { variables } = await ask("variables", { variablesReference: variable.variablesReference });
    children.replaceChildren(...(await Promise.all(variables.map((child) => rowOf(child, variable.variablesReference, path)))));
  };
  const row = make("details", { open: unfolded.has(path) }, make("summary", { className: "variable" }, ...parts), children);
  if (row.open) await fill();
  row.ontoggle = () => {
    if (row.open === unfolded.has(path)) return;
    if (!row.open) return void unfolded.delete(path);
    unfolded.add(path);
    fill().catch(writeError);
  };
  return row;
}

/**
 * @param {Variable} variable
 * @param {number} parent
 */
function fieldOf({ name, value, presentationHint }, parent) {
  const field = make("input", { name, value, title: value, ariaLabel: name, readOnly: Boolean(presentationHint), spellcheck: false });
  field.onkeydown = async ({ key }) => {
    if (key === "Escape") field.value = value ?? "";
    if (key !== "Enter" || field.value === value) return;
    await ask("setVariable", { variablesReference: parent, name, value: field.value }).catch(writeError);
    await showVariables(shown);
  };
  return field;
}
