//! Wavefront OBJ, through `tobj`. Materials are left out, and all groups make one mesh.

use super::{Flaw, Mesh, no_such};
use crate::asset::{check_limit, limits, polygon::triangulate};
use glam::Vec3;
use std::fmt::Write;
use std::io::Cursor;

pub fn parse(text: &str) -> Result<Mesh, Flaw> {
    let Geometry { text, lines, is_cloud } = geometry(text)?;
    let mut reader = Cursor::new(text.as_bytes());
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut reader, &options, |_| Ok(Default::default())).map_err(|error| {
        let read = text.as_bytes()[..reader.position() as usize].iter().filter(|&&byte| byte == b'\n').count();
        Flaw::at(lines.get(read.wrapping_sub(1)).copied(), format!("this line cannot be read ({error})"))
    })?;

    let mut whole = Mesh::default();
    for tobj::Model { mesh, .. } in models {
        let mut part = Mesh {
            positions: bytemuck::cast_slice(&mesh.positions).to_vec(),
            normals: bytemuck::cast_slice(&mesh.normals).to_vec(),
            uvs: bytemuck::cast_slice(&mesh.texcoords).to_vec(),
            colours: mesh.vertex_color.as_chunks().0.iter().map(|&colour| Vec3::from(colour).extend(1.0)).collect(),
            ..Mesh::default()
        };
        if mesh.face_arities.is_empty() && !is_cloud {
            part.indices = mesh.indices;
        } else if !is_cloud {
            mesh.face_arities.iter().fold(mesh.indices.as_slice(), |rest, &corners| {
                let (face, rest) = rest.split_at(corners as usize);
                triangulate(face, &part.positions, &mut part.indices);
                rest
            });
        }
        whole.append(part)?;
    }
    // Scanners write colours as bytes.
    if whole.colours.iter().any(|colour| colour.max_element() > 2.0) {
        whole.colours.iter_mut().for_each(|colour| *colour = (*colour / 255.0).with_w(1.0));
    }
    Ok(whole)
}

/// The lines that `tobj` is to read.
struct Geometry {
    text: String,
    /// The file's line for each of them.
    lines: Vec<usize>,
    /// There are no faces, so one that holds every vertex stands in.
    is_cloud: bool,
}

/// `tobj` gives no lines, trips on trailing comments, drops vertices that no face uses, and lets
/// uvs slip where only some faces of a group have them. This pass sees to all that.
fn geometry(source: &str) -> Result<Geometry, Flaw> {
    const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "uv"), ("vn", "normal")];
    let (mut text, mut lines, mut counts, mut last_form) = (String::new(), Vec::new(), [0usize; 3], None);
    let mut joined = String::new();
    for (line, number) in source.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim();
        joined.push_str(line.trim_end_matches('\\'));
        joined.push(' ');
        if line.ends_with('\\') {
            continue;
        }
        let mut words = joined.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        let list = LISTS.iter().position(|list| list.0 == keyword);
        if let Some(list) = list {
            counts[list] += 1;
            check_limit(counts[list], limits::VERTICES, "vertices")?;
        } else if keyword == "f" {
            let mut forms = words.map(|corner| {
                let mut form = [false; 3];
                for (list, index) in corner.split('/').enumerate().take(3).filter(|it| it.0 == 0 || !it.1.is_empty()) {
                    form[list] = list == 0 || counts[list] > 0;
                    let exists = |index: isize| (1..=counts[list]).contains(&index.unsigned_abs());
                    if form[list] && !index.parse().is_ok_and(exists) {
                        return Err(Flaw::at(number, no_such(LISTS[list].1, index, counts[list])));
                    }
                }
                Ok(form)
            });
            let form = forms.next().ok_or(Flaw::at(number, "a face has no corners"))??;
            for other in forms {
                if other? != form {
                    return Err(Flaw::at(number, "only some corners of this face have a uv or a normal"));
                }
            }
            if last_form.replace(form) != Some(form) {
                text.push_str("g\n");
                lines.push(number);
            }
        }
        if list.is_some() || keyword == "f" {
            text.extend([&joined, "\n"]);
            lines.push(number);
        }
        joined.clear();
    }
    let is_cloud = last_form.is_none();
    if is_cloud {
        text.push('f');
        for vertex in 1..=counts[0] {
            let _ =
                if counts[2] == counts[0] { write!(text, " {vertex}//{vertex}") } else { write!(text, " {vertex}") };
        }
    }
    Ok(Geometry { text, lines, is_cloud })
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec2, Vec4};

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
        assert_eq!(wrong_index, Flaw::at(7, "a face uses vertex 9, and there are 4"));
        assert_eq!(parse("# one\nv 0 0 0\n\nv 1,5 0 0\nv 0 1 0\nf 1 2 3").unwrap_err().line, Some(4));
    }
}
