//! The numbers that each uniform gets.

use super::setup::{DrawTarget, FrameSetup};
use crate::asset::camera::inverse;
use crate::engine::load::{Bound, element_of};
use crate::gpu::{Numeric, Uniform};
use crate::plan::{Binding, DrawId, Input, Orbiting, Resting, abi};
use glam::{Mat4, Vec3};

enum Numbers {
    Vector([f64; 4]),
    Matrix(Mat4),
    List(Vec<f64>),
}

impl FrameSetup {
    pub(super) fn uniforms(&self, id: DrawId, bound: &Bound, draw_target: &DrawTarget, submesh: Mat4) -> Vec<Vec<f64>> {
        let model = self.loaded.draw(id).model_matrix(submesh, self.inputs.time);
        let value = |(uniform, bindings): (&Uniform, &Vec<(usize, Binding)>)| {
            if let Some(own) = engines_own(&uniform.name, draw_target, submesh) {
                return own;
            }
            let mut numbers = uniform.initial.clone();
            for (element, binding) in bindings {
                match binding {
                    Binding::Value(value) => put(&mut numbers, uniform.kind, *element, value),
                    Binding::Input { input, scale, offset } => {
                        let value = match self.input(input, id, uniform.kind, model, bound, draw_target) {
                            Numbers::List(list) => list,
                            Numbers::Matrix(matrix) => fit(matrix, uniform.kind),
                            Numbers::Vector(vector) => {
                                let scaled =
                                    |index: usize| vector[index] * f64::from(scale[index]) + f64::from(offset[index]);
                                (0..uniform.kind.components().min(4)).map(scaled).collect()
                            }
                        };
                        put(&mut numbers, uniform.kind, *element, &value);
                    }
                }
            }
            if Some(id) != self.loaded.grid {
                for (name, value) in self.loaded.draw(id).own_values(&self.inputs.values) {
                    element_of(uniform, name)
                        .into_iter()
                        .for_each(|element| put(&mut numbers, uniform.kind, element, value));
                }
            }
            numbers
        };
        bound.linked.program.uniforms.iter().zip(&bound.bindings).map(value).collect()
    }

    fn input(
        &self,
        input: &Input,
        id: DrawId,
        kind: Numeric,
        model: Mat4,
        bound: &Bound,
        draw_target: &DrawTarget,
    ) -> Numbers {
        let (inputs, mouse, view, lights) = (&self.inputs, &self.inputs.mouse, &self.view, &self.lights);
        let all = |number: f64| Numbers::Vector([number; 4]);
        let pair = |x: f64, y: f64| Numbers::Vector([x, y, 0.0, 0.0]);
        let triple = |vector: Vec3| Numbers::Vector(vector.extend(0.0).as_dvec4().into());
        let size = |[width, height]: [u32; 2]| Numbers::Vector([width.into(), height.into(), 1.0, 0.0]);
        let pixel = |share: [f32; 2]| [0, 1].map(|axis| f64::from(share[axis] * draw_target.canvas.size[axis] as f32));
        let centred = if mouse.position == [0.0; 2] { [0.5; 2] } else { mouse.position };
        let light = |index: u8| lights.lights.get(usize::from(index));
        match *input {
            Input::Time => all(inputs.time),
            Input::Delta => all(self.inputs.delta),
            Input::Elapsed => all(if self.inputs.frame == 0 { 0.0 } else { self.inputs.delta }),
            Input::FirstFrame => all((self.inputs.frame == 0).into()),
            Input::FrameRate => all(1.0 / self.inputs.delta.max(1e-6)),
            Input::Frame => all(self.inputs.frame.into()),
            Input::Date => Numbers::Vector(inputs.date.map(f64::from)),
            Input::Resolution => size(draw_target.canvas.size),
            Input::PixelSize => {
                pair(1.0 / f64::from(draw_target.canvas.size[0]), 1.0 / f64::from(draw_target.canvas.size[1]))
            }
            Input::Formula(ref formula) => all(formula.at(self.size)),
            Input::Aspect => all(f64::from(draw_target.canvas.size[0]) / f64::from(draw_target.canvas.size[1])),
            Input::Mouse => pair(pixel(mouse.position)[0], pixel(mouse.position)[1]),
            Input::MouseUnit => pair(mouse.position[0].into(), mouse.position[1].into()),
            Input::MouseCentred => pair(centred[0].into(), centred[1].into()),
            Input::MouseHeight => all(centred[1].into()),
            Input::MouseFromBottom => pair(pixel(centred)[0], pixel(centred)[1]),
            Input::MouseFromTop => pair(pixel(centred)[0], pixel(centred.map(|share| 1.0 - share))[1]),
            Input::MouseDrag if mouse.clicks == 0 => all(0.0),
            Input::MouseDrag => {
                let ([x, y], [from_x, from_y]) =
                    (pixel(mouse.dragged_to).map(f64::floor), pixel(mouse.pressed_at).map(f64::floor));
                let signed = |number: f64, positive: bool| if positive { number } else { -number };
                Numbers::Vector([
                    x,
                    y,
                    signed(from_x, mouse.down),
                    signed(from_y, mouse.clicks != self.previous.clicks),
                ])
            }
            Input::Audio(value) => all(self.media.value(value).into()),
            Input::Sample => all(crate::media::position_at(inputs.time) as f64),
            Input::Video(ref sampler, fact) => {
                all(crate::engine::video::fact(self.loaded.draw(id).video_of(sampler), fact, inputs.time))
            }
            Input::MouseDown => all(mouse.down.into()),
            Input::Clicks => pair(mouse.clicks.into(), (inputs.time - mouse.click_time).max(0.0)),
            Input::TextureSize(ref name) => {
                let source = bound.measured.iter().find(|(listed, _)| listed == name);
                let (Some((_, source)), Some(depth)) = (source, self.loaded.draw(id).depth_of(name)) else {
                    return all(0.0);
                };
                let [width, height] = self.size_of(source);
                Numbers::Vector([width.into(), height.into(), depth.into(), 0.0])
            }
            Input::VertexCount => all(bound.shape.vertices().into()),
            Input::InstanceCount => all(bound.shape.instances().into()),
            Input::Model => Numbers::Matrix(model),
            Input::ModelInverse => Numbers::Matrix(inverse(model)),
            Input::InstanceMatrix => Numbers::Matrix(Mat4::IDENTITY),
            Input::View => Numbers::Matrix(view.view),
            Input::Projection => Numbers::Matrix(view.projection),
            Input::ViewInverse => Numbers::Matrix(inverse(view.view)),
            Input::ProjectionInverse => Numbers::Matrix(inverse(view.projection)),
            Input::ModelView => Numbers::Matrix(view.view * model),
            Input::ModelViewProjection => Numbers::Matrix(view.projection * view.view * model),
            Input::NormalMatrix => Numbers::Matrix(view.normal_matrix(model)),
            Input::CameraPosition => triple(view.eye),
            Input::CameraTarget => triple(view.target),
            Input::CameraDistance => all(view.eye.distance(view.target).into()),
            Input::CameraFarClip => all(view.far.into()),
            Input::CameraClip => pair(view.near.into(), view.far.into()),
            Input::LightPosition(index) => triple(light(index).map_or(Vec3::ZERO, |light| light.position)),
            Input::LightDirectionInView(index) => {
                triple(light(index).map_or(Vec3::ZERO, |light| light.direction_in(view.view)))
            }
            Input::LightColour(index) => triple(light(index).map_or(Vec3::ZERO, |light| light.colour)),
            Input::Ambient => triple(lights.ambient),
            Input::Material(ref numbers) => Numbers::List(numbers.clone()),
            Input::Keyed(ref curve) => Numbers::List(curve.at(inputs.time)),
            Input::Recorded(ref track) => Numbers::List(bound.recorded(track, inputs.time)),
            Input::Orbiting(Orbiting { space, ref at_rest }) => {
                let numbers = match at_rest {
                    Resting::Fixed(numbers) => numbers.clone(),
                    Resting::Recorded(track) => bound.recorded(track, inputs.time),
                };
                Numbers::List(super::orbit::moved(numbers, kind, space, &self.view_at_rest, view))
            }
        }
    }
}

/// The matrix's upper left corner, as large as the uniform.
fn fit(matrix: Mat4, kind: Numeric) -> Vec<f64> {
    let columns = matrix.to_cols_array_2d().into_iter().take(kind.columns.into());
    columns.flat_map(|column| column.into_iter().take(kind.rows.into())).map(f64::from).collect()
}

/// Writes whole elements from this one on, padded with 0.
fn put(numbers: &mut [f64], kind: Numeric, element: usize, value: &[f64]) {
    let padded =
        value.iter().chain(std::iter::repeat(&0.0)).take(value.len().max(1).next_multiple_of(kind.components()));
    numbers
        .iter_mut()
        .skip(element.saturating_mul(kind.components()))
        .zip(padded)
        .for_each(|(number, value)| *number = *value);
}

fn engines_own(name: &str, DrawTarget { canvas, reading, .. }: &DrawTarget, submesh: Mat4) -> Option<Vec<f64>> {
    let [whole, origin, size, pixels] =
        [canvas.size, canvas.tile.origin, canvas.tile.size, canvas.pixels].map(|pair| pair.map(f64::from));
    let shift = |axis: usize| (whole[axis] - 2.0 * origin[axis] - size[axis]) / size[axis];
    match name {
        abi::SELECT => Some(reading.map_or([-1, 0, 0], |reading| reading.selector()).map(f64::from).into()),
        abi::SUBMESH => Some(submesh.to_cols_array().map(f64::from).into()),
        abi::PIXEL_STEP => Some(vec![size[0] / pixels[0], size[1] / pixels[1]]),
        abi::TILE_ORIGIN => Some(origin.into()),
        abi::TILE_TOP_LEFT => Some(vec![origin[0], whole[1] - origin[1] - size[1]]),
        abi::TILE_CLIP => Some(vec![whole[0] / size[0], whole[1] / size[1], shift(0), shift(1)]),
        _ => None,
    }
}
