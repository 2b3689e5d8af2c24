//! The Add menu, and the files that are chosen from outside the project.

use super::{Item, choose, edit, fields};
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use crate::dialect::is_code;
use crate::scene::edit::{Address, Change, Outline, file_name};
use crate::source::extension;
use crate::ui::Cx;
use crate::ui::chooser::files_of_kind;
use crate::workspace::{Addition, SceneCommand, ValueCommand};
use eframe::egui::{Button, Ui};
use std::path::Path;

/// What the file is for, that the user is choosing.
#[derive(Clone)]
pub enum Awaited {
    NewModel,
    /// Of an object, or of shaders with no scene.
    Mesh(Option<Address>),
    Texture(Address, String),
}

/// Scripts and JSON are seldom models, so they are left to the chooser.
pub fn is_model(path: &Path) -> bool {
    MODEL_EXTENSIONS.contains(&&*extension(path)) && !is_code(path)
}

pub fn is_image(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&&*extension(path))
}

pub fn ask_for_file(cx: &mut Cx, awaited: Awaited) {
    let kinds = match awaited {
        Awaited::NewModel => MODEL_EXTENSIONS.to_vec(),
        Awaited::Mesh(_) => [&MODEL_EXTENSIONS[..], &IMAGE_EXTENSIONS].concat(),
        Awaited::Texture(..) => crate::asset::texture_extensions(),
    };
    let dialog = files_of_kind(&kinds).set_directory(cx.workspace.root().unwrap_or_default());
    let state = &mut cx.state.panels.scene;
    state.awaited = Some(awaited);
    state.chooser.open(cx.egui, || dialog.pick_file());
}

/// Call it in every frame.
pub fn follow_chooser(cx: &mut Cx) {
    let state = &mut cx.state.panels.scene;
    let Some((file, awaited)) =
        state.chooser.chosen_or_typed(cx.egui).and_then(|file| Some((file, state.awaited.take()?)))
    else {
        return;
    };
    let change = |cx: &mut Cx, object: &Address, change: &dyn Fn(String) -> Change| {
        let edits = cx
            .workspace
            .scene()
            .and_then(|(scene, text)| Some(Outline::new(&text)?.edits(object, &change(file_name(scene, &file)))));
        edit(cx, edits.unwrap_or_default());
    };
    match awaited {
        Awaited::NewModel => add(cx, Addition::Model(file.clone())),
        Awaited::Mesh(None) => cx.send(ValueCommand::Mesh(Some(file.to_string_lossy().into()))),
        Awaited::Mesh(Some(object)) => change(cx, &object, &Change::MeshFile),
        Awaited::Texture(object, sampler) => {
            change(cx, &object, &|file| Change::Texture { sampler: sampler.clone(), file })
        }
    }
}

/// Where a new object goes: to the pass that is chosen, or else with the other meshes, under any post-process.
fn target(cx: &Cx, outline: &Outline) -> Option<usize> {
    let has_mesh =
        |object: &Address| ["mesh", "vertex"].iter().any(|field| outline.get(&object.field(field)).is_some());
    let pass_of = |object: &Address| object.parent()?.parent()?.index();
    match &cx.state.panels.scene.chosen {
        Some(Item::Target(pass)) => pass.filter(|pass| *pass < outline.pass_count()),
        Some(Item::Object(object) | Item::Part(object, _)) if has_mesh(object) => pass_of(object),
        _ => {
            let passes = outline.objects().into_iter().filter(has_mesh).map(|object| pass_of(&object));
            passes.max_by_key(|pass| pass.unwrap_or(usize::MAX)).flatten()
        }
    }
}

/// What is added is then the one that is chosen.
pub fn add(cx: &mut Cx, addition: Addition) {
    let text = cx.workspace.scene().map(|(_, text)| text);
    let outline = text.as_deref().and_then(Outline::new);
    let pass = outline.as_ref().and_then(|outline| target(cx, outline));
    let objects = Address::target(pass).field("objects");
    let count = outline.map_or(usize::from(cx.workspace.empty_folder().is_none()), |outline| outline.count(&objects));
    let item = match addition {
        Addition::Shape(_) | Addition::Model(_) => Item::Object(objects.item(count)),
        Addition::Backdrop => Item::Object(objects.item(0)),
        Addition::Pass => Item::Target(Some(0)),
        Addition::PostProcess | Addition::Bloom => Item::Object(Address::object(0)),
    };
    cx.send(SceneCommand::Add { addition, pass });
    choose(cx, item);
}

pub fn menu(cx: &mut Cx, ui: &mut Ui) {
    let has_picture = cx.workspace.empty_folder().is_none();
    let menu = ui.menu_button("Add…", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut entry = |ui: &mut Ui, title: &str, help: &str, addition: Addition, is_possible: bool| {
            if ui.add_enabled(is_possible, Button::new(title)).on_hover_text(help).clicked() {
                add(cx, addition);
            }
        };
        for shape in ["Sphere", "Box", "Plane", "Torus"] {
            entry(ui, shape, "With a pair of shaders of its own", Addition::Shape(shape), true);
        }
        entry(ui, "Backdrop", "A shader that covers the screen, behind the other objects", Addition::Backdrop, true);
        ui.separator();
        entry(ui, "Pass", "A shader that draws into a buffer, for samplers to read", Addition::Pass, has_picture);
        entry(ui, "Post-process", "A shader that reads the whole picture", Addition::PostProcess, has_picture);
        entry(ui, "Bloom", "Make what is bright glow", Addition::Bloom, has_picture);
        ui.separator();
        ui.menu_button("Model", |ui| {
            if let Some(file) = fields::files(cx, ui, is_model, None, Awaited::NewModel) {
                add(cx, Addition::Model(file));
            }
        });
    });
    menu.response.on_hover_text("Add an object, a pass or a post-process");
}
