// Images, and the layers that passes draw into.

import { evaluate } from "./formulas.js";
/** @import { ImageData, LayerData } from "./scene.js" */

/** @typedef {{texture: WebGLTexture, target: number, size: number[]}} Texture */

/** @param {string} blob */
export function decode(blob) {
  const text = atob(blob);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} name
 */
export function need(gl, name) {
  if (!gl.getExtension(name)) throw new Error(`This scene needs ${name}, which this browser's WebGL lacks.`);
}

/**
 * A texture of zeros, left bound.
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {number} format
 * @param {number[]} size
 * @param {boolean} mipmaps
 * @returns {Texture}
 */
export function allocate(gl, target, format, [width, height, layers = 1], mipmaps) {
  const texture = gl.createTexture();
  const longest = Math.max(width, height, target === gl.TEXTURE_3D ? layers : 1);
  if (longest > gl.getParameter(gl.MAX_TEXTURE_SIZE)) {
    throw new Error(`A side of ${longest} is too long for this browser.`);
  }
  const levels = mipmaps ? 32 - Math.clz32(longest) : 1;
  gl.bindTexture(target, texture);
  if (target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY) {
    gl.texStorage3D(target, levels, format, width, height, layers);
  } else {
    gl.texStorage2D(target, levels, format, width, height);
  }
  return { texture, target, size: [width, height] };
}

/**
 * 32-bit floats where they can be filtered, and otherwise 16-bit ones.
 * @param {WebGL2RenderingContext} gl
 */
export function floatFormat(gl) {
  return gl.getExtension("OES_texture_float_linear") ? gl.RGBA32F : gl.RGBA16F;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ImageData} image
 * @param {string[]} blobs
 */
export function loadImage(gl, { target: targetName, format, size, data }, blobs) {
  const [width, height, layers] = size;
  const target = gl[targetName];
  const floats = format === "RGBA32F" ? new Float32Array(decode(blobs[data])) : null;
  if (floats) need(gl, "EXT_color_buffer_float");
  const made = allocate(gl, target, floats ? floatFormat(gl) : gl[format], size, true);
  const element = document.images[data];
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  if (target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY) {
    if (floats) gl.texSubImage3D(target, 0, 0, 0, 0, width, height, layers, gl.RGBA, gl.FLOAT, floats);
    else gl.texSubImage3D(target, 0, 0, 0, 0, width, height, layers, gl.RGBA, gl.UNSIGNED_BYTE, element);
  } else {
    for (let layer = 0; layer < layers; layer++) {
      const face = target === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
      gl.pixelStorei(gl.UNPACK_SKIP_ROWS, layer * height);
      if (floats) gl.texSubImage2D(face, 0, 0, 0, width, height, gl.RGBA, gl.FLOAT, floats);
      else gl.texSubImage2D(face, 0, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, element);
    }
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 0);
  }
  gl.generateMipmap(target);
  return made;
}

/** A buffer or the picture. A pass draws into its spare textures, which then become the latest. */
export class Layer {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {LayerData} data
   * @param {number[]} picture Its size.
   */
  constructor(gl, { bits, size, mipmaps }, picture) {
    if (bits > 8) need(gl, "EXT_color_buffer_float");
    const format = bits === 8 ? gl.RGBA8 : bits === 16 ? gl.RGBA16F : floatFormat(gl);
    this.gl = gl;
    this.mipmaps = mipmaps;
    this.size = size.map((side) => Math.max(1, Math.round(Math.fround(evaluate(side, picture))) || 1));
    /** The latest, then the spare. */
    this.colours = [0, 1].map(() => allocate(gl, gl.TEXTURE_2D, format, this.size, mipmaps));
    /** @type {Texture[]} */
    this.depths = [];
  }

  /** The latest, then the spare. They are made when first needed. */
  depth() {
    const { gl } = this;
    while (this.depths.length < 2) {
      this.depths.push(allocate(gl, gl.TEXTURE_2D, gl.DEPTH_COMPONENT32F, this.size, false));
    }
    return this.depths;
  }

  release() {
    for (const { texture } of [...this.colours, ...this.depths]) this.gl.deleteTexture(texture);
  }
}
