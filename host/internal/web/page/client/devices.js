// Reports the keyboard, the mouse, a gamepad and a touch screen under the names that an InputConfig uses.

/** @import { Control, Input, Renderer, Status, Vector } from "./types.js" */
/** @import { WidgetKeys } from "./hud/keys.js" */
import { TouchControls } from "./touch.js";

const MOUSE_BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight"];
/** In the order of the browser's standard mapping. */
const PAD_BUTTONS = "A B X Y LeftBumper RightBumper LeftTrigger RightTrigger Back Start LeftThumb RightThumb Up Down Left Right".split(" ");
const DEAD_ZONE = 0.18;
/** With no mouse in use, the right stick holds the cursor this many metres from the pawn. */
const STICK_REACH = 6;

/**
 * Keys go by their place on the keyboard, so WASD is the same four on every layout.
 * @param {KeyboardEvent} event
 */
const keyName = (event) => event.code.replace(/^(Key|Digit|Arrow|Numpad)/, "").replace(/^(Shift|Control|Alt)(Left|Right)$/, "$1");

export class Devices {
  /** The keys that the game has a use for now. The rest stay the browser's. @type {Set<string>} */
  #mapped = new Set();
  /** @type {Control[] | null | undefined} */
  #controls;
  /** The controller that knows what is held, and the stay that it belongs to. @type {{status?: Status, controller?: number}} */
  #told = {};
  /** What was last sent for each key or action that is not at rest. @type {Map<string, Input & {Value: Vector}>} */
  #held = new Map();
  /** @type {{clientX: number, clientY: number} | undefined} */
  #pointer;
  /** @type {{X: number, Y: number} | undefined} */
  #stickAim;

  /**
   * @param {object} page
   * @param {HTMLElement} page.view the element that the world is drawn in
   * @param {Renderer} page.renderer
   * @param {(input: Input) => void} page.send
   * @param {WidgetKeys} page.widgets is offered each key before the game
   */
  constructor({ view, renderer, send, widgets }) {
    this.renderer = renderer;
    this.send = send;
    this.widgets = widgets;
    this.#listenToKeyboard();
    this.#listenToMouse(view);
    this.touch = new TouchControls(view, {
      setAction: (Action, X, Y = 0) => this.#change(`action ${Action}`, { Action, Value: { X, Y, Z: 0 } }),
      point: (finger) => {
        if (finger) this.#point(finger);
        this.#setKey("MouseLeft", finger ? 1 : 0);
      },
    });
    addEventListener("blur", () => this.releaseAll());
    addEventListener("focusin", () => this.releaseAll());
    document.addEventListener("visibilitychange", () => this.releaseAll());
  }

  #listenToKeyboard() {
    addEventListener("keydown", (event) => {
      const key = keyName(event);
      if (!isForTheGame(event, key) || event.metaKey || (event.ctrlKey && !this.#mapped.has("Control"))) return;
      const isMapped = this.#mapped.has(key);
      if (this.widgets.press(key, { isMapped, isRepeat: event.repeat })) return event.preventDefault();
      if (!isMapped) return;
      event.preventDefault();
      // The key that opened a menu has been let go of, and would close it again when it repeats.
      if (!event.repeat) this.#setKey(key, 1);
    });
    addEventListener("keyup", (event) => this.#setKey(keyName(event), 0));
  }

  /** @param {HTMLElement} view */
  #listenToMouse(view) {
    addEventListener("mousemove", (event) => {
      this.#pointer = event;
      this.#stickAim = undefined;
    });
    addEventListener("mouseup", (event) => this.#setKey(MOUSE_BUTTONS[event.button], 0));
    view.addEventListener("mousedown", (event) => {
      this.#point(event);
      if (event.button < MOUSE_BUTTONS.length) this.#setKey(MOUSE_BUTTONS[event.button], 1);
    });
    view.addEventListener("contextmenu", (event) => event.preventDefault());
    view.addEventListener("wheel", (event) => {
      this.#setKey("MouseWheel", -Math.sign(event.deltaY));
      this.#setKey("MouseWheel", 0);
    }, { passive: true });
  }

  /**
   * Call it after each step of the game, so that a key works from the first picture that shows its pawn.
   * @param {Status} status
   */
  useControls({ Controls }) {
    if (Controls === this.#controls) return;
    this.#controls = Controls;
    this.#mapped = new Set(Controls?.flatMap((control) => control.Keys));
    this.touch.show(Controls ?? []);
  }

  /**
   * Call it before each step of the game: the place under a still mouse moves with the camera.
   * @param {Status} status
   * @param {Vector} pawn
   */
  poll(status, pawn) {
    const { Controller } = status;
    if (status !== this.#told.status || Controller !== this.#told.controller) {
      this.#told = { status, controller: Controller };
      for (const input of this.#held.values()) this.send(input);
    }
    this.#pollGamepad();
    if (this.#stickAim) this.#setCursor({ X: pawn.X + this.#stickAim.X, Y: pawn.Y + this.#stickAim.Y });
    else if (this.#pointer) this.#point(this.#pointer);
  }

  #pollGamepad() {
    // Firefox has no getGamepads on a page that is served over plain http.
    const pad = document.hasFocus() ? navigator.getGamepads?.().find((found) => found?.mapping === "standard") : undefined;
    PAD_BUTTONS.forEach((name, i) => this.#setKey(`Gamepad${name}`, pad?.buttons[i]?.value ?? 0));
    ["GamepadLeftStick", "GamepadRightStick"].forEach((name, i) => {
      const [x, y] = [pad?.axes[2 * i] ?? 0, pad?.axes[2 * i + 1] ?? 0];
      const tilt = Math.hypot(x, y);
      const strength = tilt > DEAD_ZONE ? Math.min(1, (tilt - DEAD_ZONE) / (1 - DEAD_ZONE)) / tilt : 0;
      this.#setKey(name, x * strength, y * strength);
      if (i === 1 && strength > 0 && !this.#mapped.has(name)) this.#stickAim = { X: (x / tilt) * STICK_REACH, Y: (y / tilt) * STICK_REACH };
    });
  }

  /** Lets go of everything but the cursor and the gamepad, whose next poll would count as a new press. */
  releaseAll() {
    for (const [id, input] of this.#held) if (id !== "Cursor" && !id.startsWith("Gamepad")) this.#change(id, { ...input, Value: { X: 0, Y: 0, Z: 0 } });
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  #point(pointer) {
    this.#pointer = pointer;
    this.#setCursor(this.renderer.toWorld(pointer.clientX, pointer.clientY));
  }

  /** @param {{X: number, Y: number}} place */
  #setCursor({ X, Y }) {
    if (Number.isFinite(X + Y)) this.#setKey("Cursor", Math.round(X * 100) / 100, Math.round(Y * 100) / 100);
  }

  /**
   * @param {string} Key
   * @param {number} X
   * @param {number} [Y]
   */
  #setKey(Key, X, Y = 0) {
    this.#change(Key, { Key, Value: { X, Y, Z: 0 } });
  }

  /**
   * @param {string} id
   * @param {Input & {Value: Vector}} input
   */
  #change(id, input) {
    const [old, { X, Y }] = [this.#held.get(id)?.Value, input.Value];
    if (X === (old?.X ?? 0) && Y === (old?.Y ?? 0)) return;
    if (X === 0 && Y === 0) this.#held.delete(id);
    else this.#held.set(id, input);
    if (id.startsWith("Gamepad") && this.widgets.useGamepad(id, input.Value, this.#mapped.has(id))) return;
    this.send(input);
  }
}

/**
 * A text field takes every key, and a button or a link of the page only those that work it.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isForTheGame({ target }, key) {
  if (!(target instanceof Element) || target === document.body) return true;
  if (target.closest("input, textarea, select, dialog, form")) return false;
  return target.closest("#hud") !== null || !["Enter", "Space", "Tab"].includes(key);
}
