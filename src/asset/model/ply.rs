//! PLY, as text or binary, through `ply-rs-bw`. Other vertex properties become named attributes.

use super::{Flaw, Mesh, no_such, text};
use crate::asset::{check_limit, limits, polygon::triangulate_all};
use glam::{Vec2, Vec3, Vec4};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

const CORNER_UVS: &str = "texcoord";

#[derive(Default)]
struct Row {
    /// Each property, in the header's order. A list counts as 0.
    numbers: SmallVec<[f32; 16]>,
    /// The inner one is `None` where the list is not of indices.
    corners: Option<Option<SmallVec<[u32; 4]>>>,
    /// A face's u and v at each corner, as MeshLab writes them.
    corner_uvs: Vec<f32>,
}

impl Row {
    /// The library's own reader refuses `.5`, `5.` and the `nan` that scanners write.
    fn from_text(line: &str, element: &ElementDef) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        let mut next = |ty: &ScalarType| {
            let number: f64 = words.next()?.parse().ok()?;
            (matches!(ty, ScalarType::Float | ScalarType::Double) || number.trunc() == number).then_some(number)
        };
        let mut row = Self::default();
        for (name, property) in &element.properties {
            match &property.data_type {
                PropertyType::Scalar(ty) => row.numbers.push(next(ty)? as f32),
                PropertyType::List(count, ty) => {
                    let list: SmallVec<[f64; 4]> =
                        (0..next(count)? as usize).map(|_| next(ty)).collect::<Option<_>>()?;
                    row.numbers.push(0.0);
                    if row.wants_corners(name) {
                        let corner = |&number: &f64| Some(number as u32).filter(|whole| f64::from(*whole) == number);
                        row.corners = Some(list.iter().map(corner).collect());
                    } else if name == CORNER_UVS {
                        row.corner_uvs = list.iter().map(|&number| number as f32).collect();
                    }
                }
            }
        }
        Some(row)
    }

    fn wants_corners(&self, property: &str) -> bool {
        property.starts_with("vertex_ind") && self.corners.is_none()
    }
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        self.numbers.push(property.to_f32_lossy().unwrap_or(0.0));
        if self.wants_corners(name) {
            self.corners = Some(match property {
                // The usual type, with no copy on the heap.
                Property::ListInt(list) => list.into_iter().map(|corner| corner.try_into().ok()).collect(),
                other => other.to_u32_list().map(SmallVec::from_vec),
            });
        } else if name == CORNER_UVS {
            self.corner_uvs = match property {
                Property::ListDouble(list) => list.into_iter().map(|number| number as f32).collect(),
                Property::ListFloat(list) => list,
                _ => Vec::new(),
            };
        }
        PropertyAccessResult::Set
    }
}

pub fn parse(bytes: &[u8]) -> Result<Mesh, Flaw> {
    let (head, mut binary) = split(bytes);
    let head = text(head)?;
    let parser = Parser::<Row>::new();
    let header = parser.read_header(&mut Reader::new(tidy_header(&head).as_bytes())).map_err(|error| {
        Flaw::at(error.line(), "a PLY header is `ply`, `format`, `element` and `property` lines, and `end_header`")
    })?;
    let after_header = head.lines().zip(1..).skip_while(|(line, _)| line.trim() != "end_header").skip(1);
    let mut lines = after_header.filter(|(line, _)| !line.trim().is_empty());

    let vertices = header.elements.get("vertex").ok_or("the header has no `element vertex`")?;
    check_limit(vertices.count, limits::VERTICES, "vertices")?;
    let mut body =
        Body { columns: vec![Vec::new(); vertices.properties.len()], vertices: vertices.count, ..Body::default() };
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        check_limit(element.count, limits::TRIANGLES, "elements")?;
        let ends = |done| format!("the file ends after {done} of its {} `{}` elements", element.count, element.name);
        for done in 0..element.count {
            let (row, line) = match header.encoding {
                Encoding::Ascii => {
                    let (line, number) = lines.next().ok_or_else(|| ends(done))?;
                    (Row::from_text(line, element).ok_or_else(|| Flaw::at(number, expected(element)))?, Some(number))
                }
                Encoding::BinaryBigEndian => {
                    (parser.read_big_endian_element(&mut binary, element).map_err(|_| ends(done))?, None)
                }
                Encoding::BinaryLittleEndian => {
                    (parser.read_little_endian_element(&mut binary, element).map_err(|_| ends(done))?, None)
                }
            };
            body.add(element, &row).map_err(|message| Flaw::at(line, message))?;
        }
    }
    let uvs = body.split_at_uv_seams()?;
    let mut mesh = from_columns(vertices, body.vertices, body.columns)?;
    mesh.uvs = uvs.unwrap_or(mesh.uvs);
    mesh.indices = triangulate_all(&body.corners, &body.face_sizes, &mesh.positions);
    Ok(mesh)
}

/// What the rows have held so far.
#[derive(Default)]
struct Body {
    /// As the header says, until they are split.
    vertices: usize,
    /// For each property of a vertex.
    columns: Vec<Vec<f32>>,
    corners: Vec<u32>,
    /// Beside `corners`, up to the last that has one.
    corner_uvs: Vec<Vec2>,
    face_sizes: Vec<u32>,
}

impl Body {
    fn add(&mut self, element: &ElementDef, row: &Row) -> Result<(), String> {
        if element.name == "vertex" {
            self.columns.iter_mut().zip(&row.numbers).for_each(|(column, &number)| column.push(number));
        } else if let Some(face) = row.corners.as_ref().filter(|_| element.name == "face") {
            let face = face.as_ref().ok_or("a face's corners must be whole numbers from 0")?;
            if let Some(wrong) = face.iter().find(|&&corner| corner as usize >= self.vertices) {
                return Err(no_such("vertex", wrong, self.vertices) + ", counted from 0");
            }
            self.face_sizes.push(face.len() as u32);
            if !row.corner_uvs.is_empty() {
                self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
                self.corner_uvs.extend(row.corner_uvs.chunks_exact(2).take(face.len()).map(Vec2::from_slice));
            }
            self.corners.extend(face);
        }
        Ok(())
    }

    /// Where the faces hold the uvs, makes a vertex for each that a place has, and gives them.
    fn split_at_uv_seams(&mut self) -> Result<Option<Vec<Vec2>>, String> {
        if self.corner_uvs.is_empty() {
            return Ok(None);
        }
        self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
        let (mut sources, mut uvs, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (corner, &uv) in self.corners.iter_mut().zip(&self.corner_uvs) {
            let source = *corner as usize;
            *corner = *known.entry((source, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
                sources.push(source);
                uvs.push(uv);
                uvs.len() as u32 - 1
            });
        }
        self.vertices = sources.len();
        check_limit(self.vertices, limits::VERTICES, "vertices")?;
        self.columns.iter_mut().for_each(|column| *column = sources.iter().map(|&at| column[at]).collect());
        Ok(Some(uvs))
    }
}

/// The part that is text, and the binary rest.
fn split(bytes: &[u8]) -> (&[u8], &[u8]) {
    let find = |within: &[u8], word: &[u8]| within.windows(word.len()).position(|window| window == word);
    let end = find(bytes, b"end_header").filter(|&end| find(&bytes[..end], b"format binary").is_some());
    bytes.split_at(end.and_then(|end| Some(end + find(&bytes[end..], b"\n")? + 1)).unwrap_or(bytes.len()))
}

/// The header, line for line. Blank lines, and the signatures that some exporters put before the
/// first element, become comments.
fn tidy_header(text: &str) -> String {
    let (mut header, mut in_elements) = (String::new(), false);
    for line in text.lines().map(str::trim) {
        let keyword = line.split_whitespace().next().unwrap_or_default();
        in_elements |= keyword == "element";
        let is_remark = line.is_empty() || !in_elements && !header.is_empty() && keyword != "format";
        header.extend([if is_remark { "comment" } else { line }, "\n"]);
        if keyword == "end_header" {
            break;
        }
    }
    header
}

fn expected(element: &ElementDef) -> String {
    let names: Vec<&str> = element.properties.keys().map(String::as_str).collect();
    format!("the header says that this line is a {}: {}, as numbers of their types", element.name, names.join(" "))
}

fn from_columns(vertices: &ElementDef, count: usize, columns: Vec<Vec<f32>>) -> Result<Mesh, Flaw> {
    let named: BTreeMap<_, _> =
        vertices.properties.keys().cloned().zip(columns.into_iter().map(|column| (1, column))).collect();
    let vectors = |spellings: &[&str]| {
        let rows = spellings.iter().find_map(|names| {
            let columns: Vec<_> = names.split(' ').map(|name| named.get(name)).collect::<Option<_>>()?;
            let row =
                move |row| Vec4::from(std::array::from_fn(|at| columns.get(at).map_or(0.0, |column| column.1[row])));
            Some((0..count).map(row))
        });
        rows.into_iter().flatten()
    };
    let type_of = |names: &[&str]| Some(&names.iter().find_map(|name| vertices.properties.get(*name))?.data_type);
    let full = |names: &[&str]| match type_of(names) {
        Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double)) => 1.0,
        Some(PropertyType::Scalar(ScalarType::UShort)) => 65535.0,
        _ => 255.0,
    };
    let positions: Vec<Vec3> = vectors(&["x y z", "x y"]).map(Vec4::truncate).collect();
    if positions.len() != count {
        return Err("the vertices have no x and y".into());
    }
    let (full_colour, full_alpha) = (full(&["red", "r", "diffuse_red"]), full(&["alpha", "a"]));
    let alphas = vectors(&["alpha", "a"]).map(|alpha| alpha.x / full_alpha).chain(std::iter::repeat(1.0));
    let colours = vectors(&["red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue"]).zip(alphas);
    Ok(Mesh {
        positions,
        normals: vectors(&["nx ny nz"]).map(Vec4::truncate).collect(),
        uvs: vectors(&["s t", "u v", "texture_u texture_v"]).map(|uv| Vec2::new(uv.x, uv.y)).collect(),
        colours: colours.map(|(colour, alpha)| (colour / full_colour).with_w(alpha)).collect(),
        named,
        ..Mesh::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(format: &str) -> String {
        let properties = ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue", "float size"];
        let properties = properties.map(|property| format!("property {property}\n")).concat();
        format!(
            "ply\nformat {format} 1.0\nelement vertex 3\n{properties}element face 1\n\
             property list uchar int vertex_indices\nend_header\n"
        )
    }

    const ROWS: &str = "0 0 0 255 0 51 7\n1 0 0 255 0 51 7\n2 0 0 255 0 51 7\n3 0 1 2\n";

    #[test]
    fn text_and_binary_agree() {
        let mesh = parse((header("ascii") + ROWS).as_bytes()).unwrap();
        assert_eq!((mesh.positions[2], mesh.colours[2]), (Vec3::X * 2.0, Vec4::new(1.0, 0.0, 0.2, 1.0)));
        assert_eq!((&mesh.named["size"].1[..], &mesh.indices[..]), (&[7.0; 3][..], &[0, 1, 2][..]));

        let mut binary = header("binary_big_endian").into_bytes();
        for x in [0.0f32, 1.0, 2.0] {
            binary.extend([&x.to_be_bytes()[..], &[0; 8], &[255, 0, 51], &7f32.to_be_bytes()].concat());
        }
        binary.extend([3, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2]);
        assert_eq!(parse(&binary).unwrap(), mesh);
        assert!(parse(&binary[..binary.len() - 20]).unwrap_err().message.contains("after 2 of its 3"));

        let windows = format!("\u{feff}{}\n{ROWS}", header("ascii")).replace('\n', "\r\n");
        assert_eq!(parse(windows.as_bytes()).unwrap(), mesh);
        let signed = header("ascii").replace("element vertex", "Made by an exporter\n\n  element vertex") + ROWS;
        assert_eq!(parse(signed.as_bytes()).unwrap(), mesh);
    }

    #[test]
    fn numbers_may_be_spelled_in_any_usual_way() {
        let header = header("ascii").replace("uchar red", "float red").replace("uchar green", "float green");
        let header = header.replace("uchar blue", "float blue");
        let diffuse =
            ["red", "green", "blue"].iter().fold(header, |it, name| it.replace(name, &format!("diffuse_{name}")));
        let mesh = parse((diffuse + &".5 5. +1E2 1 .5 0 nan\n".repeat(3) + "3 0 1 2").as_bytes()).unwrap();
        assert_eq!((mesh.positions[2], mesh.colours[2]), (Vec3::new(0.5, 5.0, 100.0), Vec4::new(1.0, 0.5, 0.0, 1.0)));
    }

    #[test]
    fn uvs_may_belong_to_a_faces_corners() {
        let header = header("ascii").replace("face 1", "face 2");
        let header = header.replace("end_header", "property list uchar float texcoord\nend_header");
        let rows = ROWS.replace("3 0 1 2", "3 0 1 2 6 0 0 1 0 1 1\n3 2 1 0 6 1 1 1 0 0 0.5");
        let mesh = parse((header + &rows).as_bytes()).unwrap();
        assert_eq!(mesh.indices, [0, 1, 2, 2, 1, 3]);
        assert_eq!(mesh.uvs, [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y / 2.0]);
        assert_eq!((mesh.positions[3], mesh.named["size"].1.len()), (Vec3::ZERO, 4));
    }

    #[test]
    fn mistakes_have_their_line() {
        let line = |from, to| parse((header("ascii") + &ROWS.replace(from, to)).as_bytes()).unwrap_err().line;
        assert_eq!(line("1 0 0 255", "1 0 0 x"), Some(15));
        assert_eq!(line("1 0 0 255", "1 0 0 0.5"), Some(15));
        assert_eq!(line("3 0 1 2", "4000000000 0 1 2"), Some(17));
        assert_eq!(line("3 0 1 2", "3 0 1 3"), Some(17));
        assert_eq!(line("3 0 1 2", "3 0 1 -2"), Some(17));
    }

    #[test]
    fn long_text_keeps_its_order_and_its_count() {
        let rows = |count| (0..count).map(|x| format!("{x} 0 0 0 0 0 0\n")).collect::<String>();
        let head = header("ascii").replace("vertex 3", "vertex 40000");
        let mesh = parse(format!("{head}{}3 0 1 39999\n", rows(40_000)).as_bytes()).unwrap();
        assert!(mesh.positions.iter().map(|position| position.x as u32).eq(0..40_000));
        assert_eq!(mesh.indices, [0, 1, 39_999]);
        assert!(parse((head + &rows(20_000)).as_bytes()).unwrap_err().message.contains("after 20000 of its 40000"));
    }

    #[test]
    fn a_huge_count_is_refused_before_it_is_read() {
        assert!(
            parse(header("ascii").replace("vertex 3", "vertex 4000000000").as_bytes())
                .unwrap_err()
                .message
                .contains("limit")
        );
    }
}
