//! The fields of an object, or of one part of its model.

use super::adding::{Awaited, is_image, is_model};
use super::fields::{self, Numbers, choice, heading, menu, row};
use super::{Item, Scene, choose, edit, list};
use crate::asset::{self, limits};
use crate::dialect::stage_by_name;
use crate::plan::Stage;
use crate::project::Disk;
use crate::scene::asset_file;
use crate::scene::edit::{Address, Change, Edit, SHAPES, blend_modes, file_name, quoted};
use crate::source::{normalize, split_part};
use crate::ui::Cx;
use crate::workspace::{SceneCommand, TextCommand};
use eframe::egui::{Align, Button, Color32, ComboBox, DragValue, Key, Layout, Margin, TextEdit, Ui};

pub fn show(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address) {
    let outline = &scene.outline;
    heading(ui, "", |ui| {
        actions(cx, ui, scene, object);
        name(cx, ui, scene, object);
    });
    shaders(cx, ui, scene, object, object, None);
    if outline.get(&object.field(Stage::Compute.field())).is_some() {
        return samplers(cx, ui, scene, object);
    }
    mesh(cx, ui, scene, object);
    parts(cx, ui, scene, object);
    let mesh = outline.word(&object.field("mesh"));
    if !scene.facts.get(object).is_some_and(|facts| facts.covers_screen) && mesh != Some("Arrays") {
        Numbers::new("Position", object.field("position"), &[0.0; 3], (0.0, 6.0)).show(cx, ui, scene);
        Numbers::new("Rotation", object.field("rotation"), &[0.0; 3], (0.0, 300.0)).show(cx, ui, scene);
        Numbers::new("Scale", object.field("scale"), &[1.0; 3], (0.0, 3.0)).show(cx, ui, scene);
        count(cx, ui, scene, object);
    }
    samplers(cx, ui, scene, object);
    state(cx, ui, scene, object);
}

pub fn part(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address, name: &str) {
    let part = object.field("parts").key(name);
    heading(ui, &format!("{name}, of {}", list::title(&scene.outline, object)), |ui| {
        if ui.button("Remove").on_hover_text("Draw this part as the rest of the model is. Its files stay").clicked() {
            edit(cx, vec![Edit::Remove(part.clone())]);
            choose(cx, Item::Object(object.clone()));
        }
    });
    if scene.outline.word(&part).is_some_and(|word| !word.is_empty()) {
        ui.weak("This part is not drawn.");
        return;
    }
    shaders(cx, ui, scene, &part, object, Some(name));
    samplers(cx, ui, scene, &part);
    state(cx, ui, scene, &part);
}

/// The title, which can be typed over. It is written when the field is left.
fn name(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address) {
    let (id, now) = (ui.scope_id().with(("name", object)), list::title(&scene.outline, object));
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| now.clone());
    let field = TextEdit::singleline(&mut typed).id(id).background_color(Color32::TRANSPARENT);
    let field =
        field.text_color(ui.visuals().strong_text_color()).margin(Margin::symmetric(0, 2)).desired_width(f32::INFINITY);
    let response = ui.add(field).accessible_name("Name").on_hover_text("Click to rename it");
    if response.has_focus() {
        return ui.data_mut(|data| _ = data.insert_temp(id, typed));
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let name = typed.trim();
    if name.is_empty() || name == now || ui.input(|input| input.key_pressed(Key::Escape)) {
        return;
    }
    if scene.outline.has_object_named(name) {
        cx.notify(format!("There is an object named {name} already."));
    } else {
        edit(cx, scene.outline.rename_object(object, name));
    }
}

/// Laid out from the right.
fn actions(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address) {
    let (outline, Some(objects), Some(index)) = (&scene.outline, object.parent(), object.index()) else { return };
    let is_last = outline.is_last_object(object);
    let unwrapping = is_last.then(|| outline.remove_post_process()).flatten();
    let help = if is_last {
        "Take out this post-process, with its passes"
    } else {
        "Take it out of the scene. Its files stay"
    };
    let remove = ui.add_enabled(!is_last || unwrapping.is_some(), Button::new("Remove")).on_hover_text(help);
    if remove.on_disabled_hover_text("The picture needs one object").clicked() {
        edit(cx, unwrapping.unwrap_or_else(|| outline.take_object(object, None)));
        choose(cx, Item::Object(objects.item(index.saturating_sub(1))));
    }
    if ui.button("Copy").on_hover_text("Add another like it, with the same shaders").clicked() {
        edit(cx, outline.copy_object(object));
        choose(cx, Item::Object(objects.item(index + 1)));
    }
    let mut places = Vec::new();
    places.extend(index.checked_sub(1).map(|earlier| ("Earlier".to_owned(), objects.item(earlier))));
    places.extend((index + 1 < outline.count(&objects)).then(|| ("Later".to_owned(), objects.item(index + 1))));
    for pass in (0..outline.pass_count()).map(Some).chain([None]).filter(|_| !is_last) {
        let (list, name) =
            (Address::target(pass).field("objects"), pass.map(|pass| outline.buffers_of(pass).join(", ")));
        if list != objects && name.as_ref().is_none_or(|name| !name.is_empty()) {
            places
                .push((format!("Into {}", name.as_deref().unwrap_or("the picture")), list.item(outline.count(&list))));
        }
    }
    if !places.is_empty() {
        let menu = ui.menu_button("Move…", |ui| {
            for (title, to) in places {
                if ui.button(title).clicked() {
                    edit(cx, outline.take_object(object, Some(to.clone())));
                    choose(cx, Item::Object(to));
                }
            }
        });
        menu.response.on_hover_text("Draw it earlier, later, or in another pass");
    }
}

/// `owner` is the object or its part.
fn shaders(cx: &mut Cx, ui: &mut Ui, scene: &Scene, owner: &Address, object: &Address, part: Option<&str>) {
    let link = |cx: &mut Cx, ui: &mut Ui, name: &str| {
        let button = Button::new(name).frame_when_inactive(false).truncate();
        if ui.add(button).accessible_name(format!("Show {name}")).on_hover_text("Show its code").clicked() {
            let path = |name: &str| normalize(&scene.path.with_file_name("").join(name));
            cx.send(TextCommand::ShowFile(path(split_part(name, |whole| path(whole).is_file()).0)));
        }
    };
    if let Some(name) = scene.outline.word(&owner.field(Stage::Compute.field())) {
        return row(ui, "Compute", |ui| link(cx, ui, name));
    }
    let embedded = scene.outline.words(&owner.field("from"));
    if !embedded.is_empty() {
        return row(ui, "From", |ui| embedded.iter().for_each(|name| link(cx, ui, name)));
    }
    let named = Stage::PAIR.map(|stage| scene.outline.word(&owner.field(stage.field())));
    row(ui, "Shaders", |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let menu = ComboBox::from_id_salt("shaders").selected_text("").width(0.0).show_ui(ui, |ui| {
                ui.set_min_width(200.0);
                if ui.button("Give it its own copies").on_hover_text("To change them for this alone").clicked() {
                    cx.send(SceneCommand::OwnShaders { object: object.clone(), part: part.map(String::from) });
                }
                for stage in Stage::PAIR {
                    ui.separator();
                    let now = scene.file(&owner.field(stage.field()));
                    if let Some(file) =
                        fields::project_files(cx, ui, |it| stage_by_name(it) == Some(stage), now.as_deref())
                    {
                        edit(cx, scene.outline.edits(owner, &Change::Shader(stage, file_name(scene.path, &file))));
                    }
                }
            });
            menu.response.accessible_name("Other shaders").on_hover_text("Choose other shaders, or copy these");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                named.iter().flatten().for_each(|name| link(cx, ui, name));
                if named.iter().all(Option::is_none) {
                    ui.weak("The model's");
                }
            });
        });
    });
    for (stage, title) in Stage::MIDDLE.into_iter().zip(["Control", "Evaluation", "Geometry"]) {
        if let Some(name) = scene.outline.word(&owner.field(stage.field())) {
            row(ui, title, |ui| link(cx, ui, name));
        }
    }
}

fn mesh(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address) {
    let address = object.field("mesh");
    let now = scene.outline.word(&address);
    menu(ui, "Mesh", "What the vertex shader runs on", now.unwrap_or("Default"), |ui| {
        let shapes = SHAPES.into_iter().chain(["Screen"]);
        let shape = shapes.filter(|shape| choice(ui, shape, now == Some(shape))).last().map(Change::Shape);
        ui.separator();
        let is_mesh = |file: &std::path::Path| is_model(file) || is_image(file);
        let file = fields::files(cx, ui, is_mesh, scene.file(&address).as_deref(), Awaited::Mesh(Some(object.clone())));
        if let Some(change) = shape.or(file.map(|file| Change::MeshFile(file_name(scene.path, &file)))) {
            edit(cx, scene.outline.edits(object, &change));
        }
    });
    fields::offer_import(cx, ui, scene, &address);
}

fn parts(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address) {
    let Some(file) = scene.file(&object.field("mesh")) else { return };
    // Its stamp is the disk's to tell, which must not be asked in every frame.
    let state = &mut cx.state.panels.scene;
    if state.model.as_ref().is_none_or(|(known, _)| *known != file) {
        let model = asset_file(&file, &Disk).ok().and_then(|file| asset::Outline::of(&file));
        state.model = Some((file, model));
    }
    let Some(model) = state.model.as_ref().and_then(|(_, model)| model.clone()) else { return };
    let (names, own) = (model.part_names(), scene.outline.keys(&object.field("parts")));
    if names.len() > 1 {
        menu(ui, "Parts", "Give a part of the model shaders of its own", "Give a part its own shaders", |ui| {
            for name in names.iter().filter(|name| choice(ui, name, own.contains(name))).collect::<Vec<_>>() {
                cx.send(SceneCommand::OwnShaders { object: object.clone(), part: Some((*name).into()) });
                choose(cx, Item::Part(object.clone(), (*name).into()));
            }
        });
    }
    if !model.animations.is_empty() {
        let names: Vec<_> = model.animations.iter().map(|name| (name.as_str(), quoted(name))).collect();
        let named = names.iter().filter(|(name, _)| !name.is_empty()).map(|(name, value)| (*name, value.as_str()));
        let all: Vec<_> =
            [("The first", "")].into_iter().chain(named).chain([("All", "All"), ("None", "Off")]).collect();
        fields::choices(
            cx,
            ui,
            scene,
            &object.field("animation"),
            ["Animation", "Which of the model's own to play"],
            &all,
        );
    }
}

/// A drag is written when it ends, since each count is a new arrangement.
fn count(cx: &mut Cx, ui: &mut Ui, scene: &Scene, object: &Address) {
    let instances = object.field("instances");
    let written = scene.outline.numbers(&instances.field("count")).or_else(|| scene.outline.numbers(&instances));
    let now = written.and_then(|it| it.first().copied()).map_or(1, |count| count as u32);
    let id = ui.scope_id().with("dragged count");
    let mut count = ui.data(|data| data.get_temp(id)).unwrap_or(now);
    let speed = (f64::from(count) / 100.0).max(0.2);
    let widget =
        DragValue::new(&mut count).range(0..=limits::INSTANCES as u32).speed(speed).update_while_editing(false);
    let response =
        row(ui, "Count", |ui| ui.add(widget)).accessible_name("Count").on_hover_text("How many copies to draw");
    if response.dragged() {
        return ui.data_mut(|data| _ = data.insert_temp(id, count));
    }
    ui.data_mut(|data| data.remove::<u32>(id));
    if count != now {
        edit(cx, scene.outline.edits(object, &Change::Count(count)));
    }
}

fn state(cx: &mut Cx, ui: &mut Ui, scene: &Scene, owner: &Address) {
    let blends: Vec<_> = [("Default", "")].into_iter().chain(blend_modes().map(|mode| (mode, mode))).collect();
    fields::choices(
        cx,
        ui,
        scene,
        &owner.field("blend"),
        ["Blending", "How its colour mixes with what is behind it"],
        &blends,
    );
    if !scene.facts.get(owner).is_some_and(|facts| facts.covers_screen) {
        let sides = [("Default", ""), ("Front", "Back"), ("Back", "Front"), ("Both", "Off")];
        fields::choices(cx, ui, scene, &owner.field("cull"), ["Sides", "Which sides of its faces are drawn"], &sides);
    }
}

fn samplers(cx: &mut Cx, ui: &mut Ui, scene: &Scene, owner: &Address) {
    let mut names = scene.outline.keys(&owner.field("textures"));
    let declared = scene.facts.get(owner).into_iter().flat_map(|facts| &facts.samplers).map(String::as_str);
    let unset: Vec<_> = declared.filter(|name| !names.contains(name)).collect();
    names.extend(unset);
    for name in names {
        ui.push_id(("sampler", name), |ui| sampler(cx, ui, scene, owner, name));
    }
}

fn sampler(cx: &mut Cx, ui: &mut Ui, scene: &Scene, owner: &Address, name: &str) {
    let (outline, address) = (&scene.outline, owner.field("textures").key(name));
    let (picture, buffers) = (outline.picture_of(&address), outline.buffers());
    let title = |kind: &str, buffer: &str| {
        format!("{buffer}: {}", if kind.eq_ignore_ascii_case("Depth") { "depth" } else { "colour" })
    };
    let now = match (outline.buffer_read_by(&address), outline.word(&picture)) {
        (Some(buffer), kind) => title(kind.unwrap_or_default(), buffer),
        (None, Some("")) => "A colour".into(),
        (None, Some(word)) => word.into(),
        (None, None) if buffers.contains(&name) => title("Buffer", name),
        (None, None) => "Default".into(),
    };
    menu(ui, name, "What this sampler reads: a buffer's colour or depth, or a picture", &now, |ui| {
        if choice(ui, "Default", outline.get(&address).is_none()) {
            edit(cx, vec![Edit::Remove(address.clone())]);
        }
        let wires = buffers.iter().flat_map(|buffer| {
            ["Buffer", "Depth"].map(|kind| (title(kind, buffer), format!("{kind}({})", quoted(buffer))))
        });
        for (title, value) in wires.chain(["Noise", "Pattern", "Sample"].map(|word| (word.into(), word.into()))) {
            if choice(ui, &title, title == now) {
                edit(cx, vec![Edit::Set(address.clone(), value)]);
            }
        }
        ui.separator();
        let awaited = Awaited::Texture(owner.clone(), name.into());
        if let Some(file) = fields::files(cx, ui, is_image, scene.file(&picture).as_deref(), awaited) {
            edit(
                cx,
                outline.edits(owner, &Change::Texture { sampler: name.into(), file: file_name(scene.path, &file) }),
            );
        }
    });
    fields::offer_import(cx, ui, scene, &picture);
}
