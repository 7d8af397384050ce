// Draws the visuals that have a sprite.

/** @import { Assets } from "../assets.js" */
/** @import { Vector, Visual } from "../types.js" */
/** @import { Area, Scene } from "./scene.js" */
/** @import { Frame } from "./sheet.js" */
/** @import { Source } from "./sources.js" */
/** @import { Art, Stamps } from "./stamps.js" */
import { RADIANS, teamColor } from "./scene.js";
import { LARGEST } from "./shapes.js";
import { EXTENSION, SpriteSources } from "./sources.js";
import { isVector } from "./stamps.js";

/** The repeats of all the sprites with Fit = "Tile" in one picture. Past it, such a sprite is stretched. */
const MOST_REPEATS = 10000;

/** @param {string} name */
export const isSpriteFile = (name) => EXTENSION.test(name);

/**
 * Tells whether a visual's Sprite names a file. Any other text is written over the shape.
 * @param {Visual} visual
 */
export const hasSprite = ({ Sprite }) => Sprite !== undefined && isSpriteFile(Sprite);

export class Sprites {
  #repeats = 0;

  /**
   * @param {Scene} scene
   * @param {Assets} assets
   * @param {Stamps} stamps
   */
  constructor(scene, assets, stamps) {
    this.scene = scene;
    this.assets = assets;
    this.stamps = stamps;
    this.sources = new SpriteSources(assets);
    this.dispose = this.sources.dispose;
  }

  /** Starts a picture. */
  begin() {
    this.#repeats = 0;
  }

  /**
   * @param {Visual} visual
   * @param {number} team
   * @param {number} time the screen's
   */
  draw(visual, team, time) {
    const { scene } = this;
    if (!visual.Points) return this.#drawWithin(scene.area, visual, team, time);
    // A broken piece is its outline's part of the whole picture.
    scene.useMetres();
    scene.pen.save();
    scene.pen.beginPath();
    for (const { X, Y } of visual.Points) scene.pen.lineTo(X, Y);
    scene.pen.clip();
    this.#drawWithin(boundsOf(visual.Points), visual, team, time);
    scene.pen.restore();
  }

  /**
   * @param {Area} area what lies outside it need not be drawn
   * @param {Visual} visual
   * @param {number} team
   * @param {number} time
   */
  #drawWithin(area, visual, team, time) {
    const source = this.sources.sourceOf(visual);
    if (!source) return;
    const frame = this.#frameOf(visual, source, time);
    const tint = visual.Tint === "team" ? teamColor(team) : visual.Tint;
    const art = { image: source.image, rect: frame.rect, isVector: isVector(source.path), tint, filter: visual.Filter };
    const width = Math.min(Math.abs(visual.Size.X), LARGEST);
    const height = Math.min(Math.abs(visual.Size.Y), LARGEST);
    if (visual.Fit === "Tile" && this.#tile(area, visual, art, frame, width, height)) return;
    const fitted = Math.min(width / frame.width, height / frame.height);
    if (visual.Fit === "Stretch" || visual.Fit === "Tile") this.#place(visual, art, frame, 0, 0, width, height);
    else this.#place(visual, art, frame, 0, 0, frame.width * fitted, frame.height * fitted);
  }

  /**
   * Draws a frame into a box whose middle is at x and y along the visual's own axes.
   * @param {Visual} visual
   * @param {Art} art
   * @param {Frame} frame
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  #place({ Location, Yaw, FlipX, FlipY }, art, frame, x, y, width, height) {
    const scaleX = (FlipX ? -width : width) / frame.width;
    const scaleY = (FlipY ? -height : height) / frame.height;
    const along = x + (frame.left + frame.rect.w / 2 - frame.width / 2) * scaleX;
    const across = y + (frame.top + frame.rect.h / 2 - frame.height / 2) * scaleY;
    const angle = (Yaw % 360) * RADIANS;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    this.stamps.draw(this.scene, art, Location.X + along * cos - across * sin, Location.Y + along * sin + across * cos,
      frame.rect.w * scaleX, frame.rect.h * scaleY, angle);
  }

  /**
   * Repeats a frame a whole number of times, as near to once a metre as fits. It returns false if that is too often.
   * @param {Area} area
   * @param {Visual} visual
   * @param {Art} art
   * @param {Frame} frame
   * @param {number} width
   * @param {number} height
   */
  #tile(area, visual, art, frame, width, height) {
    const [columns, rows] = [Math.max(1, Math.round(width)), Math.max(1, Math.round(height))];
    const [cellWidth, cellHeight] = [width / columns, height / rows];
    // Only the repeats near the area are drawn. These are its middle and its reach along the visual's axes.
    const [cos, sin] = [Math.cos(visual.Yaw * RADIANS), Math.sin(visual.Yaw * RADIANS)];
    const [halfX, halfY] = [(area.right - area.left) / 2, (area.bottom - area.top) / 2];
    const [x, y] = [area.left + halfX - visual.Location.X, area.top + halfY - visual.Location.Y];
    const [left, right] = cellsNear(x * cos + y * sin, Math.abs(halfX * cos) + Math.abs(halfY * sin), cellWidth, columns);
    const [top, bottom] = cellsNear(y * cos - x * sin, Math.abs(halfX * sin) + Math.abs(halfY * cos), cellHeight, rows);
    const count = Math.max(0, right - left) * Math.max(0, bottom - top);
    if (!(this.#repeats + count <= MOST_REPEATS)) return false;
    this.#repeats += count;
    for (let row = top; row < bottom && count > 0; row++) {
      for (let column = left; column < right; column++) {
        this.#place(visual, art, frame, (column + 0.5) * cellWidth - width / 2, (row + 0.5) * cellHeight - height / 2, cellWidth, cellHeight);
      }
    }
    return true;
  }

  /**
   * @param {Visual} visual
   * @param {Source} source
   * @param {number} time
   */
  #frameOf({ Frame, Animation = "", AnimationStart = 0, PlayRate = 1, Loop = false }, { path, sheet }, time) {
    const frame = Frame ? sheet.frames[Frame - 1] : sheet.animations.get(Animation)?.frameAt((time - AnimationStart) * PlayRate, Loop);
    if (!frame) this.assets.warn(path, Frame ? `it has no frame ${Frame}` : `it has no animation "${Animation}"`);
    return frame ?? sheet.frames[0];
  }
}

/**
 * @param {Vector[]} points
 * @returns {Area}
 */
function boundsOf(points) {
  const [xs, ys] = [points.map(({ X }) => X), points.map(({ Y }) => Y)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/**
 * Returns the first of the cells that lie within reach of a place, and the one after the last. Place 0 is in their middle.
 * @param {number} place
 * @param {number} reach
 * @param {number} size of a cell
 * @param {number} count
 */
function cellsNear(place, reach, size, count) {
  return [Math.max(0, Math.floor((place - reach) / size + count / 2)), Math.min(count, Math.ceil((place + reach) / size + count / 2))];
}
