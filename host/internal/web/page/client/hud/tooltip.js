// Shows the Tooltip of the widget that was last pointed at, touched or focused.

import { make, setText } from "../dom.js";
import { widgetsAround } from "./element.js";

/** In pixels: the space between a tooltip and its widget, and between it and the edge. */
const MARGIN = 6;
const MILLISECONDS_AFTER_A_TOUCH = 2500;

export class Tooltip {
  #element = make("div", { className: "hud-tooltip", role: "tooltip", hidden: true });
  /** @type {EventTarget | null} */
  #target = null;
  #until = Infinity;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.append(this.#element);
    root.addEventListener("pointerover", (event) => this.#follow(event.target));
    root.addEventListener("pointerout", (event) => {
      if (event.pointerType !== "touch") this.#follow(null);
    });
    addEventListener("pointerup", (event) => {
      if (event.pointerType === "touch") this.#until = Math.min(this.#until, performance.now() + MILLISECONDS_AFTER_A_TOUCH);
    });
    root.addEventListener("pointercancel", () => this.#follow(null)); // the finger scrolls
    root.addEventListener("focusin", (event) => this.#follow(event.target));
    root.addEventListener("focusout", (event) => {
      if (event.target === this.#target) this.#follow(null);
    });
  }

  /**
   * Call it for each picture, since the widget may move, change or go.
   * @param {boolean} isDragging
   */
  update(isDragging) {
    if (isDragging || performance.now() > this.#until) this.#target = null;
    const owner = widgetsAround(this.#target).find(({ widget, root }) => widget.Tooltip && root.isConnected && !root.closest("[inert]"));
    this.#element.toggleAttribute("hidden", !owner);
    if (!owner) return;
    setText(this.#element, owner.widget.Tooltip ?? "");
    const [area, box, own] = [this.root, owner.root, this.#element].map((part) => part.getBoundingClientRect());
    // Above the widget, a finger does not cover it.
    const above = box.top - area.top - own.height - MARGIN;
    const x = Math.min(box.left - area.left + (box.width - own.width) / 2, area.width - own.width - MARGIN);
    const y = Math.min(above >= MARGIN ? above : box.bottom - area.top + MARGIN, area.height - own.height - MARGIN);
    this.#element.style.translate = `${Math.round(Math.max(MARGIN, x))}px ${Math.round(Math.max(MARGIN, y))}px`;
  }

  /** @param {EventTarget | null} target */
  #follow(target) {
    this.#target = target;
    this.#until = Infinity;
  }
}
