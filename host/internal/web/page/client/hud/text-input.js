/** @import { Widget } from "../types.js" */
/** @import { Context } from "./element.js" */
import { make } from "../dom.js";
import { setAttribute, WidgetElement } from "./element.js";

/** Safari ends a composition before the key that ended it arrives, and marks that key only with this code. */
const INPUT_METHOD_KEY_CODE = 229;

export class TextInputElement extends WidgetElement {
  /** It is set when AutoFocus is due, until the input has had the focus. */
  wantsFocus = false;
  #wasEnabled = false;

  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const input = make("input", { autocomplete: "off", enterKeyHint: "send", dir: "auto" });
    super(widget, context, input);
    this.input = input;
    input.onkeydown = (event) => this.#press(event);
    input.onfocus = () => (this.wantsFocus = false);
  }

  update() {
    super.update();
    const { input } = this;
    const { Text, Enabled, MaxLength, AutoFocus = false } = this.widget;
    if (Enabled !== this.#wasEnabled) {
      this.#wasEnabled = Enabled;
      this.wantsFocus = AutoFocus && Enabled;
      if (AutoFocus) input.value = "";
      // A disabled input that kept the focus would swallow the game's keys.
      if (!Enabled) input.blur();
    }
    input.toggleAttribute("disabled", !Enabled);
    setAttribute(input, "placeholder", Text);
    setAttribute(input, "aria-label", Text);
    setAttribute(input, "maxlength", String(MaxLength));
  }

  click() {
    return true;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { input, widget } = this;
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE) return;
    if (event.key !== "Enter" && event.key !== "Escape") return;
    if (event.repeat) return; // it is the Enter that started the typing
    // The game refuses a text with a pasted tab in it, or one that an input method has made too long.
    const Text = [...input.value.replace(/\p{Cc}/gu, " ")].slice(0, widget.MaxLength).join("");
    if (event.key === "Enter" && Text) this.context.send({ Submit: widget.ID, Text });
    input.value = "";
    if (event.key === "Escape" || !widget.AutoFocus) input.blur();
  }
}
