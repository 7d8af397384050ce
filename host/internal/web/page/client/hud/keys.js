// Works the widgets with a keyboard or a gamepad, and decides which of them has the focus.

/** @import { Vector } from "../types.js" */
/** @import { Dragging } from "./dragging.js" */
/** @import { WidgetElement } from "./element.js" */
/** @import { MenuElement } from "./kinds.js" */
import { scrollerAround, widgetsAround } from "./element.js";
import { TextInputElement } from "./text-input.js";

/** @type {Record<string, {x: number, y: number} | undefined>} */
const ARROWS = { Left: { x: -1, y: 0 }, Right: { x: 1, y: 0 }, Up: { x: 0, y: -1 }, Down: { x: 0, y: 1 } };
/** The keys that a gamepad's buttons stand for in a menu. @type {Record<string, string | undefined>} */
const GAMEPAD_KEYS = {
  GamepadA: "Enter", GamepadB: "Escape", GamepadX: "Space", GamepadY: "Delete",
  GamepadLeft: "Left", GamepadRight: "Right", GamepadUp: "Up", GamepadDown: "Down",
};
/** A stick that is tilted further than this is an arrow key. */
const STICK_TILT = 0.5;
/** An arrow with no widget to go to scrolls by this many pixels. */
const SCROLL_STEP = 60;

export class WidgetKeys {
  /** The one that Enter starts typing in. @type {HTMLInputElement | undefined} */
  textInput;
  /** Those that can be typed in now. @type {TextInputElement[]} */
  #inputs = [];
  /** The menu that takes the input. @type {MenuElement | undefined} */
  #menu;
  /** Where each menu had the focus, for when another one has covered it. @type {WeakMap<MenuElement, Element>} */
  #lastFocus = new WeakMap();
  #stickArrow = "";

  /**
   * @param {HTMLElement} root
   * @param {Dragging} dragging
   */
  constructor(root, dragging) {
    this.root = root;
    this.dragging = dragging;
    root.addEventListener("focusin", ({ target }) => {
      if (this.#menu && target instanceof Element) this.#lastFocus.set(this.#menu, target);
    });
    // A button would click itself a second time when Space comes up.
    root.addEventListener("keyup", (event) => {
      if (event.code === "Space" && event.target instanceof HTMLButtonElement) event.preventDefault();
    });
  }

  /**
   * @param {WidgetElement[]} elements
   * @param {MenuElement | undefined} menu
   */
  update(elements, menu) {
    this.#inputs = elements.filter((element) => element instanceof TextInputElement).filter(({ widget, root }) => widget.Enabled && !root.closest("[inert]"));
    this.textInput = (this.#inputs.find(({ widget }) => widget.AutoFocus) ?? this.#inputs[0])?.input;
    if (menu === this.#menu) return;
    this.#menu = menu;
    if (!menu) return;
    const last = this.#lastFocus.get(menu);
    (last instanceof HTMLElement && last.isConnected ? last : menu.content).focus({ preventScroll: true });
  }

  /** Call it for each picture. AutoFocus waits for a player who is in the middle of typing something else. */
  giveFocus() {
    const focused = document.activeElement;
    const isTyping = focused instanceof HTMLInputElement && focused.value !== "" && focused.checkVisibility();
    if (!isTyping) this.#inputs.find((element) => element.wantsFocus)?.input.focus();
    if (document.activeElement === document.body) this.#menu?.content.focus({ preventScroll: true });
  }

  /**
   * Returns true if the widgets take a key, which the game then does not get.
   * @param {string} key by its name in an InputConfig
   * @param {{isMapped: boolean, isRepeat?: boolean}} press isMapped says that the game has a use for the key now
   */
  press(key, { isMapped, isRepeat }) {
    const arrow = ARROWS[key];
    if (arrow) return !isMapped && this.#moveFocus(arrow);
    const action = this.#actionOf(key, isMapped);
    if (!isRepeat) action?.();
    return action !== undefined;
  }

  /**
   * Returns true if an open menu takes a change of a gamepad's control.
   * @param {string} name
   * @param {Vector} value
   * @param {boolean} isMapped
   */
  useGamepad(name, { X, Y }, isMapped) {
    if (name === "GamepadLeftStick") {
      const towards = Math.abs(X) > Math.abs(Y) ? (X < 0 ? "Left" : "Right") : Y < 0 ? "Up" : "Down";
      const arrow = Math.hypot(X, Y) > STICK_TILT ? towards : "";
      if (this.#menu && arrow && arrow !== this.#stickArrow) this.press(arrow, { isMapped });
      this.#stickArrow = arrow;
      return false;
    }
    const key = GAMEPAD_KEYS[name];
    if (!this.#menu || !key || X < 1 || (isMapped && name !== "GamepadB")) return false;
    return this.press(key, { isMapped });
  }

  /** Returns the widget or the row that has the focus. */
  #focused() {
    const part = document.activeElement;
    return part instanceof HTMLElement && part.tabIndex === 0 && this.root.contains(part) ? part : undefined;
  }

  /**
   * @param {string} key
   * @param {boolean} isMapped
   * @returns {(() => unknown) | undefined} nothing if the widgets have no use for the key
   */
  #actionOf(key, isMapped) {
    const { dragging, textInput } = this;
    const [focused, menu] = [this.#focused(), this.#menu];
    if (key === "Escape") {
      if (dragging.source) return () => dragging.cancel();
      if (menu) return menu.widget.Closable ? () => menu.close() : undefined;
      return focused && (() => focused.blur());
    }
    if (key === "Delete") return dragging.source && (() => dragging.dropOn(null));
    if (key !== "Enter" && key !== "Space") return undefined;
    if (!focused) return key === "Enter" && !isMapped && textInput ? () => textInput.focus() : undefined;
    if (dragging.source) return () => dragging.dropOn(focused);
    const draggable = widgetsAround(focused).find(({ widget }) => widget.DragTag);
    const isClickable = focused.matches("button, [data-clickable]");
    return draggable && (key === "Space" || !isClickable) ? () => dragging.pickUp(draggable) : () => focused.click();
  }

  /**
   * Gives the focus to the nearest widget that way. With none, it scrolls.
   * @param {{x: number, y: number}} arrow
   */
  #moveFocus(arrow) {
    const [focused, menu] = [this.#focused(), this.#menu];
    if (!focused && !menu) return false;
    const candidates = /** @type {HTMLElement[]} */ ([...(menu?.root ?? this.root).querySelectorAll('[tabindex="0"]:not(:disabled)')]);
    const next = focused ? nearest(focused, candidates, arrow) : candidates[0];
    if (next) next.focus();
    else scrollerAround(focused ?? menu?.content ?? null, arrow.x ? "x" : "y")?.scrollBy(arrow.x * SCROLL_STEP, arrow.y * SCROLL_STEP);
    return true;
  }
}

/**
 * @param {HTMLElement} from
 * @param {HTMLElement[]} candidates
 * @param {{x: number, y: number}} arrow
 */
function nearest(from, candidates, { x, y }) {
  const start = from.getBoundingClientRect();
  const scroller = scrollerAround(from, x ? "x" : "y");
  const ahead = candidates.flatMap((candidate) => {
    const box = candidate.getBoundingClientRect();
    const along = x > 0 ? box.left - start.right : x < 0 ? start.left - box.right : y > 0 ? box.top - start.bottom : start.top - box.bottom;
    const across = x ? Math.abs(box.top + box.bottom - start.top - start.bottom) / 2 : Math.abs(box.left + box.right - start.left - start.right) / 2;
    return along > -1 && candidate !== from ? [{ candidate, distance: along + across }] : [];
  });
  ahead.sort((a, b) => a.distance - b.distance);
  // The rows that a panel has scrolled out of view come before what lies beyond it.
  return (ahead.find(({ candidate }) => scroller?.contains(candidate)) ?? ahead[0])?.candidate;
}
