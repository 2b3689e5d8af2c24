//! The calls that add a light or set a material.

use super::pen::Style;
use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::sketch::record::Release;
use crate::dialect::hosts::p5::lighting::{Light, LightKind};
use glam::{Vec3, Vec4};
use std::f32::consts::FRAC_PI_3;

const USUAL_CONCENTRATION: f32 = 100.0;

impl Style {
    /// Follows a call whose arguments are one colour, or numbers. `None` for any other call.
    pub fn set_lighting(&mut self, name: &str, given: &[f32], colour: Option<Vec4>, release: Release) -> Option<()> {
        let lighting = &mut self.lighting;
        match (name, given) {
            ("lights", _) => lighting.add_usual(),
            ("noLights", _) => lighting.turn_off(),
            ("ambientLight", _) => {
                lighting.add(Light { colour: colour.unwrap_or(Vec4::ONE).truncate(), ..Light::default() });
            }
            ("specularColor", _) => lighting.next_specular = colour?.truncate(),
            ("shininess", [amount]) => lighting.shininess = amount.max(1.0),
            ("lightFalloff", [_, _, _]) => {
                let falloff = Vec3::from_slice(given).max(Vec3::ZERO);
                lighting.falloff = if falloff == Vec3::ZERO { Vec3::X } else { falloff };
            }
            ("ambientMaterial" | "specularMaterial" | "emissiveMaterial", _) => {
                lighting.is_on = true;
                match name {
                    "ambientMaterial" => lighting.ambient = colour,
                    "specularMaterial" => lighting.specular = colour,
                    _ => lighting.emissive = colour,
                }
                self.shows_normals = false;
                if !release.has_material_colours() {
                    lighting.ambient = None;
                    self.set_fill(colour.map(Into::into));
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl Evaluator<'_> {
    /// The light that a call adds, if it has a place or a direction. A colour that is not known is white.
    pub(super) fn aimed_light(&self, name: &str, call: &Call, radians: f32) -> Option<Light> {
        let kind = match name {
            "directionalLight" => LightKind::Directional,
            "pointLight" => LightKind::Point,
            "spotLight" => LightKind::Spot,
            _ => return None,
        };
        let first = call.argument(0);
        let is_one_value = first.object().is_some() || first.string().is_some();
        let (colour, rest) = call.arguments.split_at_checked(if is_one_value { 1 } else { 3 })?;
        let colour =
            self.colour_of(&Call { receiver: call.receiver.clone(), arguments: colour.into(), span: call.span });
        let parts = rest.iter().flat_map(|it| self.axes_of(it).map_or_else(|| vec![it.clone()], Vec::from));
        let numbers: Vec<_> = parts.map(|it| self.finite_at_start(&it)).collect();
        let number = |at: usize| numbers.get(at).copied().flatten();
        let vector = |at: usize| Vec3::from_array([0, 1, 2].map(|axis| number(at + axis).unwrap_or(0.0)));
        Some(Light {
            kind,
            colour: colour.map_or(Vec3::ONE, |it| Vec4::from(it).truncate()),
            specular: Vec3::ONE,
            place: vector(0),
            direction: vector(if kind == LightKind::Spot { 3 } else { 0 }).normalize_or(Vec3::NEG_Z),
            cone: number(6).map_or(FRAC_PI_3, |it| it * radians).cos(),
            concentration: number(7).unwrap_or(USUAL_CONCENTRATION).max(1.0),
        })
    }
}
