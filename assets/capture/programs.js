// Programs: their text, what they read, and the latest value of each uniform.

import { CONSTANT_NAMES, GL, observe } from "./intercept.js";

/** @import { Context } from "./context.js" */
/** @import { Gl } from "./intercept.js" */

/**
 * @typedef {object} Type
 * @property {"Float" | "Int" | "Uint" | "Bool"} scalar
 * @property {number} rows
 * @property {number} columns
 * @property {number} [target] A sampler's kind of texture
 * @property {boolean} [shadow]
 */
/** @typedef {Type & {name: string, count: number, isArray: boolean}} Variable */
/** @typedef {Variable & {block: number, offset: number, arrayStride: number, matrixStride: number, byRow: boolean}} Member */
/** @typedef {{uniforms: Variable[], members: Member[], attributes: (Variable & {location: number})[]}} Interface */

/** @type {WeakMap<WebGLShader, string>} */
const compiledTexts = new WeakMap();
/** @type {WeakMap<WebGLProgram, Program>} */
const programByHandle = new WeakMap();
/** @type {WeakMap<WebGLUniformLocation, {program: Program, index: number, element: number}>} */
const uniformByLocation = new WeakMap();

/** How many programs the page has linked. While that grows, it is still starting. */
export let linkedPrograms = 0;

/**
 * @param {WebGLActiveInfo} info
 * @returns {Variable}
 */
function variableOf({ name, size, type }) {
  const spelling = CONSTANT_NAMES.get(type) ?? "FLOAT";
  const named = { name: name.replace(/\[0\]$/, ""), count: size, isArray: name.endsWith("[0]") };
  const kind = /SAMPLER_(2D_ARRAY|2D|3D|CUBE)/.exec(spelling)?.[1];
  if (kind) {
    const target = kind === "CUBE" ? GL.TEXTURE_CUBE_MAP : Reflect.get(GL, `TEXTURE_${kind}`);
    return { ...named, scalar: "Int", rows: 1, columns: 1, target, shadow: spelling.endsWith("SHADOW") };
  }
  const scalar = /** @type {const} */ ({ F: "Float", I: "Int", U: "Uint", B: "Bool" })[spelling[0]] ?? "Float";
  const [, shape, first = 1, second = first] = /(VEC|MAT)(\d)(?:x(\d))?/.exec(spelling) ?? [];
  return { ...named, scalar, rows: Number(second), columns: shape === "MAT" ? Number(first) : 1 };
}

/** The numbers in one element. @param {Type} type */
export const widthOf = ({ rows, columns }) => rows * columns;

/**
 * @param {Gl} gl
 * @param {WebGLProgram} handle
 * @param {number} parameter
 * @param {(index: number) => WebGLActiveInfo | null} infoAt
 */
function listVariables(gl, handle, parameter, infoAt) {
  const length = gl.getProgramParameter(handle, parameter);
  return Array.from({ length }, (_, index) => variableOf(/** @type {WebGLActiveInfo} */ (infoAt(index))));
}

export class Program {
  /** By uniform. A draw keeps this list, so it is copied before the next change. @type {number[][]} */
  values = [];
  isShared = false;
  /** The binding point of each uniform block. @type {number[]} */
  blockBindings = [];
  /** @type {Interface | null | undefined} */
  #interface;
  /** @type {Variable[][] | undefined} */
  #outputs;

  /**
   * @param {Context} context
   * @param {WebGLProgram} handle
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(context, handle, vertex, fragment) {
    this.context = context;
    this.handle = handle;
    this.vertex = vertex;
    this.fragment = fragment;
  }

  /** Null if the link failed. It is asked for at first use, since asking waits for the compiler. */
  get interface() {
    if (this.#interface === undefined) this.#interface = this.#reflect();
    return this.#interface;
  }

  #reflect() {
    const { handle } = this;
    const { gl, isWebGL2 } = this.context;
    if (!gl.getProgramParameter(handle, GL.LINK_STATUS)) return null;
    const all = listVariables(gl, handle, GL.ACTIVE_UNIFORMS, (it) => gl.getActiveUniform(handle, it));
    const blocks = isWebGL2 ? gl.getProgramParameter(handle, GL.ACTIVE_UNIFORM_BLOCKS) : 0;
    const members = blocks > 0 ? this.#members(all, blocks) : [];
    const uniforms = all.filter((it, index) => !members[index]?.length && !it.name.startsWith("gl_"));
    this.values = uniforms.map((it) => Array(widthOf(it) * it.count).fill(0));
    const attributes = listVariables(gl, handle, GL.ACTIVE_ATTRIBUTES, (it) => gl.getActiveAttrib(handle, it))
      .map((it) => Object.assign(it, { location: gl.getAttribLocation(handle, it.name) }))
      .filter((it) => it.location >= 0);
    return { uniforms, members: members.flat(), attributes };
  }

  /**
   * For each uniform, its place in a block if it is in one, or in each block of an array.
   * @param {Variable[]} all
   * @param {number} length How many blocks there are
   */
  #members(all, length) {
    const { gl } = this.context;
    const ask = (/** @type {number} */ what) => gl.getActiveUniforms(this.handle, [...all.keys()], what);
    const [blocks, offsets, byRows] = [GL.UNIFORM_BLOCK_INDEX, GL.UNIFORM_OFFSET, GL.UNIFORM_IS_ROW_MAJOR].map(ask);
    const [arrayStrides, matrixStrides] = [GL.UNIFORM_ARRAY_STRIDE, GL.UNIFORM_MATRIX_STRIDE].map(ask);
    // WebGL names a member after its block, and the code after the block's instance.
    const code = `${this.vertex}\n${this.fragment}`.replaceAll(/\/\/.*|\/\*[^]*?\*\//g, " ");
    const blocksInCode = code.matchAll(/uniform\s+(\w+)\s*\{[^}]*\}\s*(\w+)/g);
    const instances = new Map(Array.from(blocksInCode, ([, block, instance]) => [block, instance]));
    const named = Array.from({ length }, (_, block) => {
      const [name, element = ""] = (gl.getActiveUniformBlockName(this.handle, block) ?? "").split(/(?=\[)/);
      return { block, name, instance: (instances.get(name) ?? name) + element };
    });
    return all.map((variable, at) => {
      const layout = { offset: offsets[at], arrayStride: arrayStrides[at], matrixStride: matrixStrides[at] };
      return named
        .filter((it) => it.name === named[blocks[at]]?.name)
        .map(({ block, name: owner, instance }) => {
          const name = variable.name.replace(/^\w+(?=\.)/, (first) => (first === owner ? instance : first));
          return Object.assign({}, variable, layout, { name, block, byRow: byRows[at] });
        });
    });
  }

  /** The varyings that transform feedback writes, for each of its buffers. */
  outputs() {
    if (!this.#outputs) {
      const { handle } = this;
      const { gl } = this.context;
      const all = listVariables(gl, handle, GL.TRANSFORM_FEEDBACK_VARYINGS, (it) =>
        gl.getTransformFeedbackVarying(handle, it),
      );
      const isSeparate = gl.getProgramParameter(handle, GL.TRANSFORM_FEEDBACK_BUFFER_MODE) === GL.SEPARATE_ATTRIBS;
      this.#outputs = isSeparate ? all.map((it) => [it]) : [all];
    }
    return this.#outputs;
  }
}

/**
 * Sets a uniform of the program in use.
 * @param {Gl} gl
 * @param {WebGLProgram} handle
 * @param {Variable} uniform
 * @param {number[]} values
 */
export function setUniform(gl, handle, { name, scalar, rows, columns }, values) {
  const location = gl.getUniformLocation(handle, name);
  if (columns > 1) {
    Reflect.get(gl, `uniformMatrix${columns}${rows === columns ? "" : `x${rows}`}fv`).call(gl, location, false, values);
  } else {
    const letters = { Float: "f", Int: "i", Uint: "ui", Bool: "f" }[scalar];
    Reflect.get(gl, `uniform${rows}${letters}v`).call(gl, location, values);
  }
}

observe("compileShader", ({ gl }, [shader]) => compiledTexts.set(shader, gl.getShaderSource(shader) ?? ""));

/** @type {WeakMap<WebGLShader, number>} */
const stageByShader = new WeakMap();
observe("createShader", (_, [stage], shader) => shader && stageByShader.set(shader, stage));

observe("linkProgram", (context, [handle]) => {
  const shaders = context.gl.getAttachedShaders(handle) ?? [];
  const [vertex, fragment] = [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER].map((stage) => {
    const shader = shaders.find((it) => stageByShader.get(it) === stage);
    return (shader && compiledTexts.get(shader)) ?? "";
  });
  const program = new Program(context, handle, vertex, fragment);
  programByHandle.set(handle, program);
  if (context.program?.handle === handle) context.program = program;
  linkedPrograms++;
});

// A program that failed to link is refused, and the one before it stays in use.
observe("useProgram", (context) => {
  context.program = programByHandle.get(context.gl.getParameter(GL.CURRENT_PROGRAM)) ?? null;
});

observe("uniformBlockBinding", (_, [handle, block, binding]) => {
  const program = programByHandle.get(handle);
  if (program) program.blockBindings[block] = binding;
});

observe("getUniformLocation", (_, [handle, name], location) => {
  const program = programByHandle.get(handle);
  if (!location || !program?.interface) return;
  const [, base = name, element = 0] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  const index = program.interface.uniforms.findIndex((it) => it.name === base);
  if (index >= 0) uniformByLocation.set(location, { program, index, element: Number(element) });
});

/**
 * Follows a call that sets a uniform, unless WebGL refuses it.
 * @param {Context} context
 * @param {WebGLUniformLocation} location
 * @param {Type} type The method's
 * @param {number[]} values
 */
function storeUniform({ program }, location, type, values) {
  const place = uniformByLocation.get(location);
  if (!program?.interface || place?.program !== program) return;
  const uniform = program.interface.uniforms[place.index];
  const width = widthOf(uniform);
  const fitsShape = uniform.rows === type.rows && uniform.columns === type.columns;
  const fitsLength = values.length % width === 0 && (uniform.isArray || values.length === width);
  if (!fitsShape || !fitsLength || (uniform.scalar !== type.scalar && uniform.scalar !== "Bool")) return;
  const all = program.values[place.index].slice();
  const start = place.element * width;
  for (let at = 0; at < values.length && start + at < all.length; at++) {
    all[start + at] = uniform.scalar === "Bool" ? Number(values[at] !== 0) : values[at];
  }
  if (program.isShared) program.values = program.values.slice();
  program.isShared = false;
  program.values[place.index] = all;
}

/**
 * @param {Iterable<number>} list
 * @param {(value: number) => number} convert
 */
function partOf(list, convert, first = 0, count = 0) {
  const values = [];
  for (const value of list) values.push(convert(value));
  return first || count ? values.slice(first, count ? first + count : undefined) : values;
}

/** @type {[string, Type["scalar"], (value: number) => number][]} */
const UNIFORM_SCALARS = [
  ["f", "Float", Math.fround],
  ["i", "Int", (it) => it | 0],
  ["ui", "Uint", (it) => it >>> 0],
];

for (const rows of [1, 2, 3, 4]) {
  for (const [letters, scalar, convert] of UNIFORM_SCALARS) {
    const type = { scalar, rows, columns: 1 };
    observe(`uniform${rows}${letters}`, (context, [location, ...values]) => {
      storeUniform(context, location, type, partOf(values, convert, 0, rows));
    });
    observe(`uniform${rows}${letters}v`, (context, [location, list, first, count]) => {
      storeUniform(context, location, type, partOf(list, convert, first, count));
    });
  }
  for (const columns of rows > 1 ? [2, 3, 4] : []) {
    const method = `uniformMatrix${columns}${rows === columns ? "" : `x${rows}`}fv`;
    observe(method, (context, [location, byRow, list, first, count]) => {
      if (byRow && !context.isWebGL2) return;
      const given = partOf(list, Math.fround, first, count);
      const transposed = (/** @type {number} */ at) => {
        const within = at % (rows * columns);
        return given[at - within + (within % rows) * columns + Math.floor(within / rows)];
      };
      const values = byRow ? given.map((_, at) => transposed(at)) : given;
      storeUniform(context, location, { scalar: "Float", rows, columns }, values);
    });
  }
}
