//! Wavefront OBJ, through `tobj`. Materials are left out, and all groups make one mesh.

use super::{Flaw, Mesh, no_such};
use crate::asset::{check_limit, limits, polygon::triangulate_all};
use glam::{Vec3, Vec4};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

pub fn parse(text: &str) -> Result<Mesh, Flaw> {
    let (models, is_cloud) = read_in_two_threads(text).map_or_else(|| read_in_step(text), Ok)?;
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
            part.indices = triangulate_all(&mesh.indices, &mesh.face_arities, &part.positions);
        }
        whole.append(part)?;
    }
    // Scanners write colours as bytes.
    if whole.colours.iter().any(|colour| colour.max_element() > 2.0) {
        whole.colours.iter_mut().for_each(|colour| *colour = (*colour / 255.0).with_w(1.0));
    }
    whole.colours.iter_mut().filter(|colour| colour.is_nan()).for_each(|colour| *colour = Vec4::ONE);
    Ok(whole)
}

/// The models, and whether the file has no faces.
type Content = (Vec<tobj::Model>, bool);

fn load(statements: &mut impl BufRead) -> Result<Vec<tobj::Model>, tobj::LoadError> {
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    Ok(tobj::load_obj_buf(statements, &options, |_| Ok(Default::default()))?.0)
}

/// Our checks take a third of the time, so they run ahead. `None` for a file that needs more care:
/// one with a mistake, whose line this loses track of, or with colours on only some vertices.
fn read_in_two_threads(text: &str) -> Option<Content> {
    const BUFFER: usize = 1 << 16;
    let (reader, writer) = io::pipe().ok()?;
    let (reader, mut writer) = (BufReader::with_capacity(BUFFER, reader), BufWriter::with_capacity(BUFFER, writer));
    std::thread::scope(|threads| {
        let checks = threads.spawn(move || {
            let mut lines = Lines::new(text, false);
            io::copy(&mut lines, &mut writer).and_then(|_| writer.flush()).ok()?;
            [0, lines.counts[0]].contains(&lines.coloured).then_some(lines.form.is_none())
        });
        // The reader is dropped first, or the writer could wait for it for ever.
        let models = load(&mut { reader });
        models.ok().zip(checks.join().ok()?)
    })
}

fn read_in_step(text: &str) -> Result<Content, Flaw> {
    let mut survey = Lines::new(text, false);
    // A mistake is met again below, and an earlier one may come to light.
    _ = io::copy(&mut survey, &mut io::sink());
    let mut lines = Lines::new(text, survey.coloured > 0);
    let models = load(&mut lines).map_err(|error| {
        Flaw::at(lines.number, lines.fault.take().unwrap_or_else(|| format!("this line cannot be read ({error})")))
    })?;
    Ok((models, lines.form.is_none()))
}

/// The keyword of each list that a corner indexes, and what its entries are called.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "uv"), ("vn", "normal")];

/// Which lists a corner indexes.
type Form = [bool; 3];

/// What `tobj` is given to read, a statement at a time.
///
/// It gives no lines, trips on trailing comments and on a colour's alpha, drops vertices that no face uses,
/// and lets uvs and colours slip where only some faces or vertices have them. This sees to all that.
struct Lines<'a> {
    /// `None` after the last.
    source: Option<std::str::Lines<'a>>,
    /// Of the line that was last taken from it.
    number: usize,
    statement: String,
    /// How many of the statement's bytes have been read.
    consumed: usize,
    counts: [usize; 3],
    /// How many vertices have had a colour.
    coloured: usize,
    /// Whether the others are given NaN for a colour.
    fills_colours: bool,
    /// That of the last face.
    form: Option<Form>,
    fault: Option<String>,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str, fills_colours: bool) -> Self {
        let (number, statement, consumed, counts, coloured, form, fault) = Default::default();
        Self { source: Some(text.lines()), number, statement, consumed, counts, coloured, fills_colours, form, fault }
    }

    /// Takes a line, and those that a backslash joins to it. The statement is empty if it is not geometry.
    fn advance(&mut self) -> Result<(), String> {
        self.statement.clear();
        self.consumed = 0;
        loop {
            let Some(line) = self.source.as_mut().and_then(Iterator::next) else {
                self.finish();
                return Ok(());
            };
            self.number += 1;
            let line = line.split_once('#').map_or(line, |(code, _)| code).trim();
            self.statement.extend([line.trim_end_matches('\\'), " "]);
            if !line.ends_with('\\') {
                break;
            }
        }
        let mut words = self.statement.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        if let Some(list) = LISTS.iter().position(|list| list.0 == keyword) {
            self.counts[list] += 1;
            check_limit(self.counts[list], limits::VERTICES, "vertices")?;
            let numbers = words.count();
            self.coloured += usize::from(keyword == "v" && numbers >= 6);
            let first = |count: usize| self.statement.split_whitespace().take(1 + count).collect::<Vec<_>>().join(" ");
            match (keyword, numbers) {
                ("v", 3 | 4) if self.fills_colours => self.statement = first(3) + " nan nan nan",
                ("v", 7) => self.statement = first(6),
                ("vt", 1) => self.statement.push('0'),
                _ => {}
            }
        } else if keyword == "f" {
            let form = self.form_of(words.next().ok_or("a face has no corners")?)?;
            for corner in words {
                if self.form_of(corner)? != form {
                    return Err("only some corners of this face have a uv or a normal".into());
                }
            }
            if self.form.replace(form) != Some(form) {
                self.statement.insert_str(0, "g\n");
            }
        } else {
            self.statement.clear();
            return Ok(());
        }
        self.statement.push('\n');
        Ok(())
    }

    /// Fails unless all that the corner indexes exists.
    fn form_of(&self, corner: &str) -> Result<Form, String> {
        let mut form = Form::default();
        // On words so short, an array's plain search is the quicker.
        for (list, index) in corner.split(['/']).enumerate().take(LISTS.len()) {
            form[list] = list == 0 || (!index.is_empty() && self.counts[list] > 0);
            let exists = |index: isize| (1..=self.counts[list]).contains(&index.unsigned_abs());
            if form[list] && !index.parse().is_ok_and(exists) {
                return Err(no_such(LISTS[list].1, index, self.counts[list]));
            }
        }
        Ok(form)
    }

    /// Where there are no faces, one that holds every vertex stands in.
    fn finish(&mut self) {
        self.source = None;
        self.statement.clear();
        if self.form.is_none() {
            let [vertices, _, normals] = self.counts;
            let corner = |at| if normals == vertices { format!(" {at}//{at}") } else { format!(" {at}") };
            self.statement.push('f');
            self.statement.extend((1..=vertices).map(corner));
        }
    }
}

impl BufRead for Lines<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.statement.len() && self.source.is_some() {
            self.advance().map_err(|fault| io::Error::other(self.fault.insert(fault).clone()))?;
        }
        Ok(&self.statement.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, bytes: usize) {
        self.consumed += bytes;
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(into).inspect(|&bytes| self.consume(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;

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
}
