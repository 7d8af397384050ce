// The elements of the simpler kinds of widget, and of panels and menus.

/** @import { Widget } from "../types.js" */
/** @import { Context } from "./element.js" */
import { make } from "../dom.js";
import { say } from "../words.js";
import { setAttribute, WidgetElement } from "./element.js";
import { ImageElement } from "./image.js";
import { ListElement } from "./list.js";
import { TextInputElement } from "./text-input.js";

class TextElement extends WidgetElement {
  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const root = make("div");
    super(widget, context, root, root);
  }
}

class BarElement extends WidgetElement {
  #fill = make("div", { className: "widget-fill" });

  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const caption = make("span", { className: "widget-caption" });
    super(widget, context, make("div"), caption);
    this.root.append(this.#fill, caption);
  }

  update() {
    super.update();
    const { Value, Max, Text, Color = "" } = this.widget;
    const percent = Max > 0 ? Math.max(0, Math.min(100, (100 * Value) / Max)) : 0;
    Object.assign(this.#fill.style, { width: `${percent}%`, background: Color });
    Object.assign(this.root, { ariaValueNow: percent.toFixed(), ariaLabel: Text });
  }

  role() {
    return "meter";
  }
}

class ButtonElement extends WidgetElement {
  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const root = make("button");
    super(widget, context, root, root);
  }

  update() {
    super.update();
    // A button that is disabled outright would lose the focus, and could not show a tooltip that says why.
    setAttribute(this.root, "aria-disabled", !this.widget.Enabled && "true");
  }

  click() {
    if (this.widget.Enabled) this.context.send({ Click: this.widget.ID });
    return true;
  }
}

export class PanelElement extends WidgetElement {
  /** It holds the panel's widgets, and scrolls. */
  content = make("div", { className: "widget-content" });

  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const caption = make("strong", { className: "widget-caption" });
    super(widget, context, make("div"), caption);
    this.root.append(caption, this.content);
  }

  update() {
    super.update();
    const { Layout, Align, Columns, Gap = 0 } = this.widget;
    setAttribute(this.content, "data-layout", Layout);
    setAttribute(this.content, "data-align", Align);
    Object.assign(this.content.style, { gap: `${Gap}lh`, gridTemplateColumns: Layout === "Grid" ? `repeat(${Columns}, minmax(0, 1fr))` : "" });
  }
}

export class MenuElement extends PanelElement {
  #close = make("button", { className: "widget-close", ariaLabel: say("Close"), tabIndex: -1 }, "×");

  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    super(widget, context);
    this.root.append(this.#close);
    this.content.tabIndex = -1; // it has the focus while none of its widgets does
  }

  update() {
    super.update();
    const { Anchor, Closable, Modal, Text } = this.widget;
    this.#close.hidden = !Closable;
    setAttribute(this.root, "data-anchor", Anchor);
    setAttribute(this.root, "aria-modal", Modal && "true");
    setAttribute(this.root, "aria-label", Text);
  }

  role() {
    return "dialog";
  }

  /** @param {EventTarget | null} target */
  click(target) {
    return target === this.#close ? this.close() : super.click(target);
  }

  /** Returns false if its player may not close it. */
  close() {
    if (this.widget.Closable) this.context.send({ Close: this.widget.ID });
    return this.widget.Closable === true;
  }
}

/** @type {Record<string, new (widget: Widget, context: Context) => WidgetElement>} */
const KINDS = {
  Text: TextElement, Bar: BarElement, List: ListElement, Button: ButtonElement,
  TextInput: TextInputElement, Image: ImageElement, Panel: PanelElement, Menu: MenuElement,
};

/**
 * @param {Widget} widget
 * @param {Context} context
 */
export const createElement = (widget, context) => new KINDS[widget.Kind](widget, context);
