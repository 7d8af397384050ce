// Drag and drop. The browser's own has no keyboard, and on many phones no finger, so this is made of pointer events.

/** @import { Input } from "../types.js" */
/** @import { WidgetElement } from "./element.js" */
import { make } from "../dom.js";
import { scrollerAround, widgetsAround } from "./element.js";

/** A press that moves this many pixels is no longer a click. */
const DRAG_DISTANCE = 6;
/** Where a finger could also scroll, it must rest this long on a widget to pick it up. */
const HOLD_MILLISECONDS = 300;
/** A panel scrolls by this many pixels in each picture while something is held this near to its edge. */
const [SCROLL_STEP, SCROLL_EDGE] = [8, 20];

export class Dragging {
  /** What is being carried. @type {WidgetElement | undefined} */
  source;
  /** Whether the last press began on the HUD and was no drag. A finger that opens a menu must not click what appears under it. */
  isClick = false;
  /** A press on a widget that can be dragged. @type {{element: WidgetElement, down: PointerEvent, last: PointerEvent} | undefined} */
  #press;
  /** What would take the drop now. @type {WidgetElement | undefined} */
  #target;
  /** A copy of the source, which follows the pointer. */
  #ghost = make("div", { className: "hud-ghost", inert: true });

  /**
   * @param {HTMLElement} root
   * @param {(input: Input) => void} send
   */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    root.append(this.#ghost);
    addEventListener("pointerdown", (event) => this.#down(event), { capture: true });
    addEventListener("pointermove", (event) => this.#move(event));
    addEventListener("pointerup", (event) => {
      if (event.pointerId === this.#press?.down.pointerId) this.dropOn(document.elementFromPoint(event.clientX, event.clientY));
    });
    addEventListener("pointercancel", (event) => {
      if (event.pointerId === this.#press?.down.pointerId) this.cancel();
    });
    addEventListener("blur", () => this.cancel());
    // Only this keeps a browser from scrolling with a finger that is down already.
    root.addEventListener("touchmove", (event) => {
      if (this.source && event.cancelable) event.preventDefault();
    }, { passive: false });
  }

  /** @param {WidgetElement} source */
  pickUp(source) {
    this.source = source;
    source.root.toggleAttribute("data-dragged", true);
    this.root.toggleAttribute("data-dragging", true);
  }

  /**
   * Lets go of what is carried, if anything is. A widget that does not take it leaves it where it was.
   * @param {Element | null} part what it is over; null is outside the window
   */
  dropOn(part) {
    const [source, target] = [this.source, this.#takerAround(part)];
    if (source && (target || widgetsAround(part).length === 0)) this.send({ Drag: source.widget.ID, DropOn: target?.widget.ID ?? 0 });
    this.cancel();
  }

  cancel() {
    this.source?.root.removeAttribute("data-dragged");
    this.root.removeAttribute("data-dragging");
    this.#ghost.replaceChildren();
    this.#mark(undefined);
    this.source = this.#press = undefined;
  }

  /** Call it for each picture, since widgets may move, change or go under a still pointer. */
  update() {
    if (!this.source) return;
    const { root, widget } = this.source;
    if (!widget.DragTag || !root.isConnected || root.closest("[inert]")) return this.cancel();
    if (!this.#press) return this.#mark(this.#takerAround(document.activeElement));
    const { clientX, clientY } = this.#press.last;
    const under = document.elementFromPoint(clientX, clientY);
    const area = this.root.getBoundingClientRect();
    for (const axis of /** @type {const} */ (["x", "y"])) scrollNearEdge(scrollerAround(under, axis), axis, this.#press.last);
    this.#mark(this.#takerAround(under));
    this.#ghost.style.translate = `calc(${clientX - area.left}px - 50%) calc(${clientY - area.top}px - 50%)`;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (this.#press && event.pointerId !== this.#press.down.pointerId) return;
    this.cancel();
    const around = widgetsAround(event.target);
    const element = around.find(({ widget }) => widget.DragTag);
    this.isClick = around.length > 0;
    if (element && event.button === 0 && !(event.target instanceof HTMLInputElement)) this.#press = { element, down: event, last: event };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (event.pointerId !== this.#press?.down.pointerId) return;
    const { element, down } = this.#press;
    this.#press.last = event;
    const [x, y] = [Math.abs(event.clientX - down.clientX), Math.abs(event.clientY - down.clientY)];
    if (this.source || Math.hypot(x, y) < DRAG_DISTANCE) return;
    const isSwipe = event.pointerType === "touch" && event.timeStamp - down.timeStamp < HOLD_MILLISECONDS;
    if (isSwipe && scrollerAround(element.root, x > y ? "x" : "y")) return this.cancel();
    const copy = /** @type {HTMLElement} */ (element.root.cloneNode(true));
    const { width, height, fontSize } = getComputedStyle(element.root);
    Object.assign(copy.style, { width, height, fontSize, translate: "" });
    this.#ghost.append(copy);
    this.isClick = false;
    this.pickUp(element);
  }

  /** @param {Element | null} part */
  #takerAround(part) {
    const around = widgetsAround(part);
    if (!this.source || around.includes(this.source)) return undefined;
    const tag = `${this.source.widget.DragTag}.`;
    return around.find(({ widget }) => widget.DropTag && tag.startsWith(`${widget.DropTag}.`));
  }

  /** @param {WidgetElement | undefined} target */
  #mark(target) {
    if (target === this.#target) return;
    this.#target?.root.removeAttribute("data-drop-target");
    target?.root.toggleAttribute("data-drop-target", true);
    this.#target = target;
  }
}

/**
 * @param {Element | undefined} scroller
 * @param {"x" | "y"} axis
 * @param {PointerEvent} pointer
 */
function scrollNearEdge(scroller, axis, pointer) {
  if (!scroller) return;
  const box = scroller.getBoundingClientRect();
  const [at, from, to] = axis === "x" ? [pointer.clientX, box.left, box.right] : [pointer.clientY, box.top, box.bottom];
  const step = SCROLL_STEP * (Number(at > to - SCROLL_EDGE) - Number(at < from + SCROLL_EDGE));
  scroller.scrollBy(axis === "x" ? { left: step } : { top: step });
}
