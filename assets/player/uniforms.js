// Sets a program's uniforms from their bindings.

import { evaluate } from "./formulas.js";
import { valueAt } from "./motion.js";
/** @import { Binding } from "./scene.js" */
/** @import { World } from "./world.js" */

/**
 * @typedef {object} Surroundings
 * @property {(name: string) => number[]} input
 * @property {(sampler: string) => number[]} measure
 * @property {number[]} picture Its size.
 * @property {World} world
 * @property {DOMMatrix} model
 * @property {DOMMatrix} submesh
 */

/** @typedef {{scalar: "f" | "i" | "ui", columns: number, rows: number}} Kind */

/**
 * The shape of a numeric type. Booleans are set as integers.
 * @param {WebGL2RenderingContext} gl
 * @param {number} type
 * @returns {Kind | undefined}
 */
export function kindOf(gl, type) {
  const constants = /** @type {Record<string, unknown>} */ (/** @type {unknown} */ (gl));
  const scalars = /** @type {const} */ ([["FLOAT", "f"], ["INT", "i"], ["BOOL", "i"], ["UNSIGNED_INT", "ui"]]);
  for (const [name, scalar] of scalars) {
    for (const rows of [1, 2, 3, 4]) {
      if (constants[rows === 1 ? name : `${name}_VEC${rows}`] === type) return { scalar, columns: 1, rows };
      const columns = [2, 3, 4].find((it) => constants[`${name}_MAT${matrixSuffix(it, rows)}`] === type);
      if (columns) return { scalar, columns, rows };
    }
  }
  return undefined;
}

/**
 * @param {number} columns
 * @param {number} rows
 */
function matrixSuffix(columns, rows) {
  return columns === rows ? `${rows}` : `${columns}x${rows}`;
}

/**
 * @param {Binding} binding
 * @param {Kind} kind
 * @param {Surroundings} surroundings
 */
function numbersOf(binding, { columns, rows }, { input, measure, picture, world, model, submesh }) {
  const { numbers, curve, formula, scale = [], offset = [] } = binding;
  if (numbers) return numbers;
  if (curve) return valueAt(curve, world.time);
  let vector = binding.submesh ? submesh : (binding.vector ?? []);
  if (binding.world) vector = world.read(binding.world, binding.light ?? 0, model);
  if (vector instanceof DOMMatrix) {
    return Array.from(vector.toFloat64Array()).filter((_, at) => at % 4 < rows && at < 4 * columns);
  }
  if (binding.input) vector = input(binding.input);
  else if (formula) vector = scale.map(() => evaluate(formula, picture));
  else if (binding.measures) vector = [...measure(binding.measures), binding.depth ?? 1];
  const given = vector;
  return scale.slice(0, columns * rows).map((factor, at) => (given[at] ?? 0) * factor + offset[at]);
}

/**
 * Gives the function that sets them, for when the program is in use.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLProgram} program
 * @param {[string, Binding][]} bindings
 * @returns {(surroundings: Surroundings) => void}
 */
export function bindUniforms(gl, program, bindings) {
  /** @type {((surroundings: Surroundings) => void)[]} */
  const setters = [];
  const methods = /** @type {Record<string, (...all: unknown[]) => void>} */ (/** @type {unknown} */ (gl));
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const uniform = gl.getActiveUniform(program, index);
    const kind = uniform && kindOf(gl, uniform.type);
    if (!uniform || !kind) continue;
    const name = uniform.name.replace(/\[0\]$/, "");
    const location = gl.getUniformLocation(program, name);
    const each = kind.columns * kind.rows;
    const own = bindings.flatMap(([given, binding]) => {
      const element = given.startsWith(name) && /^(?:\[(\d+)\])?$/.exec(given.slice(name.length));
      return element ? [{ start: Number(element[1] ?? 0) * each, binding }] : [];
    });
    setters.push((surroundings) => {
      const all = Array.from({ length: uniform.size * each }, () => 0);
      for (const { start, binding } of own) {
        const numbers = numbersOf(binding, kind, surroundings);
        const end = Math.min(all.length, start + Math.max(1, Math.ceil(numbers.length / each)) * each);
        for (let at = start; at < end; at++) all[at] = numbers[at - start] ?? 0;
      }
      if (kind.columns > 1) methods[`uniformMatrix${matrixSuffix(kind.columns, kind.rows)}fv`](location, false, all);
      else methods[`uniform${kind.rows}${kind.scalar}v`](location, kind.scalar === "f" ? all : all.map(Math.round));
    });
  }
  return (surroundings) => setters.forEach((set) => set(surroundings));
}
