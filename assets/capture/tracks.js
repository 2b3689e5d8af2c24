// Follows the uniforms of the captured draws through the frames after them.

import { readContent } from "./buffers.js";
import { numberOf } from "./context.js";
import { widthOf } from "./programs.js";

/** @import { Context } from "./context.js" */
/** @import { Frame } from "./log.js" */
/** @import { Draw } from "./operations.js" */
/** @import { Member } from "./programs.js" */

/** All tracks together. */
const MOST_TRACK_BYTES = 128 << 20;

/**
 * @param {Context} context
 * @param {Draw} draw
 * @param {Member} member
 */
function readMember(context, draw, member) {
  const { rows, columns, count, arrayStride, matrixStride, byRow, scalar } = member;
  const block = draw.blocks[member.block];
  if (!block) return Array(widthOf(member) * count).fill(0);
  const length = (count - 1) * arrayStride + Math.max(16, 4 * matrixStride);
  const { buffer } = readContent(context, block.content, block.range.offset + member.offset, length);
  const words = new (scalar === "Float" ? Float32Array : scalar === "Int" ? Int32Array : Uint32Array)(buffer);
  const values = [];
  for (let element = 0; element < count; element++) {
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) {
        const within = byRow && columns > 1 ? row * matrixStride + column * 4 : column * matrixStride + row * 4;
        const word = words[(element * arrayStride + within) / 4];
        values.push(scalar === "Bool" ? Number(word !== 0) : word);
      }
    }
  }
  return values;
}

/**
 * The values of a draw's uniforms, and then those of its blocks' members.
 * @param {Context} context
 * @param {Draw} draw
 * @returns {number[][]}
 */
export function uniformValues(context, draw) {
  return [...draw.values, ...draw.interface.members.map((it) => readMember(context, draw, it))];
}

/** Libraries sort and skip objects from frame to frame, so a draw is known by what it draws. @param {Draw} draw */
export function identityOf(draw) {
  const arrays = draw.attributes.flat().map((it) => ("pointer" in it && !it.content.output ? it.pointer.buffer : null));
  const pictures = draw.textures.map(({ surface }) => (surface && !surface.writer ? surface.texture : null));
  return [draw.program, ...arrays, ...pictures].map((it) => it && numberOf(it)).join();
}

/**
 * @template Key
 * @param {Draw[]} draws
 * @param {(draw: Draw) => Key} keyOf
 */
export function groupDraws(draws, keyOf) {
  /** @type {Map<Key, Draw[]>} */
  const groups = new Map();
  for (const draw of draws) {
    const key = keyOf(draw);
    const group = groups.get(key) ?? [];
    group.push(draw);
    groups.set(key, group);
  }
  return groups;
}

/** @param {Frame} frame */
const drawsOf = (frame) => frame.operations.flatMap((it) => it.draw ?? []);

export class Tracks {
  /** Frames so far, with the captured one. */
  length = 1;
  /** By draw and uniform, for those that have changed. A frame that did not draw it holds NaN. @type {Map<Draw, Float32Array[]>} */
  byDraw = new Map();
  /** Draws whose vertices the page went on changing. @type {Set<Draw>} */
  reshaped = new Set();
  /** Draws whose textures it went on uploading. @type {Set<Draw>} */
  repainted = new Set();
  isFull = false;
  #bytes = 0;
  /** For each draw, its first values and the frames that drew it. @type {Map<Draw, {first: number[][], frames: number[]}>} */
  #followed = new Map();
  #context;
  #capacity;
  #byIdentity;
  #byProgram;

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Draw[]} draws Those of its draws that are followed
   * @param {number} capacity In frames
   */
  constructor(context, frame, draws, capacity) {
    this.#context = context;
    this.#capacity = capacity;
    this.#byIdentity = groupDraws(drawsOf(frame), identityOf);
    this.#byProgram = groupDraws(drawsOf(frame), (it) => it.program);
    for (const draw of draws) this.#followed.set(draw, { first: uniformValues(context, draw), frames: [0] });
  }

  /** @param {Frame | null} frame Null for a step in which the page drew nothing */
  add(frame) {
    const draws = frame ? drawsOf(frame) : [];
    /** @type {Map<Draw, Draw>} */
    const later = new Map();
    // A page that makes new buffers in each frame is followed by the order of its draws.
    for (const [program, group] of groupDraws(draws, (it) => it.program)) {
      const captured = this.#byProgram.get(program);
      const areNew = captured?.length === group.length && !group.some((it) => this.#byIdentity.has(identityOf(it)));
      if (areNew) captured.forEach((draw, at) => later.set(draw, group[at]));
    }
    for (const [identity, group] of groupDraws(draws, identityOf)) {
      this.#byIdentity.get(identity)?.forEach((draw, at) => group[at] && later.set(draw, group[at]));
    }
    for (const [draw, now] of later) this.#follow(draw, now);
    this.length++;
  }

  /**
   * @param {Draw} draw
   * @param {Draw} now
   */
  #follow(draw, now) {
    const followed = this.#followed.get(draw);
    if (!followed) return;
    const tracks = this.byDraw.get(draw) ?? [];
    this.byDraw.set(draw, tracks);
    for (const [index, values] of uniformValues(this.#context, now).entries()) {
      const first = followed.first[index];
      if (!tracks[index]) {
        const isSame = values === first || values.every((it, at) => Object.is(it, first[at]));
        if (isSame || draw.interface.uniforms[index]?.target || !this.#reserve(values.length)) continue;
        tracks[index] = new Float32Array(this.#capacity * values.length).fill(NaN);
        for (const frame of followed.frames) tracks[index].set(first, frame * values.length);
      }
      tracks[index].set(values, this.length * values.length);
    }
    followed.frames.push(this.length);
    this.#noticeUploads(draw, now);
  }

  /** @param {number} width */
  #reserve(width) {
    const bytes = 4 * width * this.#capacity;
    if (this.#bytes + bytes > MOST_TRACK_BYTES) this.isFull = true;
    else this.#bytes += bytes;
    return !this.isFull;
  }

  /**
   * @param {Draw} draw
   * @param {Draw} now
   */
  #noticeUploads(draw, now) {
    const before = draw.attributes.flat();
    const differs = now.attributes.flat().some((it, at) => {
      const old = before[at];
      return "content" in it && "content" in old && !it.content.output && !this.#isAlike(it.content, old.content);
    });
    if (differs) this.reshaped.add(draw);
    if (now.textures.some(({ surface }, at) => surface && !surface.writer && surface !== draw.textures[at].surface)) {
      this.repainted.add(draw);
    }
  }

  /**
   * Many pages upload the same small quad in each frame.
   * @param {import("./buffers.js").Content} one
   * @param {import("./buffers.js").Content} other
   */
  #isAlike(one, other) {
    if (one === other) return true;
    if (one.length !== other.length || one.length > 256) return false;
    const [first, second] = [one, other].map((it) => readContent(this.#context, it, 0, it.length));
    return first.every((byte, at) => byte === second[at]);
  }
}
