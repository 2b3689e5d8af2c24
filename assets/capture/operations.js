// Draws, clears and copies, each logged with all that it depends on.

import { contentOf } from "./buffers.js";
import { numberOf } from "./context.js";
import { coversTarget } from "./coverage.js";
import { GL, intercept } from "./intercept.js";
import { drawEdited } from "./live.js";
import { formatOf, newSurface } from "./surfaces.js";
import { drawTarget, freezeTexture, readTarget } from "./targets.js";
import { boundTexture, define, isComplete, settingsOf } from "./textures.js";

/** @import { Content, Pointer, Range } from "./buffers.js" */
/** @import { Context } from "./context.js" */
/** @import { Interface, Program, Variable } from "./programs.js" */
/** @import { State } from "./state.js" */
/** @import { Surface } from "./surfaces.js" */
/** @import { Target } from "./targets.js" */
/** @import { Settings } from "./textures.js" */

/** @typedef {{pointer: Pointer, content: Content} | {constant: number[]}} Column */
/** @typedef {{uniform: Variable, name: string, unit: number, sampler: WebGLSampler | null}} SamplerUse */
/** `surface` is null where the sampler reads black. @typedef {SamplerUse & {surface: Surface | null, settings: Settings}} Sampled */
/** @typedef {{mode: number, first: number, count: number, instances: number, indexType?: number}} Extent */

/**
 * @typedef {object} Inputs
 * @property {Program} program
 * @property {Interface} interface
 * @property {number[][]} values
 * @property {({content: Content, range: Range} | undefined)[]} blocks
 * @property {Sampled[]} textures
 * @property {Column[][]} attributes
 * @property {{buffer: WebGLBuffer, content: Content} | null} indices
 * @property {boolean} feedsBack Whether transform feedback is on
 */
/** With indices, `first` is in bytes. @typedef {Extent & Inputs} Draw */

/** @typedef {{colour?: number[], depth?: number, stencil?: number}} Clear */
/** Boxes are two corners. @typedef {{source: Surface, from: number[], to: number[], isDepth: boolean, isLinear: boolean}} Copy */

/**
 * @typedef {object} Operation
 * @property {string} key
 * @property {Target} target
 * @property {State} state
 * @property {Surface[]} reads
 * @property {Surface[]} writes
 * @property {Surface[]} replaces Those of `writes` of which nothing earlier is left
 * @property {() => void} [again] Makes the call once more
 * @property {Draw} [draw]
 * @property {Clear} [clear]
 * @property {Copy} [copy]
 */

/**
 * @param {number[]} box
 * @param {Surface} surface
 */
export function spans([x, y, width, height], surface) {
  return x <= 0 && y <= 0 && x + width >= surface.width && y + height >= surface.height;
}

/**
 * Whether neither the scissor nor the colour mask protects any of a surface.
 * @param {State} state
 * @param {Surface} surface
 */
function isExposed(state, surface) {
  const { depth, stencil, channels } = surface.format;
  const isUnmasked = depth || stencil || state.colorMask.slice(0, channels).every(Boolean);
  return isUnmasked && (!state.scissorTest || spans(state.scissor, surface));
}

/**
 * @param {Context} context
 * @param {Program} program
 * @param {Interface} of
 */
function sampledTextures(context, program, { uniforms }) {
  /** @type {Sampled[]} */
  const textures = [];
  for (const [index, uniform] of uniforms.entries()) {
    if (!uniform.target) continue;
    for (const [element, unit] of program.values[index].entries()) {
      const texture = context.units[unit]?.textures.get(uniform.target);
      const sampler = context.units[unit]?.sampler ?? null;
      const settings = settingsOf(sampler ?? texture?.handle ?? uniform);
      const surface = texture?.surface && isComplete(context, texture.surface, settings) ? texture.surface : null;
      const name = uniform.isArray ? `${uniform.name}[${element}]` : uniform.name;
      textures.push({ uniform, name, unit, sampler, surface, settings });
    }
  }
  return textures;
}

/**
 * Null if WebGL refuses the draw.
 * @param {Context} context
 * @param {Extent} extent
 * @returns {Draw | null}
 */
function describeDraw(context, extent) {
  const { program, vertexArray } = context;
  if (!program?.interface || extent.first < 0 || extent.count < 1 || extent.instances < 1) return null;
  if (vertexArray.pointers.some((it) => it.enabled && !it.buffer)) return null;
  const indexContent = extent.indexType ? contentOf(vertexArray.indices) : undefined;
  if (extent.indexType && !indexContent) return null;
  const attributes = program.interface.attributes.map(({ location, columns }) =>
    Array.from({ length: columns }, (_, column) => {
      const pointer = vertexArray.pointers[location + column];
      const content = pointer?.enabled ? contentOf(pointer.buffer) : undefined;
      if (content?.output) context.log.frame().outputsRead.add(content);
      return content ? { pointer, content } : { constant: context.constants[location + column] ?? [0, 0, 0, 1] };
    }),
  );
  /** @type {Inputs["blocks"]} */
  const blocks = [];
  for (const { block } of program.interface.members) {
    const bound = context.uniformBuffers[program.blockBindings[block] ?? 0];
    const content = contentOf(bound?.buffer ?? null);
    if (bound && content) blocks[block] ??= { content, range: bound };
  }
  program.isShared = true;
  return {
    ...extent,
    program,
    interface: program.interface,
    values: program.values,
    blocks,
    attributes,
    textures: sampledTextures(context, program, program.interface),
    indices: indexContent && vertexArray.indices ? { buffer: vertexArray.indices, content: indexContent } : null,
    feedsBack: context.feedback !== null,
  };
}

/**
 * @param {Context} context
 * @param {Extent} extent
 * @param {() => void} again
 */
function logDraw(context, extent, again) {
  const { state, log } = context;
  const draw = describeDraw(context, extent);
  const target = draw && drawTarget(context);
  if (!draw || !target) return;
  const reads = draw.textures.map((it) => it.surface).filter((it) => it !== null);
  // WebGL refuses a draw that samples its own target.
  if (reads.some((it) => target.colour.includes(it))) return;
  const key = log.nextKey(String(numberOf(draw.program)));
  for (const { output } of context.feedback ?? []) if (output) output.key = key;
  const colour = state.colorMask.some(Boolean) && !state.discards ? target.colour.filter((it) => it !== null) : [];
  const testsDepth = target.depth && (state.depthTest || state.stencilTest) && !state.discards;
  const writesDepth = testsDepth && (state.stencilTest || state.depthMask[0]);
  const writes = writesDepth && target.depth ? [...colour, target.depth] : colour;
  const isOpaque = !state.blend && !testsDepth && !state.alphaToCoverage;
  const exposed = isOpaque ? colour.filter((it) => isExposed(state, it) && spans(state.viewport, it)) : [];
  const replaces = exposed.length && coversTarget(context, draw) ? exposed : [];
  if (testsDepth && target.depth) log.buildsOn(target.depth);
  log.add({ key, target, state, reads, writes, replaces, again, draw });
}

/** @type {Record<string, (given: number[]) => Extent>} */
const DRAW_METHODS = {
  drawArrays: ([mode, first, count]) => ({ mode, first, count, instances: 1 }),
  drawArraysInstanced: ([mode, first, count, instances]) => ({ mode, first, count, instances }),
  drawElements: ([mode, count, indexType, first]) => ({ mode, first, count, instances: 1, indexType }),
  drawElementsInstanced: ([mode, count, indexType, first, instances]) => ({ mode, first, count, instances, indexType }),
  drawRangeElements: ([mode, , , count, indexType, first]) => ({ mode, first, count, instances: 1, indexType }),
};

for (const [method, extentOf] of Object.entries(DRAW_METHODS)) {
  intercept(method, {
    before(context, given) {
      const again = method.endsWith("Instanced")
        ? () => context.callExtended("ANGLE_instanced_arrays", method, ...given)
        : () => Reflect.get(context.gl, method).apply(context.gl, given);
      logDraw(context, extentOf(given.map((it) => it | 0)), again);
    },
    instead({ program, skipped, log }, _, call) {
      if (!program) call();
      else if (!skipped.has(program)) drawEdited(program, log.open, log.open?.operations.at(-1)?.draw, call);
    },
  });
}

/**
 * @param {Context} context
 * @param {Clear} wanted
 * @param {() => void} again
 * @param {number} [only] The one draw buffer whose colour is cleared
 */
function logClear(context, wanted, again, only) {
  const { state, log } = context;
  const target = state.discards ? null : drawTarget(context);
  if (!target) return;
  // Depth goes with the first attachment, and each of the others is an operation of its own.
  for (let index = 0; index < Math.max(1, target.colour.length); index++) {
    const surface = target.colour[index];
    const depth = index === 0 ? target.depth : null;
    const clear = {
      colour: surface && (only ?? index) === index && state.colorMask.some(Boolean) ? wanted.colour : undefined,
      depth: depth?.format.depth && state.depthMask[0] ? wanted.depth : undefined,
      stencil: depth?.format.stencil && state.front.writeMask[0] ? wanted.stencil : undefined,
    };
    const writes = surface && clear.colour ? [surface] : [];
    if (depth && (clear.depth ?? clear.stencil) !== undefined) writes.push(depth);
    if (!writes.length) continue;
    const replaces = writes.filter((it) => isExposed(state, it) && (it !== depth || clear.depth !== undefined));
    const own = { ...target, colour: surface ? [surface] : [], depth };
    log.add({ key: log.nextKey("clear"), target: own, state, reads: [], writes, replaces, again, clear });
  }
}

/** @type {Record<string, (state: State, given: any[]) => [Clear, number?]>} */
const CLEAR_METHODS = {
  clear: (state, [bits]) => [
    {
      colour: bits & GL.COLOR_BUFFER_BIT ? state.clearColor : undefined,
      depth: bits & GL.DEPTH_BUFFER_BIT ? state.clearDepth[0] : undefined,
      stencil: bits & GL.STENCIL_BUFFER_BIT ? state.clearStencil[0] : undefined,
    },
  ],
  clearBufferfv: (_, [kind, index, values, first = 0]) =>
    kind === GL.COLOR ? [{ colour: [0, 1, 2, 3].map((it) => values[first + it]) }, index] : [{ depth: values[first] }],
  clearBufferiv: (_, [kind, , values, first = 0]) => [kind === GL.STENCIL ? { stencil: values[first] } : {}],
  clearBufferuiv: () => [{}],
  clearBufferfi: (_, [, , depth, stencil]) => [{ depth, stencil }],
};

for (const [method, clearOf] of Object.entries(CLEAR_METHODS)) {
  intercept(method, {
    before(context, given) {
      const [clear, only] = clearOf(context.state, given);
      logClear(context, clear, () => Reflect.get(context.gl, method).apply(context.gl, given), only);
    },
    instead: ({ skipped }, _, call) => (skipped.size ? undefined : call()),
  });
}

/**
 * @param {Context} context
 * @param {Target} target
 * @param {State} state
 * @param {Copy} copy
 * @param {() => void} [again]
 */
function logCopy({ log }, target, state, copy, again) {
  const surface = copy.isDepth ? target.depth : target.colour[0];
  if (!surface) return;
  const [x0, y0, x1, y1] = copy.to;
  const box = [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
  const isWhole = spans(box, surface) && (!state.scissorTest || spans(state.scissor, surface));
  const [writes, replaces] = [[surface], isWhole ? [surface] : []];
  log.add({ key: log.nextKey("copy"), target, state, reads: [copy.source], writes, replaces, again, copy });
}

intercept("blitFramebuffer", {
  before(context, given) {
    const { gl, state } = context;
    const source = readTarget(context);
    const target = drawTarget(context, source !== null);
    if (!source || !target) return;
    const [bits, filter] = given.slice(8);
    const corners = given.map((it) => it | 0);
    const copy = { from: corners.slice(0, 4), to: corners.slice(4, 8), isLinear: filter === GL.LINEAR };
    const again = () => {
      gl.bindFramebuffer(GL.READ_FRAMEBUFFER, source.framebuffer);
      Reflect.apply(gl.blitFramebuffer, gl, given);
    };
    if (bits & GL.COLOR_BUFFER_BIT && source.colour[0]) {
      const colour = { ...copy, source: source.colour[0], isDepth: false };
      for (const surface of target.colour) logCopy(context, { ...target, colour: [surface] }, state, colour, again);
    }
    if (bits & GL.DEPTH_BUFFER_BIT && source.depth) {
      const first = { ...target, colour: target.colour.slice(0, 1).filter((it) => it !== null) };
      logCopy(context, first, state, { ...copy, source: source.depth, isDepth: true }, again);
    }
  },
  instead: ({ skipped }, _, call) => (skipped.size ? undefined : call()),
});

/** @type {(context: Context, given: number[]) => void} */
const logTextureCopy = (context, [binding, level, left, bottom, x, y, width, height]) => {
  const texture = boundTexture(context, binding);
  const source = readTarget(context)?.colour[0];
  if (!source || !texture?.surface || binding !== GL.TEXTURE_2D || level !== 0) {
    freezeTexture(context, texture, level);
    return;
  }
  const [from, to] = [
    [x, y, x + width, y + height],
    [left, bottom, left + width, bottom + height],
  ];
  const target = { colour: [texture.surface], depth: null, framebuffer: null };
  const state = { ...context.state, scissorTest: false };
  logCopy(context, target, state, { source, from, to, isDepth: false, isLinear: false });
};

intercept("copyTexSubImage2D", {
  before: (context, given) =>
    logTextureCopy(
      context,
      given.map((it) => it | 0),
    ),
});

intercept("copyTexImage2D", {
  before(context, given) {
    const [binding, level, internal, x, y, width, height] = given.map((it) => it | 0);
    const old = boundTexture(context, binding)?.surface;
    // With the same surface in each frame, a trail that is made by copying goes on.
    if (old?.width !== width || old?.height !== height) {
      define(context, binding, level, newSurface(width, height, formatOf(internal)));
    }
    logTextureCopy(context, [binding, level, 0, 0, x, y, width, height]);
  },
});

intercept("copyTexSubImage3D", {
  before: (context, [binding, level]) => freezeTexture(context, boundTexture(context, binding), level),
});
