// Draws the three kinds of layer of a Tiled map.

/** @import { MapLayer, TileBlock, TileObject, TileObjectChange } from "../types.js" */
/** @import { Area } from "./scene.js" */
/** @import { Stamps, Surface } from "./stamps.js" */
/** @import { Tilesets } from "./tilesets.js" */
/** @typedef {TileBlock & {view?: DataView}} Block It keeps its cells once they are decoded. */
import { RADIANS } from "./scene.js";
import { isVector } from "./stamps.js";

/** The top bits of a cell. */
const [FLIP_X, FLIP_Y, FLIP_DIAGONAL, ID_MASK] = [1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1];
/** Blocks are found through a grid of squares with this many cells on a side. */
const SQUARE = 64;
/** In cells. A tile that reaches farther from its cell is drawn only while the cell is this near the screen. */
const MOST_OVERHANG = 32;
/** The repeats of one image layer. More would be too small to see. */
const MOST_REPEATS = 4096;

/**
 * Returns how far a layer is moved, in metres, by its parallax.
 * @param {MapLayer} layer
 * @param {Area} view
 */
export function parallaxShift({ Parallax, ParallaxOrigin }, { left, top, right, bottom }) {
  return { x: (1 - Parallax.X) * ((left + right) / 2 - ParallaxOrigin.X), y: (1 - Parallax.Y) * ((top + bottom) / 2 - ParallaxOrigin.Y) };
}

export class TileLayer {
  /** The blocks that touch each square. @type {Map<number, Block[]>} */
  #squares = new Map();
  /** The cells that its blocks lie within. */
  #bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  #overhang;

  /**
   * @param {MapLayer} layer
   * @param {Tilesets} tilesets
   * @param {Stamps} stamps
   */
  constructor(layer, tilesets, stamps) {
    this.layer = layer;
    this.tilesets = tilesets;
    this.stamps = stamps;
    this.#overhang = Math.min(tilesets.overhang(), MOST_OVERHANG);
    for (const block of layer.Blocks ?? []) this.#add({ ...block });
  }

  /** @param {Block} block */
  #add(block) {
    const [right, bottom, bounds] = [block.X + block.Width, block.Y + block.Height, this.#bounds];
    [bounds.left, bounds.right] = [Math.min(bounds.left, block.X), Math.max(bounds.right, right)];
    [bounds.top, bounds.bottom] = [Math.min(bounds.top, block.Y), Math.max(bounds.bottom, bottom)];
    for (let y = Math.floor(block.Y / SQUARE) * SQUARE; y < bottom; y += SQUARE) {
      for (let x = Math.floor(block.X / SQUARE) * SQUARE; x < right; x += SQUARE) {
        const blocks = this.#squares.get(squareOf(x, y)) ?? [];
        blocks.push(block);
        this.#squares.set(squareOf(x, y), blocks);
      }
    }
  }

  /**
   * Returns the cells whose tiles may show in an area. The right column and the bottom row are left out.
   * @param {Area} area
   * @param {{x: number, y: number}} shift
   * @returns {Area}
   */
  cellsIn(area, shift) {
    const [x, y, bounds] = [this.layer.Offset.X + shift.x, this.layer.Offset.Y + shift.y, this.#bounds];
    return {
      left: Math.max(bounds.left, Math.floor(area.left - x) - this.#overhang),
      top: Math.max(bounds.top, Math.floor(area.top - y) - this.#overhang),
      right: Math.min(bounds.right, Math.ceil(area.right - x) + this.#overhang),
      bottom: Math.min(bounds.bottom, Math.ceil(area.bottom - y) + this.#overhang),
    };
  }

  /**
   * @param {Surface} surface
   * @param {Area} cells
   * @param {{x: number, y: number}} shift
   * @param {number} stride Above 1, one tile is drawn enlarged for each square of this many cells on a side.
   */
  draw(surface, cells, shift, stride) {
    const order = this.tilesets.map.RenderOrder;
    const [left, top] = [Math.floor(cells.left / stride), Math.floor(cells.top / stride)];
    const [right, bottom] = [Math.ceil(cells.right / stride), Math.ceil(cells.bottom / stride)];
    const [goesLeft, goesUp] = [order.startsWith("left"), order.endsWith("up")];
    const [x, y] = [this.layer.Offset.X + shift.x, this.layer.Offset.Y + shift.y];
    surface.pen.globalAlpha = this.layer.Opacity;
    for (let j = 0; j < bottom - top; j++) {
      const row = (goesUp ? bottom - 1 - j : top + j) * stride;
      for (let i = 0; i < right - left; i++) {
        const column = (goesLeft ? right - 1 - i : left + i) * stride;
        const cell = this.#cellAt(column, row);
        if (cell & ID_MASK) this.#drawCell(surface, cell, x + column, y + row + stride, stride);
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #cellAt(x, y) {
    for (const block of this.#squares.get(squareOf(x, y)) ?? []) {
      const [column, row] = [x - block.X, y - block.Y];
      if (column < 0 || row < 0 || column >= block.Width || row >= block.Height) continue;
      block.view ??= decode(block.Cells);
      return block.view.getInt32(4 * (row * block.Width + column), true);
    }
    return 0;
  }

  /**
   * A tile that is larger than its cell grows up and to the right from the cell's bottom left corner.
   * @param {Surface} surface
   * @param {number} cell
   * @param {number} left
   * @param {number} bottom
   * @param {number} stride
   */
  #drawCell(surface, cell, left, bottom, stride) {
    const { tilesets } = this;
    const index = tilesets.indexOf(cell & ID_MASK);
    const set = tilesets.sets[index];
    const art = set && tilesets.artOf(index, (cell & ID_MASK) - set.FirstID);
    if (!art) return;
    const { TileWidth, TileHeight } = tilesets.map;
    const fillsCell = set.FitsGrid || art.isMissing || stride > 1;
    // In the map's pixels: the box that the tile is given, and its size in that box.
    const [boxWidth, boxHeight] = fillsCell ? [TileWidth * stride, TileHeight * stride] : [art.rect.w, art.rect.h];
    const fitted = Math.min(boxWidth / art.rect.w, boxHeight / art.rect.h);
    const [width, height] = set.KeepsAspect ? [art.rect.w * fitted, art.rect.h * fitted] : [boxWidth, boxHeight];
    const isTurned = (cell & FLIP_DIAGONAL) !== 0;
    const x = left + ((isTurned ? boxHeight : boxWidth) / 2 + (set.OffsetX * width) / art.rect.w) / TileWidth;
    const y = bottom - ((isTurned ? boxWidth : boxHeight) / 2 - (set.OffsetY * height) / art.rect.h) / TileHeight;
    const [flipX, flipY] = [cell & FLIP_X ? -1 : 1, cell & FLIP_Y ? -1 : 1];
    const tinted = this.layer.Tint ? { ...art, tint: this.layer.Tint } : art;
    // The diagonal flip swaps the axes, and the other two come after it. That is a quarter turn of a mirrored tile.
    if (isTurned) this.stamps.draw(surface, tinted, x, y, (flipY * width) / TileHeight, (-flipX * height) / TileWidth, Math.PI / 2);
    else this.stamps.draw(surface, tinted, x, y, (flipX * width) / TileWidth, (flipY * height) / TileHeight, 0);
  }
}

/** @type {(x: number, y: number) => number} */
const squareOf = (x, y) => Math.floor(y / SQUARE) * 2 ** 17 + Math.floor(x / SQUARE);

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new DataView(bytes.buffer);
}

/**
 * Returns a layer's tile objects that are in view, where their actors and the layer's parallax have put them.
 * @param {MapLayer} layer
 * @param {Map<string, TileObjectChange>} changes
 * @param {Area} area
 */
export function objectsInView(layer, changes, area) {
  const shift = parallaxShift(layer, area);
  /** @type {TileObject[]} */
  const found = [];
  for (const object of layer.Objects ?? []) {
    const change = changes.get(object.ID);
    const { Location, Yaw } = change ?? object;
    const [X, Y, reach] = [Location.X + shift.x, Location.Y + shift.y, (object.Size.X + object.Size.Y) / 2];
    if (change?.Hidden || X + reach < area.left || X - reach > area.right || Y + reach < area.top || Y - reach > area.bottom) continue;
    found.push({ ...object, Location: { X, Y, Z: 0 }, Yaw });
  }
  return found;
}

/**
 * @param {Surface} surface
 * @param {TileObject} object
 * @param {MapLayer} layer
 * @param {{tilesets: Tilesets, stamps: Stamps}} tools
 */
export function drawObject(surface, { Tileset, Tile, Location, Size, Yaw, Opacity, FlipX, FlipY }, layer, { tilesets, stamps }) {
  const art = tilesets.artOf(Tileset, Tile);
  if (!art) return;
  const [naturalWidth, naturalHeight] = [art.rect.w / tilesets.map.TileWidth, art.rect.h / tilesets.map.TileHeight];
  const fitted = Math.min(Size.X / naturalWidth, Size.Y / naturalHeight);
  const [width, height] = tilesets.sets[Tileset].KeepsAspect ? [naturalWidth * fitted, naturalHeight * fitted] : [Size.X, Size.Y];
  surface.pen.globalAlpha = layer.Opacity * Opacity;
  stamps.draw(surface, { ...art, tint: layer.Tint }, Location.X, Location.Y, FlipX ? -width : width, FlipY ? -height : height, (Yaw % 360) * RADIANS);
}

/**
 * @param {Surface} surface
 * @param {MapLayer} layer
 * @param {{tilesets: Tilesets, stamps: Stamps}} tools
 */
export function drawImageLayer(surface, layer, { tilesets: { map, assets }, stamps }) {
  const path = layer.Image ?? "";
  const image = assets.image(path);
  if (!image) return;
  const { area } = surface;
  const rect = { x: 0, y: 0, w: image.width, h: image.height };
  const art = { image, rect, isVector: isVector(path), tint: layer.Tint, keyColor: layer.KeyColor, filter: map.Filter };
  const [width, height] = [image.width / map.TileWidth, image.height / map.TileHeight];
  const shift = parallaxShift(layer, area);
  const [x, y] = [layer.Offset.X + shift.x, layer.Offset.Y + shift.y];
  const [left, right] = layer.RepeatX ? [Math.floor((area.left - x) / width), Math.ceil((area.right - x) / width)] : [0, 1];
  const [top, bottom] = layer.RepeatY ? [Math.floor((area.top - y) / height), Math.ceil((area.bottom - y) / height)] : [0, 1];
  const [columns, rows] = [right - left, bottom - top];
  // Far out, the image is drawn larger and less often.
  const stride = Math.ceil(Math.max(Math.sqrt((columns * rows) / MOST_REPEATS), Math.max(columns, rows) / MOST_REPEATS, 1));
  const [across, down] = [layer.RepeatX ? stride : 1, layer.RepeatY ? stride : 1];
  surface.pen.globalAlpha = layer.Opacity;
  for (let row = 0; row < rows; row += down) {
    for (let column = 0; column < columns; column += across) {
      stamps.draw(surface, art, x + (left + column + across / 2) * width, y + (top + row + down / 2) * height, width * across, height * down, 0);
    }
  }
}
