// What the elements of all the kinds of widget have in common.

/** @import { SpriteSources } from "../render/sources.js" */
/** @import { Input, Widget } from "../types.js" */
/** @typedef {{send: (input: Input) => void, sprites: SpriteSources}} Context */
import { setText } from "../dom.js";

/** @type {WeakMap<Element, WidgetElement>} */
const byRoot = new WeakMap();

/**
 * Returns the widget that a part of the page belongs to, and then the panels around it.
 * @param {EventTarget | null} target
 */
export function widgetsAround(target) {
  const found = [];
  for (let part = target instanceof Element ? target : null; part; part = part.parentElement) {
    const element = byRoot.get(part);
    if (element) found.push(element);
  }
  return found;
}

/**
 * Returns the nearest part of the HUD, from this one outwards, that has more than it shows along an axis.
 * @param {Element | null} part
 * @param {"x" | "y"} axis
 * @returns {Element | undefined}
 */
export function scrollerAround(part, axis) {
  if (!part?.closest(".widget")) return undefined;
  const hidden = axis === "x" ? part.scrollWidth - part.clientWidth : part.scrollHeight - part.clientHeight;
  return hidden > 1 && part.matches(".widget-content, .widget-rows") ? part : scrollerAround(part.parentElement, axis);
}

/**
 * @param {Element} part
 * @param {string} name
 * @param {string | false | undefined} value nothing removes the attribute
 */
export function setAttribute(part, name, value) {
  if (!value) part.removeAttribute(name);
  else if (part.getAttribute(name) !== value) part.setAttribute(name, value);
}

export class WidgetElement {
  /** The names of its panels and its own. Unlike its ID, they outlast a hot reload. */
  path = "";
  #hasShown = false;

  /**
   * @param {Widget} widget
   * @param {Context} context
   * @param {HTMLElement} root
   * @param {HTMLElement} [caption] holds its Text
   */
  constructor(widget, context, root, caption) {
    this.widget = widget;
    this.context = context;
    this.root = root;
    this.caption = caption;
    byRoot.set(root, this);
  }

  /** @param {Widget} widget is the same object for as long as it does not change */
  show(widget) {
    if (widget === this.widget && this.#hasShown) return;
    this.widget = widget;
    this.#hasShown = true;
    this.update();
  }

  update() {
    const { root, widget } = this;
    const { Kind, Color = "", Scale, Width, Height, StyleClass = "", Marked, Clickable, Tooltip, DragTag, DropTag } = widget;
    setAttribute(root, "class", `widget ${Kind} ${StyleClass}`.trim());
    Object.assign(root.style, {
      color: Color,
      // The scales of nested panels multiply, and huge letters are slow to draw.
      fontSize: Scale === 1 ? "" : `min(${Scale}em, 160px)`,
      width: Width ? `${Width}lh` : "",
      height: Height ? `${Height}lh` : "",
    });
    const isButton = Clickable && Kind !== "List";
    const isInteractive = Boolean(isButton || Tooltip || DragTag || DropTag);
    const flags = { marked: Marked, clickable: isButton, draggable: DragTag, interactive: isInteractive, width: Width, height: Height };
    for (const [flag, isOn] of Object.entries(flags)) root.toggleAttribute(`data-${flag}`, Boolean(isOn));
    setAttribute(root, "tabindex", (isInteractive || Kind === "Button" || Kind === "TextInput") && "0");
    setAttribute(root, "role", isButton ? "button" : this.role());
    setAttribute(root, "aria-description", Tooltip);
    if (this.caption) setText(this.caption, widget.Text);
  }

  /** Returns what a screen reader calls it, where its tag does not say. */
  role() {
    return "";
  }

  /**
   * Returns false to leave the click to the panel around it.
   * @param {EventTarget | null} _target the part that was clicked
   */
  click(_target) {
    if (this.widget.Clickable) this.context.send({ Click: this.widget.ID });
    return this.widget.Clickable === true;
  }
}
