//! The fields of the camera and of the lights.

use super::fields::{Numbers, heading};
use super::{Scene, edit};
use crate::plan::{Camera, Light, Lights};
use crate::scene::edit::{self, Address, Edit};
use crate::ui::{Cx, actions};
use eframe::egui::Ui;
use glam::Vec3;

fn numbers(vector: Vec3) -> [f64; 3] {
    vector.as_dvec3().to_array()
}

pub fn camera(cx: &mut Cx, ui: &mut Ui, scene: &Scene) {
    let camera = Address::root().field("camera");
    let (position, target) = (camera.field("position"), camera.field("look_at"));
    let is_placed = scene.outline.get(&position).is_some();
    heading(ui, "Camera", |ui| {
        if is_placed && ui.button("Frame the meshes").on_hover_text("Let the camera find its own place again").clicked()
        {
            edit(cx, vec![Edit::Remove(position.clone()), Edit::Remove(target.clone())]);
        }
    });
    ui.horizontal_wrapped(|ui| actions::motion::CAMERA.iter().for_each(|action| _ = actions::button(cx, ui, action)));
    if is_placed {
        Numbers::new("Position", position, &[0.0; 3], (0.0, 15.0)).show(cx, ui, scene);
        Numbers::new("Look at", target, &[0.0; 3], (0.0, 6.0)).show(cx, ui, scene);
    } else {
        ui.weak("It frames the meshes. Drag the picture, and keep the view.");
    }
    Numbers::new("Angle", camera.field("fov"), &[Camera::default().fov.into()], (10.0, 120.0)).show(cx, ui, scene);
    Numbers::new("Turn", camera.field("turn"), &[0.0], (0.0, 360.0)).show(cx, ui, scene);
}

fn written(light: &Light) -> String {
    edit::fields(&[
        ("position", edit::numbers(&numbers(light.position))),
        ("colour", edit::numbers(&numbers(light.colour))),
    ])
}

pub fn lights(cx: &mut Cx, ui: &mut Ui, scene: &Scene) {
    let (all, usual) = (Address::root().field("lights"), Lights::default());
    let is_written = scene.outline.get(&all).is_some();
    let count = if is_written { scene.outline.count(&all) } else { usual.lights.len() };
    // The usual light has to be written before it can be changed, or have another beside it.
    let first = Vec::from_iter(
        (!is_written).then(|| Edit::Set(all.clone(), edit::list(usual.lights.iter().map(written).collect()))),
    );
    heading(ui, "Lights", |ui| {
        if ui
            .button("Add a light")
            .on_hover_text("A shader reads it as LightPosition(1), LightColour(1) and so on")
            .clicked()
        {
            let fill = Light { position: Vec3::new(-50.0, 20.0, -30.0), colour: Vec3::splat(0.5) };
            edit(cx, [&first[..], &[Edit::Push(all.clone(), written(&fill))]].concat());
        }
    });
    Numbers::colour("Ambient", Address::root().field("ambient"), &numbers(usual.ambient)).show(cx, ui, scene);
    for index in 0..count {
        let (light, sun) = (all.item(index), &usual.lights[0]);
        ui.push_id(index, |ui| {
            if count > 1 {
                heading(ui, &format!("Light {index}"), |ui| {
                    if ui.button("Remove").accessible_name(format!("Remove light {index}")).clicked() {
                        edit(cx, vec![Edit::Remove(light.clone())]);
                    }
                });
            }
            let (place, colour) = (numbers(sun.position), numbers(sun.colour));
            Numbers { first: &first, ..Numbers::new("Shines from", light.field("position"), &place, (0.0, 150.0)) }
                .show(cx, ui, scene);
            Numbers { first: &first, ..Numbers::colour("Colour", light.field("colour"), &colour) }.show(cx, ui, scene);
        });
    }
}
