// Draws a gamehost game in 3D. docs/renderers.md describes the interface.

/** @import { Renderer, Screen } from "../../../host/internal/web/page/client/types.js" */
import * as THREE from "three";
import { RADIANS, toGame, toThree } from "./axes.js";
import { Shapes } from "./shapes.js";

const SKY = "#9cc8ee";
/** The arena's actors have their centres at Z = 0, so the floor is half a hero below that. */
const FLOOR = -0.45;
/** In metres: where the cursor points when it is above the horizon. */
const FARTHEST_AIM = 30;

/**
 * @param {{root: HTMLElement}} page
 * @returns {Renderer}
 */
export function createRenderer({ root }) {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  const canvas = root.appendChild(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(90, 1, 0.1, 200);
  const scene = createScene();
  const shapes = new Shapes(scene);
  const ray = new THREE.Raycaster();
  const floor = new THREE.Plane(new THREE.Vector3(0, 1, 0), -FLOOR);
  const size = new THREE.Vector2();

  return {
    draw(screen) {
      const { clientWidth: width, clientHeight: height } = root;
      if (renderer.getSize(size).x !== width || size.y !== height) renderer.setSize(width, height);
      placeCamera(camera, screen, width / height);
      shapes.show(screen);
      renderer.render(scene, camera);
    },
    toWorld(clientX, clientY) {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      ray.setFromCamera(new THREE.Vector2(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2), camera);
      const distance = Math.min(ray.ray.distanceToPlane(floor) ?? Infinity, FARTHEST_AIM);
      return toGame(ray.ray.at(distance, new THREE.Vector3()));
    },
    toPage(location) {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const { x, y, z } = toThree(location).project(camera);
      return Math.abs(z) <= 1 ? { x: left + ((x + 1) / 2) * width, y: top + ((1 - y) / 2) * height } : undefined;
    },
    dispose() {
      shapes.dispose();
      renderer.dispose();
      // A browser allows only a few contexts, and each hot reload of this file makes one.
      renderer.forceContextLoss();
      canvas.remove();
    },
  };
}

function createScene() {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(SKY);
  scene.fog = new THREE.Fog(SKY, 25, 70);
  const sun = new THREE.DirectionalLight("white", 1.8);
  sun.position.set(2, 5, 3);
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(200, 200).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial({ color: "#6f8f5c" }));
  const grid = new THREE.GridHelper(200, 200, "#5d7a4d", "#5d7a4d");
  ground.position.y = FLOOR - 0.01;
  grid.position.y = FLOOR;
  return scene.add(new THREE.HemisphereLight("white", "#555566", 1.6), sun, ground, grid);
}

/**
 * @param {THREE.PerspectiveCamera} camera
 * @param {Screen} screen
 * @param {number} aspect
 */
function placeCamera(camera, { Camera: { Location, Rotation, FieldOfView } }, aspect) {
  camera.position.copy(toThree(Location));
  // three's camera looks along -z, which is a yaw of -90.
  camera.rotation.set(Rotation.Pitch * RADIANS, -(Rotation.Yaw + 90) * RADIANS, -Rotation.Roll * RADIANS, "YXZ");
  // The game's field of view spans the shorter side of the window, and three's spans its height.
  camera.fov = (2 * Math.atan(Math.tan((FieldOfView * RADIANS) / 2) / Math.min(aspect, 1))) / RADIANS;
  camera.aspect = aspect;
  camera.updateProjectionMatrix();
}
