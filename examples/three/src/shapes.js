// Keeps one mesh in the scene for each visual on the screen.

/** @import { Screen, Visual } from "../../../host/internal/web/page/client/types.js" */
/** @typedef {THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>} Mesh */
import * as THREE from "three";
import { RADIANS, toThree } from "./axes.js";

const TEAM_COLORS = ["#b9b2a5", "#ff5d68", "#4da3ff"];
/** In metres. The player's own pawn is left out when the camera is this near to it, as in the first person. */
const TOO_NEAR = 1;

/** Each is one metre across, and is scaled to its visual's Size. @type {Record<string, THREE.BufferGeometry | undefined>} */
const GEOMETRIES = {
  Box: new THREE.BoxGeometry(),
  Circle: new THREE.SphereGeometry(0.5),
  Ring: new THREE.TorusGeometry(0.5, 0.02).rotateX(Math.PI / 2),
  Triangle: new THREE.ConeGeometry(0.5, 1).rotateZ(-Math.PI / 2),
};

/**
 * What stands in for each of the arena's sprites, in metres. One with no colour has its team's.
 * @type {Record<string, {geometry: THREE.BufferGeometry, color?: string} | undefined>}
 */
const MODELS = {
  "hero.png": { geometry: new THREE.CapsuleGeometry(0.4, 0.6).translate(0, 0.25, 0) },
  "gun.png": { geometry: new THREE.BoxGeometry(0.6, 0.15, 0.15).translate(0, 0.2, 0), color: "#3a3f4a" },
  "bullet.png": { geometry: new THREE.SphereGeometry(0.1), color: "#ffe14d" },
  "grenade.png": { geometry: new THREE.IcosahedronGeometry(0.2), color: "#2f6b3a" },
  "medkit.png": { geometry: new THREE.OctahedronGeometry(0.35), color: "#5cf08a" },
  "ammo.png": { geometry: new THREE.BoxGeometry(0.5, 0.3, 0.35), color: "#e0a030" },
};
const WOOD = "#a9743f";

export class Shapes {
  #scene;
  /** A visual stays the same object until its look changes, so it serves as the key. @type {Map<Visual, Mesh>} */
  #meshes = new Map();

  /** @param {THREE.Scene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /** @param {Screen} screen */
  show({ Actors, Camera, Pawn }) {
    const gone = new Set(this.#meshes.keys());
    for (const actor of Actors) {
      if (actor.ID === Pawn && toThree(actor.Location).distanceTo(toThree(Camera.Location)) < TOO_NEAR) continue;
      for (const visual of actor.Visuals ?? []) {
        if (visual.Shape === "None" || visual.Size.Z === 0) continue;
        gone.delete(visual);
        const mesh = this.#meshes.get(visual) ?? this.#add(visual);
        mesh.position.copy(toThree(visual.Location));
        if (!visual.Points) mesh.rotation.y = -visual.Yaw * RADIANS;
        mesh.material.color.set(colorOf(visual) || TEAM_COLORS[actor.Team % TEAM_COLORS.length]);
      }
    }
    for (const visual of gone) this.#remove(visual);
  }

  dispose() {
    for (const visual of this.#meshes.keys()) this.#remove(visual);
  }

  /** @param {Visual} visual */
  #add(visual) {
    const material = new THREE.MeshLambertMaterial({ opacity: visual.Opacity, transparent: visual.Opacity < 1 });
    const model = MODELS[visual.Sprite ?? ""];
    const mesh = new THREE.Mesh(model?.geometry ?? GEOMETRIES[visual.Shape] ?? prismOf(visual), material);
    if (!model && !visual.Points) mesh.scale.copy(toThree(visual.Size));
    this.#meshes.set(visual, mesh);
    this.#scene.add(mesh);
    return mesh;
  }

  /** @param {Visual} visual */
  #remove(visual) {
    const mesh = /** @type {Mesh} */ (this.#meshes.get(visual));
    this.#meshes.delete(visual);
    this.#scene.remove(mesh);
    mesh.material.dispose();
    if (visual.Points) mesh.geometry.dispose();
  }
}

/** @param {Visual} visual */
const colorOf = ({ Sprite = "", Color }) => (Sprite === "crate.png" ? WOOD : (MODELS[Sprite]?.color ?? Color));

/**
 * Raises the outline of a broken piece, whose corners are given in the world.
 * @param {Visual} visual
 */
function prismOf({ Points = [], Location, Size }) {
  const outline = new THREE.Shape(Points.map(({ X, Y }) => new THREE.Vector2(X - Location.X, Y - Location.Y)));
  return new THREE.ExtrudeGeometry(outline, { depth: Size.Z, bevelEnabled: false }).rotateX(Math.PI / 2).translate(0, Size.Z / 2, 0);
}
