//! `p5.Geometry`: one that a sketch lists vertex by vertex, and one that it builds from shapes.

use super::pen::Style;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::eval::{Evaluator, LOOP_STEPS};
use crate::dialect::formats::script::paths::find_asset;
use crate::dialect::formats::script::value::{Object, ObjectId, Value};
use crate::dialect::hosts::p5::figure::Figure;
use crate::dialect::hosts::p5::model::Model;
use crate::plan::{MeshSource, Triangles};
use crate::scene::asset_file;
use glam::{Mat4, Vec2, Vec3, Vec4};
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A mesh takes long loops, so the functions that make one share a budget of their own.
const STEPS: usize = 400_000;
const MOST_PIECES: usize = 512;
/// The longest side of a geometry after `normalize()`.
const NORMAL_SIZE: f32 = 200.0;

/// One shape of a built geometry.
struct Piece {
    figure: Figure,
    place: Mat4,
    /// `None` takes the fill that the geometry is drawn with.
    fill: Option<[f32; 4]>,
}

/// What has been drawn since `beginGeometry()`.
struct Building {
    pieces: Vec<Piece>,
    outer_fill: [f32; 4],
    is_whole: bool,
}

#[derive(Default)]
pub struct Geometries {
    building: Option<Building>,
    /// `None` for one with a shape that is not followed.
    built: FxHashMap<ObjectId, Option<Rc<[Piece]>>>,
    listed: FxHashSet<ObjectId>,
    is_in_callback: bool,
    spent: usize,
}

impl Geometries {
    pub fn is_building(&self) -> bool {
        self.building.is_some()
    }

    /// Takes a shape in place of the canvas. It is `None` if it is not followed.
    pub fn add(&mut self, shape: Option<(Figure, Mat4)>, style: &Style) {
        let Some(building) = self.building.as_mut().filter(|_| style.is_filled) else { return };
        match shape.filter(|_| building.pieces.len() < MOST_PIECES) {
            Some((figure, size)) => {
                let fill = Some(style.fill).filter(|it| *it != building.outer_fill);
                building.pieces.push(Piece { figure, place: style.model.matrix * size, fill });
            }
            None => building.is_whole = false,
        }
    }
}

/// Two triangles for each cell of a grid with these columns and rows, as `computeFaces()` has them.
fn grid(columns: u32, rows: u32) -> impl Iterator<Item = u32> {
    let below = columns + 1;
    let cell = move |first: u32| [0, 1, below, below, 1, below + 1].map(|it| first + it);
    (0..rows).flat_map(move |row| (0..columns).flat_map(move |column| cell(row * below + column)))
}

fn normalize(positions: &mut [Vec3]) {
    let (low, high) = positions.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
    let scale = NORMAL_SIZE / (high - low).max_element().max(f32::EPSILON);
    positions.iter_mut().for_each(|it| *it = (*it - low.midpoint(high)) * scale);
}

impl Evaluator<'_> {
    /// How many steps one loop may take.
    pub(in super::super) fn loop_steps(&self) -> usize {
        if self.p5.as_ref().is_some_and(|it| it.geometries.is_in_callback) { STEPS } else { LOOP_STEPS }
    }

    fn call_for_geometry(&mut self, function: &Value, this: Value, span: Span) -> Option<()> {
        let geometries = &mut self.p5.as_mut()?.geometries;
        if std::mem::replace(&mut geometries.is_in_callback, true) {
            self.call(function, this, Vec::new(), span);
            return Some(());
        }
        let (steps, deadline) = (self.steps, self.deadline);
        self.deadline = steps + STEPS.saturating_sub(geometries.spent);
        // An outermost call would set a deadline of its own.
        self.calls += 1;
        self.call(function, this, Vec::new(), span);
        self.calls -= 1;
        let geometries = &mut self.p5.as_mut()?.geometries;
        geometries.is_in_callback = false;
        geometries.spent += self.steps - steps;
        (self.steps, self.deadline) = (steps, deadline);
        Some(())
    }

    /// `new p5.Geometry(detailX, detailY, callback)`.
    pub(super) fn new_geometry(&mut self, call: &Call) -> Option<Value> {
        let details = [("detailX", 0), ("detailY", 1)];
        let details = details.map(|(key, at)| (key, call.arguments.get(at).cloned().unwrap_or(1.0.into())));
        let object = self.open_object(details, call.span);
        for key in ["vertices", "vertexNormals", "faces", "uvs", "vertexColors"] {
            let list = self.array(Vec::new(), call.span);
            self.out.heap[object].set(key, list, call.span);
        }
        self.p5.as_mut()?.geometries.listed.insert(object);
        self.call_for_geometry(&call.argument(2), object.into(), call.span)?;
        Some(object.into())
    }

    /// The work that a method asks for is done when the geometry is drawn.
    pub(super) fn geometry_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        let object = call
            .receiver
            .object()
            .filter(|it| self.p5.as_ref().is_some_and(|state| state.geometries.listed.contains(it)))?;
        let key = match name {
            "computeFaces" => "is grid",
            "computeNormals" => "has smooth normals",
            "normalize" => "is normalized",
            _ => return None,
        };
        self.out.heap[object].set(key, true.into(), call.span);
        Some(call.receiver.clone())
    }

    /// `beginGeometry()`, `endGeometry()` and `buildGeometry()`.
    pub(super) fn build_geometry(&mut self, surface: usize, name: &str, call: &Call) -> Option<Value> {
        let state = self.p5.as_mut()?;
        if name != "endGeometry" {
            let pen = &mut state.pens[surface];
            pen.save();
            pen.style.model = Model::default();
            state.geometries.building =
                Some(Building { pieces: Vec::new(), outer_fill: pen.style.fill, is_whole: true });
        }
        match name {
            "beginGeometry" => return Some(Value::Undefined),
            "buildGeometry" => self.call_for_geometry(&call.argument(0), Value::Undefined, call.span)?,
            _ => {}
        }
        let object = self.open_object([], call.span);
        let state = self.p5.as_mut()?;
        let Building { pieces, is_whole, .. } = state.geometries.building.take()?;
        state.pens[surface].restore();
        state.geometries.built.insert(object, (is_whole || !pieces.is_empty()).then(|| pieces.into()));
        if !is_whole {
            self.note("some shapes of this geometry are not drawn", call.span);
        }
        Some(object.into())
    }

    /// `model()`.
    pub(super) fn draw_geometry(&mut self, surface: usize, geometry: &Value, span: Span) -> Option<()> {
        let geometries = &self.p5.as_ref()?.geometries;
        let Some(pieces) = geometry.object().and_then(|it| geometries.built.get(&it).cloned().flatten()) else {
            let figure = match geometry.object() {
                _ if self.is_spent() => None,
                Some(object) if geometries.listed.contains(&object) => self.listed_figure(object),
                _ => self.loaded_figure(geometry),
            };
            return self.draw_shape(surface, figure.zip(Some(Mat4::IDENTITY)), span);
        };
        for piece in pieces.iter() {
            if self.is_spent() {
                break;
            }
            let state = self.p5.as_mut()?;
            let (is_part, pen) = (state.geometries.is_building(), &mut state.pens[surface]);
            pen.save();
            pen.style.stroke = None;
            pen.style.fill = piece.fill.unwrap_or(pen.style.fill);
            pen.style.model.baked = piece.place;
            let size = if is_part { piece.place } else { Mat4::IDENTITY };
            self.steps += match &piece.figure {
                Figure::Triangles(triangles) => 1 + triangles.positions.len() / 16,
                _ => 1,
            };
            self.draw_shape(surface, Some((piece.figure.clone(), size)), span);
            self.p5.as_mut()?.pens[surface].restore();
        }
        Some(())
    }

    fn loaded_figure(&mut self, model: &Value) -> Option<Figure> {
        let (files, object) = (self.environment.files, self.out.heap.of(model)?);
        let path = find_asset(object.get("address").string()?, &self.out.sources.place(object.span).path, files)?;
        self.out.dependencies.push(path.clone());
        Some(Figure::Model(MeshSource::File(asset_file(&path, files).ok()?)))
    }

    /// The numbers of a list whose elements are numbers, vectors, or lists of numbers.
    fn flat_numbers(&self, geometry: &Object, key: &str) -> Option<Vec<f32>> {
        let spread = |it: Value| self.axes_or_elements(&it).unwrap_or_else(|| vec![it]);
        self.elements(&geometry.get(key))?.into_iter().flat_map(spread).map(|it| self.finite_at_start(&it)).collect()
    }

    /// `None` unless all of its vertices and faces are known.
    fn listed_figure(&mut self, object: ObjectId) -> Option<Figure> {
        let geometry = &self.out.heap[object];
        let lists = ["vertices", "faces"].map(|key| self.out.heap.of(&geometry.get(key)).map_or(0, Object::size));
        self.steps += lists[0].max(lists[1] / 2);
        let has = |key: &str| geometry.property(key).is_some();
        let mut positions: Vec<_> =
            self.flat_numbers(geometry, "vertices")?.chunks_exact(3).map(Vec3::from_slice).collect();
        let count = positions.len();
        let indices: Vec<_> = if has("is grid") {
            let [columns, rows] = ["detailX", "detailY"].map(|key| self.finite_at_start(&geometry.get(key)));
            let (columns, rows) = (columns?, rows?);
            let fits = columns >= 1.0 && rows >= 1.0 && (columns + 1.0) * (rows + 1.0) <= count as f32;
            fits.then(|| grid(columns as u32, rows as u32).collect())?
        } else {
            self.flat_numbers(geometry, "faces")?.into_iter().map(|it| it as u32).collect()
        };
        if indices.is_empty() || indices.len() % 3 != 0 || indices.iter().any(|it| *it as usize >= count) {
            return None;
        }
        if has("is normalized") {
            normalize(&mut positions);
        }
        let attribute = |key: &str, size: usize| {
            self.flat_numbers(geometry, key).filter(|it| it.len() == size * count).unwrap_or_default()
        };
        let normals = if has("has smooth normals") { Vec::new() } else { attribute("vertexNormals", 3) };
        let triangles = Triangles {
            positions,
            normals: normals.chunks(3).map(Vec3::from_slice).collect(),
            uvs: attribute("uvs", 2).chunks(2).map(Vec2::from_slice).collect(),
            colours: attribute("vertexColors", 4).chunks(4).map(Vec4::from_slice).collect(),
            indices,
        };
        Some(Figure::Triangles(Box::new(triangles)))
    }
}
