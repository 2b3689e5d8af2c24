// The camera and the lights in one frame, and the inputs that follow from them.

import { valueAt } from "./motion.js";
import { distanceBetween, inverse, transformed, viewAt } from "./view.js";
/** @import { Scene } from "./scene.js" */

/** @param {DOMMatrix} matrix */
function transposed(matrix) {
  const numbers = matrix.toFloat64Array();
  return new DOMMatrix(Array.from(numbers, (_, at) => numbers[4 * (at % 4) + (at >> 2)]));
}

export class World {
  /**
   * @param {Scene} scene
   * @param {number} time
   * @param {number} aspect Of the picture.
   */
  constructor(scene, time, aspect) {
    this.scene = scene;
    this.time = time;
    this.camera = viewAt(scene.camera, time, aspect);
  }

  /**
   * @param {number} index
   * @param {"position" | "colour"} part
   */
  #light(index, part) {
    const light = this.scene.lights[index];
    return light ? valueAt(light[part], this.time).slice(0, 3) : [0, 0, 0];
  }

  /**
   * @param {string} name
   * @param {number} light
   * @param {DOMMatrix} model
   * @returns {DOMMatrix | number[]}
   */
  read(name, light, model) {
    const { view, projection, eye, target, near, far } = this.camera;
    switch (name) {
      case "Model": return model;
      case "ModelInverse": return inverse(model);
      case "ModelView": return view.multiply(model);
      case "ModelViewProjection": return projection.multiply(view).multiply(model);
      case "NormalMatrix": {
        const matrix = transposed(inverse(view.multiply(model)));
        matrix.m14 = matrix.m24 = matrix.m34 = 0;
        return matrix;
      }
      case "InstanceMatrix": return new DOMMatrix();
      case "View": return view;
      case "ViewInverse": return inverse(view);
      case "Projection": return projection;
      case "ProjectionInverse": return inverse(projection);
      case "CameraPosition": return eye;
      case "CameraTarget": return target;
      case "CameraDistance": return Array(4).fill(distanceBetween(eye, target));
      case "CameraClip": return [near, far];
      case "CameraFarClip": return Array(4).fill(far);
      case "Ambient": return valueAt(this.scene.ambient, this.time).slice(0, 3);
      case "LightPosition": return this.#light(light, "position");
      case "LightColour": return this.#light(light, "colour");
      case "LightDirectionInView": {
        const way = transformed(view, this.#light(light, "position"), 0);
        return way.map((it) => it / (Math.hypot(...way) || 1));
      }
      default: throw new Error(`There is no input called ${name}.`);
    }
  }
}
