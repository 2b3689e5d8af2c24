// The page's clock, its timers and its animation frames. They run in real time until frozen, and then in steps.

export const FRAMES_PER_SECOND = 60;

export const realNow = performance.now.bind(performance);
export const realTimeout = window.setTimeout.bind(window);
const realClearTimeout = window.clearTimeout.bind(window);
const realFrame = window.requestAnimationFrame.bind(window);
const RealDate = Date;
const epoch = RealDate.now() - realNow();

/** How far the page's clock is ahead of the real one, in milliseconds. */
let lead = 0;
/** @type {number | null} */
let frozenAt = null;

const pageNow = () => frozenAt ?? realNow() + lead;
const pageDate = () => Math.floor(epoch + pageNow());

/** @typedef {{run: () => void, due: number, interval: number | null, real: number}} Timer */

/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Map<number, FrameRequestCallback>} */
const frameCallbacks = new Map();
let lastId = 0;

/** @type {Set<() => void>} */
const frameEndListeners = new Set();
/** The time stamp of the browser's frame that has begun and not ended. @type {number | null} */
let openStamp = null;

/** @type {(() => void)[]} */
const queuedTasks = [];
const taskChannel = new MessageChannel();
taskChannel.port1.addEventListener("message", () => queuedTasks.shift()?.());
taskChannel.port1.start();

/** Unlike a timer, this is never delayed. @returns {Promise<void>} */
export function nextTask() {
  return new Promise((resolve) => {
    queuedTasks.push(resolve);
    taskChannel.port2.postMessage(0, []);
  });
}

function endFrame() {
  openStamp = null;
  const listeners = [...frameEndListeners];
  frameEndListeners.clear();
  for (const listener of listeners) listener();
}

/** A frame ends in a later task, so that it holds what its promises and resize observers draw. @param {number} stamp */
function beginFrame(stamp) {
  if (stamp === openStamp) return;
  if (openStamp !== null) endFrame();
  openStamp = stamp;
  void nextTask().then(() => openStamp === stamp && endFrame());
}

/** Calls `listener` once, when the browser next shows what was drawn. @param {() => void} listener */
export function atFrameEnd(listener) {
  frameEndListeners.add(listener);
  realFrame((stamp) => frozenAt === null && beginFrame(stamp));
}

/**
 * @param {number} id
 * @param {number} time
 */
function runFrameCallback(id, time) {
  const callback = frameCallbacks.get(id);
  frameCallbacks.delete(id);
  callback?.(time);
}

/** @param {number} id */
function armFrame(id) {
  realFrame((stamp) => {
    if (frozenAt !== null) return;
    beginFrame(stamp);
    runFrameCallback(id, stamp + lead);
  });
}

/** @param {FrameRequestCallback} callback */
function requestFrame(callback) {
  frameCallbacks.set(++lastId, callback);
  if (frozenAt === null) armFrame(lastId);
  return lastId;
}

/** @param {number} id */
function cancelFrame(id) {
  frameCallbacks.delete(id);
}

/** @param {number} id */
function runTimer(id) {
  const timer = timers.get(id);
  if (!timer) return;
  if (timer.interval === null) {
    timers.delete(id);
  } else {
    timer.due = Math.max(timer.due + timer.interval, pageNow());
    armTimer(id, timer);
  }
  timer.run();
}

/**
 * @param {number} id
 * @param {Timer} timer
 */
function armTimer(id, timer) {
  if (frozenAt === null) timer.real = realTimeout(() => runTimer(id), Math.ceil(timer.due - pageNow()));
}

/** @param {boolean} repeats */
function timerStarter(repeats) {
  /** @type {(handler: TimerHandler, delay?: number, ...given: unknown[]) => number} */
  return (handler, delay = 0, ...given) => {
    // oxlint-disable-next-line no-eval -- A timer may be given code as text.
    const run = typeof handler === "function" ? () => handler.apply(window, given) : () => window.eval(handler);
    const wait = Math.max(0, delay | 0);
    const timer = { run, due: pageNow() + wait, interval: repeats ? wait : null, real: 0 };
    timers.set(++lastId, timer);
    armTimer(lastId, timer);
    return lastId;
  };
}

/** @param {number} [id] */
function stopTimer(id) {
  realClearTimeout(timers.get(Number(id))?.real);
  timers.delete(Number(id));
}

export function installClock() {
  performance.now = pageNow;
  RealDate.now = pageDate;
  Object.assign(window, {
    Date: new Proxy(RealDate, {
      construct: (type, given, subclass) => Reflect.construct(type, given.length ? given : [pageDate()], subclass),
    }),
    requestAnimationFrame: requestFrame,
    webkitRequestAnimationFrame: requestFrame,
    cancelAnimationFrame: cancelFrame,
    webkitCancelAnimationFrame: cancelFrame,
    setTimeout: timerStarter(false),
    setInterval: timerStarter(true),
    clearTimeout: stopTimer,
    clearInterval: stopTimer,
  });
}

/** Whether the page has put a clock of its own in place of ours, as a recorder of films or a test does. */
export function keepsOwnClock() {
  return performance.now !== pageNow;
}

export function freeze() {
  frozenAt = pageNow();
  for (const timer of timers.values()) realClearTimeout(timer.real);
  endFrame();
}

export function thaw() {
  if (frozenAt === null) return;
  lead = pageNow() - realNow();
  frozenAt = null;
  for (const [id, timer] of timers) armTimer(id, timer);
  for (const id of frameCallbacks.keys()) armFrame(id);
}

/** Moves the frozen clock on by one frame, and runs what is due. */
export async function step() {
  const time = pageNow() + 1000 / FRAMES_PER_SECOND;
  frozenAt = time;
  const due = [...timers].filter(([, timer]) => timer.due <= time);
  due.sort(([, a], [, b]) => a.due - b.due);
  await runEach(
    due.map(
      ([id]) =>
        () =>
          runTimer(id),
    ),
  );
  await runEach(Array.from(frameCallbacks.keys(), (id) => () => runFrameCallback(id, time)));
  endFrame();
}

/** @param {(() => void)[]} callbacks */
async function runEach(callbacks) {
  for (const callback of callbacks) {
    try {
      callback();
    } catch (error) {
      reportError(error);
    }
  }
  await nextTask();
}
