// Shows a screen's widgets as elements of the page. docs/widgets.md describes what a game and its stylesheet can rely on.

/** @import { Assets } from "../assets.js" */
/** @import { Input, Renderer, Screen, Vector, Widget } from "../types.js" */
/** @import { WidgetElement } from "./element.js" */
import { arrange, make } from "../dom.js";
import { SpriteSources } from "../render/sources.js";
import { Dragging } from "./dragging.js";
import { widgetsAround } from "./element.js";
import { ImageElement } from "./image.js";
import { WidgetKeys } from "./keys.js";
import { createElement, MenuElement, PanelElement } from "./kinds.js";
import { Tooltip } from "./tooltip.js";

/** The anchors on the screen, as three columns. Each takes its own room, so that none covers another. */
const COLUMNS = [["TopLeft", "Left", "BottomLeft"], ["Top", "Center", "Bottom"], ["TopRight", "Right", "BottomRight"]];
const ORIGIN = { X: 0, Y: 0, Z: 0 };
/** In pixels: a widget that is this near to the middle of the player's pawn covers a part of it. */
const PAWN_MARGIN = 20;

export class Hud {
  /** @type {Widget[]} */
  #widgets = [];
  /** One for each of those. @type {WidgetElement[]} */
  #elements = [];
  /** Those that are anchored in the world. @type {WidgetElement[]} */
  #prompts = [];
  /** @type {Map<string, HTMLElement>} */
  #anchors = new Map();
  #world = make("div", { className: "hud-world" });
  #columns = make("div", { className: "hud-columns" }, ...COLUMNS.map((names) => make("div", {}, ...names.map((name) => this.#addAnchor(name)))));
  #menus = make("div", { className: "hud-menus" });
  /** The version of the sprites that the images show. */
  #spritesVersion = 0;

  /** @param {{root: HTMLElement, assets: Assets, send: (input: Input) => void, renderer: Renderer}} page */
  constructor({ root, assets, send, renderer }) {
    this.root = root;
    this.renderer = renderer;
    this.context = { send, sprites: new SpriteSources(assets) };
    root.append(this.#world, this.#columns, this.#menus);
    this.dragging = new Dragging(root, send);
    this.tooltip = new Tooltip(root);
    this.keys = new WidgetKeys(root, this.dragging);
    root.addEventListener("click", (event) => {
      // A click with no detail comes from a screen reader or a script.
      if (event.detail === 0 || this.dragging.isClick) widgetsAround(event.target).some((element) => element.click(event.target));
    });
    // A click gives the focus only to a text input. On any other widget it would take Space and Enter from the game.
    for (const type of ["mousedown", "contextmenu"]) {
      root.addEventListener(type, (event) => {
        if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
      });
    }
  }

  /** @param {Screen} screen */
  show({ Widgets: widgets, Actors, Pawn }) {
    if (widgets !== this.#widgets) this.#update(widgets);
    if (this.#spritesVersion !== this.context.sprites.version) {
      this.#spritesVersion = this.context.sprites.version;
      for (const element of this.#elements) if (element instanceof ImageElement) element.draw();
    }
    this.#fadeOver(Actors.find((actor) => actor.ID === Pawn && actor.Visuals?.length)?.Location);
    this.#placePrompts();
    this.keys.giveFocus();
    this.dragging.update();
    this.tooltip.update(this.dragging.source !== undefined);
  }

  /** @param {string} name */
  #addAnchor(name) {
    const anchor = make("div", { className: "hud-anchor" });
    anchor.dataset.anchor = name;
    this.#anchors.set(name, anchor);
    return anchor;
  }

  /** @param {Widget[]} widgets each panel comes before what is in it */
  #update(widgets) {
    const isSameTree = widgets.length === this.#widgets.length && widgets.every((widget, i) => isInSamePlace(widget, this.#widgets[i]));
    this.#widgets = widgets;
    if (!isSameTree) this.#elements = this.#match(widgets);
    this.#elements.forEach((element, i) => element.show(widgets[i]));
    if (!isSameTree) this.#arrange();

    const menu = this.#elements.filter((element) => element instanceof MenuElement).find(({ widget }) => widget.Modal);
    this.root.toggleAttribute("data-modal", menu !== undefined);
    for (const part of [this.#world, this.#columns, ...this.#menus.children]) part.toggleAttribute("inert", menu !== undefined && part !== menu.root);
    this.keys.update(this.#elements, menu);
  }

  /**
   * Finds or makes the element of each widget. A hot reload or a resume may make a widget anew, with another ID.
   * It then takes over the element of the one that it replaces, with its focus, scrolling and typed text.
   * @param {Widget[]} widgets
   */
  #match(widgets) {
    const kinds = new Map(widgets.map(({ ID, Kind }) => [ID, Kind]));
    /** @type {Map<number, WidgetElement>} */
    const byID = new Map();
    /** The elements whose widgets have gone, by their paths, the first one last. @type {Map<string, WidgetElement[]>} */
    const spare = new Map();
    for (const element of this.#elements.toReversed()) {
      const { ID, Kind } = element.widget;
      if (kinds.get(ID) === Kind) byID.set(ID, element);
      else if (spare.has(element.path)) spare.get(element.path)?.push(element);
      else spare.set(element.path, [element]);
    }
    return widgets.map((widget) => {
      const path = `${byID.get(widget.Parent ?? 0)?.path ?? ""}/${widget.Kind} ${nameOf(widget)}`;
      const element = byID.get(widget.ID) ?? spare.get(path)?.pop() ?? createElement(widget, this.context);
      element.path = path;
      element.root.dataset.name = nameOf(widget);
      byID.set(widget.ID, element);
      return element;
    });
  }

  #arrange() {
    /** @type {Map<HTMLElement, HTMLElement[]>} */
    const contents = new Map([this.#world, this.#menus, ...this.#anchors.values()].map((holder) => [holder, []]));
    /** @type {Map<number, HTMLElement>} */
    const panels = new Map();
    this.#prompts = [];
    for (const element of this.#elements) {
      const { ID, Kind, Parent = 0, Anchor } = element.widget;
      const holder = panels.get(Parent) ?? (Kind === "Menu" ? this.#menus : (this.#anchors.get(Anchor) ?? this.#world));
      contents.get(holder)?.push(element.root);
      if (holder === this.#world) this.#prompts.push(element);
      else if (element.root.parentElement === this.#world) Object.assign(element.root.style, { translate: "", visibility: "" });
      if (element instanceof PanelElement) {
        panels.set(ID, element.content);
        contents.set(element.content, []);
      }
    }
    for (const [holder, children] of contents) arrange(holder, children);
  }

  /**
   * The view stops at the edge of a map, so the player's pawn can walk under the widgets there.
   * @param {Vector | undefined} pawn
   */
  #fadeOver(pawn) {
    const { x, y } = (pawn && this.renderer.toPage(pawn)) ?? { x: NaN, y: NaN };
    const atEdges = [...this.#anchors].flatMap(([name, anchor]) => (name === "Center" ? [] : [...anchor.children]));
    const boxes = atEdges.map((element) => element.getBoundingClientRect());
    boxes.forEach(({ left, top, right, bottom }, i) => {
      const covers = x > left - PAWN_MARGIN && x < right + PAWN_MARGIN && y > top - PAWN_MARGIN && y < bottom + PAWN_MARGIN;
      atEdges[i].toggleAttribute("data-covers-pawn", covers);
    });
  }

  /** Puts the middle of each prompt's lower edge on its place. */
  #placePrompts() {
    if (this.#prompts.length === 0) return;
    // All that reads the page's layout comes before all that changes it, or the browser would lay it out for each prompt.
    const box = this.#world.getBoundingClientRect();
    const points = this.#prompts.map(({ widget }) => this.renderer.toPage(widget.Location ?? ORIGIN));
    this.#prompts.forEach(({ root: { style } }, i) => {
      const [x, y] = [(points[i]?.x ?? NaN) - box.left, (points[i]?.y ?? NaN) - box.top];
      const isNear = x > -box.width && x < 2 * box.width && y > 0 && y < 2 * box.height;
      style.visibility = isNear ? "" : "hidden";
      if (isNear) style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 100%)`;
    });
  }
}

/**
 * @param {Widget} a
 * @param {Widget} b
 */
const isInSamePlace = (a, b) => a === b || (a.ID === b.ID && a.Kind === b.Kind && a.Name === b.Name && a.Parent === b.Parent && a.Anchor === b.Anchor);

/**
 * A widget that was given no name has that of its class and its ID, such as Slot_12. This leaves the ID out.
 * @param {Widget} widget
 */
const nameOf = ({ Name, ID }) => (Name.endsWith(`_${ID}`) ? Name.slice(0, Name.lastIndexOf("_")) : Name);
