// Finds the art of a map's tiles.

/** @import { Assets } from "../assets.js" */
/** @import { MapArt, Tile, Tileset } from "../types.js" */
/** @import { Art } from "./stamps.js" */
import { isVector } from "./stamps.js";

export class Tilesets {
  /** The earliest time at which a tile that was asked for since `begin` shows its next frame. */
  nextChange = Infinity;
  #time = 0;
  /** For each tileset, its tiles that have an image or an animation. @type {Map<number, Tile>[]} */
  #listed;
  /** For each tileset, the art that has been worked out. @type {Map<number, Art | undefined>[]} */
  #found = [];
  /** The indexes of those that cells use, by falling FirstID. */
  #numbered;

  /**
   * @param {MapArt} map
   * @param {Assets} assets
   */
  constructor(map, assets) {
    this.map = map;
    this.assets = assets;
    const sets = (this.sets = map.Tilesets ?? []);
    this.#listed = sets.map(({ Tiles = [] }) => new Map(Tiles.map((tile) => [tile.ID, tile])));
    this.#numbered = [...sets.keys()].filter((i) => sets[i].FirstID > 0).sort((a, b) => sets[b].FirstID - sets[a].FirstID);
  }

  /** Call it when an image has changed. */
  forget() {
    this.#found = [];
  }

  /** @param {number} time the screen's */
  begin(time) {
    this.#time = time;
    this.nextChange = Infinity;
  }

  /**
   * Returns the index of the tileset that a cell's id is in, or -1.
   * @param {number} id
   */
  indexOf(id) {
    for (const index of this.#numbered) if (this.sets[index].FirstID <= id) return index;
    return -1;
  }

  /**
   * Returns what a tile shows now. That is nothing while its image loads, or if the tileset lacks it.
   * @param {number} index the tileset's
   * @param {number} id within the tileset
   */
  artOf(index, id) {
    const shown = this.#frameOf(this.#listed[index].get(id)) ?? id;
    const found = (this.#found[index] ??= new Map());
    if (!found.has(shown)) found.set(shown, this.#cut(this.sets[index], shown, this.#listed[index].get(shown)));
    return found.get(shown);
  }

  /** Returns how many cells the largest tile can reach beyond its own. */
  overhang() {
    const { TileWidth, TileHeight } = this.map;
    let pixels = 0;
    for (const index of this.#numbered) {
      const set = this.sets[index];
      const size = set.FitsGrid ? Math.max(TileWidth, TileHeight) : Math.max(set.TileWidth, set.TileHeight);
      pixels = Math.max(pixels, size + Math.max(Math.abs(set.OffsetX), Math.abs(set.OffsetY)));
    }
    return Math.max(0, Math.ceil(pixels / Math.min(TileWidth, TileHeight)) - 1);
  }

  /** @param {Tile | undefined} tile */
  #frameOf(tile) {
    if (!tile?.Animation) return undefined;
    const cycle = tile.Animation.reduce((sum, { Duration }) => sum + Duration, 0);
    let left = this.#time % cycle;
    for (const { ID, Duration } of tile.Animation) {
      if (left < Duration) {
        this.nextChange = Math.min(this.nextChange, this.#time + Duration - left);
        return ID;
      }
      left -= Duration;
    }
    return tile.Animation[0].ID;
  }

  /**
   * @param {Tileset} set
   * @param {number} id
   * @param {Tile | undefined} tile
   * @returns {Art | undefined}
   */
  #cut(set, id, tile) {
    const path = tile?.Image ?? set.Image;
    const image = path && this.assets.image(path);
    if (!image) return undefined;
    const art = { image, isVector: isVector(path), keyColor: set.KeyColor, filter: this.map.Filter };
    const { TileWidth: w, TileHeight: h, Margin, Spacing } = set;
    // The placeholder for a missing image is a canvas.
    if (image instanceof HTMLCanvasElement) return { ...art, isVector: false, isMissing: true, rect: { x: 0, y: 0, w: image.width, h: image.height } };
    if (tile?.Image) return { ...art, rect: { x: tile.X ?? 0, y: tile.Y ?? 0, w: tile.Width || image.width, h: tile.Height || image.height } };
    // As in Tiled, the columns follow the image as it is now, and not as the tileset last saw it.
    const columns = Math.floor((image.width - Margin + Spacing) / (w + Spacing));
    const rect = { x: Margin + (id % columns) * (w + Spacing), y: Margin + Math.floor(id / columns) * (h + Spacing), w, h };
    return id >= 0 && rect.y + h <= image.height ? { ...art, rect } : undefined;
  }
}
