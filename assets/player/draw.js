// One draw: its program, its vertices and its state.

import { transformAt } from "./motion.js";
import { Rig } from "./rig.js";
import { decode } from "./textures.js";
import { bindUniforms, kindOf } from "./uniforms.js";
import { transformed } from "./view.js";
/** @import { AttributeData, DrawData, State, SubmeshData, TextureData } from "./scene.js" */
/** @import { Texture } from "./textures.js" */
/** @import { Kind, Surroundings } from "./uniforms.js" */
/** @import { World } from "./world.js" */

/** @typedef {{buffer: WebGLBuffer, components: number, stride: number, offset: number, divisor: number}} Stream */
/**
 * @typedef {object} Attribute
 * @property {number} location
 * @property {Kind} kind
 * @property {Stream | Float32Array} first
 * @property {string | null} feedback
 * @property {Float32Array | Int32Array | null} perInstance Its numbers, where the instances are sorted again.
 */

/**
 * @param {WebGL2RenderingContext} gl
 * @param {DrawData} data
 * @param {string[]} captured
 */
function link(gl, { vertex, fragment }, captured) {
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, stage === gl.VERTEX_SHADER ? vertex : fragment);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.transformFeedbackVaryings(program, captured, gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
    throw new Error(`This browser refused a shader.\n${logs.join("")}`);
  }
  return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {AllowSharedBufferSource} data
 */
function upload(gl, target, data) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  gl.bindBuffer(target, null);
  return buffer;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {TextureData} data
 */
function makeSampler(gl, { filter, wrap, compare }) {
  const sampler = gl.createSampler();
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl[filter]);
  gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, filter === "NEAREST" ? gl.NEAREST : gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
    gl.samplerParameteri(sampler, axis, gl[wrap]);
  }
  if (compare) gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return sampler;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {State} state
 */
function setState(gl, { blend, depthTest, depthWrite, cull, mask }) {
  gl[blend ? "enable" : "disable"](gl.BLEND);
  if (blend) {
    const [source, destination, sourceAlpha, destinationAlpha] = blend.factors.map((factor) => gl[factor]);
    gl.blendFuncSeparate(source, destination, sourceAlpha, destinationAlpha);
    gl.blendEquation(gl[blend.equation]);
  }
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl[depthTest]);
  gl.depthMask(depthWrite);
  gl[cull ? "enable" : "disable"](gl.CULL_FACE);
  gl.cullFace(gl[cull ?? "BACK"]);
  gl.colorMask(mask[0], mask[1], mask[2], mask[3]);
}

/** @param {DOMMatrix} matrix */
function isMirroring({ m11, m12, m13, m21, m22, m23, m31, m32, m33 }) {
  return m11 * (m22 * m33 - m23 * m32) - m12 * (m21 * m33 - m23 * m31) + m13 * (m21 * m32 - m22 * m31) < 0;
}

/**
 * Puts each run of draws that have the same `sort` in order from far to near.
 * @param {Draw[]} draws
 * @param {World} world
 */
export function inDrawingOrder(draws, world) {
  let run = 0;
  const ranked = draws.map((draw, at) => {
    const { sort, centre } = draw.data;
    if (sort === null || sort !== draws[at - 1]?.data.sort) run += 1;
    return { draw, run, depth: transformed(world.camera.view.multiply(draw.transform(world.time)), centre)[2] };
  });
  ranked.sort((a, b) => a.run - b.run || a.depth - b.depth);
  return ranked.map(({ draw }) => draw);
}

export class Draw {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {DrawData} data
   * @param {string[]} blobs
   */
  constructor(gl, data, blobs) {
    const { attributes, indices, vertices } = data.shape;
    const captured = [...new Set(attributes.flatMap(({ feedback }) => feedback ?? []))];
    this.gl = gl;
    this.data = data;
    this.program = link(gl, data, captured);
    this.setUniforms = bindUniforms(gl, this.program, data.uniforms);
    this.samplers = data.textures.flatMap((texture) => {
      const location = gl.getUniformLocation(this.program, texture.name);
      return location ? [{ texture, location, sampler: makeSampler(gl, texture) }] : [];
    });
    this.spots = data.shape.spots === null ? null : new Float32Array(decode(blobs[data.shape.spots]));
    this.rig = data.shape.rig && new Rig(data.shape.rig, blobs);
    /** @type {{stream: Stream, column: import("./rig.js").Column}[]} The attributes that the rig changes. */
    this.posed = [];
    this.attributes = this.#loadAttributes(attributes, blobs);
    this.indices = indices === null ? null : upload(gl, gl.ELEMENT_ARRAY_BUFFER, decode(blobs[indices]));

    this.stride = 0;
    /** @type {Map<string | null, {components: number, offset: number}>} */
    this.outputs = new Map();
    captured.forEach((name, index) => {
      const components = kindOf(gl, gl.getTransformFeedbackVarying(this.program, index)?.type ?? 0)?.rows ?? 4;
      this.outputs.set(name, { components, offset: this.stride });
      this.stride += 4 * components;
    });
    const blank = () => upload(gl, gl.ARRAY_BUFFER, new Uint8Array(this.stride * vertices));
    /** What the last frame's vertices wrote, then a spare. */
    this.captures = captured.length ? [blank(), blank()] : [];
  }

  /**
   * @param {AttributeData[]} offered
   * @param {string[]} blobs
   */
  #loadAttributes(offered, blobs) {
    const { gl, program } = this;
    /** @type {Attribute[]} */
    const attributes = [];
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); index++) {
      const active = gl.getActiveAttrib(program, index);
      const data = offered.find(({ name }) => name === active?.name);
      const kind = active && kindOf(gl, active.type);
      if (!data || !kind) continue;
      const floats = new Float32Array(decode(blobs[data.blob]));
      const numbers = kind.scalar === "f" ? floats : Int32Array.from(floats, Math.round);
      const { components, rate, feedback } = data;
      const layout = { components, stride: 0, offset: 0, divisor: Number(rate === "INSTANCE") };
      const first = rate === "CONSTANT" ? floats : { buffer: upload(gl, gl.ARRAY_BUFFER, numbers), ...layout };
      if (data.posed && kind.scalar === "f" && !(first instanceof Float32Array)) {
        this.posed.push({ stream: first, column: data.posed });
      }
      const perInstance = this.spots && rate === "INSTANCE" ? numbers : null;
      attributes.push({ location: gl.getAttribLocation(program, data.name), kind, first, feedback, perInstance });
    }
    return attributes;
  }

  /**
   * @param {Attribute} attribute
   * @param {boolean} isFirstFrame
   */
  #feed({ location, kind, first, feedback }, isFirstFrame) {
    const { gl } = this;
    const output = isFirstFrame ? undefined : this.outputs.get(feedback);
    const stream = output ? { ...output, buffer: this.captures[0], stride: this.stride, divisor: 0 } : first;
    if (kind.columns > 1) {
      // Nothing gives a matrix, so it reads as the identity.
      for (let at = 0; at < kind.columns; at++) {
        gl.vertexAttrib4fv(location + at, [0, 1, 2, 3].map((row) => Number(row === at)));
      }
    } else if (stream instanceof Float32Array) {
      const numbers = [0, 0, 0, 1].map((otherwise, at) => stream[at] ?? otherwise);
      if (kind.scalar === "f") gl.vertexAttrib4fv(location, numbers);
      else gl[kind.scalar === "i" ? "vertexAttribI4iv" : "vertexAttribI4uiv"](location, numbers.map(Math.round));
    } else {
      const { buffer, components, stride, offset, divisor } = stream;
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      const type = { f: gl.FLOAT, i: gl.INT, ui: gl.UNSIGNED_INT }[kind.scalar];
      if (kind.scalar === "f") gl.vertexAttribPointer(location, components, type, false, stride, offset);
      else gl.vertexAttribIPointer(location, components, type, stride, offset);
      gl.vertexAttribDivisor(location, divisor);
      gl.enableVertexAttribArray(location);
      gl.bindBuffer(gl.ARRAY_BUFFER, null);
    }
  }

  /** @param {number} time */
  transform(time) {
    return this.data.place ? transformAt(this.data.place, time) : new DOMMatrix(this.data.transform);
  }

  /**
   * From far to near.
   * @param {Float32Array} spots
   * @param {DOMMatrix} modelView
   */
  #sortInstances(spots, { m13, m23, m33 }) {
    const { gl } = this;
    const depthOf = (/** @type {number} */ at) => m13 * spots[at] + m23 * spots[at + 1] + m33 * spots[at + 2];
    const depths = Float32Array.from({ length: spots.length / 3 }, (_, at) => depthOf(3 * at));
    const order = Uint32Array.from(depths.keys());
    order.sort((a, b) => depths[a] - depths[b]);
    for (const { first, perInstance } of this.attributes) {
      if (!perInstance || first instanceof Float32Array) continue;
      const { buffer, components } = first;
      const sorted = perInstance.map((_, at) => {
        return perInstance[components * order[Math.floor(at / components)] + (at % components)];
      });
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, sorted);
      gl.bindBuffer(gl.ARRAY_BUFFER, null);
    }
  }

  /**
   * @param {Rig} rig
   * @param {number} time
   */
  #pose(rig, time) {
    const { gl } = this;
    rig.goTo(time);
    for (const { stream, column } of this.posed) {
      gl.bindBuffer(gl.ARRAY_BUFFER, stream.buffer);
      for (const run of rig.data.deformed) {
        gl.bufferSubData(gl.ARRAY_BUFFER, 4 * stream.components * run.first, rig.posed(run, column));
      }
      gl.bindBuffer(gl.ARRAY_BUFFER, null);
    }
  }

  /**
   * @param {(texture: TextureData) => Texture} find
   * @param {Omit<Surroundings, "measure" | "model" | "submesh">} surroundings
   * @param {boolean} isFirstFrame
   */
  run(find, surroundings, isFirstFrame) {
    const { gl, indices, data } = this;
    const { primitive, submeshes, instances, flat } = data.shape;
    const { time, camera, scene } = surroundings.world;
    const transform = this.transform(time);
    if (this.spots) this.#sortInstances(this.spots, camera.view.multiply(transform));
    const measure = (/** @type {string} */ sampler) => {
      const texture = data.textures.find(({ name }) => name === sampler);
      return texture ? find(texture).size : [0, 0];
    };
    if (this.rig) this.#pose(this.rig, time);
    const place = (/** @type {SubmeshData} */ { matrix, mover }) => {
      const submesh =
        mover && this.rig ? this.rig.places[mover[0]].multiply(new DOMMatrix(mover[1])) : new DOMMatrix(matrix);
      const placed = transform.multiply(submesh);
      this.setUniforms({ ...surroundings, measure, submesh, model: data.instanced ? transform : placed });
      gl.frontFace(!flat && scene.camera.leftHanded !== isMirroring(placed) ? gl.CW : gl.CCW);
    };
    gl.useProgram(this.program);
    this.samplers.forEach(({ texture, location, sampler }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      const found = find(texture);
      gl.bindTexture(found.target, found.texture);
      gl.bindSampler(unit, sampler);
      gl.uniform1i(location, unit);
    });
    this.attributes.forEach((attribute) => this.#feed(attribute, isFirstFrame));
    setState(gl, data.state);
    gl[data.depthOffset ? "enable" : "disable"](gl.POLYGON_OFFSET_FILL);
    if (data.depthOffset) gl.polygonOffset(...data.depthOffset);

    if (this.captures.length) {
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, this.captures[1]);
      gl.enable(gl.RASTERIZER_DISCARD);
      gl.beginTransformFeedback(gl.POINTS);
      for (const submesh of submeshes) {
        place(submesh);
        gl.drawArrays(gl.POINTS, ...submesh.vertices);
      }
      gl.endTransformFeedback();
      gl.disable(gl.RASTERIZER_DISCARD);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    for (const submesh of submeshes) {
      const [first, count] = submesh.range;
      place(submesh);
      if (indices) gl.drawElementsInstanced(gl[primitive], count, gl.UNSIGNED_INT, 4 * first, instances);
      else gl.drawArraysInstanced(gl[primitive], first, count, instances);
    }
    this.captures.reverse();
    for (const { location } of this.attributes) gl.disableVertexAttribArray(location);
  }
}
