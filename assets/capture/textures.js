// Textures and samplers: their sizes, formats and settings. Their texels stay in the browser until a capture.

import { GL, intercept, observe } from "./intercept.js";
import { formatOf, levelSize, newSurface } from "./surfaces.js";

/** @import { Context } from "./context.js" */
/** @import { Surface } from "./surfaces.js" */

/** By GL's name for each. Never changed, so a draw can keep it. @typedef {Record<number, number>} Settings */
/** `target` is null once it is deleted. @typedef {{handle: WebGLTexture, target: number | null, surface: Surface | null}} Texture */
/** @typedef {{textures: Map<number, Texture | undefined>, sampler: WebGLSampler | null}} Unit */

export const TEXTURE_ANISOTROPY = 0x84fe;

/** @type {Settings} */
const FIRST_SETTINGS = {
  [GL.TEXTURE_MIN_FILTER]: GL.NEAREST_MIPMAP_LINEAR,
  [GL.TEXTURE_MAG_FILTER]: GL.LINEAR,
  [GL.TEXTURE_WRAP_S]: GL.REPEAT,
  [GL.TEXTURE_WRAP_T]: GL.REPEAT,
  [GL.TEXTURE_WRAP_R]: GL.REPEAT,
  [GL.TEXTURE_COMPARE_MODE]: GL.NONE,
  [GL.TEXTURE_COMPARE_FUNC]: GL.LEQUAL,
  [GL.TEXTURE_MAX_LEVEL]: 1000,
  [TEXTURE_ANISOTROPY]: 1,
};

/** @type {WeakMap<WebGLTexture, Texture>} */
export const textureByHandle = new WeakMap();
/** Of textures and samplers. @type {WeakMap<object, Settings>} */
const settingsByHandle = new WeakMap();

/** @param {object} handle */
export function settingsOf(handle) {
  return settingsByHandle.get(handle) ?? FIRST_SETTINGS;
}

/** @param {Settings} settings */
export function readsMipmaps(settings) {
  return settings[GL.TEXTURE_MIN_FILTER] !== GL.NEAREST && settings[GL.TEXTURE_MIN_FILTER] !== GL.LINEAR;
}

/**
 * A texture that is not complete reads as opaque black.
 * @param {Context} context
 * @param {Surface} surface
 * @param {Settings} settings
 */
export function isComplete(context, surface, settings) {
  const { width, height, format } = surface;
  if (width < 1 || height < 1) return false;
  const repeats = [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T].some((it) => settings[it] !== GL.CLAMP_TO_EDGE);
  const isPowerOfTwo = (width & (width - 1)) === 0 && (height & (height - 1)) === 0;
  if (!context.isWebGL2 && !isPowerOfTwo && (repeats || readsMipmaps(settings))) return false;
  const filters = [GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER].map((it) => settings[it]);
  const blends = filters.some((it) => it !== GL.NEAREST && it !== GL.NEAREST_MIPMAP_NEAREST);
  if (blends && (format.type === "Int" || format.type === "Uint")) return false;
  if (!readsMipmaps(settings) || surface.immutable || surface.mipmapped) return true;
  const last = surface.levels - 1;
  return (
    last >= settings[GL.TEXTURE_MAX_LEVEL] ||
    levelSize(surface, last)
      .slice(0, 2)
      .every((side) => side === 1)
  );
}

/**
 * @param {Context} context
 * @param {number} index
 */
function unitAt({ units }, index) {
  return (units[index] ??= { textures: new Map(), sampler: null });
}

/** @param {number} target */
function withoutFace(target) {
  const isFace = target >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;
  return isFace ? GL.TEXTURE_CUBE_MAP : target;
}

/**
 * @param {Context} context
 * @param {number} target
 */
export function boundTexture(context, target) {
  return context.units[context.activeUnit]?.textures.get(withoutFace(target));
}

/**
 * Gives a texture a new surface of the same shape, since its pixels are about to change other than by a logged draw.
 * @param {Context} context
 * @param {Texture | undefined} texture
 * @param {number} level
 */
export function renew(context, texture, level) {
  if (!texture?.surface) return null;
  const old = texture.surface;
  context.log.preserve(old);
  const levels = old.mipmapped && level === 0 ? 1 : Math.max(old.levels, level + 1);
  texture.surface = { ...old, levels, blank: false, writer: undefined, frozenIn: undefined };
  return texture.surface;
}

/**
 * Follows a call that gives a level its size and format.
 * @param {Context} context
 * @param {number} target
 * @param {number} level
 * @param {Surface} shape
 */
export function define(context, target, level, shape) {
  const texture = boundTexture(context, target);
  if (!texture) return;
  const old = texture.surface;
  if (level > 0) {
    renew(context, texture, level);
    return;
  }
  if (old) context.log.preserve(old);
  const surface = { ...shape, texture: texture.handle, target: withoutFace(target) };
  if (surface.target === GL.TEXTURE_CUBE_MAP) surface.layers = 6;
  if (old?.width === shape.width && old.height === shape.height) {
    surface.levels = old.levels;
    surface.mipmapped = old.mipmapped;
  }
  texture.surface = surface;
}

observe("activeTexture", (context, [unit]) => {
  if (unit >= GL.TEXTURE0 && unit < GL.TEXTURE0 + 256) context.activeUnit = unit - GL.TEXTURE0;
});

observe("bindTexture", (context, [target, handle]) => {
  if (handle && !textureByHandle.has(handle)) textureByHandle.set(handle, { handle, target, surface: null });
  const texture = textureByHandle.get(handle);
  // WebGL refuses a texture of another kind, such as a flat one for a cube's sampler, and keeps the one that was bound.
  if (!texture || texture.target === target) unitAt(context, context.activeUnit).textures.set(target, texture);
});

observe("bindSampler", (context, [unit, sampler]) => (unitAt(context, unit).sampler = sampler ?? null));

intercept("deleteTexture", {
  before(context, [handle]) {
    const texture = textureByHandle.get(handle);
    if (!texture?.target) return;
    if (texture.surface) context.log.preserve(texture.surface);
    for (const unit of context.units) {
      if (unit?.textures.get(texture.target) === texture) unit.textures.delete(texture.target);
    }
    texture.target = null;
    texture.surface = null;
  },
});

/**
 * @param {object | undefined} handle
 * @param {number} name
 * @param {number} value
 */
function changeSetting(handle, name, value) {
  const isValid = value > 0 || name === GL.TEXTURE_COMPARE_MODE || name === GL.TEXTURE_MAX_LEVEL;
  if (handle && isValid) settingsByHandle.set(handle, { ...settingsOf(handle), [name]: value });
}

observe("texParameteri texParameterf", (context, [target, name, value]) => {
  const isMipmapFilter = value >= GL.NEAREST_MIPMAP_NEAREST && value <= GL.LINEAR_MIPMAP_LINEAR;
  // A common slip, which WebGL refuses.
  if (name === GL.TEXTURE_MAG_FILTER && isMipmapFilter) return;
  changeSetting(boundTexture(context, target)?.handle, name, value);
});
observe("samplerParameteri samplerParameterf", (_, [sampler, name, value]) => changeSetting(sampler, name, value));

observe("generateMipmap", (context, [target]) => {
  const surface = boundTexture(context, target)?.surface;
  if (surface) Object.assign(surface, { mipmapped: true, levels: 1 });
});

intercept("texImage2D", {
  before(context, given) {
    const [target, level, internal] = given;
    if (given.length < 9) {
      const [type, source] = given.slice(4);
      const width = source.videoWidth ?? source.displayWidth ?? source.naturalWidth ?? source.width;
      const height = source.videoHeight ?? source.displayHeight ?? source.naturalHeight ?? source.height;
      define(context, target, level, newSurface(width, height, formatOf(internal, type), { blank: false }));
    } else {
      const [width, height, , , type, source] = given.slice(3);
      const blank = source === null || source === undefined;
      define(context, target, level, newSurface(width, height, formatOf(internal, type), { blank }));
    }
  },
});

intercept("texImage3D", {
  before(context, [target, level, internal, width, height, layers, , , type]) {
    define(context, target, level, newSurface(width, height, formatOf(internal, type), { layers, blank: false }));
  },
});

for (const sides of [2, 3]) {
  /** @type {(internal: number, size: number[], more: Partial<Surface>) => Surface} */
  const shape = (internal, [width, height, layers], more) =>
    newSurface(width, height, formatOf(internal), { ...more, layers: sides === 3 ? layers : 1 });
  intercept(`compressedTexImage${sides}D`, {
    before(context, [target, level, internal, ...size]) {
      define(context, target, level, shape(internal, size, { blank: false }));
    },
  });
  intercept(`texStorage${sides}D`, {
    before(context, [target, , internal, ...size]) {
      define(context, target, 0, shape(internal, size, { immutable: true }));
    },
  });
  intercept(`texSubImage${sides}D compressedTexSubImage${sides}D`, {
    before: (context, [target, level]) => renew(context, boundTexture(context, target), level),
  });
}
