/** @import { Input, Renderer, Screen, Widget } from "../types.js" */
import { arrange, fill, make, setText } from "../dom.js";

const ANCHORS = ["TopLeft", "Top", "TopRight", "Left", "Center", "Right", "BottomLeft", "Bottom", "BottomRight"];

export class Hud {
  /** @type {Map<number, HTMLElement>} */
  #elements = new Map();

  /** @param {{root: HTMLElement, send: (input: Input) => void, renderer: Renderer}} page */
  constructor({ root, send }) {
    this.root = root;
    this.send = send;
    this.anchors = ANCHORS.map((name) => {
      const anchor = root.appendChild(make("div", { className: "anchor" }));
      anchor.dataset.anchor = name;
      return anchor;
    });
  }

  /** @type {Widget[] | undefined} */
  #shown;

  /** @param {Screen} screen */
  show({ Widgets: widgets }) {
    if (widgets === this.#shown) return;
    this.#shown = widgets;
    const placed = widgets.map((widget) => ({ widget, element: this.#elements.get(widget.ID) ?? this.#create(widget) }));
    this.#elements = new Map(placed.map(({ widget, element }) => [widget.ID, element]));
    for (const { widget, element } of placed) update(element, widget);
    this.anchors.forEach((anchor, i) => arrange(anchor, placed.filter(({ widget }) => widget.Anchor === ANCHORS[i]).map(({ element }) => element)));
  }

  /** Returns the text input that Enter starts typing in. */
  firstInput() {
    return [...this.root.querySelectorAll("input")].find((input) => !input.disabled);
  }

  /**
   * @param {Widget} widget
   * @returns {HTMLElement}
   */
  #create({ ID, Kind }) {
    const className = `widget ${Kind}`;
    if (Kind === "Bar") return make("div", { className }, make("div"), make("span"));
    if (Kind === "Button") {
      const button = make("button", { className });
      button.onclick = (event) => {
        this.send({ Click: ID });
        if (event.detail > 0) button.blur(); // after a mouse click, Space belongs to the game again
      };
      return button;
    }
    if (Kind !== "TextInput") return make("div", { className });
    const input = make("input", { className, autocomplete: "off" });
    input.onkeydown = (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      if (event.key === "Enter" && input.value) this.send({ Submit: ID, Text: input.value });
      input.value = "";
      input.blur();
    };
    return input;
  }
}

/**
 * @param {HTMLElement} element
 * @param {Widget} widget
 */
function update(element, widget) {
  const { Kind, Text, Color = "", Items = [] } = widget;
  Object.assign(element.style, { color: Color, fontSize: `${widget.Scale}em` });
  if (element instanceof HTMLInputElement) {
    Object.assign(element, { placeholder: Text, ariaLabel: Text, disabled: !widget.Enabled, maxLength: widget.MaxLength ?? 0 });
  } else if (Kind === "Bar") {
    const bar = /** @type {HTMLElement} */ (element.children[0]);
    Object.assign(bar.style, { width: `${widget.Max > 0 ? Math.max(0, Math.min(100, (100 * widget.Value) / widget.Max)) : 0}%`, background: Color });
    setText(element.children[1], Text);
  } else if (Kind === "List") {
    fill(element, [Text, Items], () => [...(Text ? [make("strong", {}, Text)] : []), ...(Items.length ? [tableOf(Items)] : [])]);
  } else {
    setText(element, Text);
    if (element instanceof HTMLButtonElement) element.disabled = !widget.Enabled;
  }
}

/** @param {string[]} items */
function tableOf(items) {
  /** @param {string} text */
  const cell = (text) => make("td", { className: /^-?[\d.]+$/.test(text) ? "number" : "" }, text);
  return make("table", {}, ...items.map((item) => make("tr", {}, ...item.split("\t").map(cell))));
}
