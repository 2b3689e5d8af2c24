// A frame as Fescue receives it: JSON, and the bytes that it points into. src/capture/frame.rs reads it.

import { numberOf } from "./context.js";
import { RESTART, readAttribute, readIndices } from "./geometry.js";
import { GL } from "./intercept.js";
import { MOST_OPERATIONS } from "./log.js";
import { idOf } from "./objects.js";
import { widthOf } from "./programs.js";
import { prune, successorOf } from "./prune.js";
import { copySurface, readSlices, texelBytes } from "./texels.js";
import { TEXTURE_ANISOTROPY, readsMipmaps } from "./textures.js";
import { uniformValues } from "./tracks.js";

/** @import { Content, Pointer } from "./buffers.js" */
/** @import { Context } from "./context.js" */
/** @import { Frame } from "./log.js" */
/** @import { Column, Draw, Operation, Sampled } from "./operations.js" */
/** @import { Program, Variable } from "./programs.js" */
/** @import { Surface } from "./surfaces.js" */
/** @import { Tracks } from "./tracks.js" */

/** @typedef {{start: number, length: number}} Span */

/** JSON has no NaN and no infinity. @param {number} value */
const finite = (value) => Math.max(-3.4e38, Math.min(3.4e38, value || 0));

/**
 * A value's place in a list, to which it is added if it is new.
 * @template T
 * @param {Map<T, number>} places
 * @param {T} value
 */
function placeIn(places, value) {
  if (!places.has(value)) places.set(value, places.size);
  return places.get(value);
}

/** The colour behind the canvas: the backgrounds of it and its ancestors, over white. @param {Context} context */
function backdropOf({ gl: { canvas } }) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  const elements = [];
  for (let it = canvas instanceof Element ? /** @type {Element | null} */ (canvas) : null; it; it = it.parentElement) {
    elements.unshift(it);
  }
  for (const colour of ["white", ...elements.map((it) => getComputedStyle(it).backgroundColor)]) {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
  }
  return Array.from(pen.getImageData(0, 0, 1, 1).data.subarray(0, 3));
}

export class Report {
  /** @type {Blob[]} */
  #parts = [];
  #length = 0;
  /** @type {Map<Surface, number>} */
  #surfaces = new Map();
  /** @type {Map<Program, number>} */
  programs = new Map();
  /** @type {Map<Surface, Span>} */
  #texels = new Map();
  /** Draws that share an array share one copy, as long as the longest needs. @type {Map<string, {span: Span, count: number, read: (count: number) => ArrayBufferView<ArrayBuffer>}>} */
  #arrays = new Map();
  /** @type {Map<string, {span: Span, vertices: number}>} */
  #indices = new Map();
  /** @type {Map<Draw, object>} */
  #geometry = new Map();
  #context;
  #frame;
  #limit;

  /**
   * Reads the frame's textures and vertices, so it must come before the page draws again.
   * @param {Context} context
   * @param {Frame} frame
   * @param {number} limit In bytes
   */
  constructor(context, frame, limit) {
    this.#context = context;
    this.#frame = frame;
    this.#limit = limit;
    const { operations, inputs } = prune(frame);
    this.operations = operations;
    this.draws = operations.flatMap((it) => it.draw ?? []);
    for (const surface of inputs) this.#texels.set(surface, this.#readSurface(surface));
    for (const draw of this.draws) this.#geometry.set(draw, this.#describeGeometry(draw));
    for (const { span, count, read } of this.#arrays.values()) Object.assign(span, this.#store(read(count)));
  }

  /** @param {number} bytes */
  #expect(bytes) {
    if (this.#length + bytes <= this.#limit) return;
    throw new Error(`its textures and vertices take more than ${this.#limit >> 20} MiB`);
  }

  /** @param {ArrayBufferView<ArrayBuffer>} data */
  #store(data) {
    this.#expect(data.byteLength);
    const span = { start: this.#length, length: data.byteLength };
    this.#parts.push(new Blob([data]));
    this.#length += data.byteLength;
    return span;
  }

  /** @param {Surface} surface */
  #readSurface(surface) {
    this.#expect(texelBytes(surface));
    const kept = this.#frame.inputs.get(surface)?.copy;
    const slices = kept ?? copySurface(this.#context, surface);
    const span = this.#store(readSlices(this.#context, surface, slices));
    if (!kept) for (const slice of slices) this.#context.gl.deleteTexture(slice);
    return span;
  }

  /** @param {Draw} draw */
  #describeIndices(draw) {
    if (!draw.indices) return null;
    const key = [numberOf(draw.indices.content), draw.indexType, draw.first, draw.count].join();
    if (!this.#indices.has(key)) {
      const values = readIndices(this.#context, draw) ?? new Uint32Array(0);
      const vertices = values.reduce((most, it) => (it === RESTART ? most : Math.max(most, it + 1)), 0);
      this.#indices.set(key, { span: this.#store(values), vertices });
    }
    return this.#indices.get(key);
  }

  /** @param {Draw} draw */
  #describeGeometry(draw) {
    const { mode, count, instances } = draw;
    const indices = this.#describeIndices(draw);
    const vertices = indices?.vertices ?? draw.first + count;
    const attributes = draw.interface.attributes.map((variable, index) =>
      this.#describeAttribute(variable, draw.attributes[index], vertices, instances),
    );
    return { mode, first: indices ? 0 : draw.first, vertices, instances, indices: indices?.span, attributes };
  }

  /**
   * @param {Variable} variable
   * @param {Column[]} columns
   * @param {number} vertices
   * @param {number} instances
   */
  #describeAttribute(variable, columns, vertices, instances) {
    const { name, scalar, rows } = variable;
    const components = widthOf(variable);
    const array = columns.find((it) => "pointer" in it);
    if (!array) {
      const constant = [...readAttribute(this.#context, variable, columns, 1)].map(finite);
      return { name, scalar, components, constant, perInstance: false };
    }
    const perInstance = array.pointer.divisor > 0;
    const count = Math.max(1, perInstance ? instances : vertices);
    this.#expect(count * components * 4);
    const layouts = columns.map((it) => ("pointer" in it ? [numberOf(it.content), it.pointer] : it));
    const key = JSON.stringify([scalar, rows, layouts]);
    const read = (/** @type {number} */ all) => readAttribute(this.#context, variable, columns, all);
    const shared = this.#arrays.get(key) ?? { span: { start: 0, length: 0 }, count, read };
    shared.count = Math.max(shared.count, count);
    this.#arrays.set(key, shared);
    return { name, scalar, components, perInstance, data: shared.span, feedback: this.#describeFeedback(array) };
  }

  /** The draw and the varying that transform feedback fills an array from. @param {{pointer: Pointer, content: Content}} array */
  #describeFeedback({ pointer, content: { output } }) {
    const operation = output ? this.operations.findIndex((it) => it.key === output.key) : -1;
    if (!output || operation < 0) return null;
    let offset = 0;
    for (const varying of output.program.outputs()[output.slot]) {
      if (offset === pointer.offset) return { operation, varying: varying.name };
      offset += 4 * widthOf(varying) * varying.count;
    }
    return null;
  }

  /** @param {Surface | null} surface */
  #place(surface) {
    return surface && placeIn(this.#surfaces, surface);
  }

  /** @param {Sampled} sampled */
  #describeTexture({ name, uniform, surface, settings }) {
    const hasLevels = surface?.mipmapped || (surface?.levels ?? 1) > 1;
    const filter = settings[GL.TEXTURE_MIN_FILTER];
    // The filters with mipmaps alternate between nearest and linear within a level.
    const plainFilter = filter % 2 ? GL.LINEAR : GL.NEAREST;
    return {
      name,
      surface: this.#place(surface),
      filter: readsMipmaps(settings) && !hasLevels ? plainFilter : filter,
      magnify: settings[GL.TEXTURE_MAG_FILTER],
      wrap: [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R].map((it) => settings[it]),
      anisotropy: settings[TEXTURE_ANISOTROPY],
      compare: uniform.shadow ? settings[GL.TEXTURE_COMPARE_FUNC] : null,
    };
  }

  /**
   * @param {Draw} draw
   * @param {Tracks} tracks
   */
  #describeDraw(draw, tracks) {
    const variables = [...draw.interface.uniforms, ...draw.interface.members];
    const uniforms = uniformValues(this.#context, draw).flatMap((values, index) => {
      const { name, scalar, rows, columns, target } = variables[index];
      const track = tracks.byDraw.get(draw)?.[index]?.subarray(0, tracks.length * values.length);
      const stored = track && this.#store(new Float32Array(track));
      return target ? [] : [{ name, scalar, rows, columns, values: values.map(finite), track: stored }];
    });
    return {
      ...this.#geometry.get(draw),
      id: idOf(draw),
      program: placeIn(this.programs, draw.program),
      uniforms,
      textures: draw.textures.map((it) => this.#describeTexture(it)),
      reshaped: tracks.reshaped.has(draw),
      repainted: tracks.repainted.has(draw),
    };
  }

  /**
   * @param {Operation} operation
   * @param {Tracks} tracks
   */
  #describeOperation({ target, state, replaces, draw, clear, copy }, tracks) {
    return {
      colour: target.colour.map((it) => this.#place(it)),
      depth: this.#place(target.depth),
      replaces: replaces.map((it) => this.#place(it)),
      state,
      action: {
        draw: draw && this.#describeDraw(draw, tracks),
        clear: clear && { ...clear, colour: clear.colour?.map(finite) },
        copy: copy && { ...copy, source: this.#place(copy.source) },
      },
    };
  }

  /** @param {Surface} surface */
  #describeSurface(surface) {
    const { width, height, layers, levels, samples, format, frozenIn } = surface;
    const texels = this.#texels.get(surface);
    const successor = texels && successorOf(this.#frame, surface);
    const next = successor && { from: this.#place(successor.from), age: successor.age };
    const isFrozen = frozenIn === this.#frame.number;
    const shape = { size: [width, height], isFlat: surface.target === GL.TEXTURE_2D, layers, levels, samples };
    return { ...format, ...shape, texels, successor: next, isFrozen };
  }

  /**
   * The length of the JSON in four bytes, the JSON, and the data.
   * @param {Tracks} tracks
   */
  finish(tracks) {
    const { settings, faults } = this.#context;
    const canvas = this.#place(this.#frame.canvas);
    const operations = this.operations.map((it) => this.#describeOperation(it, tracks));
    const surfaces = [];
    // Describing one may add another, which this loop then reaches.
    for (const surface of this.#surfaces.keys()) surfaces.push(this.#describeSurface(surface));
    const programs = Array.from(this.programs.keys(), (it) => ({
      id: idOf(it),
      vertex: it.vertex,
      fragment: it.fragment,
    }));
    const notes = [...faults.values()];
    if (tracks.isFull) notes.push("Too many uniforms change to record them all. The rest keep their first values.");
    if (this.#frame.operations.length >= MOST_OPERATIONS)
      notes.push(`Only the frame's first ${MOST_OPERATIONS} calls were taken.`);
    const page = {
      premultiplied: Boolean(settings.premultipliedAlpha),
      hasGreyDepth: !this.#context.isWebGL2,
      backdrop: backdropOf(this.#context),
    };
    const json = new Blob([JSON.stringify({ ...page, canvas, operations, surfaces, programs, notes })]);
    return new Blob([new Uint32Array([json.size]), json, ...this.#parts]);
  }
}
