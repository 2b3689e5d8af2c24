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
    Texture {
        sampler: String,
        file: String,
    },
    /// Gives this sampler the camera.
    Camera(String),
}

impl Outline<'_> {
    /// The picture's, and then those of each pass.
    pub fn objects(&self) -> Vec<Address> {
        self.object_nodes().map(|(address, ..)| address).collect()
    }

    /// The files that each object names for its vertex and its fragment shader.
    pub fn shaders(&self) -> Vec<[Option<String>; 2]> {
        self.object_nodes().map(|(.., object)| shaders_of(object)).collect()
    }

    /// For an object, or a part of one.
    pub fn edits(&self, object: &Address, change: &Change) -> Vec<Edit> {
        // Another model has other parts.
        let set_mesh = |mesh: String| {
            let stale = ["parts", "animation"].map(|field| Edit::Remove(object.field(field)));
            stale.into_iter().chain([Edit::Set(object.field("mesh"), mesh)]).collect()
        };
        let (address, value) = match change {
            Change::Shape(shape) => return set_mesh((*shape).into()),
            Change::MeshFile(file) => return set_mesh(quoted(file)),
            Change::Shader(stage, file) => (object.field(stage.field()), quoted(file)),
            Change::Count(count) => match self.node(&object.field("instances")).map(|it| &it.value) {
                Some(Value::Entries(_)) => (object.field("instances").field("count"), count.to_string()),
                _ => (object.field("instances"), count.to_string()),
            },
            Change::Camera(sampler) => (object.field("textures").key(sampler), "Camera".into()),
            Change::Texture { sampler, file } => {
                (self.picture_of(&object.field("textures").key(sampler)), quoted(file))
            }
        };
        vec![Edit::Set(address, value)]
    }

    /// The file of an `Image`, so that its settings can stay. For other textures, the whole.
    pub fn picture_of(&self, texture: &Address) -> Address {
        match self.node(texture) {
            Some(node) if node.field("file").is_some() => texture.field("file"),
            Some(node @ Node { value: Value::List(_), .. }) if node.is("Image") => texture.item(0),
            _ => texture.clone(),
        }
    }

    /// Gives the object that starts at this offset a uniform that it does not have yet.
    pub fn add_uniform(&self, object_start: usize, name: &str, value: &str) -> Option<Replacement> {
        let uniform = self.address_at(object_start)?.field("uniforms").key(name);
        self.replacement(&Edit::Set(uniform, value.into())).ok()
    }

    fn object_nodes(&self) -> impl Iterator<Item = (Address, &Node)> {
        fn list<'a>(node: &'a Node, name: &str) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
            node.field(name).map_or(&[][..], Node::items).iter().enumerate()
        }
        let passes = list(&self.root, "passes").map(|(at, pass)| (Address::root().field("passes").item(at), pass));
        let objects = [(Address::root(), &*self.root)].into_iter().chain(passes).flat_map(|(address, pass)| {
            list(pass, "objects").map(move |(at, object)| (address.field("objects").item(at), object))
        });
        objects.filter(|(.., object)| matches!(object.value, Value::Entries(_)))
    }
}

fn shaders_of(object: &Node) -> [Option<String>; 2] {
    ["vertex", "fragment"].map(|stage| Some(object.field(stage)?.word().into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str, object: usize, change: Change) -> String {
        let outline = Outline::new(text).unwrap();
        super::super::apply(text, &outline.edits(&outline.objects()[object], &change)).unwrap()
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
            ("(vertex: \"a\")", "(vertex: \"a\", mesh: Box)"),
            ("(vertex: \"a\",)", "(vertex: \"a\", mesh: Box,)"),
            ("(\n  vertex: \"a\", // mine\n)", "(\n  vertex: \"a\", // mine\n  mesh: Box,\n)"),
            ("(\r\n\tvertex: \"a\" // a, b\r\n  )", "(\r\n\tvertex: \"a\", // a, b\r\n\tmesh: Box,\r\n  )"),
            ("(\n vertex: \"a\" /* x */,\n)", "(\n vertex: \"a\" /* x */,\n mesh: Box,\n)"),
        ] {
            assert_eq!(
                changed(&format!("(objects: [{before}])"), 0, Change::Shape("Box")),
                format!("(objects: [{after}])")
            );
        }
    }

    #[test]
    fn objects_in_passes_come_after_the_pictures() {
        let text = r#"(passes: [(buffer: "a", objects: [(fragment: "step.frag")])],
            objects: [(vertex: "b.vert", mesh: Torus)])"#;
        let text = changed(&changed(text, 1, texture("one")), 1, texture("two"));
        let file = r#""new \"1\".png""#;
        assert!(text.contains(&format!(r#""step.frag", textures: {{ "one": {file}, "two": {file} }})"#)), "{text}");
    }
}
