/** @import { Widget } from "../types.js" */
/** @import { Context } from "./element.js" */
import { fill, make } from "../dom.js";
import { setAttribute, WidgetElement } from "./element.js";

/** Any further tabs in a row are shown as spaces. */
const MOST_COLUMNS = 32;

export class ListElement extends WidgetElement {
  #table = make("div", { className: "widget-rows", role: "table" });
  /** A row stays the same element when its text changes, so that it keeps the focus and a click that has begun. @type {HTMLElement[]} */
  #rows = [];

  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const caption = make("strong", { className: "widget-caption" });
    super(widget, context, make("div"), caption);
    this.root.append(caption, this.#table);
  }

  update() {
    super.update();
    const { Items = [], RowColors = [], MarkedRow, Clickable } = this.widget;
    while (this.#rows.length > Items.length) this.#rows.pop()?.remove();
    while (this.#rows.length < Items.length) this.#rows.push(this.#table.appendChild(make("div", { className: "widget-row", role: "row" })));
    let columns = 1;
    this.#rows.forEach((row, i) => {
      fill(row, Items[i], () => cellsOf(Items[i]));
      columns = Math.max(columns, row.childElementCount);
      row.style.color = RowColors[i] ?? "";
      row.toggleAttribute("data-marked", MarkedRow === i + 1);
      row.toggleAttribute("data-clickable", Clickable === true);
      setAttribute(row, "tabindex", Clickable && "0");
    });
    // Such columns grow evenly until each fits its text. So where room is short, a name stays whole and the long text beside it wraps.
    this.#table.style.gridTemplateColumns = `repeat(${columns}, minmax(0, auto))`;
  }

  /** @param {EventTarget | null} target */
  click(target) {
    const Row = 1 + this.#rows.findIndex((row) => target instanceof Node && row.contains(target));
    if (!this.widget.Clickable || Row === 0) return false;
    this.context.send({ Click: this.widget.ID, Row });
    return true;
  }
}

/** @param {string} item */
function cellsOf(item) {
  const texts = item.split("\t");
  if (texts.length > MOST_COLUMNS) texts.push(texts.splice(MOST_COLUMNS - 1).join(" "));
  return texts.map((text) => make("span", { className: /^-?[\d.]+$/.test(text) ? "widget-number" : "", role: "cell" }, text));
}
