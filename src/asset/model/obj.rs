//! Wavefront OBJ, in one pass. Materials are left out, and all groups make one mesh.

use super::{Mesh, ParseError, no_such};
use crate::asset::{check_limit, limits, polygon::triangulate_all};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use std::str::SplitAsciiWhitespace as Words;

/// Where a corner's normal comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Normal {
    Listed(u32),
    /// From the faces round it that are in this smoothing group.
    Smooth(u32),
    Flat,
}

/// Indices into the file's lists, from 0. Each distinct one becomes a vertex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Normal,
}

struct Reader {
    positions: Vec<Vec3>,
    /// Beside `positions`, up to the last that has one.
    colours: Vec<Option<Vec3>>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// For corners that list no normal, as the last `s` said.
    shading: Normal,
    vertices: Vec<Corner>,
    /// For each position, the first vertex that uses it. Most have no other, so few need the map.
    first_vertices: Vec<Option<u32>>,
    further_vertices: FxHashMap<Corner, u32>,
    /// The vertices of one face after another.
    corners: Vec<u32>,
    face_sizes: Vec<u32>,
    triangles: usize,
    has_materials: bool,
}

pub fn parse(text: &str) -> Result<Mesh, ParseError> {
    let mut reader = Reader::new();
    // The lines so far that a backslash joins to the next.
    let mut joined = String::new();
    // The empty line ends a statement that the last line leaves open.
    for (line, number) in text.lines().chain([""]).zip(1..) {
        let mut statement = line.split_once('#').map_or(line, |(code, _)| code).trim_ascii_end();
        if let Some(start) = statement.strip_suffix('\\') {
            joined.extend([start, " "]);
            continue;
        }
        if !joined.is_empty() {
            joined += statement;
            statement = &joined;
        }
        reader.statement(statement.split_ascii_whitespace()).map_err(|message| ParseError::at(number, message))?;
        joined.clear();
    }
    Ok(reader.into_mesh())
}

impl Reader {
    fn new() -> Self {
        Self {
            positions: Vec::new(),
            colours: Vec::new(),
            uvs: Vec::new(),
            normals: Vec::new(),
            // Scans say nothing of smoothing, and are meant to look smooth.
            shading: Normal::Smooth(1),
            vertices: Vec::new(),
            first_vertices: Vec::new(),
            further_vertices: FxHashMap::default(),
            corners: Vec::new(),
            face_sizes: Vec::new(),
            triangles: 0,
            has_materials: false,
        }
    }

    fn statement(&mut self, mut words: Words) -> Result<(), String> {
        match words.next() {
            Some("v") => {
                let ([x, y, z, red, green, blue], count) = numbers(words, 3)?;
                if count == 6 {
                    self.colours.resize(self.positions.len(), None);
                    self.colours.push(Some(Vec3::new(red, green, blue)));
                }
                self.first_vertices.push(None);
                push(&mut self.positions, Vec3::new(x, y, z), "vertices")
            }
            Some("vt") => push(&mut self.uvs, Vec2::from(numbers(words, 1)?.0), "uvs"),
            Some("vn") => push(&mut self.normals, Vec3::from(numbers(words, 3)?.0), "normals"),
            Some("f") => self.face(words),
            Some("s") => {
                self.shading = match words.next().unwrap_or_default() {
                    group if group == "0" || group.eq_ignore_ascii_case("off") => Normal::Flat,
                    group => Normal::Smooth(group.parse().unwrap_or(1)),
                };
                Ok(())
            }
            Some("mtllib") => {
                self.has_materials = true;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn face(&mut self, words: Words) -> Result<(), String> {
        let (mut size, mut first_form) = (0_u32, None);
        for word in words {
            let corner = self.corner(word)?;
            let form = (corner.uv.is_some(), corner.normal == self.shading);
            if *first_form.get_or_insert(form) != form {
                return Err("only some corners of this face have a uv or a normal".into());
            }
            let vertex = self.vertex(corner);
            self.corners.push(vertex);
            size += 1;
        }
        if size == 0 {
            return Err("a face has no corners".into());
        }
        self.face_sizes.push(size);
        self.triangles += size.saturating_sub(2) as usize;
        check_limit(self.vertices.len(), limits::VERTICES, "vertices")?;
        check_limit(self.triangles, limits::TRIANGLES, "triangles")
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`
    fn corner(&self, word: &str) -> Result<Corner, String> {
        let mut indices = word.as_bytes().split(|&byte| byte == b'/');
        let position = index(indices.next().unwrap_or_default(), self.positions.len(), "vertex")?;
        // Some exporters index a list that they did not write.
        let mut optional = |count: usize, what| match indices.next() {
            Some(digits) if count > 0 && !digits.is_empty() => index(digits, count, what).map(Some),
            _ => Ok(None),
        };
        let uv = optional(self.uvs.len(), "uv")?;
        let normal = optional(self.normals.len(), "normal")?.map_or(self.shading, Normal::Listed);
        Ok(Corner { position, uv, normal })
    }

    fn vertex(&mut self, corner: Corner) -> u32 {
        let new = self.vertices.len() as u32;
        let mut vertex = *self.first_vertices[corner.position as usize].get_or_insert(new);
        if vertex != new && self.vertices[vertex as usize] != corner {
            vertex = *self.further_vertices.entry(corner).or_insert(new);
        }
        if vertex == new {
            self.vertices.push(corner);
        }
        vertex
    }

    fn into_mesh(mut self) -> Mesh {
        if self.face_sizes.is_empty() {
            let has_normals = self.normals.len() == self.positions.len();
            let point = |position| Corner {
                position,
                uv: None,
                normal: if has_normals { Normal::Listed(position) } else { self.shading },
            };
            self.vertices = (0..self.positions.len() as u32).map(point).collect();
        }
        let mut mesh = Mesh {
            positions: self.vertices.iter().map(|it| self.positions[it.position as usize]).collect(),
            colours: self.vertex_colours(),
            has_materials: self.has_materials,
            smoothed: self.vertices.iter().all(|it| matches!(it.normal, Normal::Smooth(_))),
            ..Mesh::default()
        };
        if self.vertices.iter().any(|it| it.uv.is_some()) {
            mesh.uvs = self.vertices.iter().map(|it| it.uv.map_or(Vec2::ZERO, |uv| self.uvs[uv as usize])).collect();
        }
        mesh.indices = triangulate_all(&self.corners, &self.face_sizes, &mesh.positions);
        self.give_normals(&mut mesh);
        mesh
    }

    fn vertex_colours(&self) -> Vec<Vec4> {
        if self.colours.is_empty() {
            return Vec::new();
        }
        // Scanners write colours as bytes.
        let full = if self.colours.iter().flatten().any(|colour| colour.max_element() > 2.0) { 255.0 } else { 1.0 };
        let colour = |vertex: &Corner| match self.colours.get(vertex.position as usize) {
            Some(Some(colour)) if !colour.is_nan() => (*colour / full).extend(1.0),
            _ => Vec4::ONE,
        };
        self.vertices.iter().map(colour).collect()
    }

    fn give_normals(&self, mesh: &mut Mesh) {
        let source = |vertex: usize| self.vertices[vertex].normal;
        mesh.normals = if self.vertices.iter().any(|it| matches!(it.normal, Normal::Smooth(_))) {
            mesh.smooth_normals_within(source)
        } else {
            vec![Vec3::Z; self.vertices.len()]
        };
        for (normal, vertex) in mesh.normals.iter_mut().zip(&self.vertices) {
            if let Normal::Listed(index) = vertex.normal {
                *normal = self.normals[index as usize];
            }
        }
        if self.vertices.iter().any(|it| it.normal == Normal::Flat) {
            mesh.flatten_normals(|vertex| source(vertex) == Normal::Flat);
        }
    }
}

fn push<T>(list: &mut Vec<T>, item: T, what: &str) -> Result<(), String> {
    list.push(item);
    check_limit(list.len(), limits::VERTICES, what)
}

/// The first `MOST` numbers, padded with 0, and how many of them there were.
fn numbers<const MOST: usize>(words: Words, fewest: usize) -> Result<([f32; MOST], usize), String> {
    let (mut numbers, mut count) = ([0.0; MOST], 0);
    for (number, word) in numbers.iter_mut().zip(words) {
        *number = word.parse().map_err(|_| format!("`{word}` is not a number"))?;
        count += 1;
    }
    if count < fewest {
        return Err(format!("this line has {count} numbers, and needs {fewest}"));
    }
    Ok((numbers, count))
}

/// An index from 1, or back from the end of the list so far, as one from 0.
fn index(text: &[u8], count: usize, what: &str) -> Result<u32, String> {
    let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    // Past the count it is wrong already, so it cannot overflow.
    let next = |number: usize, &digit: &u8| {
        (digit.is_ascii_digit() && number <= count).then(|| number * 10 + usize::from(digit - b'0'))
    };
    match digits.iter().try_fold(0, next) {
        Some(number) if (1..=count).contains(&number) => {
            Ok(if text.starts_with(b"-") { count - number } else { number - 1 } as u32)
        }
        _ => Err(no_such(what, String::from_utf8_lossy(text), count)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const SQUARE: &str = "mtllib a.mtl\nv 0 0 0 # a corner\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

    #[test]
    fn a_quad_gets_triangles_and_normals() {
        let mesh = parse(&format!("{SQUARE}usemtl\nf 1 2 \\\n 3 -1")).unwrap();
        assert_eq!(mesh.indices, [0, 1, 2, 0, 2, 3]);
        assert_eq!(mesh.normals, [Vec3::Z; 4]);
    }

    #[test]
    fn uvs_stay_with_their_faces() {
        let mesh = parse(&format!("{SQUARE}vt 0.5 1\nf 1 2 3\nf 1/1 3/1 4/1\n")).unwrap();
        let uvs: Vec<_> = mesh.indices.iter().map(|&index| mesh.uvs[index as usize]).collect();
        assert_eq!(uvs, [[Vec2::ZERO; 3], [Vec2::new(0.5, 1.0); 3]].concat());
    }

    #[test]
    fn vertices_alone_are_points() {
        let mesh = parse("v 0 0 0 255 0 0\nv 1 0 0 0 0 0\nv 2 0 0 0 0 0\n").unwrap();
        assert_eq!((mesh.positions.len(), mesh.indices.len()), (3, 0));
        assert_eq!(mesh.colours[0], Vec4::new(1.0, 0.0, 0.0, 1.0));
    }

    #[test]
    fn mistakes_have_their_line() {
        let wrong_index = parse(&format!("{SQUARE}\nf 1 2 9\n")).unwrap_err();
        assert_eq!(wrong_index, ParseError::at(7, "a face uses vertex 9, and there are 4"));
        assert_eq!(parse("# one\nv 0 0 0\n\nv 1,5 0 0\nv 0 1 0\nf 1 2 3").unwrap_err().line, Some(4));
        let early_in_a_long_file = format!("v 0 0 0\nv 0 x 0\n{}", "v 1 1 1\n".repeat(50_000));
        assert_eq!(parse(&early_in_a_long_file).unwrap_err().line, Some(2));
    }

    #[test]
    fn vertices_may_hold_more_or_fewer_numbers() {
        let (plain, red) = ("v 0 0 0\n".repeat(3), "v 1 0 0 255 0 0 255\n".repeat(3));
        let (white, reds) = ([Vec4::ONE; 3], [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
        assert_eq!(parse(&format!("{plain}{red}f 1 2 3\nf 4 5 6")).unwrap().colours, [white, reds].concat());
        assert_eq!(parse(&format!("{plain}{red}f 1 2 3")).unwrap().colours, white);
        assert_eq!(parse(&format!("{red}vt 0.5\nf 1/1 2/1 3/1")).unwrap().uvs, [Vec2::new(0.5, 0.0); 3]);
    }

    /// The normals at the corners of two faces that meet at a right angle, each after its own statement.
    fn fold(first: &str, second: &str) -> Vec<Vec3> {
        let mesh = parse(&format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n{first}\nf 1 2 3\n{second}\nf 2 1 4")).unwrap();
        mesh.triangles().flatten().map(|corner| mesh.normals[corner]).collect()
    }

    #[test]
    fn smoothing_groups_decide_the_normals() {
        let creased = [[Vec3::Z; 3], [Vec3::Y; 3]].concat();
        for (first, second) in [("s off", ""), ("s 0", ""), ("s 1", "s 2"), ("s 1", "s off")] {
            assert_eq!(fold(first, second), creased, "{first}, {second}");
        }
        for (first, second) in [("", ""), ("s 1", "g other"), ("s on", "s 1")] {
            let between = Vec3::new(0.0, 1.0, 1.0).normalize();
            assert!(fold(first, second)[0].abs_diff_eq(between, 1e-6), "{first}, {second}");
        }
        assert_eq!(parse(&format!("{SQUARE}vn 1 0 0\ns off\nf 1//1 2//1 3//1")).unwrap().normals, [Vec3::X; 3]);
    }

    const WORDS: [&str; 18] = [
        "\nv 0 1 2",
        "\nv 1 0 0 1 0 0",
        "\nvt 1",
        "\nvn 0 0 1",
        "\nf 1 2 3",
        "\nf",
        "\ns",
        "\nv",
        "1",
        "-1",
        "0",
        "2/1",
        "3//-1",
        "1/1/1",
        "off",
        "\\\n",
        "#",
        "99999999999999999999999",
    ];

    proptest! {
        #![proptest_config(crate::syntax::tests::seeded())]

        #[test]
        fn any_text_is_refused_or_whole(words in prop::collection::vec(prop::sample::select(&WORDS[..]), 0..12)) {
            if let Ok(mesh) = parse(&format!("{SQUARE}{}", words.join(" "))) {
                let count = mesh.positions.len();
                prop_assert!(mesh.triangles().flatten().all(|index| index < count));
                prop_assert_eq!(mesh.normals.len(), count);
                prop_assert!([mesh.uvs.len(), mesh.colours.len()].iter().all(|length| [0, count].contains(length)));
            }
        }
    }
}
