// Tells which of the captured objects a later draw is. WebGL has no objects, and libraries sort and skip their draws,
// so a draw is known by what it draws and by the values that set it apart.

import { numberOf } from "./context.js";
import { groupDraws, identityOf } from "./tracks.js";

/** @import { Frame } from "./log.js" */
/** @import { Draw } from "./operations.js" */
/** @import { Program } from "./programs.js" */
/** @import { Tracks } from "./tracks.js" */

/** What is kept of a captured draw. @typedef {{id: number, identity: string, values: number[][]}} Likeness */

/**
 * One program's draws in a captured frame.
 * @typedef {object} Lineup
 * @property {Likeness[]} objects
 * @property {Set<number>} moving The uniforms that changed while they were recorded
 */

/** Unlike other matrices, these stay when the camera moves. */
const MODEL_MATRIX = /^(u_?)?(model|world)(matrix)?$/i;

/** Another document's ids lie elsewhere, so that an edit that was meant for it reaches nothing here. */
const FIRST_ID = crypto.getRandomValues(new Uint32Array(1))[0] * 2 ** 20;

/** @param {Program | Draw} it */
export const idOf = (it) => FIRST_ID + numberOf(it);

/**
 * @param {Frame} frame
 * @param {Tracks} tracks
 * @returns {Lineup[]}
 */
export function lineupsOf(frame, tracks) {
  const all = frame.operations.flatMap((it) => it.draw ?? []);
  return Array.from(groupDraws(all, (it) => it.program).values(), (draws) => ({
    objects: draws.map((draw) => ({ id: idOf(draw), identity: identityOf(draw), values: draw.values })),
    moving: new Set(draws.flatMap((draw) => tracks.byDraw.get(draw)?.flatMap((_, index) => index) ?? [])),
  }));
}

export class Recogniser {
  /** By each of their keys. @type {Map<string, Likeness[]>} */
  #groups = new Map();
  /** @type {WeakMap<Frame, {next: number, counts: Map<string, number>, ids: Map<Draw, number | undefined>}>} */
  #progress = new WeakMap();
  #program;
  #count;
  /** The uniforms that tell the objects apart. @type {number[]} */
  #telling;

  /**
   * @param {Program} program
   * @param {Lineup} lineup
   * @param {Set<string>} tuned These uniforms count even if all have the same value, since a later object may not
   */
  constructor(program, { objects, moving }, tuned) {
    this.#program = program;
    this.#count = objects.length;
    this.#telling = (program.interface?.uniforms ?? []).flatMap(({ name, columns }, index) => {
      const isSteady = !moving.has(index) && (columns === 1 || MODEL_MATRIX.test(name));
      const differs = () => new Set(objects.map((it) => it.values[index].join())).size > 1;
      return isSteady && !program.interface?.uniforms[index].target && (tuned.has(name) || differs()) ? index : [];
    });
    for (const object of objects) {
      for (const key of this.#keysOf(object)) {
        const group = this.#groups.get(key) ?? [];
        group.push(object);
        this.#groups.set(key, group);
      }
    }
  }

  /** The surest first. The page may have made new buffers, changed the values, or both. @param {Omit<Likeness, "id">} draw */
  #keysOf({ identity, values }) {
    const telling = this.#telling.map((index) => values[index]).join();
    return [`${identity}|${telling}`, `|${telling}`, identity, ""];
  }

  /**
   * The id of the captured draw that this one repeats, if any.
   * @param {Frame} frame
   * @param {Draw} draw
   */
  recognise(frame, draw) {
    const progress = this.#progress.get(frame) ?? { next: 0, counts: new Map(), ids: new Map() };
    this.#progress.set(frame, progress);
    for (; progress.next < frame.operations.length; progress.next++) {
      const next = frame.operations[progress.next].draw;
      if (next?.program === this.#program) progress.ids.set(next, this.#match(next, progress.counts)?.id);
    }
    return progress.ids.get(draw);
  }

  /**
   * @param {Draw} draw
   * @param {Map<string, number>} counts How many of the frame's draws have had each key
   */
  #match(draw, counts) {
    const [exact, byValues, byIdentity, byOrder] = this.#keysOf({
      identity: identityOf(draw),
      values: draw.values,
    }).map((key) => {
      const turn = counts.get(key) ?? 0;
      counts.set(key, turn + 1);
      const group = this.#groups.get(key) ?? [];
      return group.at(Math.min(turn, group.length - 1));
    });
    // With other values, it may as well be an object that has come since.
    const hasSameObjects = this.#program.context.log.last?.uses.get(String(numberOf(this.#program))) === this.#count;
    return exact ?? (hasSameObjects ? (byIdentity ?? byValues ?? byOrder) : byValues);
  }
}
