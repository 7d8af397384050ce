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
        if (visual.Shape === "None") continue;
        gone.delete(visual);
        const mesh = this.#meshes.get(visual) ?? this.#add(visual);
        mesh.position.copy(toThree(visual.Location));
        if (!visual.Points) mesh.rotation.y = -visual.Yaw * RADIANS;
        mesh.material.color.set(visual.Color || TEAM_COLORS[actor.Team % TEAM_COLORS.length]);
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
    const mesh = new THREE.Mesh(GEOMETRIES[visual.Shape] ?? prismOf(visual), material);
    if (!visual.Points) mesh.scale.copy(toThree(visual.Size));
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

/**
 * Raises the outline of a broken piece, whose corners are given in the world.
 * @param {Visual} visual
 */
function prismOf({ Points = [], Location, Size }) {
  const outline = new THREE.Shape(Points.map(({ X, Y }) => new THREE.Vector2(X - Location.X, Y - Location.Y)));
  return new THREE.ExtrudeGeometry(outline, { depth: Size.Z, bevelEnabled: false }).rotateX(Math.PI / 2).translate(0, Size.Z / 2, 0);
}
