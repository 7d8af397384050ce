// Draws a world into a scene, in order. The built-in renderer and the dashboard's map both use it.

/** @import { Assets } from "../assets.js" */
/** @import { Drawn, MapArt, Screen, Visual } from "../types.js" */
/** @import { Label } from "./labels.js" */
/** @import { Scene } from "./scene.js" */
/**
 * Something to draw. A lower layer goes first, and within a layer a lower y, which is -Infinity without SortByY.
 * @typedef {{layer: number, y: number, visual: Visual, team: number, opacity: number}} VisualItem
 * @typedef {{layer: number, y: number, visual?: undefined, draw: () => void}} MapItem
 */
import { drawLabels } from "./labels.js";
import { MapPainter } from "./map.js";
import { teamColor } from "./scene.js";
import { drawShadow, drawShape } from "./shapes.js";
import { hasSprite, Sprites } from "./sprites.js";
import { Stamps } from "./stamps.js";

/** A picture leaves out the lowest visuals past these, so that no game can freeze the page. */
const MOST_VISUALS = 10000;
const MOST_SCREENS_COVERED = 50;
/** In CSS pixels: how far off the screen a visual may be, and still have a part of its label on it. */
const LABEL_REACH = 100;

export class Painter {
  #scene;
  #assets;
  #stamps = new Stamps();
  #sprites;
  /** @type {MapPainter | undefined} */
  #map;

  /**
   * @param {Scene} scene
   * @param {Assets} assets
   */
  constructor(scene, assets) {
    this.#scene = scene;
    this.#assets = assets;
    this.#sprites = new Sprites(scene, assets, this.#stamps);
  }

  dispose() {
    this.#sprites.dispose();
    this.#map?.dispose();
  }

  /**
   * Draws a whole picture, and leaves the pen measuring in metres.
   * @template {Drawn} A
   * @param {Pick<Screen, "Time" | "Map" | "TileObjects"> & {Actors: A[]}} world
   * @param {(actor: A) => number} [opacityOf]
   */
  draw(world, opacityOf = () => 1) {
    const scene = this.#scene;
    const art = world.Map?.Art;
    this.#useMap(art);
    scene.begin(art?.Background);
    this.#stamps.begin();
    this.#sprites.begin();

    const visuals = this.#withinLimits(this.#visualsInView(world.Actors, opacityOf).sort(inOrder));
    if (!art && !world.Actors.some((actor) => actor.Visuals?.some(isBackdrop))) scene.grid();
    // The sort is stable, so a map's layer goes before the visuals of the same Layer.
    const items = this.#map ? [...this.#map.items(scene, world.Time, world.TileObjects ?? []), ...visuals].sort(inOrder) : visuals;
    let hasShadows = false;
    for (const item of items) {
      if (!item.visual) {
        item.draw();
        continue;
      }
      const { visual, team, opacity } = item;
      if (hasSprite(visual)) {
        scene.pen.globalAlpha = visual.Opacity * opacity;
        this.#sprites.draw(visual, team, world.Time);
        continue;
      }
      // All shadows go before the first shape, so that none falls across a neighbouring wall.
      if (!hasShadows) for (const other of visuals) if (!hasSprite(other.visual)) drawShadow(scene, other.visual, other.opacity);
      hasShadows = true;
      drawShape(scene, visual, visual.Color || teamColor(team), visual.Opacity * opacity);
    }
    drawLabels(scene, labelsOf(visuals));
    scene.pen.globalAlpha = 1;
    scene.useMetres();
  }

  /** @param {MapArt | undefined} art */
  #useMap(art) {
    if (art === this.#map?.art) return;
    this.#map?.dispose();
    this.#map = art && new MapPainter(art, this.#assets, this.#stamps);
  }

  /**
   * @template {Drawn} A
   * @param {A[]} actors
   * @param {(actor: A) => number} opacityOf
   */
  #visualsInView(actors, opacityOf) {
    const { area, scale } = this.#scene;
    /** @type {VisualItem[]} */
    const items = [];
    for (const actor of actors) {
      for (const visual of actor.Visuals ?? []) {
        const { X, Y } = visual.Location;
        const reach = Math.hypot(visual.Size.X, visual.Size.Y) / 2 + (visual.Label ? LABEL_REACH / scale : 0.2);
        const isNear = X + reach > area.left && X - reach < area.right && Y + reach > area.top && Y - reach < area.bottom;
        if (visual.InMapArt || (!isNear && (!visual.Points || hasSprite(visual)))) continue;
        items.push({ layer: visual.Layer, y: visual.SortByY ? actor.Location.Y : -Infinity, visual, team: actor.Team, opacity: opacityOf(actor) });
      }
    }
    return items;
  }

  /** @param {VisualItem[]} items in order */
  #withinLimits(items) {
    const { left, top, right, bottom } = this.#scene.area;
    const screen = (right - left) * (bottom - top);
    const diagonal = Math.hypot(right - left, bottom - top);
    let [first, covered] = [items.length, 0];
    while (first > 0 && items.length - first < MOST_VISUALS && covered < MOST_SCREENS_COVERED * screen) {
      const { visual } = items[--first];
      const [width, height] = [Math.min(Math.abs(visual.Size.X), diagonal), Math.min(Math.abs(visual.Size.Y), diagonal)];
      // A broken piece has the Size of its whole box, and covers little of that.
      if (!visual.Points && (visual.Sprite || visual.Shape !== "None")) covered += Math.min(screen, width * height);
    }
    return first > 0 ? items.slice(first) : items;
  }
}

/**
 * Two infinities differ by NaN, which counts as equal here.
 * @type {(a: VisualItem | MapItem, b: VisualItem | MapItem) => number}
 */
const inOrder = (a, b) => a.layer - b.layer || a.y - b.y || 0;

/**
 * A game with a large sprite under the usual layer has a floor of its own.
 * @param {Visual} visual
 */
const isBackdrop = (visual) => visual.Layer < 0 && Math.min(visual.Size.X, visual.Size.Y) >= 8 && hasSprite(visual);

/** @param {VisualItem[]} items */
function labelsOf(items) {
  /** @type {Label[]} */
  const labels = [];
  for (const { visual, opacity } of items) {
    const { Sprite, Label, Location: place, Shape, Size } = visual;
    if (Sprite && !hasSprite(visual)) labels.push({ text: Sprite, place, clearance: 0, opacity });
    if (Label) labels.push({ text: Label, place, clearance: Shape === "None" && !Sprite ? 0 : Math.abs(Size.Y) / 2, opacity });
  }
  return labels;
}
