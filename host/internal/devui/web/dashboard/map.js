/** @import { MapView, Vector } from "/client/types.js" */
/** @import { Actor, World } from "../types.js" */
import { Assets } from "/client/assets.js";
import { find, setText } from "/client/dom.js";
import { Painter } from "/client/render/painter.js";
import { radiusOf, Scene, teamColor } from "/client/render/scene.js";
import { isSpriteFile } from "/client/render/sprites.js";
import { drawShapes } from "../shapes.js";

/** In pixels: how near a click must be to an actor, and how far a press may move and still be a click. */
const PICK_REACH = 8;
const DRAG_START = 4;

export class WorldMap {
  /** @type {World | undefined} */
  #world;
  #view = { Selected: 0, ViewAs: 0 };
  /** The map frames the whole world until the designer moves it. */
  #fits = true;
  /** A player's page warns of missing art, so this one need not. */
  #assets = new Assets({ bases: ["/"], warn: () => {} });
  /** @type {MapView | null} */
  #map = null;
  #lacksArt = false;
  #painter;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(id: number) => void} select
   */
  constructor(canvas, select) {
    const scene = (this.scene = new Scene(canvas));
    this.#painter = new Painter(scene, this.#assets);
    canvas.onpointerdown = (press) => {
      const grabbed = scene.placeOf(press);
      let dragged = false;
      canvas.setPointerCapture(press.pointerId);
      canvas.onpointermove = (move) => {
        dragged ||= Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) > DRAG_START;
        if (dragged) this.#hold(grabbed, move);
      };
      canvas.onpointerup = canvas.onpointercancel = () => {
        canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
        if (!dragged) select(this.#actorAt(grabbed)?.ID ?? 0);
      };
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      const under = scene.placeOf(event);
      scene.scale = Math.max(0.02, Math.min(300, scene.scale * Math.exp(-event.deltaY / 600)));
      this.#hold(under, event);
    };
  }

  /**
   * @param {World} world
   * @param {{Selected: number, ViewAs: number, ArtVersion: string}} view
   */
  show(world, view) {
    [this.#world, this.#view] = [world, view];
    if (world.Art) {
      view.ArtVersion = world.Art.Version;
      this.#lacksArt = world.Art.Missing;
      this.#map = world.Art.Missing ? null : world.Art.Map;
      // The game's stylesheet and fonts are not for this page.
      this.#assets.setManifest(Object.fromEntries(Object.entries(world.Art.Assets ?? {}).filter(([path]) => isSpriteFile(path))));
    }
    // With no images, sprites and walls are drawn as their plain shapes.
    if (this.#lacksArt) for (const visual of world.Actors.flatMap((actor) => actor.Visuals ?? [])) Object.assign(visual, { Sprite: undefined, InMapArt: false });
    this.#draw();
  }

  fit() {
    this.#fits = true;
  }

  /**
   * Moves the map so that a place is under the pointer.
   * @param {Vector} place
   * @param {MouseEvent} pointer
   */
  #hold(place, pointer) {
    const under = this.scene.placeOf(pointer);
    this.scene.x += place.X - under.X;
    this.scene.y += place.Y - under.Y;
    this.#fits = false;
    this.#draw();
  }

  /**
   * Returns the smallest actor at a place, so that a floor does not hide what stands on it.
   * @param {Vector} place
   */
  #actorAt(place) {
    const slack = PICK_REACH / this.scene.scale;
    /** @param {Actor} actor */
    const covers = (actor) =>
      actor.Visuals?.some(({ Location, Size, Yaw }) => {
        const [x, y, cos, sin] = [place.X - Location.X, place.Y - Location.Y, Math.cos((Yaw * Math.PI) / 180), Math.sin((Yaw * Math.PI) / 180)];
        return Math.abs(x * cos + y * sin) < Size.X / 2 + slack && Math.abs(y * cos - x * sin) < Size.Y / 2 + slack;
      }) || Math.hypot(place.X - actor.Location.X, place.Y - actor.Location.Y) < slack;
    return this.#world?.Actors.filter((actor) => isPlaced(actor) && covers(actor)).sort((a, b) => radiusOf(a) - radiusOf(b))[0];
  }

  /** @param {Actor[]} actors */
  #frame(actors) {
    const map = this.#map?.Art && this.#map;
    let [left, top, right, bottom] = map ? [map.Min.X, map.Min.Y, map.Max.X, map.Max.Y] : [Infinity, Infinity, -Infinity, -Infinity];
    for (const { Location, Visuals } of actors) {
      const [x, y] = [(Visuals?.[0]?.Size.X ?? 0) / 2, (Visuals?.[0]?.Size.Y ?? 0) / 2];
      [left, right] = [Math.min(left, Location.X - x), Math.max(right, Location.X + x)];
      [top, bottom] = [Math.min(top, Location.Y - y), Math.max(bottom, Location.Y + y)];
    }
    if (left > right) return;
    const { scene } = this;
    [scene.x, scene.y] = [(left + right) / 2, (top + bottom) / 2];
    scene.scale = Math.max(0.02, 0.86 * Math.min(scene.width / Math.max(20, right - left), scene.height / Math.max(20, bottom - top)));
  }

  /** @param {number} radius */
  #ringHint(radius) {
    return radius * this.scene.scale < this.scene.width ? "(dashed)" : "(zoom out to see it)";
  }

  #draw() {
    if (!this.#world) return;
    const { scene } = this;
    const { Time, Actors, Players, TileObjects, Shapes } = this.#world;
    const placed = Actors.filter(isPlaced);
    if (this.#fits) this.#frame(placed);
    this.#painter.draw({ Time, Map: this.#map, TileObjects, Actors: placed }, (actor) => (actor.Withheld ? 0.2 : 1));
    for (const actor of placed) if (!actor.Visuals?.length) scene.ring(actor.Location, 3 / scene.scale, `${teamColor(actor.Team)}a0`);
    drawShapes(scene.canvas, Shapes ?? [], (location) => scene.pointOf(location));

    const selected = Actors.find((actor) => actor.ID === this.#view.Selected);
    if (selected && isPlaced(selected)) scene.ring(selected.Location, radiusOf(selected) + 6 / scene.scale, "#ffffff", { width: 2 });
    if (selected?.Withheld) return setText(find("span", "legend"), `${selected.Name} is withheld, since ${selected.Withheld}`);
    if (selected?.Range) {
      scene.ring(selected.Location, selected.Range, "#ffc857", { dashed: true });
      return setText(find("span", "legend"), `${selected.Name} is sent to players within ${selected.Range} m ${this.#ringHint(selected.Range)}`);
    }
    const ranges = [...new Set(placed.flatMap((actor) => actor.Range ?? []))].sort((a, b) => a - b).slice(0, 4);
    const eyes = Players.filter(({ ID }) => !this.#view.ViewAs || ID === this.#view.ViewAs).flatMap(({ ViewTarget }) => placed.find(({ ID }) => ID === ViewTarget) ?? []);
    for (const eye of eyes) for (const range of ranges) scene.ring(eye.Location, range, `${teamColor(eye.Team)}90`, { dashed: true });
    setText(find("span", "legend"), eyes.length && ranges.length ? `Players are sent actors within ${ranges.join(" m, ")} m ${this.#ringHint(ranges[0])}` : "Drag to move, scroll to zoom, click to inspect");
  }
}

/**
 * GameModes, controllers and the like have nothing to draw and stay at the origin.
 * @param {Actor} actor
 */
function isPlaced({ Visuals, Location }) {
  return Boolean(Visuals?.length || Location.X || Location.Y);
}
