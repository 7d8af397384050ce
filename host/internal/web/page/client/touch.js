// Controls for a touch screen, made from the game's input actions. The first Direction is a stick under a finger on
// the left half, and a second one is the same on the right. Any other finger is the mouse. Buttons and axes get buttons.

/** @import { Control } from "./types.js" */
import { find, make } from "./dom.js";

/** A stick is fully tilted this many pixels from where the finger came down. */
const STICK_RADIUS = 44;

/**
 * @typedef {object} TouchTarget
 * @property {(action: string, x: number, y?: number) => void} setAction
 * @property {(finger: {clientX: number, clientY: number} | undefined) => void} point holds the mouse's button at a place, or lets go
 */
/** @typedef {{action: string, base: HTMLElement, knob: HTMLElement, isHeld: boolean}} Stick */

export class TouchControls {
  #root = find("div", "touch");
  /** @type {Stick[]} */
  #sticks = [];
  /** What each finger on the world does when it moves, and when it lifts. @type {Map<number, {move(event: PointerEvent): void, lift(): void}>} */
  #fingers = new Map();

  /**
   * @param {HTMLElement} view
   * @param {TouchTarget} target
   */
  constructor(view, target) {
    this.target = target;
    this.#root.hidden = !matchMedia("(pointer: coarse)").matches;
    view.addEventListener("pointerdown", (event) => {
      this.#root.hidden = event.pointerType !== "touch";
      if (event.pointerType !== "touch") return;
      event.preventDefault(); // or the browser would report it as a mouse too
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      const stick = this.#sticks[event.clientX < innerWidth / 2 ? 0 : 1];
      const finger = stick && !stick.isHeld ? this.#holdStick(stick, event) : { move: target.point, lift: () => target.point(undefined) };
      this.#fingers.set(event.pointerId, finger);
      finger.move(event);
    });
    view.addEventListener("pointermove", (event) => this.#fingers.get(event.pointerId)?.move(event));
    for (const lifted of /** @type {const} */ (["pointerup", "pointercancel"])) {
      view.addEventListener(lifted, (event) => {
        this.#fingers.get(event.pointerId)?.lift();
        this.#fingers.delete(event.pointerId);
      });
    }
  }

  /** @param {Control[]} controls */
  show(controls) {
    const unique = [...new Map(controls.map((control) => [control.Action, control])).values()].filter(({ Hidden }) => !Hidden);
    this.#sticks = unique.filter(({ Kind }) => Kind === "Direction").slice(0, 2).map(({ Action }) => {
      const knob = make("div");
      return { action: Action, base: make("div", { className: "stick" }, knob), knob, isHeld: false };
    });
    const buttons = unique.flatMap(({ Action, Label = Action, Kind, Keys }) => {
      if (Kind === "Axis") return [this.#button(`${Label} −`, Action, -1), this.#button(`${Label} +`, Action, 1)];
      const isWorkedByTouchingTheWorld = Keys.includes("MouseLeft") && this.#sticks.length < 2;
      return Kind === "Button" && Keys.length > 0 && !isWorkedByTouchingTheWorld ? [this.#button(Label, Action, 1)] : [];
    });
    for (const pressed of this.#root.querySelectorAll("button")) pressed.dispatchEvent(new Event("pointercancel"));
    this.#root.replaceChildren(...this.#sticks.map(({ base }) => base), make("div", { className: "pad" }, ...buttons));
  }

  /**
   * @param {string} label
   * @param {string} action
   * @param {number} value
   */
  #button(label, action, value) {
    const button = make("button", { tabIndex: -1 }, label);
    button.onpointerdown = () => this.target.setAction(action, value);
    button.onpointerup = button.onpointercancel = () => this.target.setAction(action, 0);
    button.onmousedown = button.oncontextmenu = (/** @type {Event} */ event) => event.preventDefault(); // it takes no focus, and a long press opens no menu
    return button;
  }

  /**
   * @param {Stick} stick
   * @param {PointerEvent} down
   */
  #holdStick(stick, down) {
    const box = this.#root.getBoundingClientRect();
    stick.isHeld = stick.base.classList.toggle("held", true);
    Object.assign(stick.base.style, { left: `${down.clientX - box.left}px`, top: `${down.clientY - box.top}px` });
    /** @type {(x: number, y: number) => void} */
    const tilt = (x, y) => {
      stick.knob.style.translate = `${x * STICK_RADIUS}px ${y * STICK_RADIUS}px`;
      this.target.setAction(stick.action, Math.round(x * 100) / 100, Math.round(y * 100) / 100);
    };
    return {
      move(/** @type {PointerEvent} */ { clientX, clientY }) {
        const [x, y] = [clientX - down.clientX, clientY - down.clientY];
        const reach = Math.max(STICK_RADIUS, Math.hypot(x, y));
        tilt(x / reach, y / reach);
      },
      lift() {
        tilt(0, 0);
        stick.isHeld = stick.base.classList.toggle("held", false);
        Object.assign(stick.base.style, { left: "", top: "" });
      },
    };
  }
}
