//! A scene's objects as they are written, and the usual changes to one.

use super::{Address, Edit, Outline, Replacement, quoted};
use crate::plan::Stage;
use crate::scene::syntax::{Node, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// One of [`SHAPES`](super::SHAPES).
    Shape(&'static str),
    /// A model or a picture, as [`file_name`](super::file_name) gives it.
    MeshFile(String),
    /// A shader's file, as [`file_name`](super::file_name) gives it.
    Shader(Stage, String),
    Count(u32),
    /// One of [`blend_modes`](super::blend_modes).
    Blend(&'static str),
    Texture {
        sampler: String,
        file: String,
    },
}

/// What an object states, as written. A mesh or a texture is a file's name or a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub name: Option<String>,
    /// The buffer that its pass writes. `None` for the picture.
    pub buffer: Option<String>,
    /// The vertex shader comes first.
    pub shaders: Vec<String>,
    pub mesh: Option<String>,
    pub count: Option<u32>,
    pub blend: Option<String>,
    pub textures: Vec<(String, String)>,
}

impl Outline<'_> {
    /// The picture's, and then those of each pass.
    pub fn objects(&self) -> Vec<Address> {
        self.object_nodes().map(|(address, ..)| address).collect()
    }

    pub fn summaries(&self) -> Vec<Summary> {
        let summary = |(_, pass, object): (Address, &Node, &Node)| {
            let textures = object.field("textures").map_or(&[][..], Node::written);
            let count = object.field("instances").map(|instances| main_part(instances, "count"));
            Summary {
                name: object.field("name").map(|name| name.word().into()),
                buffer: pass.field("buffer").and_then(|buffer| buffer.items().first()).map(|name| name.word().into()),
                shaders: shaders_of(object).into_iter().flatten().chain(embedded(object)).collect(),
                mesh: object.field("mesh").map(|mesh| mesh.word().into()),
                count: count.and_then(|count| count.whole(0..=u32::MAX).ok()),
                blend: object.field("blend").map(|blend| blend.word().into()),
                textures: textures.iter().map(|it| (it.key.clone(), image_part(&it.value).word().into())).collect(),
            }
        };
        self.object_nodes().map(summary).collect()
    }

    /// The files that each object names for its vertex and its fragment shader.
    pub fn shaders(&self) -> Vec<[Option<String>; 2]> {
        self.object_nodes().map(|(.., object)| shaders_of(object)).collect()
    }

    /// `object` counts as [`Outline::summaries`] does.
    pub fn change(&self, object: usize, change: &Change) -> Option<Replacement> {
        let (address, _, object) = self.object_nodes().nth(object)?;
        let (address, value) = match change {
            Change::Shape(shape) => (address.field("mesh"), (*shape).into()),
            Change::MeshFile(file) => (address.field("mesh"), quoted(file)),
            Change::Shader(stage, file) => (address.field(stage.name()), quoted(file)),
            Change::Blend(mode) => (address.field("blend"), (*mode).into()),
            Change::Count(count) => match object.field("instances").map(|it| &it.value) {
                Some(Value::Entries(_)) => (address.field("instances").field("count"), count.to_string()),
                _ => (address.field("instances"), count.to_string()),
            },
            Change::Texture { sampler, file } => {
                let texture = address.field("textures").key(sampler);
                let inner = self.node(&texture).and_then(|old| self.address_at(image_part(old).range.start));
                (inner.unwrap_or(texture), quoted(file))
            }
        };
        self.replacement(&Edit::Set(address, value)).ok()
    }

    /// Gives the object that starts at this offset a uniform that it does not have yet.
    pub fn add_uniform(&self, object_start: usize, name: &str, value: &str) -> Option<Replacement> {
        let uniform = self.address_at(object_start)?.field("uniforms").key(name);
        self.replacement(&Edit::Set(uniform, value.into())).ok()
    }

    /// Each object, with the pass or the scene that holds it.
    fn object_nodes(&self) -> impl Iterator<Item = (Address, &Node, &Node)> {
        fn list<'a>(node: &'a Node, name: &str) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
            node.field(name).map_or(&[][..], Node::items).iter().enumerate()
        }
        let passes = list(&self.root, "passes").map(|(at, pass)| (Address::root().field("passes").item(at), pass));
        let objects = [(Address::root(), &self.root)].into_iter().chain(passes).flat_map(|(address, pass)| {
            list(pass, "objects").map(move |(at, object)| (address.field("objects").item(at), pass, object))
        });
        objects.filter(|(.., object)| matches!(object.value, Value::Entries(_)))
    }
}

fn shaders_of(object: &Node) -> [Option<String>; 2] {
    ["vertex", "fragment"].map(|stage| Some(object.field(stage)?.word().into()))
}

fn embedded(object: &Node) -> impl Iterator<Item = String> {
    object.field("from").map_or(&[][..], Node::items).iter().map(|file| file.word().into())
}

/// The field, or the node itself where a plain value stands for it.
fn main_part<'a>(node: &'a Node, name: &str) -> &'a Node {
    node.field(name).unwrap_or(node)
}

/// The file of an `Image`, so that its settings stay. For other textures, the whole.
fn image_part(texture: &Node) -> &Node {
    match &texture.value {
        Value::List(items) if texture.is("Image") => items.first().unwrap_or(texture),
        _ => main_part(texture, "file"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str, object: usize, change: Change) -> String {
        let replacement = Outline::new(text).unwrap().change(object, &change).unwrap();
        let mut text = text.to_owned();
        text.replace_range(replacement.range, &replacement.text);
        text
    }

    fn texture(sampler: &str) -> Change {
        Change::Texture { sampler: sampler.into(), file: "new \"1\".png".into() }
    }

    #[test]
    fn a_value_is_replaced_where_it_stands() {
        let text = r#"(objects: [(instances: (count: /* 草 */ 5, grid: 2),
            textures: {"t": Image(file: "a.png", wrap: Repeat)})])"#;
        assert_eq!(changed(text, 0, Change::Count(70)), text.replace('5', "70"));
        assert_eq!(changed(text, 0, texture("t")), text.replace("a.png", r#"new \"1\".png"#));
    }

    #[test]
    fn a_new_field_follows_the_layout() {
        for (before, after) in [
            ("(vertex: \"a\")", "(vertex: \"a\", blend: Add)"),
            ("(vertex: \"a\",)", "(vertex: \"a\", blend: Add,)"),
            ("(\n  vertex: \"a\", // mine\n)", "(\n  vertex: \"a\", // mine\n  blend: Add,\n)"),
            ("(\r\n\tvertex: \"a\" // a, b\r\n  )", "(\r\n\tvertex: \"a\", // a, b\r\n\tblend: Add,\r\n  )"),
            ("(\n vertex: \"a\" /* x */,\n)", "(\n vertex: \"a\" /* x */,\n blend: Add,\n)"),
        ] {
            assert_eq!(
                changed(&format!("(objects: [{before}])"), 0, Change::Blend("Add")),
                format!("(objects: [{after}])")
            );
        }
    }

    #[test]
    fn objects_in_passes_come_after_the_pictures() {
        let text = r#"(passes: [(buffer: "a", objects: [(fragment: "step.frag")])],
            objects: [(vertex: "b.vert", mesh: Torus)])"#;
        let text = changed(&changed(text, 1, texture("one")), 1, texture("two"));
        let summaries = Outline::new(&text).unwrap().summaries();
        assert_eq!((summaries[0].mesh.as_deref(), summaries[1].buffer.as_deref()), (Some("Torus"), Some("a")));
        assert_eq!(summaries[1].textures, ["one", "two"].map(|name| (name.into(), "new \"1\".png".into())));
    }
}
