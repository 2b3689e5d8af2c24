// Plays the scene. With `#time=T` after its address the page shows that moment, and `&size=WxH` fixes its size.

import { Hearing, PlayButton, decodeSound } from "./audio.js";
import { Draw, inDrawingOrder } from "./draw.js";
import { Inputs } from "./inputs.js";
import { valueAt } from "./motion.js";
import { Layer, allocate, loadImage } from "./textures.js";
import { World } from "./world.js";
/** @import { PassData, Scene, TextureData } from "./scene.js" */

/** Frames a second, for the steps of feedback that lead up to a fixed moment. */
const RATE = 60;

class Player {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   * @param {AudioBuffer | null} sound
   */
  constructor(canvas, scene, sound) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error("This page needs WebGL 2, which this browser does not offer.");
    gl.getExtension("EXT_float_blend");
    this.gl = gl;
    this.scene = scene;
    this.inputs = new Inputs(canvas, scene.pointer);
    this.images = scene.images.map((image) => loadImage(gl, image, scene.blobs));
    this.keyboard = allocate(gl, gl.TEXTURE_2D, gl.R8, [256, 3], false);
    this.hearing = scene.audio && new Hearing(gl, scene.audio, scene.blobs, sound);
    this.draws = scene.passes.map(({ draws }) => draws.map((draw) => new Draw(gl, draw, scene.blobs)));
    this.source = gl.createFramebuffer();
    this.destination = gl.createFramebuffer();
    this.size = [0, 0];
    /** @type {Layer[]} */
    this.layers = [];
  }

  /**
   * A new size starts feedback again.
   * @param {number[]} size
   */
  resize([width, height]) {
    const { gl } = this;
    if (width === this.size[0] && height === this.size[1]) return;
    [gl.canvas.width, gl.canvas.height] = this.size = [width, height];
    this.layers.forEach((layer) => layer.release());
    this.layers = this.scene.layers.map((layer) => new Layer(gl, layer, this.size));
    this.inputs.frame = 0;
  }

  /** @param {TextureData} texture */
  #find({ source, index }) {
    switch (source) {
      case "image": return this.images[index];
      case "colour": return this.layers[index].colours[0];
      case "depth": return this.layers[index].depth()[0];
      case "keyboard": return this.keyboard;
      case "audio": return /** @type {Hearing} */ (this.hearing).textures[index];
    }
  }

  /**
   * Copies a texture to wherever drawing goes.
   * @param {WebGLTexture} texture
   * @param {number} attachment
   * @param {number[]} size
   */
  #copy(texture, attachment, [width, height]) {
    const { gl } = this;
    const bit = attachment === gl.DEPTH_ATTACHMENT ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT;
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.source);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, bit, gl.NEAREST);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, attachment, gl.TEXTURE_2D, null, 0);
  }

  /**
   * @param {PassData} pass
   * @param {Draw[]} draws
   * @param {World} world
   */
  #pass({ targets, clear, depth }, draws, world) {
    const { gl, inputs } = this;
    const layers = targets.map((index) => this.layers[index]);
    const { size } = layers[0];
    const slots = layers.map((_, at) => gl.COLOR_ATTACHMENT0 + at);
    const attach = (/** @type {number} */ slot, /** @type {WebGLTexture | null} */ texture) =>
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, slot, gl.TEXTURE_2D, texture, 0);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.destination);
    gl.viewport(0, 0, size[0], size[1]);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
    layers.forEach(({ colours }, at) => {
      attach(slots[at], colours[1].texture);
      gl.drawBuffers(slots.map((slot, other) => (other === at ? slot : gl.NONE)));
      if (clear) gl.clearBufferfv(gl.COLOR, at, valueAt(clear, world.time));
      else this.#copy(colours[0].texture, gl.COLOR_ATTACHMENT0, size);
    });
    if (depth) {
      const isFresh = layers[0].depths.length === 0;
      attach(gl.DEPTH_ATTACHMENT, layers[0].depth()[1].texture);
      if (clear || isFresh) gl.clearBufferfv(gl.DEPTH, 0, [1]);
      else this.#copy(layers[0].depth()[0].texture, gl.DEPTH_ATTACHMENT, size);
    }

    const input = (/** @type {string} */ name) => {
      const level = this.hearing?.values[name];
      return level === undefined ? inputs.read(name, size) : [level, level, level, level];
    };
    for (const draw of inDrawingOrder(draws, world)) {
      // WebGL refuses a draw whose shader leaves an active target unwritten.
      gl.drawBuffers(slots.map((slot, at) => (draw.data.outputs.includes(at) ? slot : gl.NONE)));
      draw.run((texture) => this.#find(texture), { input, picture: this.size, world }, inputs.frame === 0);
    }

    for (const slot of [...slots, gl.DEPTH_ATTACHMENT]) attach(slot, null);
    if (depth) layers[0].depths.reverse();
    for (const { colours, mipmaps } of layers) {
      colours.reverse();
      gl.bindTexture(gl.TEXTURE_2D, colours[0].texture);
      if (mipmaps) gl.generateMipmap(gl.TEXTURE_2D);
    }
  }

  frame() {
    const { gl, inputs, layers } = this;
    gl.bindTexture(gl.TEXTURE_2D, this.keyboard.texture);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 256, 3, gl.RED, gl.UNSIGNED_BYTE, inputs.keys);
    this.hearing?.advanceTo(inputs.time);
    const world = new World(this.scene, inputs.time, this.size[0] / this.size[1]);
    this.scene.passes.forEach((pass, index) => this.#pass(pass, this.draws[index], world));
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.colorMask(true, true, true, true);
    this.#copy(layers[layers.length - 1].colours[0].texture, gl.COLOR_ATTACHMENT0, this.size);
    const error = inputs.frame === 0 ? gl.getError() : gl.NO_ERROR;
    if (error !== gl.NO_ERROR) {
      throw new Error(`WebGL could not draw this scene (error ${error}); the console says why.`);
    }
    inputs.endFrame();
  }

  /** @param {number} time */
  showMoment(time) {
    const { inputs, scene } = this;
    const feedsVertices = this.draws.flat().some(({ captures }) => captures.length);
    const keepsState = feedsVertices || scene.layers.length > 1 || scene.passes.some(({ clear }) => !clear);
    const last = Math.max(0, Math.round(time * RATE));
    inputs.frame = keepsState ? 0 : last;
    while (inputs.frame <= last) {
      inputs.date[3] = inputs.time = inputs.frame === last ? time : inputs.frame / RATE;
      this.frame();
    }
  }

  /** @param {number} delta In seconds. */
  advance(delta) {
    const now = new Date();
    const seconds = now.getHours() * 3600 + now.getMinutes() * 60 + now.getSeconds() + now.getMilliseconds() / 1000;
    this.inputs.date = [now.getFullYear(), now.getMonth(), now.getDate(), seconds];
    this.inputs.delta = delta || 1 / RATE;
    this.inputs.time += delta;
    this.frame();
  }
}

/** @param {unknown} error */
function report(error) {
  document.getElementsByTagName("pre")[0].textContent = error instanceof Error ? error.message : String(error);
}

/** @param {() => void} work */
function reporting(work) {
  try {
    work();
  } catch (error) {
    report(error);
  }
}

/** @param {number} side In CSS pixels. */
function inPixels(side) {
  return Math.max(1, Math.round(side * devicePixelRatio));
}

async function start() {
  const canvas = document.getElementsByTagName("canvas")[0];
  const scene = JSON.parse(document.getElementById("scene")?.textContent ?? "");
  const decoding = decodeSound(scene);
  const sound = decoding && (await decoding);
  const player = new Player(canvas, scene, sound);
  const wishes = new URLSearchParams(location.hash.slice(1));
  const fixed = /^([1-9]\d*)x([1-9]\d*)$/.exec(wishes.get("size") ?? "")?.slice(1).map(Number);
  if (fixed) [canvas.style.width, canvas.style.height] = fixed.map((side) => `${side}px`);
  const fit = () => player.resize(fixed ?? [canvas.clientWidth, canvas.clientHeight].map(inPixels));
  canvas.addEventListener("webglcontextlost", () => reporting(() => {
    throw new Error("The browser stopped this page's drawing. Reload it to try again.");
  }));

  const moment = parseFloat(wishes.get("time") ?? "");
  if (Number.isFinite(moment)) {
    fit();
    player.showMoment(moment);
    return;
  }
  const button = sound && new PlayButton(sound, () => player.inputs.time);
  /** @type {number | undefined} */
  let before;
  const tick = (/** @type {number} */ now) => reporting(() => {
    fit();
    const heard = button?.time() ?? null;
    // Time in a hidden tab does not count, unless the sound has gone on.
    player.advance(heard === null ? Math.min((now - (before ?? now)) / 1000, 1) : Math.max(heard - player.inputs.time, 0));
    before = now;
    requestAnimationFrame(tick);
  });
  requestAnimationFrame(tick);
}

addEventListener("load", () => void start().catch(report));
