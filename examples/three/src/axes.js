// The game has Z up and is left-handed; three has y up and is right-handed. Swapping two axes mends both.

/** @import { Vector } from "../../../host/internal/web/page/client/types.js" */
import { Vector3 } from "three";

export const RADIANS = Math.PI / 180;

/** @param {Vector} vector */
export const toThree = ({ X, Y, Z }) => new Vector3(X, Z, Y);

/** @param {Vector3} vector */
export const toGame = ({ x, y, z }) => ({ X: x, Y: z, Z: y });
