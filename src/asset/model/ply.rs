//! PLY, as text or binary, through `ply-rs-bw`. Other vertex properties become named attributes.

use super::{Mesh, ParseError, no_such, strip_triangles, text};
use crate::asset::{check_limit, limits, polygon::triangulate_all};
use glam::{Vec2, Vec4, Vec4Swizzles};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

const CORNER_UVS: &str = "texcoord";
/// Written as -1, it ends one strip of triangles and starts the next.
const RESTART: u32 = u32::MAX;
const REDS: [&str; 3] = ["red", "r", "diffuse_red"];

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
                        row.corners = Some(corners(list));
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

fn corners(list: impl IntoIterator<Item: Into<f64>>) -> Option<SmallVec<[u32; 4]>> {
    let corner = |number: f64| match number {
        -1.0 => Some(RESTART),
        _ if f64::from(number as u32) == number => Some(number as u32),
        _ => None,
    };
    list.into_iter().map(|number| corner(number.into())).collect()
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        self.numbers.push(property.to_f32_lossy().unwrap_or(0.0));
        if self.wants_corners(name) {
            self.corners = Some(match property {
                Property::ListInt(list) => corners(list),
                Property::ListShort(list) => corners(list),
                Property::ListChar(list) => corners(list),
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

pub fn parse(bytes: &[u8]) -> Result<Mesh, ParseError> {
    let (head, mut binary) = split(bytes);
    let head = text(head)?;
    let parser = Parser::<Row>::new();
    let header = parser.read_header(&mut Reader::new(tidy_header(&head).as_bytes())).map_err(|error| {
        ParseError::at(
            error.line(),
            "a PLY header is `ply`, `format`, `element` and `property` lines, and `end_header`",
        )
    })?;
    let after_header = head.lines().zip(1..).skip_while(|(line, _)| line.trim() != "end_header").skip(1);
    let mut lines = after_header.filter(|(line, _)| !line.trim().is_empty());

    let vertices = header.elements.get("vertex").ok_or("the header has no `element vertex`")?;
    check_limit(vertices.count, limits::VERTICES, "vertices")?;
    let mut body =
        Body { columns: vec![Vec::new(); vertices.properties.len()], vertices: vertices.count, ..Body::default() };
    let is_coloured = |element: &ElementDef| REDS.iter().any(|red| element.properties.contains_key(*red));
    let coloured_faces = header.elements.get("face").filter(|faces| is_coloured(faces) && !is_coloured(vertices));
    body.face_columns = vec![Vec::new(); coloured_faces.map_or(0, |faces| faces.properties.len())];
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        check_limit(element.count, limits::TRIANGLES, "elements")?;
        let ends = |done| format!("the file ends after {done} of its {} `{}` elements", element.count, element.name);
        let is_packed = matches!(header.encoding, Encoding::BinaryLittleEndian);
        let read = if is_packed { body.add_usual_rows(element, &mut binary) } else { 0 };
        for done in read..element.count {
            let (row, line) = match header.encoding {
                Encoding::Ascii => {
                    let (line, number) = lines.next().ok_or_else(|| ends(done))?;
                    (
                        Row::from_text(line, element).ok_or_else(|| ParseError::at(number, expected(element)))?,
                        Some(number),
                    )
                }
                Encoding::BinaryBigEndian => {
                    (parser.read_big_endian_element(&mut binary, element).map_err(|_| ends(done))?, None)
                }
                Encoding::BinaryLittleEndian => {
                    (parser.read_little_endian_element(&mut binary, element).map_err(|_| ends(done))?, None)
                }
            };
            body.add(element, &row).map_err(|message| ParseError::at(line, message))?;
        }
    }
    let face_columns = std::mem::take(&mut body.face_columns);
    let face_colours = coloured_faces.map(|faces| Table::new(faces, face_columns).colours()).unwrap_or_default();
    let mut mesh = Table::new(vertices, std::mem::take(&mut body.columns)).into_mesh();
    if mesh.positions.len() != vertices.count {
        return Err("the vertices have no x and y".into());
    }
    body.split_vertices(&face_colours, &mut mesh)?;
    mesh.indices = triangulate_all(&body.corners, &body.face_sizes, &mesh.positions);
    mesh.indices.append(&mut body.strip_triangles);
    check_limit(mesh.indices.len() / 3, limits::TRIANGLES, "triangles")?;
    Ok(mesh)
}

/// What the rows have held so far.
#[derive(Default)]
struct Body {
    vertices: usize,
    /// For each property of a vertex.
    columns: Vec<Vec<f32>>,
    /// For each property of a face, where faces have colours.
    face_columns: Vec<Vec<f32>>,
    corners: Vec<u32>,
    /// Beside `corners`, up to the last that has one.
    corner_uvs: Vec<Vec2>,
    face_sizes: Vec<u32>,
    strip_triangles: Vec<u32>,
}

impl Body {
    fn add(&mut self, element: &ElementDef, row: &Row) -> Result<(), String> {
        let push = |columns: &mut [Vec<f32>]| {
            columns.iter_mut().zip(&row.numbers).for_each(|(column, &number)| column.push(number));
        };
        match (element.name.as_str(), &row.corners) {
            ("vertex", _) => push(&mut self.columns),
            ("face", Some(Some(face))) if !face.contains(&RESTART) => {
                self.check(face)?;
                push(&mut self.face_columns);
                self.face_sizes.push(face.len() as u32);
                if !row.corner_uvs.is_empty() {
                    self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
                    self.corner_uvs.extend(row.corner_uvs.chunks_exact(2).take(face.len()).map(Vec2::from_slice));
                }
                self.corners.extend(face);
            }
            ("tristrips", Some(Some(strips))) => {
                for strip in strips.split(|&corner| corner == RESTART) {
                    self.check(strip)?;
                    self.strip_triangles.extend(strip_triangles(strip).flatten());
                }
            }
            ("face" | "tristrips", Some(_)) => return Err("a face's corners must be whole numbers from 0".into()),
            _ => {}
        }
        Ok(())
    }

    /// Reads little-endian rows of the kinds that scanners write, several times faster than the library does.
    /// Gives how many: it stops at one that is cut short or wrong, and leaves that to be reported.
    fn add_usual_rows(&mut self, element: &ElementDef, bytes: &mut &[u8]) -> usize {
        use ScalarType::{Float, Int, UChar, UInt};
        let width = |ty: &PropertyType| match ty {
            PropertyType::Scalar(Float) => Some(4),
            PropertyType::Scalar(UChar) => Some(1),
            _ => None,
        };
        let widths: Option<Vec<usize>> = element.properties.values().map(|it| width(&it.data_type)).collect();
        if let ("vertex", Some(widths)) = (element.name.as_str(), widths) {
            let stride: usize = widths.iter().sum();
            let (rows, rest) = bytes.split_at(element.count.min(bytes.len() / stride) * stride);
            let mut start = 0;
            for (column, width) in self.columns.iter_mut().zip(widths) {
                column.extend(rows.chunks_exact(stride).map(|row| match row[start..start + width] {
                    [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
                    _ => row[start].into(),
                }));
                start += width;
            }
            *bytes = rest;
            return rows.len() / stride;
        }
        let has_only_corners = element.properties.len() == 1
            && element.properties.iter().all(|(name, it)| {
                name.starts_with("vertex_ind") && matches!(it.data_type, PropertyType::List(UChar, Int | UInt))
            });
        let mut done = 0;
        while element.name == "face" && has_only_corners && done < element.count {
            let Some((&size, rest)) = bytes.split_first() else { break };
            let Some((face, rest)) = rest.split_at_checked(4 * usize::from(size)) else { break };
            let face = face.as_chunks::<4>().0.iter().map(|corner| u32::from_le_bytes(*corner));
            if face.clone().any(|corner| corner as usize >= self.vertices) {
                break;
            }
            self.corners.extend(face);
            self.face_sizes.push(size.into());
            *bytes = rest;
            done += 1;
        }
        done
    }

    fn check(&self, corners: &[u32]) -> Result<(), String> {
        match corners.iter().find(|&&corner| corner as usize >= self.vertices) {
            Some(wrong) => Err(no_such("vertex", wrong, self.vertices) + ", counted from 0"),
            None => Ok(()),
        }
    }

    /// Where the faces hold uvs or colours, gives those to the vertices. One that faces disagree on is copied.
    fn split_vertices(&mut self, face_colours: &[Vec4], mesh: &mut Mesh) -> Result<(), String> {
        let (has_uvs, has_colours) = (!self.corner_uvs.is_empty(), !face_colours.is_empty());
        if !has_uvs && !has_colours {
            return Ok(());
        }
        let mut uvs = vec![Vec2::ZERO; self.vertices];
        let mut colours = vec![Vec4::ONE; self.vertices];
        let mut taken = vec![false; self.vertices];
        let (mut sources, mut copies) = (Vec::new(), FxHashMap::default());
        let faces =
            self.face_sizes.iter().enumerate().flat_map(|(face, &size)| std::iter::repeat_n(face, size as usize));
        for (at, (corner, face)) in self.corners.iter_mut().zip(faces).enumerate() {
            let vertex = *corner as usize;
            let uv = self.corner_uvs.get(at).copied().unwrap_or(Vec2::ZERO);
            let colour = face_colours.get(face).copied().unwrap_or(Vec4::ONE);
            if !std::mem::replace(&mut taken[vertex], true) {
                uvs[vertex] = uv;
                colours[vertex] = colour;
            } else if uvs[vertex] != uv || colours[vertex] != colour {
                let key = (vertex, uv.to_array().map(f32::to_bits), colour.to_array().map(f32::to_bits));
                *corner = *copies.entry(key).or_insert_with(|| {
                    sources.push(vertex as u32);
                    uvs.push(uv);
                    colours.push(colour);
                    uvs.len() as u32 - 1
                });
                check_limit(uvs.len(), limits::VERTICES, "vertices")?;
            }
        }
        mesh.copy_vertices(&sources);
        if has_uvs {
            mesh.uvs = uvs;
        }
        if has_colours {
            mesh.colours = colours;
        }
        Ok(())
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

/// The numbers of all the elements of one kind, by property.
struct Table<'a> {
    element: &'a ElementDef,
    columns: BTreeMap<String, Vec<f32>>,
}

impl<'a> Table<'a> {
    fn new(element: &'a ElementDef, columns: Vec<Vec<f32>>) -> Self {
        Self { element, columns: element.properties.keys().cloned().zip(columns).collect() }
    }

    /// By the first list of names that are all there. With no such list, there are none.
    fn vectors(&self, spellings: &[&str]) -> impl Iterator<Item = Vec4> {
        let all_of = |names: &&str| names.split(' ').map(|name| self.columns.get(name)).collect::<Option<Vec<_>>>();
        let columns = spellings.iter().find_map(all_of).unwrap_or_default();
        let count = columns.first().map_or(0, |column| column.len());
        (0..count).map(move |row| Vec4::from(std::array::from_fn(|at| columns.get(at).map_or(0.0, |it| it[row]))))
    }

    /// The number that stands for 1 in the first of these properties.
    fn full(&self, names: &[&str]) -> f32 {
        match names.iter().find_map(|name| self.element.properties.get(*name)).map(|it| &it.data_type) {
            Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double)) => 1.0,
            Some(PropertyType::Scalar(ScalarType::UShort)) => 65535.0,
            _ => 255.0,
        }
    }

    fn colours(&self) -> Vec<Vec4> {
        let (full_colour, full_alpha) = (self.full(&REDS), self.full(&["alpha", "a"]));
        let alphas = self.vectors(&["alpha", "a"]).map(|alpha| alpha.x / full_alpha).chain(std::iter::repeat(1.0));
        let colours = self.vectors(&["red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue"]);
        colours.zip(alphas).map(|(colour, alpha)| (colour / full_colour).with_w(alpha)).collect()
    }

    fn into_mesh(self) -> Mesh {
        let positions = self.vectors(&["x y z", "x y", "px py pz", "posx posy posz"]).map(Vec4::truncate).collect();
        let normals = self.vectors(&["nx ny nz", "normalx normaly normalz"]).map(Vec4::truncate).collect();
        let uvs = self.vectors(&["s t", "u v", "texture_u texture_v", "tx ty"]).map(|uv| uv.xy()).collect();
        let colours = self.colours();
        let named = self.columns.into_iter().map(|(name, column)| (name, (1, column))).collect();
        Mesh { positions, normals, uvs, colours, named, ..Mesh::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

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
    fn strips_alternate_and_restart() {
        let header = |format: &str| {
            format!(
                "ply\nformat {format} 1.0\nelement vertex 5\nproperty uchar x\nproperty uchar y\n\
                 element tristrips 1\nproperty list uchar int vertex_indices\nend_header\n"
            )
        };
        let text = parse((header("ascii") + &"0 0\n".repeat(5) + "9 0 1 2 3 -1 2 2 3 4").as_bytes()).unwrap();
        assert_eq!(text.indices, [0, 1, 2, 2, 1, 3, 3, 2, 4]);
        let strips = [0, 1, 2, 3, -1, 2, 2, 3, 4].map(i32::to_le_bytes);
        let binary = [header("binary_little_endian").as_bytes(), &[0; 10], &[9], strips.as_flattened()].concat();
        assert_eq!(parse(&binary).unwrap(), text);
        assert_eq!(parse((header("ascii") + &"0 0\n".repeat(5) + "3 0 1 5").as_bytes()).unwrap_err().line, Some(14));
    }

    #[test]
    fn colours_may_belong_to_faces() {
        let text = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nelement face 2\n\
                    property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\n\
                    property uchar blue\nend_header\n0 0\n1 0\n0 1\n1 1\n3 0 1 2 255 0 0\n3 2 1 3 0 0 255\n";
        let mesh = parse(text.as_bytes()).unwrap();
        let corners: Vec<_> = mesh.triangles().flatten().map(|at| (mesh.positions[at].x, mesh.colours[at].z)).collect();
        assert_eq!(corners, [(0.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 1.0)]);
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
