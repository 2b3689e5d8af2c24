// Edits in the running page. The page keeps its own program and goes on setting its uniforms; at each draw, the edited
// program stands in for it.

import { atFrameEnd } from "./clock.js";
import { GL, unobserved } from "./intercept.js";
import { Recogniser } from "./objects.js";
import { Program, setUniform, widthOf } from "./programs.js";
import { applyState } from "./state.js";
import { linkTexts } from "./texels.js";

/** @import { Context, Loan } from "./context.js" */
/** @import { Frame } from "./log.js" */
/** @import { Lineup } from "./objects.js" */
/** @import { Draw } from "./operations.js" */

/** Values by the names of their uniforms. @typedef {Map<string, number[]>} Overrides */
/** @typedef {{recogniser: Recogniser, byObject: Map<number | undefined, Overrides>}} Tuning */
/** @typedef {{replacement: Program | null, tuning: Tuning | null}} Edit */

/** @type {WeakMap<Program, Edit>} */
const edits = new WeakMap();

/** @param {Program} program */
function editOf(program) {
  const edit = edits.get(program) ?? { replacement: null, tuning: null };
  edits.set(program, edit);
  return edit;
}

/**
 * Gives the program in use, `to`, the values that `from` has, under any overrides.
 * @param {Program} to
 * @param {Program} from
 * @param {number[][]} values
 * @param {Overrides} [overrides]
 */
function loadUniforms(to, from, values, overrides) {
  const own = new Map(from.interface?.uniforms.map((it, index) => [it.name, values[index]]));
  for (const [index, uniform] of to.interface?.uniforms.entries() ?? []) {
    const given = overrides?.get(uniform.name) ?? own.get(uniform.name) ?? to.values[index];
    const fits = given.length > 0 && given.length % widthOf(uniform) === 0;
    if (fits) setUniform(to.context.gl, to.handle, uniform, given.slice(0, widthOf(uniform) * uniform.count));
  }
}

/**
 * Makes a draw of `program`, which is in use, with the edits to it.
 * @param {Program} program
 * @param {Frame | null} frame
 * @param {Draw | undefined} logged The frame's record of the draw. It is another's if WebGL is going to refuse this one
 * @param {() => void} call
 */
export function drawEdited(program, frame, logged, call) {
  const edit = edits.get(program);
  if (!edit) return call();
  const draw = logged?.program === program ? logged : undefined;
  const overrides =
    frame && draw ? edit.tuning?.byObject.get(edit.tuning.recogniser.recognise(frame, draw)) : undefined;
  if (!edit.replacement && !program.interface?.uniforms.some((it) => overrides?.has(it.name))) return call();
  const { values } = draw ?? program;
  const { gl, feedback } = program.context;
  // Transform feedback is tied to the program that began it.
  const [stand, restarts] = [edit.replacement ?? program, feedback && edit.replacement];
  const mode = restarts ? program.context.feedbackMode : 0;
  const use = (/** @type {Program} */ which) => {
    if (restarts) gl.endTransformFeedback();
    if (edit.replacement) gl.useProgram(which.handle);
    if (restarts) gl.beginTransformFeedback(mode);
  };
  use(stand);
  if (edit.replacement) bindBlocks(stand, program);
  loadUniforms(stand, program, values, overrides);
  call();
  use(program);
  if (!edit.replacement) loadUniforms(program, program, values);
}

/**
 * @param {Program} to
 * @param {Program} from
 */
function bindBlocks(to, from) {
  for (const { name, block } of to.interface?.members ?? []) {
    const own = from.interface?.members.find((it) => it.name === name);
    const binding = own ? (from.blockBindings[own.block] ?? 0) : undefined;
    if (binding === undefined || to.blockBindings[block] === binding) continue;
    to.blockBindings[block] = binding;
    to.context.gl.uniformBlockBinding(to.handle, block, binding);
  }
}

/**
 * Returns the compiler's log if the texts are refused. The last good ones then stay.
 * @param {Program} program
 * @param {string} vertex
 * @param {string} fragment
 */
export function swapShaders(program, vertex, fragment) {
  const { context } = program;
  const { gl } = context;
  const linked = linkTexts(gl, vertex, fragment, (handle) => {
    for (const { location, name } of program.interface?.attributes ?? []) gl.bindAttribLocation(handle, location, name);
    const outputs = context.isWebGL2 ? program.outputs() : [];
    const mode = outputs.length > 1 ? GL.SEPARATE_ATTRIBS : GL.INTERLEAVED_ATTRIBS;
    if (outputs.flat().length)
      gl.transformFeedbackVaryings(
        handle,
        outputs.flat().map((it) => it.name),
        mode,
      );
  });
  const replacement = new Program(context, linked.program, vertex, fragment);
  if (!replacement.interface) {
    gl.deleteProgram(linked.program);
    return linked.logs || "The browser gave no reason.";
  }
  const edit = editOf(program);
  gl.deleteProgram(edit.replacement?.handle ?? null);
  edit.replacement = replacement;
  showSoon(context);
  return null;
}

/**
 * Holds some uniforms of some of a program's objects. All others go back to the page.
 * @param {Program} program
 * @param {Lineup | undefined} lineup The one that the objects are in
 * @param {[number, Record<string, number[]>][]} objects
 */
export function holdUniforms(program, lineup, objects) {
  const byObject = new Map(objects.map(([id, values]) => [id, new Map(Object.entries(values))]));
  const names = new Set(objects.flatMap(([, values]) => Object.keys(values)));
  editOf(program).tuning = lineup ? { recogniser: new Recogniser(program, lineup, names), byObject } : null;
  showSoon(program.context);
}

/** @type {WeakSet<Context>} */
const awaitingFrame = new WeakSet();

/** A page that draws only on demand knows nothing of the edit, so its last frame is drawn again. @param {Context} context */
function showSoon(context) {
  if (awaitingFrame.has(context)) return;
  awaitingFrame.add(context);
  const { last } = context.log;
  atFrameEnd(() => {
    awaitingFrame.delete(context);
    if (context.log.last === last && !context.log.open) unobserved(() => redraw(context));
  });
}

/** @param {Context} context */
function redraw(context) {
  const { gl } = context;
  const frame = context.log.last;
  context.borrow((loan) => {
    for (const { target, state, draw, again } of frame?.operations ?? []) {
      if (!again || draw?.feedsBack) continue;
      gl.bindFramebuffer(GL.FRAMEBUFFER, target.framebuffer);
      applyState(context, state);
      if (!draw) {
        again();
        continue;
      }
      const { program, values } = draw;
      bindInputs(context, loan, draw);
      gl.useProgram(program.handle);
      loadUniforms(program, program, values);
      drawEdited(program, frame, draw, again);
      loadUniforms(program, program, program.values);
    }
  });
}

/**
 * @param {Context} context
 * @param {Loan} loan
 * @param {Draw} draw
 */
function bindInputs(context, loan, draw) {
  const { gl } = context;
  for (const { unit, uniform, surface, sampler } of draw.textures) {
    loan.bind(unit, uniform.target ?? GL.TEXTURE_2D, surface?.texture ?? null, sampler);
  }
  for (const [block, bound] of draw.blocks.entries()) {
    if (bound) loan.bindBlock(draw.program.blockBindings[block] ?? 0, bound.range);
  }
  loan.newVertexArray();
  gl.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, draw.indices?.buffer ?? null);
  for (const [index, { location }] of draw.interface.attributes.entries()) {
    for (const [column, source] of draw.attributes[index].entries()) {
      if (!("pointer" in source)) continue;
      const { buffer, size, type, normalized, integer, stride, offset, divisor } = source.pointer;
      gl.bindBuffer(GL.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(location + column);
      if (integer) gl.vertexAttribIPointer(location + column, size, type, stride, offset);
      else gl.vertexAttribPointer(location + column, size, type, normalized, stride, offset);
      if (divisor) context.callExtended("ANGLE_instanced_arrays", "vertexAttribDivisor", location + column, divisor);
    }
  }
}
