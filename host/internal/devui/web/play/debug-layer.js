// Debug shapes over the game in Play, and the button for the overlays.

/** @import { Renderer } from "/client/types.js" */
/** @import { Overlays, Shape } from "../types.js" */
import { find, make } from "/client/dom.js";
import { drawShapes } from "../shapes.js";

export class DebugLayer {
  /** @type {Shape[]} */
  shapes = [];
  #canvas = make("canvas", { id: "shapes", hidden: true });
  #button = make("button", { id: "overlays", ariaPressed: "false", title: "Show the server's colliders and paths" }, "Overlays");

  /** @param {() => void} onToggle */
  constructor(onToggle) {
    find("div", "view").after(this.#canvas);
    find("button", "show-output").after(this.#button);
    this.#button.onclick = () => {
      this.#button.ariaPressed = String(!this.overlays.Colliders);
      onToggle();
    };
  }

  /** @returns {Overlays} */
  get overlays() {
    const isOn = this.#button.ariaPressed === "true";
    return { Colliders: isOn, Paths: isOn };
  }

  /** @param {Renderer} renderer has just drawn the picture */
  draw(renderer) {
    const canvas = this.#canvas;
    canvas.hidden = this.shapes.length === 0;
    if (canvas.hidden) return;
    // Setting the size clears it too.
    Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: canvas.clientHeight * devicePixelRatio });
    drawShapes(canvas, this.shapes, renderer.toPage);
  }
}
