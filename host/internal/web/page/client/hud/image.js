/** @import { Frame } from "../render/sheet.js" */
/** @import { Widget } from "../types.js" */
/** @import { Context } from "./element.js" */
import { fill, make } from "../dom.js";
import { gridFrame } from "../render/sheet.js";
import { isVector } from "../render/stamps.js";
import { WidgetElement } from "./element.js";

/** A frame of up to this many pixels on a side is taken for pixel art, and is enlarged as squares. */
const PIXEL_ART = 64;

export class ImageElement extends WidgetElement {
  #picture = make("div", { className: "widget-picture" });

  /** @param {Widget} widget @param {Context} context */
  constructor(widget, context) {
    const caption = make("span", { className: "widget-caption" });
    super(widget, context, make("div"), caption);
    this.root.append(this.#picture, caption);
  }

  update() {
    super.update();
    this.draw();
  }

  /** Call it again when assets have changed. */
  draw() {
    const source = this.#source();
    const image = source?.image;
    // The placeholder for a missing image is a canvas. The stylesheet draws the same chequer.
    this.#picture.toggleAttribute("data-missing", image instanceof HTMLCanvasElement);
    if (!source || !(image instanceof HTMLImageElement)) return fill(this.#picture, null, () => []);
    const { Sheet, Frame = 1 } = this.widget;
    const count = Sheet ? Sheet.Columns * Sheet.Rows : source.sheet.frames.length;
    if (Frame > count) this.context.sprites.assets.warn(source.path, `it has no frame ${Frame}`);
    const index = Frame > count ? 0 : Frame - 1;
    const frame = Sheet ? gridFrame(image, Sheet, index) : source.sheet.frames[index];
    this.#picture.toggleAttribute("data-pixel-art", !isVector(source.path) && Math.max(frame.width, frame.height) <= PIXEL_ART);
    fill(this.#picture, [image.src, frame], () => [pictureOf(image, frame)]);
  }

  /** It leaves the widget's grid out, since one frame of that is cheaper to work out than all. */
  #source() {
    const { Sprite } = this.widget;
    return Sprite ? this.context.sprites.sourceOf({ Sprite }) : undefined;
  }
}

/**
 * The outer svg fits the frame into the widget, and the inner one cuts it out of the image.
 * @param {HTMLImageElement} image
 * @param {Frame} frame
 */
function pictureOf({ src, width, height }, frame) {
  const { x, y, w, h } = frame.rect;
  const whole = makeSVG("image", { href: src, width, height });
  const cut = makeSVG("svg", { x: frame.left, y: frame.top, width: w, height: h, viewBox: `${x} ${y} ${w} ${h}` }, whole);
  return makeSVG("svg", { viewBox: `0 0 ${frame.width} ${frame.height}` }, cut);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Element} children
 */
function makeSVG(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}
