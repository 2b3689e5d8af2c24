// A model's animation, as src/asset/rig.rs plays it.

import { decode } from "./textures.js";
import { inverse } from "./view.js";

/**
 * @typedef {object} RigData
 * @property {RigNode[]} nodes Each comes after its parent.
 * @property {{joints: number[], inverse_binds: number[][]}[]} skins
 * @property {ChannelData[]} channels
 * @property {DeformedData[]} deformed
 * @property {{speed: number, start: number, repeat: boolean}} playback
 */

/**
 * @typedef {object} RigNode
 * @property {number | null} parent
 * @property {{translation: number[], rotation: number[], scale: number[]}} transform
 * @property {number[] | null} matrix In the place of the transform.
 * @property {number[]} weights
 */

/**
 * @typedef {object} ChannelData
 * @property {number} node
 * @property {"translation" | "rotation" | "scale" | "weights"} property
 * @property {"step" | "linear" | "cubic"} interpolation
 * @property {number} duration
 * @property {number} width
 * @property {number} times A blob.
 * @property {number} values A blob.
 */

/** @typedef {"positions" | "normals" | "tangents"} Column */

/**
 * A run of vertices.
 * @typedef {object} DeformedData
 * @property {number} first
 * @property {number} node
 * @property {number | null} skin
 * @property {boolean} faceted Each three vertices are a face, and have its normal.
 * @property {Record<Column, number>} rest Blobs.
 * @property {({index: number} & Record<Column, number>)[]} targets Blobs of a vertex and its offset, again and again.
 * @property {number} perVertex
 * @property {number} influences A blob of a joint and its weight, so many times for each vertex.
 */

/**
 * By the shorter way.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
function slerp(from, to, share) {
  const cosine = from.reduce((sum, number, at) => sum + number * to[at], 0);
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  const weight = (/** @type {number} */ part) => (angle < 1e-4 ? part : Math.sin(part * angle) / Math.sin(angle));
  return from.map((number, at) => weight(1 - share) * number + weight(share) * (cosine < 0 ? -to[at] : to[at]));
}

/**
 * @param {ChannelData} channel
 * @param {Float32Array} times
 * @param {Float32Array} values
 * @param {number} time
 */
function channelValue({ property, interpolation, width }, times, values, time) {
  const element = (/** @type {number} */ index) => Array.from(values.subarray(index * width, (index + 1) * width));
  const key = (/** @type {number} */ index) => element(interpolation === "cubic" ? 3 * index + 1 : index);
  const next = times.findLastIndex((moment) => moment <= time) + 1;
  if (next === 0 || next === times.length || interpolation === "step") return key(Math.max(next - 1, 0));
  const [from, to] = [key(next - 1), key(next)];
  const span = times[next] - times[next - 1];
  const t = (time - times[next - 1]) / span;
  if (interpolation === "cubic") {
    const [leaving, arriving] = [element(3 * next - 1), element(3 * next)];
    const slopes = (/** @type {number} */ at) => span * t * (1 - t) * ((1 - t) * leaving[at] - t * arriving[at]);
    return from.map((number, at) => number + (to[at] - number) * t * t * (3 - 2 * t) + slopes(at));
  }
  return property === "rotation" ? slerp(from, to, t) : from.map((number, at) => number + (to[at] - number) * t);
}

/** @param {RigNode["transform"]} transform */
function nodeMatrix({ translation, rotation: [x, y, z, w], scale }) {
  const degrees = (360 / Math.PI) * Math.atan2(Math.hypot(x, y, z), w);
  return new DOMMatrix().translateSelf(...translation).rotateAxisAngleSelf(x, y, z, degrees).scaleSelf(...scale);
}

/**
 * @param {Float32Array} positions
 * @param {Float32Array} normals
 */
function faceNormals(positions, normals) {
  for (let face = 0; face < positions.length; face += 9) {
    const [u, v] = [3, 6].map((corner) => [0, 1, 2].map((at) => positions[face + corner + at] - positions[face + at]));
    const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    const length = Math.hypot(...normal) || 1;
    for (let at = 0; at < 9; at++) normals[face + at] = normal[at % 3] / length;
  }
}

/**
 * @param {Float32Array} numbers
 * @param {number} width Of each vertex.
 * @param {number} w 1 for points, and 0 for directions.
 * @param {{joints: Float32Array[], influences: Float32Array, perVertex: number}} skin
 */
function skinVertices(numbers, width, w, { joints, influences, perVertex }) {
  for (let at = 0, pair = 0; at < numbers.length; at += width) {
    const [x, y, z] = [numbers[at], numbers[at + 1], numbers[at + 2]];
    numbers.fill(0, at, at + 3);
    for (const end = pair + 2 * perVertex; pair < end; pair += 2) {
      const weight = influences[pair + 1];
      const m = joints[influences[pair]];
      for (let row = 0; weight !== 0 && row < 3; row++) {
        numbers[at + row] += weight * (m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w);
      }
    }
  }
}

export class Rig {
  /**
   * @param {RigData} data
   * @param {string[]} blobs
   */
  constructor(data, blobs) {
    this.data = data;
    this.blobs = blobs;
    /** @type {Float32Array[]} */
    this.decoded = [];
    this.nodes = structuredClone(data.nodes);
    /** @type {DOMMatrix[]} Of each node, within the model. */
    this.places = [];
  }

  /** @param {number} blob */
  #floats(blob) {
    return (this.decoded[blob] ??= new Float32Array(decode(this.blobs[blob])));
  }

  /** @param {number} clock */
  goTo(clock) {
    const { speed, start, repeat } = this.data.playback;
    const time = start + speed * clock;
    for (const channel of this.data.channels) {
      const { node, property, duration, times, values } = channel;
      const within = repeat && duration > 0 ? time - duration * Math.floor(time / duration) : time;
      const value = channelValue(channel, this.#floats(times), this.#floats(values), Math.fround(within));
      if (property === "weights") this.nodes[node].weights = value;
      else this.nodes[node].transform[property] = value;
    }
    this.nodes.forEach(({ parent, transform, matrix }, index) => {
      const own = matrix ? new DOMMatrix(matrix) : nodeMatrix(transform);
      this.places[index] = parent === null ? own : this.places[parent].multiply(own);
    });
  }

  /**
   * One attribute of a run of vertices, as it is now.
   * @param {DeformedData} run
   * @param {Column} column
   * @returns {Float32Array}
   */
  posed(run, column) {
    const { node, skin, faceted, rest, targets, perVertex } = run;
    const width = column === "tangents" ? 4 : 3;
    const numbers = this.#floats(rest[column]).slice();
    if (faceted && column === "normals") {
      faceNormals(this.posed(run, "positions"), numbers);
      return numbers;
    }
    for (const target of targets) {
      const weight = this.nodes[node].weights[target.index];
      const offsets = this.#floats(target[column]);
      for (let at = 0; weight && at < offsets.length; at += 4) {
        for (let axis = 0; axis < 3; axis++) numbers[width * offsets[at] + axis] += weight * offsets[at + 1 + axis];
      }
    }
    if (skin !== null) {
      const { joints, inverse_binds: unbinds } = this.data.skins[skin];
      const intoNode = inverse(this.places[node]);
      const matrices = joints.map((joint, at) => {
        return intoNode.multiply(this.places[joint]).multiplySelf(new DOMMatrix(unbinds[at])).toFloat32Array();
      });
      const influences = this.#floats(run.influences);
      skinVertices(numbers, width, Number(column === "positions"), { joints: matrices, influences, perVertex });
    }
    for (let at = 0; column !== "positions" && at < numbers.length; at += width) {
      const length = Math.hypot(numbers[at], numbers[at + 1], numbers[at + 2]) || 1;
      for (let axis = 0; axis < 3; axis++) numbers[at + axis] /= length;
    }
    return numbers;
  }
}
