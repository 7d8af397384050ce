// Turns a map's art into things to draw, each with its place in the order of drawing.

/** @import { Assets } from "../assets.js" */
/** @import { MapArt, MapLayer, TileObjectChange } from "../types.js" */
/** @import { MapItem } from "./painter.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Stamps, Surface } from "./stamps.js" */
/**
 * Layers that are drawn together. Only tile layers that follow each other, and scroll with the world, share a band.
 * @typedef {{layer: MapLayer, tiles: TileLayer[], pages?: Pages}} Band
 */
import { drawImageLayer, drawObject, objectsInView, parallaxShift, TileLayer } from "./layers.js";
import { Pages } from "./pages.js";
import { Tilesets } from "./tilesets.js";

/** With more cells than this in view, tile layers are drawn coarsely. */
const MOST_CELLS = 60000;
const MOST_OBJECTS = 10000;
/** Each band with pages holds a little more than a screen of pixels. */
const MOST_PAGED_BANDS = 3;

/** @param {MapLayer} layer */
const rankOf = ({ AmongActors, Layer }) => (AmongActors ? Layer : -Infinity);

/** @param {MapLayer} layer */
const canBePaged = ({ Blocks, SortByY, Parallax }) => Blocks !== undefined && !SortByY && Parallax.X === 1 && Parallax.Y === 1;

export class MapPainter {
  /** @type {Band[]} */
  #bands = [];

  /**
   * @param {MapArt} art
   * @param {Assets} assets
   * @param {Stamps} stamps
   */
  constructor(art, assets, stamps) {
    this.art = art;
    this.stamps = stamps;
    this.tilesets = new Tilesets(art, assets);
    let paged = 0;
    for (const layer of art.Layers) {
      const tiles = layer.Blocks ? [new TileLayer(layer, this.tilesets, stamps)] : [];
      const last = this.#bands.at(-1);
      if (last?.pages && canBePaged(layer) && rankOf(layer) === rankOf(last.layer)) {
        last.tiles.push(...tiles);
      } else if (canBePaged(layer) && paged < MOST_PAGED_BANDS) {
        paged++;
        this.#bands.push({ layer, tiles, pages: new Pages() });
      } else {
        this.#bands.push({ layer, tiles });
      }
    }
    this.dispose = assets.onChange(() => {
      this.tilesets.forget();
      for (const { pages } of this.#bands) pages?.clear();
    });
  }

  /**
   * @param {Scene} scene
   * @param {number} time
   * @param {TileObjectChange[]} changed
   * @returns {MapItem[]}
   */
  items(scene, time, changed) {
    const changes = new Map(changed.map((change) => [change.ID, change]));
    const stride = this.#strideFor(scene);
    this.tilesets.begin(time);
    let objectsLeft = MOST_OBJECTS;
    return this.#bands.flatMap(({ layer, tiles, pages }) => {
      /** @type {(draw: () => void, y?: number) => MapItem} */
      const item = (draw, y = -Infinity) => ({ layer: rankOf(layer), y: layer.SortByY ? y : -Infinity, draw });
      if (layer.Image) return item(() => drawImageLayer(scene, layer, this));
      if (layer.Objects) {
        const objects = objectsInView(layer, changes, scene.area).slice(0, objectsLeft);
        objectsLeft -= objects.length;
        return objects.map((object) => item(() => drawObject(scene, object, layer, this), object.Location.Y + object.Size.Y / 2));
      }
      if (pages) return item(() => pages.draw(scene, time, stride, (surface) => this.#paint(surface, tiles, time, stride)));
      if (!layer.SortByY || stride > 1) return item(() => this.#paint(scene, tiles, time, stride));

      const shift = parallaxShift(layer, scene.area);
      const cells = tiles[0].cellsIn(scene.area, shift);
      return Array.from({ length: cells.right > cells.left ? cells.bottom - cells.top : 0 }, (_, i) => {
        const row = { ...cells, top: cells.top + i, bottom: cells.top + i + 1 };
        return item(() => tiles[0].draw(scene, row, shift, 1), row.bottom + layer.Offset.Y);
      });
    });
  }

  /**
   * Returns the time until which what it drew stays true.
   * @param {Surface} surface
   * @param {TileLayer[]} layers
   * @param {number} time
   * @param {number} stride
   */
  #paint(surface, layers, time, stride) {
    this.tilesets.begin(time);
    for (const tiles of layers) {
      const shift = parallaxShift(tiles.layer, surface.area);
      tiles.draw(surface, tiles.cellsIn(surface.area, shift), shift, stride);
    }
    return this.stamps.isBehind ? time : this.tilesets.nextChange;
  }

  /** @param {Scene} scene */
  #strideFor({ area }) {
    const sizes = this.#bands.flatMap(({ tiles }) => tiles).map((tiles) => {
      const { left, top, right, bottom } = tiles.cellsIn(area, parallaxShift(tiles.layer, area));
      return { columns: Math.max(0, right - left), rows: Math.max(0, bottom - top) };
    });
    /** @param {number} stride */
    const cellsAt = (stride) => sizes.reduce((sum, { columns, rows }) => sum + Math.ceil(columns / stride) * Math.ceil(rows / stride), 0);
    let stride = 1;
    while (cellsAt(stride) > MOST_CELLS + sizes.length) stride *= 2;
    return stride;
  }
}
