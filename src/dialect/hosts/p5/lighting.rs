//! p5.js's lights and materials, as the uniforms of a user's shader and as those of the prelude.

use super::figure::numbers;
use crate::dialect::Shaders;
use crate::plan::Draw;
use glam::{Vec3, Vec4};

/// p5.js's shaders heed so many lights of each kind.
const MOST_OF_A_KIND: usize = 5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LightKind {
    #[default]
    Ambient,
    Directional,
    Point,
    Spot,
}

/// In the world, with y down.
#[derive(Clone, Copy, Default)]
pub struct Light {
    pub kind: LightKind,
    pub colour: Vec3,
    pub specular: Vec3,
    pub place: Vec3,
    pub direction: Vec3,
    /// The cosine of a spot light's angle.
    pub cone: f32,
    pub concentration: f32,
}

#[derive(Clone)]
pub struct Lighting {
    lights: Vec<Light>,
    /// A material turns it on too, so that a shape with no light is black.
    pub is_on: bool,
    /// What `specularColor()` gives the lights that come after it.
    pub next_specular: Vec3,
    /// Constant, linear and quadratic.
    pub falloff: Vec3,
    /// `None` takes the fill.
    pub ambient: Option<Vec4>,
    pub specular: Option<Vec4>,
    pub emissive: Option<Vec4>,
    pub shininess: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            lights: Vec::new(),
            is_on: false,
            next_specular: Vec3::ONE,
            falloff: Vec3::X,
            ambient: None,
            specular: None,
            emissive: None,
            shininess: 1.0,
        }
    }
}

impl Lighting {
    pub fn add(&mut self, light: Light) {
        self.is_on = true;
        if self.of_kind(light.kind).count() < MOST_OF_A_KIND {
            self.lights.push(light);
        }
    }

    /// What `lights()` adds.
    pub fn add_usual(&mut self) {
        let gray = Light { colour: Vec3::splat(128.0 / 255.0), specular: self.next_specular, ..Light::default() };
        self.add(gray);
        self.add(Light { kind: LightKind::Directional, direction: Vec3::NEG_Z, ..gray });
    }

    /// The materials stay.
    pub fn turn_off(&mut self) {
        self.lights.clear();
        self.is_on = false;
        self.next_specular = Vec3::ONE;
    }

    /// Adds again what has been added since `before`, as each frame does on a layer that is never reset.
    pub fn pile_up_since(&mut self, before: &Self) {
        let added = self.lights.get(before.lights.len()..).unwrap_or_default().repeat(MOST_OF_A_KIND);
        added.into_iter().for_each(|light| self.add(light));
    }

    fn of_kind(&self, kind: LightKind) -> impl Iterator<Item = &Light> {
        self.lights.iter().filter(move |it| it.kind == kind)
    }

    /// Under p5.js's names.
    pub fn uniforms(&self) -> Vec<(&'static str, Vec<f64>)> {
        use LightKind::{Ambient, Directional, Point, Spot};
        let count = |kind| vec![self.of_kind(kind).count() as f32];
        let each = |kind, part: fn(&Light) -> Vec3| -> Vec<f32> {
            let numbers: Vec<_> = self.of_kind(kind).flat_map(|it| part(it).to_array()).collect();
            if numbers.is_empty() { vec![0.0; 3] } else { numbers }
        };
        let of_spots = |part: fn(&Light) -> f32| self.of_kind(Spot).map(part).collect::<Vec<_>>();
        let flag = |is_set: bool| vec![f32::from(is_set)];
        let colour = |own: Option<Vec4>, usual: Vec4| own.unwrap_or(usual).to_array().to_vec();
        let all = [
            ("uUseLighting", flag(self.is_on)),
            ("uAmbientLightCount", count(Ambient)),
            ("uAmbientColor", each(Ambient, |it| it.colour)),
            ("uDirectionalLightCount", count(Directional)),
            ("uLightingDirection", each(Directional, |it| it.direction)),
            ("uDirectionalDiffuseColors", each(Directional, |it| it.colour)),
            ("uDirectionalSpecularColors", each(Directional, |it| it.specular)),
            ("uPointLightCount", count(Point)),
            ("uPointLightLocation", each(Point, |it| it.place)),
            ("uPointLightDiffuseColors", each(Point, |it| it.colour)),
            ("uPointLightSpecularColors", each(Point, |it| it.specular)),
            ("uSpotLightCount", count(Spot)),
            ("uSpotLightLocation", each(Spot, |it| it.place)),
            ("uSpotLightDirection", each(Spot, |it| it.direction)),
            ("uSpotLightDiffuseColors", each(Spot, |it| it.colour)),
            ("uSpotLightSpecularColors", each(Spot, |it| it.specular)),
            ("uSpotLightAngle", of_spots(|it| it.cone)),
            ("uSpotLightConc", of_spots(|it| it.concentration)),
            ("uConstantAttenuation", vec![self.falloff.x]),
            ("uLinearAttenuation", vec![self.falloff.y]),
            ("uQuadraticAttenuation", vec![self.falloff.z]),
            ("uHasSetAmbient", flag(self.ambient.is_some())),
            ("uAmbientMatColor", colour(self.ambient, Vec4::ONE)),
            ("uSpecular", flag(self.specular.is_some())),
            ("uSpecularMatColor", colour(self.specular, Vec4::ZERO)),
            ("uEmissive", flag(self.emissive.is_some())),
            ("uEmissiveMatColor", colour(self.emissive, Vec4::ZERO)),
            ("uShininess", vec![self.shininess]),
        ];
        let given = all.into_iter().filter(|(_, numbers)| !numbers.is_empty());
        given.map(|(name, numbers)| (name, numbers.into_iter().map(f64::from).collect())).collect()
    }

    /// Lights a draw that has no shader of the user's. assets/preludes/p5.frag says what each number is.
    pub fn give_to_prelude(&self, draw: &mut Draw<Shaders>) {
        let columns = |it: &Light| {
            let kind = f32::from(it.kind as u8);
            let parts = [(it.colour, kind), (it.specular, 0.0), (it.place, it.cone), (it.direction, it.concentration)];
            parts.into_iter().flat_map(|(vector, number)| vector.extend(number).to_array())
        };
        let colour = |own: Option<Vec4>| own.unwrap_or_default().truncate();
        let material = [
            colour(self.ambient).extend(f32::from(self.ambient.is_some())),
            colour(self.specular).extend(self.shininess),
            colour(self.emissive).extend(0.0),
            self.falloff.extend(self.lights.len() as f32),
        ];
        if !self.lights.is_empty() {
            draw.uniforms.push(numbers("_fe_lamps", self.lights.iter().flat_map(columns)));
        }
        draw.uniforms.push(numbers("_fe_surface", material.iter().flat_map(Vec4::to_array)));
        draw.shaders.defines.push(("_FE_LIT".into(), "1".into()));
    }
}
