// What Fescue calls in the page. It is installed in every frame before the page's own scripts run.

import { FRAMES_PER_SECOND, freeze, installClock, keepsOwnClock, realNow, realTimeout, step, thaw } from "./clock.js";
import { drawnContexts } from "./context.js";
import { installRules, unobserved } from "./intercept.js";
import { holdUniforms, swapShaders } from "./live.js";
import { idOf, lineupsOf } from "./objects.js";
import { linkedPrograms } from "./programs.js";
import { Report } from "./report.js";
import { Tracks } from "./tracks.js";

/** @import { Context } from "./context.js" */
/** @import { Lineup } from "./objects.js" */
/** @import { Program } from "./programs.js" */

/** @typedef {{seconds: number, skipsDraws: boolean, limit: number}} Request */

/** A page has stopped drawing when this many steps in a row draw nothing. */
const IDLE_STEPS = 15;
/** The second stepped frame is the first whose own step is as long as those after it. */
const LEAD_IN_FRAMES = 2;
/** A page with a clock of its own plays a fixed run of frames. It is let play on, up to this many. */
const OWN_CLOCK_FRAMES = 120;
/** However slow the page, this many frames are recorded: they tell what follows the clock. */
const FEWEST_RECORDED_FRAMES = 12;
const FRAMES_BETWEEN_WAITS = 4;
/** How long Fescue waits to hear that a capture is still under way, in milliseconds. */
const PATIENCE = 100;

/** Of every capture, since a cancelled one leaves an earlier in use. @type {Map<number, Program>} */
const capturedPrograms = new Map();
/** By the id of each object in them. @type {Map<number, Lineup>} */
const lineups = new Map();
/** @type {Promise<Blob> | null} */
let latestCapture = null;
/** How much of its recording is done, from 0 to 1. */
let progress = 0;
let isAbandoned = false;
let hasWorkerCanvas = false;

/** A canvas in the document comes before any other, and then the larger one. @param {Context} context */
function rankOf({ gl, log }) {
  const area = gl.drawingBufferWidth * gl.drawingBufferHeight;
  const isShown = gl.canvas instanceof Element && gl.canvas.isConnected;
  return log.last && !gl.isContextLost() ? area + (isShown ? 2 ** 32 : 0) : 0;
}

function largestContext() {
  const all = [...drawnContexts].filter(rankOf);
  all.sort((a, b) => rankOf(b) - rankOf(a));
  return all.at(0);
}

/** Steps the clock, and gives the frame that the step drew, if any. @param {Context} context */
async function stepFrame({ log }) {
  if (isAbandoned) throw new Error("the capture was cancelled");
  const before = log.last;
  await step();
  return log.last === before ? null : log.last;
}

/** @param {Context} context */
async function leadIn(context) {
  const wanted = keepsOwnClock() ? OWN_CLOCK_FRAMES : LEAD_IN_FRAMES;
  for (let frames = 0, idle = 0; frames < wanted && idle < IDLE_STEPS; idle++) {
    // oxlint-disable-next-line no-await-in-loop -- Frames follow each other.
    if (!(await stepFrame(context))) continue;
    awaitPixels(context);
    frames++;
    idle = 0;
  }
}

/**
 * Draws only join a queue, so a slow page would seem to keep up, and leave a minute's work behind.
 * `finish` does not wait in Chromium, and `readPixels` depends on the page's state.
 * @param {Context} context
 */
function awaitPixels({ gl }) {
  if (!gl.canvas.width || !gl.canvas.height) return;
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy?.drawImage(gl.canvas, 0, 0, 1, 1);
  copy?.getImageData(0, 0, 1, 1);
}

/**
 * @param {Context} context
 * @param {Tracks} tracks
 * @param {number} frames
 */
async function record(context, tracks, frames) {
  const start = realNow();
  const duration = (1000 * frames) / FRAMES_PER_SECOND;
  for (;;) {
    // A slow page ends when its time is up, and it has drawn the fewest frames.
    const ifSlow = Math.min((realNow() - start) / duration, tracks.length / FEWEST_RECORDED_FRAMES);
    progress = Math.max(tracks.length / frames, ifSlow);
    if (progress >= 1) return;
    // oxlint-disable-next-line no-await-in-loop -- Frames follow each other.
    const frame = await stepFrame(context);
    unobserved(() => tracks.add(frame));
    if (!context.skipped.size && tracks.length % FRAMES_BETWEEN_WAITS === 0) awaitPixels(context);
  }
}

/** @param {Request} request */
async function capture({ seconds, skipsDraws, limit }) {
  freeze();
  const context = largestContext();
  try {
    if (context) await leadIn(context);
    const frame = context?.log.last;
    if (!context || !frame) throw new Error("it has lost its WebGL context");
    const report = unobserved(() => new Report(context, frame, limit));
    const frames = Math.max(1, Math.round(seconds * FRAMES_PER_SECOND));
    const tracks = unobserved(() => new Tracks(context, frame, report.draws, frames));
    if (skipsDraws) context.skipped = new Set(frame.operations.flatMap((it) => it.draw?.program ?? []));
    await record(context, tracks, frames);
    const blob = unobserved(() => report.finish(tracks));
    for (const program of report.programs.keys()) capturedPrograms.set(idOf(program), program);
    for (const lineup of lineupsOf(frame, tracks)) for (const { id } of lineup.objects) lineups.set(id, lineup);
    return blob;
  } finally {
    context?.skipped.clear();
  }
}

/** @param {number} id */
function capturedProgram(id) {
  const program = capturedPrograms.get(id);
  if (!program) throw new Error("it has loaded again since the capture");
  return program;
}

const hook = {
  rank() {
    const context = largestContext();
    return context ? rankOf(context) : 0;
  },
  /** It answers from a timer, so after every timer of the page's that was due. */
  async status() {
    await new Promise((resolve) => realTimeout(resolve));
    const context = largestContext();
    // A slow page would otherwise queue so many frames that its capture seemed to hang.
    if (context) awaitPixels(context);
    const frame = context?.log.last;
    return {
      isLoaded: document.readyState === "complete",
      hasFrame: Boolean(frame),
      hasDraws: Boolean(frame?.hasDraws),
      hasLostContext: [...drawnContexts].some((it) => it.gl.isContextLost()),
      keepsOwnClock: keepsOwnClock(),
      hasWorkerCanvas,
      programs: linkedPrograms,
    };
  },
  /**
   * Starts one. The page then stands still until `resume`, so that a slow one takes no time from Fescue.
   * @param {Request} request
   */
  capture(request) {
    isAbandoned = false;
    progress = 0;
    latestCapture = capture(request);
    // `outcome` tells of a failure.
    latestCapture.catch(() => {});
  },
  /** The frame, or the progress while it is being recorded. A page that answers so is slow, and has not hung. */
  outcome() {
    if (!latestCapture) throw new Error("it loaded again while it was being recorded");
    return Promise.race([latestCapture, new Promise((resolve) => realTimeout(() => resolve(progress), PATIENCE))]);
  },
  /** Gives up a capture that is still under way. */
  async resume() {
    isAbandoned = true;
    await Promise.allSettled([latestCapture]);
    latestCapture = null;
    thaw();
  },
  /** @type {(id: number, vertex: string, fragment: string) => string | null} */
  swap: (id, vertex, fragment) => unobserved(() => swapShaders(capturedProgram(id), vertex, fragment)),
  /** @type {(id: number, objects: [number, Record<string, number[]>][]) => void} */
  hold: (id, objects) => unobserved(() => holdUniforms(capturedProgram(id), lineups.get(objects[0]?.[0]), objects)),
};

const HOOK = Symbol.for("fescue");

/**
 * The hook of the frame with the largest canvas, among this one and those within it that it may reach.
 * @returns {typeof hook}
 */
function bestHook() {
  let best = hook;
  for (let index = 0; index < window.length; index++) {
    try {
      const inner = Reflect.get(window[index], HOOK)();
      if (inner.rank() > best.rank()) best = inner;
    } catch {
      // A frame of another origin.
    }
  }
  return best;
}

installClock();
installRules();
// Libraries that prefer WebGPU fall back on WebGL 2.
Reflect.deleteProperty(Navigator.prototype, "gpu");
const { transferControlToOffscreen } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.transferControlToOffscreen = function () {
  hasWorkerCanvas = true;
  return transferControlToOffscreen.call(this);
};
Object.defineProperty(window, HOOK, { value: bestHook });
