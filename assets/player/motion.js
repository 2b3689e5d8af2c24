// Values at a time, by their keys. src/plan/curve.rs and src/plan/motion.rs do the same sums.

/** @import { CameraMotion, Curve, Key, PlaceMotion } from "./scene.js" */

/** @type {Record<Key["ease"], (share: number) => number>} */
const EASINGS = {
  Linear: (share) => share,
  In: (share) => share * share,
  Out: (share) => share * (2 - share),
  InOut: (share) => share * share * (3 - 2 * share),
  Hold: () => 0,
};

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
function mix(from, to, share) {
  return from.map((number, at) => number + (to[at] - number) * share);
}

/**
 * @param {number[]} from
 * @param {number[]} way
 * @param {number} times
 */
export function moved(from, way, times = 1) {
  return from.map((number, at) => number + way[at] * times);
}

/**
 * The keys before and after a time, and the share of the way from one to the other.
 * @param {Curve} curve
 * @param {number} time
 */
function segment({ keys, loops }, time) {
  const [first, last] = [keys[0].time, keys[keys.length - 1].time];
  const local = loops && time > last && first < last ? first + ((time - first) % (last - first)) : time;
  const next = keys.findIndex((key) => key.time > local);
  if (next <= 0) {
    const end = keys[next === 0 ? 0 : keys.length - 1];
    return { from: end, to: end, share: 0 };
  }
  const [from, to] = [keys[next - 1], keys[next]];
  return { from, to, share: EASINGS[from.ease]((local - from.time) / (to.time - from.time)) };
}

/**
 * @param {Curve} curve
 * @param {number} time
 */
export function valueAt(curve, time) {
  const { from, to, share } = segment(curve, time);
  const value = mix(from.value, to.value, share);
  return curve.whole ? value.map(Math.round) : value;
}

/**
 * @param {PlaceMotion} place
 * @param {number} time
 */
export function transformAt({ position, rotation, scale }, time) {
  const [x, y, z] = valueAt(rotation, time);
  const turned = new DOMMatrix().translate(...valueAt(position, time)).rotate(x, 0, 0).rotate(0, y, 0).rotate(0, 0, z);
  return turned.scale(...valueAt(scale, time));
}

/**
 * The yaw, the pitch and the length of a vector.
 * @param {number[]} vector
 */
export function polar([x, y, z]) {
  // Adding 0 turns -0 into 0, which keeps a view from straight above upright.
  return [Math.atan2(x, z + 0), Math.atan2(y, Math.hypot(x, z)), Math.hypot(x, y, z)];
}

/**
 * The eye and the point that it looks at, if the camera has them.
 * @param {CameraMotion} camera
 * @param {number} time
 */
export function poseAt({ pose, arc }, time) {
  if (!pose) return null;
  const target = valueAt(pose[1], time);
  const { from, to, share } = segment(pose[0], time);
  if (!arc || from === to) return { eye: valueAt(pose[0], time), target };
  const [start, end] = [from, to].map((key) => polar(moved(key.value, valueAt(pose[1], key.time), -1)));
  end[0] -= 2 * Math.PI * Math.round((end[0] - start[0]) / (2 * Math.PI));
  const [yaw, pitch, length] = mix(start, end, share);
  const way = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  return { eye: moved(target, way, length), target };
}
