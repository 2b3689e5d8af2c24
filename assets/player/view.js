// The view at a time. src/asset/camera.rs does the same sums, in a right-handed world.

import { moved, polar, poseAt, valueAt } from "./motion.js";
/** @import { CameraData } from "./scene.js" */

/** @typedef {ReturnType<typeof viewAt>} View */

const STEEPEST = Math.PI / 2 - 1e-3;
const DEGREES = 180 / Math.PI;

/**
 * @param {DOMMatrix} matrix
 * @param {number[]} vector
 * @param {number} w 0 for a direction.
 */
export function transformed(matrix, [x, y, z], w = 1) {
  const point = matrix.transformPoint({ x, y, z, w });
  return [point.x, point.y, point.z];
}

/**
 * @param {number[]} from
 * @param {number[]} to
 */
export function distanceBetween(from, to) {
  return Math.hypot(...moved(to, from, -1));
}

/**
 * An object scaled flat has no inverse, and gets the identity.
 * @param {DOMMatrix} matrix
 */
export function inverse(matrix) {
  const inverted = matrix.inverse();
  return Number.isNaN(inverted.m11) ? new DOMMatrix() : inverted;
}

/**
 * @param {number} yaw
 * @param {number} pitch
 */
function facing(yaw, pitch) {
  const level = Math.min(Math.max(pitch, -STEEPEST), STEEPEST);
  return new DOMMatrix().rotate(0, yaw * DEGREES, 0).rotate(-level * DEGREES, 0, 0);
}

/**
 * The least distance from its centre at which every corner of a box is in the picture.
 * @param {number[]} size
 * @param {DOMMatrix} toView
 * @param {number[]} slopes Of the picture's side and its top.
 */
function distanceToFit(size, toView, slopes) {
  const needed = Array.from({ length: 8 }, (_, bits) => {
    const [x, y, z] = transformed(toView, size.map((side, axis) => side * (((bits >> axis) & 1) - 0.5)));
    return z + Math.max(Math.abs(x) / slopes[0], Math.abs(y) / slopes[1]);
  });
  return Math.max(0, ...needed);
}

/**
 * @param {CameraData} camera
 * @param {number} time
 * @param {number} windowAspect
 */
export function viewAt(camera, time, windowAspect) {
  const { motion, orbit, aspect } = camera;
  const mirror = new DOMMatrix().scale(1, 1, camera.leftHanded ? -1 : 1);
  const centre = transformed(mirror, camera.centre);
  const pose = poseAt(motion, time);
  const [yaw, pitch, length] = polar(transformed(mirror, pose ? moved(pose.eye, pose.target, -1) : camera.direction));
  const half = Math.tan(valueAt(motion.fov, time)[0] / DEGREES / 2);
  const slopes = [aspect, 1].map((side) => (side * half) / camera.margin);
  const isPosed = pose && !orbit.framed;
  const unit = (isPosed ? length : distanceToFit(camera.size, facing(yaw, pitch).inverse(), slopes)) || 1;
  const target = moved(isPosed ? transformed(mirror, pose.target) : centre, orbit.shift, unit);
  const rotation = facing(yaw + orbit.yaw + valueAt(motion.turn, time)[0] / DEGREES, pitch + orbit.pitch);
  const distance = unit * 2 ** orbit.away;
  const eye = moved(target, transformed(rotation, [0, 0, 1]), distance);
  const reach = distanceBetween(eye, centre) + Math.hypot(...camera.size) / 2 + distance;
  const [near, far] = camera.clip ?? [distance / 100, reach * 100];
  // A wider window sees more. In a narrower one, a camera that frames its meshes keeps them in view.
  const height = half * (pose ? 1 : Math.max(1, aspect / windowAspect));
  const [scale, shift] = [far + near, 2 * far * near].map((it) => it / (near - far));
  const projection = [1 / height / windowAspect, 0, 0, 0, 0, 1 / height, 0, 0, 0, 0, scale, -1, 0, 0, shift, 0];
  return {
    view: new DOMMatrix().translate(...eye).multiply(rotation).inverse().multiply(mirror),
    projection: new DOMMatrix(projection),
    eye: transformed(mirror, eye),
    target: transformed(mirror, target),
    near,
    far,
  };
}
