// Buffers and vertex arrays. WebGL 1 cannot read a buffer back, so uploads are kept.

import { GL, intercept, observe } from "./intercept.js";

/** @import { Context } from "./context.js" */
/** @import { Program } from "./programs.js" */

/**
 * @typedef {object} Pointer
 * @property {boolean} enabled
 * @property {WebGLBuffer | null} buffer
 * @property {number} size
 * @property {number} type
 * @property {boolean} normalized
 * @property {boolean} integer
 * @property {number} stride
 * @property {number} offset
 * @property {number} divisor
 */
/** With no size, the whole buffer. @typedef {{buffer: WebGLBuffer, offset: number, size?: number}} Range */
/** @typedef {{pointers: Pointer[], indices: WebGLBuffer | null}} VertexArray */

/**
 * What a buffer held at one time: bytes, a patch over an earlier content, or what transform feedback wrote.
 * @typedef {object} Content
 * @property {number} length
 * @property {Uint8Array} [bytes]
 * @property {{under: Content, at: number, bytes: Uint8Array, debt: number}} [patch] `debt` is the whole chain's size
 * @property {{buffer: WebGLBuffer, program: Program, slot: number, key: string}} [output]
 */

/** @type {WeakMap<WebGLBuffer, Content>} */
const contents = new WeakMap();
/** @type {WeakMap<object, VertexArray>} */
const vertexArrays = new WeakMap();

/** What a patch counts for beyond its bytes, so that a chain of small ones stays short. */
const PATCH_COST = 1024;

/** @type {Pointer} */
const NO_POINTER = {
  enabled: false,
  buffer: null,
  size: 4,
  type: GL.FLOAT,
  normalized: false,
  integer: false,
  stride: 0,
  offset: 0,
  divisor: 0,
};

/** @type {Map<number, number>} */
const BUFFER_BINDINGS = new Map([
  [GL.ARRAY_BUFFER, GL.ARRAY_BUFFER_BINDING],
  [GL.ELEMENT_ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER_BINDING],
  [GL.UNIFORM_BUFFER, GL.UNIFORM_BUFFER_BINDING],
  [GL.TRANSFORM_FEEDBACK_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER_BINDING],
  [GL.COPY_READ_BUFFER, GL.COPY_READ_BUFFER_BINDING],
  [GL.COPY_WRITE_BUFFER, GL.COPY_WRITE_BUFFER_BINDING],
]);

/** @param {WebGLBuffer | null} buffer */
export function contentOf(buffer) {
  return buffer ? contents.get(buffer) : undefined;
}

/**
 * Bytes of a content, with zeros past its end.
 * @param {Context} context
 * @param {Content} content
 * @param {number} start
 * @param {number} length
 */
export function readContent(context, content, start, length) {
  const patches = [];
  let base = content;
  for (; base.patch; base = base.patch.under) patches.push(base.patch);
  base.bytes ??= readOutput(context, base);
  const bytes = new Uint8Array(length);
  bytes.set(base.bytes.subarray(start, start + length));
  for (let index = patches.length - 1; index >= 0; index--) {
    const { at, bytes: patch } = patches[index];
    const part = patch.subarray(Math.max(0, start - at), Math.max(0, start + length - at));
    if (part.length) bytes.set(part, Math.max(0, at - start));
  }
  return bytes;
}

/**
 * Binds a buffer for reading, which WebGL forbids while transform feedback has it.
 * @param {Context} context
 * @param {WebGLBuffer} buffer
 * @param {() => void} work
 */
function whileReadable({ gl }, buffer, work) {
  const feedback = gl.getParameter(GL.TRANSFORM_FEEDBACK_BINDING);
  const [reading, writing] = [GL.COPY_READ_BUFFER_BINDING, GL.COPY_WRITE_BUFFER_BINDING].map((it) =>
    gl.getParameter(it),
  );
  const empty = gl.createTransformFeedback();
  gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, empty);
  gl.bindBuffer(GL.COPY_READ_BUFFER, buffer);
  work();
  gl.bindBuffer(GL.COPY_READ_BUFFER, reading);
  gl.bindBuffer(GL.COPY_WRITE_BUFFER, writing);
  gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, feedback);
  gl.deleteTransformFeedback(empty);
}

/**
 * @param {Context} context
 * @param {Content} content
 */
function readOutput(context, { length, output }) {
  const bytes = new Uint8Array(length);
  if (output) whileReadable(context, output.buffer, () => context.gl.getBufferSubData(GL.COPY_READ_BUFFER, 0, bytes));
  return bytes;
}

/**
 * Moves what transform feedback wrote out of a buffer that is about to change, if a frame still needs it.
 * @param {Context} context
 * @param {WebGLBuffer | null} buffer
 */
function preserveOutput(context, buffer) {
  const content = contentOf(buffer);
  if (!content?.output || content.bytes || !context.log.needs(content)) return;
  const { gl } = context;
  const copy = gl.createBuffer();
  whileReadable(context, content.output.buffer, () => {
    gl.bindBuffer(GL.COPY_WRITE_BUFFER, copy);
    gl.bufferData(GL.COPY_WRITE_BUFFER, content.length, GL.STREAM_COPY);
    gl.copyBufferSubData(GL.COPY_READ_BUFFER, GL.COPY_WRITE_BUFFER, 0, 0, content.length);
  });
  content.output.buffer = copy;
  context.log.whenUnneeded(content, () => gl.deleteBuffer(copy));
}

/**
 * @param {Context} context
 * @param {number} target
 * @returns {WebGLBuffer | null}
 */
function boundBuffer({ gl }, target) {
  const binding = BUFFER_BINDINGS.get(target);
  return binding ? gl.getParameter(binding) : null;
}

/**
 * @param {any} source
 * @param {number} first In elements, as is `count`
 * @param {number} count 0 for all
 */
function copyOfBytes(source, first = 0, count = 0) {
  const all = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  const width = source.BYTES_PER_ELEMENT ?? 1;
  return all.slice(first * width, count ? (first + count) * width : undefined);
}

/**
 * @param {Context} context
 * @param {WebGLBuffer | null} buffer
 * @param {number} at
 * @param {Uint8Array} bytes
 */
function patchBuffer(context, buffer, at, bytes) {
  const under = contentOf(buffer);
  if (!buffer || !under || at < 0 || at + bytes.length > under.length) return;
  const { length } = under;
  if (bytes.length === length) {
    contents.set(buffer, { length, bytes });
    return;
  }
  const patch = { under, at, bytes, debt: (under.patch?.debt ?? 0) + bytes.length + PATCH_COST };
  const flattens = patch.debt > length || under.output;
  contents.set(
    buffer,
    flattens ? { length, bytes: readContent(context, { length, patch }, 0, length) } : { length, patch },
  );
}

intercept("bufferData bufferSubData", {
  before: (context, [target]) => preserveOutput(context, boundBuffer(context, target)),
});
intercept("deleteBuffer", { before: (context, [buffer]) => preserveOutput(context, buffer) });

observe("bufferData", (context, [target, source, , first, count]) => {
  const buffer = boundBuffer(context, target);
  const bytes = typeof source === "number" ? new Uint8Array(source) : copyOfBytes(source, first, count);
  if (buffer) contents.set(buffer, { length: bytes.length, bytes });
});

observe("bufferSubData", (context, [target, at, source, first, count]) => {
  patchBuffer(context, boundBuffer(context, target), at, copyOfBytes(source, first, count));
});

intercept("copyBufferSubData", {
  before(context, [from, to, start, at, length]) {
    const source = contentOf(boundBuffer(context, from));
    preserveOutput(context, boundBuffer(context, to));
    if (source) patchBuffer(context, boundBuffer(context, to), at, readContent(context, source, start, length));
  },
});

// WebGL refuses a buffer that has held vertices, or has been deleted.
observe("bindBuffer", ({ gl, vertexArray }, [target]) => {
  if (target === GL.ELEMENT_ARRAY_BUFFER) vertexArray.indices = gl.getParameter(GL.ELEMENT_ARRAY_BUFFER_BINDING);
});

observe("bindBufferBase bindBufferRange", (context, [target, index, buffer, offset = 0, size]) => {
  if (target === GL.UNIFORM_BUFFER) context.uniformBuffers[index] = buffer ? { buffer, offset, size } : null;
});

intercept("beginTransformFeedback", {
  before(context, [mode]) {
    const { gl, program } = context;
    if (!program) return;
    context.feedbackMode = mode;
    context.feedback = program.outputs().flatMap((_, slot) => {
      const buffer = gl.getIndexedParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING, slot);
      if (!buffer) return [];
      preserveOutput(context, buffer);
      const content = { length: contentOf(buffer)?.length ?? 0, output: { buffer, program, slot, key: "" } };
      contents.set(buffer, content);
      return [content];
    });
  },
});

observe("endTransformFeedback", (context) => (context.feedback = null));

observe("bindVertexArray", (context) => {
  const handle = context.gl.getParameter(GL.VERTEX_ARRAY_BINDING);
  if (handle && !vertexArrays.has(handle)) vertexArrays.set(handle, { pointers: [], indices: null });
  context.vertexArray = vertexArrays.get(handle) ?? context.plainVertexArray;
});

/**
 * @param {Context} context
 * @param {number} index
 * @param {Partial<Pointer>} changes
 */
function changePointer({ vertexArray: { pointers } }, index, changes) {
  if (index >= 0) pointers[index | 0] = { ...(pointers[index | 0] ?? NO_POINTER), ...changes };
}

// WebGL takes `undefined`, as an attribute's place or a pointer's offset, for 0.
observe("enableVertexAttribArray", (context, [index]) => changePointer(context, index | 0, { enabled: true }));
observe("disableVertexAttribArray", (context, [index]) => changePointer(context, index | 0, { enabled: false }));
observe("vertexAttribDivisor", (context, [index, divisor]) => changePointer(context, index | 0, { divisor }));

observe("vertexAttribPointer", (context, [index, size, type, normalized, stride, offset]) => {
  const layout = { size: size | 0, type, normalized: Boolean(normalized), stride: stride | 0, offset: offset | 0 };
  changePointer(context, index | 0, { ...layout, integer: false, buffer: boundBuffer(context, GL.ARRAY_BUFFER) });
});

observe("vertexAttribIPointer", (context, [index, size, type, stride, offset]) => {
  const layout = { size: size | 0, type, normalized: false, stride: stride | 0, offset: offset | 0 };
  changePointer(context, index | 0, { ...layout, integer: true, buffer: boundBuffer(context, GL.ARRAY_BUFFER) });
});

for (const kind of ["1f", "2f", "3f", "4f", "I4i", "I4ui"]) {
  const size = Number(kind.replace(/\D/g, ""));
  /** @type {(context: Context, given: any[]) => void} */
  const set = (context, [index, values]) => {
    context.constants[index] = [0, 0, 0, 1].map((unset, at) => (at < size ? Number(values[at]) : unset));
  };
  observe(`vertexAttrib${kind}`, (context, [index, ...values]) => set(context, [index, values]));
  observe(`vertexAttrib${kind}v`, set);
}
