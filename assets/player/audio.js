// The page's sound: the textures and values that follow it, and the button that plays it.

import { SAMPLE_RATE, STEP, TEXTURE_STEPS, levelSteps, twiglSteps } from "./listening.js";
import { allocate, decode, floatFormat } from "./textures.js";
/** @import { AudioData, Scene } from "./scene.js" */

/**
 * The scene's sound file, if it has one.
 * @param {Scene} scene
 */
export function decodeSound({ audio, blobs }) {
  const file = audio?.source.file;
  return file === undefined ? null : new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData(decode(blobs[file]));
}

/**
 * Gives a channel's sample at any position.
 * @param {AudioData["source"]} source
 * @param {string[]} blobs
 * @param {AudioBuffer | null} file
 * @returns {(channel: number, position: number) => number}
 */
function signalOf({ loop = 0, start = 0 }, blobs, file) {
  if (file) {
    const channels = [0, 1].map((channel) => file.getChannelData(Math.min(channel, file.numberOfChannels - 1)));
    return (channel, position) => (position >= 0 && position < file.length ? channels[channel][position] : 0);
  }
  const samples = new Int16Array(decode(blobs[loop]));
  return (_, position) => (position < start ? 0 : samples[(position + samples.length) % samples.length] / 32767);
}

export class Hearing {
  /** @type {Record<string, number>} */
  values = {};

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {AudioData} data
   * @param {string[]} blobs
   * @param {AudioBuffer | null} file
   */
  constructor(gl, { source, textures, values }, blobs, file) {
    const signal = signalOf(source, blobs, file);
    /** @type {import("./listening.js").Latest} */
    const latest = (count, channel) => new Float64Array(count).map((_, index) => {
      const at = this.position - count + index;
      return channel === undefined ? (signal(0, at) + signal(1, at)) / 2 : signal(channel, at);
    });
    this.gl = gl;
    /** @type {number} Of the last step. */
    this.position = source.start ?? 0;
    /** @type {(() => void)[]} */
    this.steps = [];
    this.textures = textures.map((data) => {
      const texels = new Float32Array(4 * data.size[0] * data.size[1]).map((_, at) => Number(at % 4 === 3));
      this.steps.push(TEXTURE_STEPS[data.kind](latest, texels, data));
      return { ...allocate(gl, gl.TEXTURE_2D, floatFormat(gl), data.size, false), texels };
    });
    if (values.includes("Twigl")) {
      const step = twiglSteps(latest);
      this.steps.push(() => Object.assign(this.values, { Twigl: step() }));
    }
    if (values.some((name) => name !== "Twigl")) {
      const step = levelSteps(latest);
      this.steps.push(() => Object.assign(this.values, step()));
    }
    // A file's first step is of the silence before it.
    if (file) this.position -= STEP;
  }

  /** @param {number} time */
  advanceTo(time) {
    const { gl } = this;
    while (this.position + STEP <= Math.round(time * SAMPLE_RATE)) {
      this.position += STEP;
      for (const step of this.steps) step();
    }
    for (const { texture, size, texels } of this.textures) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, size[0], size[1], gl.RGBA, gl.FLOAT, texels);
    }
  }
}

/** A browser plays nothing until it is clicked, and neither does the page. */
export class PlayButton {
  /** @type {{context: AudioContext, from: number} | null} */
  #playing = null;

  /**
   * @param {AudioBuffer} buffer
   * @param {() => number} clock
   */
  constructor(buffer, clock) {
    const button = document.body.appendChild(document.createElement("button"));
    button.textContent = "Play the sound";
    button.addEventListener("click", () => {
      void this.#playing?.context.close();
      this.#playing = this.#playing ? null : { context: new AudioContext(), from: clock() };
      button.textContent = this.#playing ? "Mute" : "Play the sound";
      if (!this.#playing) return;
      const source = new AudioBufferSourceNode(this.#playing.context, { buffer });
      source.connect(this.#playing.context.destination);
      source.start(0, this.#playing.from);
    });
  }

  /** While it plays: the moment that is being heard, which the clock follows. */
  time() {
    return this.#playing?.context.state === "running" ? this.#playing.from + this.#playing.context.currentTime : null;
  }
}
