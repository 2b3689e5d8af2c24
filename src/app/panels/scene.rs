//! The Scene tab: the scene file's own panel, or for shaders with no scene, the choice of mesh.

use super::objects;
use crate::app::{App, commands, widgets};
use crate::build::ControlKind;
use crate::plan::Shape;
use eframe::egui::{ComboBox, Ui};

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(build) = app.build() else { return };
    if let Some((scene, text)) = app.scene_text(&build) {
        let samplers = build.controls.iter().filter(|control| matches!(control.kind, ControlKind::Texture(_)));
        let samplers: Vec<_> =
            samplers.filter_map(|it| Some((it.place.as_ref()?.path.clone(), it.name.clone()))).collect();
        if let Some(replacement) = objects::show(ui, scene, &text, &samplers) {
            // All that one press of the button changes is one undo step.
            let gesture = ui.input(|input| input.pointer.press_start_time()).map(f64::to_bits);
            app.edit_scene(scene, &text, &replacement, gesture);
        }
        return;
    }
    if build.fits_grass || app.tuning.on_grass {
        commands::button(app, ui, &commands::ON_GRASS);
    }
    if app.feed.frame.as_ref().is_some_and(|frame| frame.uses.camera) || app.tuning.mesh.is_some() {
        ui.horizontal(|ui| mesh_list(app, ui));
    }
    ui.weak(
        "These shaders have no scene.ron, which holds meshes, instances, passes and a camera. \
         Every example has one to start from.",
    );
}

fn mesh_list(app: &mut App, ui: &mut Ui) {
    let mut mesh = app.tuning.mesh.clone();
    let title = mesh.as_ref().map_or("default".into(), |mesh| widgets::file_name(mesh.as_ref()));
    let label = ui.label("Mesh");
    let list = ComboBox::from_id_salt("mesh").selected_text(title).show_ui(ui, |ui| {
        ui.selectable_value(&mut mesh, None, "default");
        for (name, _) in Shape::NAMED {
            ui.selectable_value(&mut mesh, Some(name.into()), name);
        }
    });
    list.response.labelled_by(label.id).on_hover_text("Or drop an OBJ, PLY or glTF file on the window");
    if mesh != app.tuning.mesh {
        app.tuning.mesh = mesh;
        app.rebuild();
    }
}
