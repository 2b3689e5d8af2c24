// The form of the data that src/export/formats/html writes. Only the type checker reads this file.

/** @typedef {WebGL2RenderingContext} Gl */

/**
 * The name of one of WebGL's constants.
 * @typedef {{[K in keyof Gl]: Gl[K] extends number ? K : never}[keyof Gl]} Constant
 */

/**
 * @typedef {object} Scene
 * @property {LayerData[]} layers The buffers, then the picture.
 * @property {PassData[]} passes
 * @property {ImageData[]} images
 * @property {string[]} blobs Arrays of numbers, and the sound file, in base 64.
 * @property {AudioData | null} audio
 * @property {CameraData} camera
 * @property {{position: Curve, colour: Curve}[]} lights
 * @property {Curve} ambient
 * @property {number[]} pointer Where the pointer starts, 0 to 1 from the bottom left.
 */

/**
 * @typedef {object} AudioData
 * @property {{file?: number, loop?: number, start?: number}} source A file's blob, or the stand-in's 16-bit samples and first position.
 * @property {AudioTextureData[]} textures
 * @property {string[]} values The names of the inputs that follow it.
 */

/**
 * @typedef {object} AudioTextureData
 * @property {"Spectrum" | "Wave" | "Shadertoy" | "Bonzomatic" | "GlslViewer" | "History"} kind
 * @property {number[]} size
 * @property {string} [which] Of Bonzomatic's three, or of the histories.
 * @property {{smoothing: number, amplification: number, normalised: boolean, leastPeak: number, peakSmoothing: number}} [settings]
 */

/** @typedef {{time: number, value: number[], ease: "Linear" | "In" | "Out" | "InOut" | "Hold"}} Key */
/** @typedef {{keys: Key[], loops: boolean, whole: boolean}} Curve */
/** @typedef {{position: Curve, rotation: Curve, scale: Curve}} PlaceMotion */
/** @typedef {{pose: [Curve, Curve] | null, arc: boolean, fov: Curve, turn: Curve}} CameraMotion */

/**
 * @typedef {object} CameraData
 * @property {CameraMotion} motion
 * @property {number[]} direction From the meshes towards the eye, where it has no pose.
 * @property {number} margin
 * @property {number[] | null} clip
 * @property {boolean} leftHanded
 * @property {{yaw: number, pitch: number, away: number, shift: number[], framed: boolean}} orbit
 * @property {number} aspect That of the picture for which it was placed.
 * @property {number[]} centre Of the box round the meshes.
 * @property {number[]} size Of that box.
 */

/**
 * A number, the name of one of the picture's sides, or an operation with its operands.
 * @typedef {{Number: number} | "Width" | "Height" | {Apply: [string, Formula[]]}} Formula
 */

/**
 * @typedef {object} LayerData
 * @property {number} bits
 * @property {Formula[]} size The width and the height, to be rounded.
 * @property {boolean} mipmaps
 */

/**
 * @typedef {object} PassData
 * @property {number[]} targets Indices of layers.
 * @property {Curve | null} clear `null` draws over the targets' latest content.
 * @property {boolean} depth
 * @property {DrawData[]} draws
 */

/**
 * @typedef {object} ImageData
 * @property {Constant} target
 * @property {Constant} format
 * @property {number[]} size Width, height and layers.
 * @property {number} data The index of a blob for RGBA32F, and otherwise of an image element.
 */

/**
 * @typedef {object} DrawData
 * @property {string} vertex
 * @property {string} fragment
 * @property {number[]} outputs The locations that the fragment shader writes.
 * @property {[string, Binding][]} uniforms
 * @property {TextureData[]} textures
 * @property {ShapeData} shape
 * @property {number[]} transform 4 by 4, by column.
 * @property {PlaceMotion | null} place Takes the place of `transform`.
 * @property {boolean} instanced Its model matrix leaves the submesh's out.
 * @property {number | null} sort Neighbours with the same number are drawn from far to near.
 * @property {number[]} centre Of its mesh.
 * @property {[number, number] | null} depthOffset The factor and the units.
 * @property {State} state
 */

/**
 * It has one of `numbers`, `curve`, `world`, `submesh`, `vector`, `input`, `formula` and `measures`.
 * @typedef {object} Binding
 * @property {number[]} [numbers]
 * @property {Curve} [curve]
 * @property {string} [world] An input that follows the camera, a light or the object.
 * @property {number} [light] Which light.
 * @property {boolean} [submesh] It is the submesh's own matrix.
 * @property {number[]} [vector]
 * @property {string} [input]
 * @property {Formula} [formula]
 * @property {string} [measures] The sampler whose texture's size it is.
 * @property {number} [depth] Of that texture.
 * @property {number[]} [scale]
 * @property {number[]} [offset]
 */

/**
 * @typedef {object} TextureData
 * @property {string} name
 * @property {"image" | "colour" | "depth" | "keyboard" | "audio"} source
 * @property {number} index Of an image, a layer or an audio texture.
 * @property {Constant} filter
 * @property {Constant} wrap
 * @property {boolean} compare
 */

/**
 * @typedef {object} ShapeData
 * @property {Constant} primitive
 * @property {number} vertices
 * @property {number} instances
 * @property {number | null} indices A blob.
 * @property {SubmeshData[]} submeshes
 * @property {AttributeData[]} attributes
 * @property {number | null} spots A blob of the instances' positions, where they must be sorted again.
 * @property {import("./rig.js").RigData | null} rig
 * @property {boolean} flat It covers the target, and the camera ignores it.
 */

/**
 * @typedef {object} SubmeshData
 * @property {[number, number]} range The first index and the count; of vertices, where there are no indices.
 * @property {[number, number]} vertices The first and the count.
 * @property {[number, number[]] | null} mover Its node in the rig and its place there, which stand for the matrix.
 * @property {number[]} matrix
 */

/**
 * @typedef {object} AttributeData
 * @property {string} name
 * @property {number} blob Of floats.
 * @property {number} components
 * @property {"VERTEX" | "INSTANCE" | "CONSTANT"} rate
 * @property {string | null} feedback The output that takes the blob's place after the first frame.
 * @property {import("./rig.js").Column | null} posed What the rig writes over the blob's values.
 */

/**
 * @typedef {object} State
 * @property {{factors: Constant[], equation: Constant} | null} blend
 * @property {Constant} depthTest
 * @property {boolean} depthWrite
 * @property {Constant | null} cull
 * @property {boolean[]} mask
 */

/** An export makes this file a module. */
export const TYPES_ONLY = true;
