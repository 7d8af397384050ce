// Reports the keyboard, the mouse and a gamepad under the names that an InputConfig uses.

/** @import { Input, Vector } from "../types.js" */
/** @import { Scene } from "../scene.js" */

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
  mapped = new Set();
  /** What was last sent for each key that is not at rest. @type {Map<string, Vector>} */
  #sent = new Map();
  /** @type {{clientX: number, clientY: number} | undefined} */
  #pointer;
  /** @type {{X: number, Y: number} | undefined} */
  #stickAim;

  /**
   * @param {Scene} scene
   * @param {(input: Input) => void} send
   * @param {() => HTMLInputElement | undefined} textInput
   */
  constructor(scene, send, textInput) {
    this.scene = scene;
    this.send = send;
    addEventListener("keydown", (event) => {
      const key = keyName(event);
      if (event.target !== document.body || event.metaKey || (event.ctrlKey && !this.mapped.has("Control"))) return;
      if (this.mapped.has(key)) this.#set(key, 1);
      else if (key === "Enter") textInput()?.focus();
      else return;
      event.preventDefault();
    });
    addEventListener("keyup", (event) => this.#set(keyName(event), 0));
    addEventListener("blur", () => this.#releaseAll());
    addEventListener("focusin", () => this.#releaseAll());
    addEventListener("mousemove", (event) => ([this.#pointer, this.#stickAim] = [event, undefined]));
    addEventListener("mouseup", (event) => this.#set(MOUSE_BUTTONS[event.button], 0));
    scene.canvas.addEventListener("mousedown", (event) => {
      this.#pointer = event;
      this.#setCursor(scene.placeOf(event));
      if (event.button < MOUSE_BUTTONS.length) this.#set(MOUSE_BUTTONS[event.button], 1);
    });
    scene.canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    scene.canvas.addEventListener("wheel", (event) => {
      this.#set("MouseWheel", -Math.sign(event.deltaY));
      this.#set("MouseWheel", 0);
    }, { passive: true });
  }

  /**
   * Call it for each picture: the place under a still mouse moves with the camera.
   * @param {Vector} pawn
   */
  poll(pawn) {
    const pad = document.hasFocus() ? navigator.getGamepads().find((found) => found?.mapping === "standard") : undefined;
    PAD_BUTTONS.forEach((name, i) => this.#set(`Gamepad${name}`, pad?.buttons[i]?.value ?? 0));
    ["GamepadLeftStick", "GamepadRightStick"].forEach((name, i) => {
      const [x, y] = [pad?.axes[2 * i] ?? 0, pad?.axes[2 * i + 1] ?? 0];
      const tilt = Math.hypot(x, y);
      const strength = tilt > DEAD_ZONE ? Math.min(1, (tilt - DEAD_ZONE) / (1 - DEAD_ZONE)) / tilt : 0;
      this.#set(name, x * strength, y * strength);
      if (i === 1 && strength > 0 && !this.mapped.has(name)) this.#stickAim = { X: (x / tilt) * STICK_REACH, Y: (y / tilt) * STICK_REACH };
    });
    if (this.#stickAim) this.#setCursor({ X: pawn.X + this.#stickAim.X, Y: pawn.Y + this.#stickAim.Y });
    else if (this.#pointer) this.#setCursor(this.scene.placeOf(this.#pointer));
  }

  /** @param {{X: number, Y: number}} place */
  #setCursor({ X, Y }) {
    this.#set("Cursor", Math.round(X * 100) / 100, Math.round(Y * 100) / 100);
  }

  /**
   * @param {string} key
   * @param {number} X
   * @param {number} [Y]
   */
  #set(key, X, Y = 0) {
    const old = this.#sent.get(key);
    if (X === (old?.X ?? 0) && Y === (old?.Y ?? 0)) return;
    const value = { X, Y, Z: 0 };
    if (X === 0 && Y === 0) this.#sent.delete(key);
    else this.#sent.set(key, value);
    this.send({ Key: key, Value: value });
  }

  #releaseAll() {
    for (const key of [...this.#sent.keys()]) if (key !== "Cursor") this.#set(key, 0);
  }
}
