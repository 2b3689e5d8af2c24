// What shaders read of a sound: the sums of src/media/listener. A page only goes forwards, so each is run step by step.

/** @import { AudioTextureData } from "./scene.js" */

export const SAMPLE_RATE = 44100;
/** Samples from one step to the next. */
export const STEP = SAMPLE_RATE / 60;

/**
 * So many samples up to the present step: of one channel, or with none given, the mean of both.
 * @typedef {(count: number, channel?: number) => Float64Array} Latest
 */

/**
 * The magnitude of each bin of a Fourier transform. The length is a power of two.
 * @param {Float64Array} samples
 */
function magnitudes(samples) {
  const size = samples.length;
  const [real, imaginary] = [new Float64Array(size), new Float64Array(size)];
  for (let at = 0, reversed = 0; at < size; at++) {
    real[reversed] = samples[at];
    let bit = size >> 1;
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    reversed |= bit;
  }
  for (let half = 1; half < size; half *= 2) {
    for (let turn = 0; turn < half; turn++) {
      const [cosine, sine] = [Math.cos((Math.PI * turn) / half), -Math.sin((Math.PI * turn) / half)];
      for (let even = turn; even < size; even += 2 * half) {
        const odd = even + half;
        const x = real[odd] * cosine - imaginary[odd] * sine;
        const y = real[odd] * sine + imaginary[odd] * cosine;
        real[odd] = real[even] - x;
        imaginary[odd] = imaginary[even] - y;
        real[even] += x;
        imaginary[even] += y;
      }
    }
  }
  return real.slice(0, size / 2).map((x, bin) => Math.hypot(x, imaginary[bin]));
}

/** @param {Float64Array} samples */
function blackman(samples) {
  const angle = (2 * Math.PI) / samples.length;
  return samples.map((it, at) => it * (0.42 - 0.5 * Math.cos(angle * at) + 0.08 * Math.cos(2 * angle * at)));
}

/**
 * A browser's analyser, but at our step. Each call takes a step, and gives decibels.
 * @param {Latest} latest
 * @param {number} size
 * @param {number} [channel]
 */
function analyser(latest, size, channel) {
  let smoothed = new Float64Array(size / 2);
  return () => {
    const before = smoothed;
    smoothed = magnitudes(blackman(latest(size, channel))).map((it, bin) => 0.8 * before[bin] + (0.2 * it) / size);
    return smoothed.map((it) => Math.max(20 * Math.log10(it), -200));
  };
}

const withinUnit = (/** @type {number} */ number) => Math.min(Math.max(number, 0), 1);
const asByte = (/** @type {number} */ number) => Math.min(Math.max(Math.floor(number), 0), 255) / 255;
const spectrumLevel = (/** @type {number} */ decibels) => withinUnit((decibels + 100) / 70);
const spectrumByte = (/** @type {number} */ decibels) => asByte(255 * spectrumLevel(decibels));
const waveByte = (/** @type {number} */ sample) => asByte(128 * (1 + sample));

/**
 * Each gives the function that takes a step, and brings the texels up to date. They are RGBA, and start as opaque black.
 * @type {Record<AudioTextureData["kind"], (latest: Latest, texels: Float32Array, data: AudioTextureData) => () => void>}
 */
export const TEXTURE_STEPS = {
  Spectrum(latest, texels, { size: [width, rows] }) {
    const analysers = (rows === 2 ? [0, 1] : [undefined]).map((channel) => analyser(latest, 2048, channel));
    const edge = (/** @type {number} */ texel) => Math.floor((texel * 1024) / width);
    return () => analysers.forEach((step, row) => {
      const bins = step();
      for (let texel = 0, at = 4 * row * width; texel < width; texel++, at += 4) {
        texels.fill(spectrumLevel(Math.max(...bins.subarray(edge(texel), edge(texel + 1)))), at, at + 3);
      }
    });
  },

  Wave(latest, texels, { size: [width, rows] }) {
    return () => (rows === 2 ? [0, 1] : [undefined]).forEach((channel, row) => {
      latest(width, channel).forEach((sample, texel) => {
        const at = 4 * (row * width + texel);
        texels.fill(withinUnit(0.5 + sample / 2), at, at + 3);
      });
    });
  },

  Shadertoy(latest, texels) {
    const step = analyser(latest, 2048);
    return () => {
      const [bins, wave] = [step(), latest(2048)];
      for (let texel = 0; texel < 512; texel++) {
        texels[4 * texel] = spectrumByte(bins[texel]);
        texels[4 * (512 + texel)] = waveByte(wave[texel]);
      }
    };
  },

  Bonzomatic(latest, texels, { which, settings }) {
    if (!settings) throw new Error("Bonzomatic's spectrum has no settings.");
    const { smoothing, amplification, normalised, leastPeak, peakSmoothing } = settings;
    const keep = which === "Raw" ? 0 : which === "Smoothed" ? smoothing : 0.6;
    const [smoothed, sums] = [new Float64Array(1024), new Float64Array(1024)];
    let peak = leastPeak;
    return () => {
      const bins = magnitudes(latest(2048));
      const scale = normalised ? 2 / peak : (2 / 1024) * amplification;
      const largest = Math.max(leastPeak, 2 * Math.max(...bins));
      peak = Math.max(largest, peakSmoothing * peak + (1 - peakSmoothing) * largest);
      bins.forEach((magnitude, bin) => {
        smoothed[bin] = keep * smoothed[bin] + (1 - keep) * magnitude * scale;
        sums[bin] = (sums[bin] + smoothed[bin]) % 1024;
        texels[4 * bin] = which === "Integrated" ? sums[bin] : smoothed[bin];
      });
    };
  },

  GlslViewer(latest, texels) {
    for (let texel = 0; texel < 256; texel++) texels[4 * texel + 2] = waveByte(0);
    return () => {
      const [bins, wave] = [magnitudes(latest(1024)), latest(256).map(waveByte)];
      for (let texel = 0, at = 0; texel < 256; texel++, at += 4) {
        const red = Math.round(255 * texels[at]);
        const next = Math.floor((texel === 0 || texel === 255 ? 10 : 50) * Math.sqrt(bins[texel]));
        texels[at] = asByte(red > next ? red * 0.97 : next);
        texels[at + 1] = wave[texel];
        texels[at + 2] = texel < 254 ? texels[at + 6] : Math.max(...wave);
      }
    };
  },

  History(latest, texels, { which, size: [width] }) {
    const step = analyser(latest, 2048);
    const volume = (/** @type {Float64Array} */ bins) => {
      const block = latest(1024);
      const size = Math.hypot(...block) / 32;
      const swing = Math.max(...block.map((sample) => Math.abs(sample - block[0])));
      return [...[255 * Math.abs(block[0]), 255 * size, 127 * swing].map(asByte), spectrumByte(Math.max(...bins))];
    };
    texels.fill(which === "Decibels" ? -200 : 0);
    return () => {
      const bins = step();
      const row = which === "Volume" ? volume(bins) : [...(which === "Decibels" ? bins : bins.map(spectrumByte))];
      texels.copyWithin(4 * width, 0);
      row.forEach((number, texel) => texels.fill(number, 4 * texel, 4 * texel + 4));
    };
  },
};

/**
 * Each call takes a step, and gives twigl's `sound`.
 * @param {Latest} latest
 */
export function twiglSteps(latest) {
  const step = analyser(latest, 256);
  return () => step().reduce((sum, it, bin) => sum + spectrumByte(it) / Math.log(bin + 2), 0) / Math.log(128) ** 2;
}

/**
 * Each call takes a step, and gives the four levels.
 * @param {Latest} latest
 */
export function levelSteps(latest) {
  const bands = [[20, 250], [250, 4000], [4000, 20000], [20, 150]].map((edges) => ({
    bins: edges.map((hertz) => Math.ceil((hertz * 2048) / SAMPLE_RATE)),
    held: 0,
    peak: 0,
  }));
  /** The drum band's last three amplitudes, the oldest first. */
  const past = [0, 0, 0];
  let [beat, rose] = [0, false];
  return () => {
    const bins = magnitudes(blackman(latest(2048)));
    const amplitudes = bands.map((band) => {
      const amplitude = Math.hypot(...bins.subarray(band.bins[0], band.bins[1])) / 1024 / Math.sqrt(0.3046);
      band.held = Math.max(amplitude, 0.85 * band.held);
      band.peak = Math.max(amplitude, 0.995 * band.peak, 0.02);
      return amplitude;
    });
    past.push(amplitudes[3]);
    const rises = amplitudes[3] - (past.shift() ?? 0) > 0.3 * bands[3].peak;
    beat = rises && !rose ? 1 : 0.85 * beat;
    rose = rises;
    const [Low, Middle, High] = bands.map(({ held, peak }) => held / peak);
    return { Low, Middle, High, Beat: beat };
  };
}
