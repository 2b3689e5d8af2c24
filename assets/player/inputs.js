// The clock, the pointer and the keyboard.

/** @param {number} number */
function four(number) {
  return [number, number, number, number];
}

export class Inputs {
  time = 0;
  delta = 1 / 60;
  frame = 0;
  date = [2000, 0, 1, 0];
  /** 256 by 3, by key code: held, pressed in this frame, toggled. */
  keys = new Uint8Array(256 * 3);
  #pointer;
  #pressedAt = [0, 0];
  #draggedTo = [0, 0];
  #down = false;
  #justPressed = false;
  #clicks = 0;
  #clickTime = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number[]} pointer
   */
  constructor(canvas, pointer) {
    this.#pointer = pointer;
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.#point(event, canvas.getBoundingClientRect()));
    }
    addEventListener("keydown", (event) => this.#press(event.keyCode));
    addEventListener("keyup", (event) => this.keys.fill(0, event.keyCode & 255, (event.keyCode & 255) + 1));
    addEventListener("blur", () => this.keys.fill(0, 0, 256));
  }

  /**
   * @param {PointerEvent} event
   * @param {DOMRect} area
   */
  #point(event, area) {
    const down = (event.buttons & 1) === 1;
    this.#pointer = [(event.clientX - area.left) / area.width, (area.bottom - event.clientY) / area.height];
    if (down && !this.#down) {
      [this.#pressedAt, this.#clickTime, this.#justPressed] = [this.#pointer, this.time, true];
      this.#clicks += 1;
    }
    if (down) this.#draggedTo = this.#pointer;
    this.#down = down;
  }

  /** @param {number} code */
  #press(code) {
    if (code > 255 || this.keys[code]) return;
    this.keys[code] = this.keys[256 + code] = 255;
    this.keys[512 + code] ^= 255;
  }

  endFrame() {
    this.keys.fill(0, 256, 512);
    this.#justPressed = false;
    this.frame += 1;
  }

  /**
   * @param {string} name
   * @param {number[]} size Of the pass's target.
   * @returns {number[]}
   */
  read(name, size) {
    const pixel = (/** @type {number[]} */ share) => share.map((it, axis) => it * size[axis]);
    const centred = this.#pointer.some(Boolean) ? this.#pointer : [0.5, 0.5];
    switch (name) {
      case "Time": return four(this.time);
      case "Delta": return four(this.delta);
      case "Elapsed": return four(this.frame === 0 ? 0 : this.delta);
      case "FirstFrame": return four(Number(this.frame === 0));
      case "FrameRate": return four(1 / Math.max(this.delta, 1e-6));
      case "Frame": return four(this.frame);
      case "Date": return this.date;
      case "Resolution": return [...size, 1];
      case "PixelSize": return size.map((side) => 1 / side);
      case "Aspect": return four(size[0] / size[1]);
      case "Mouse": return pixel(this.#pointer);
      case "MouseUnit": return this.#pointer;
      case "MouseCentred": return centred;
      case "MouseHeight": return four(centred[1]);
      case "MouseFromBottom": return pixel(centred);
      case "MouseFromTop": return pixel([centred[0], 1 - centred[1]]);
      case "MouseDown": return four(Number(this.#down));
      case "Clicks": return [this.#clicks, this.time - this.#clickTime];
      case "MouseDrag": {
        const [x, y] = pixel(this.#pressedAt).map(Math.floor);
        return [...pixel(this.#draggedTo).map(Math.floor), this.#down ? x : -x, this.#justPressed ? y : -y];
      }
      default: throw new Error(`There is no input called ${name}.`);
    }
  }
}
