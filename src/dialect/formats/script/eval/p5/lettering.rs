//! p5.js's text, in Fescue's own font of one width.

use super::constant;
use super::shapes::Given;
use crate::dialect::formats::script::value::Value;
use crate::dialect::hosts::p5::figure::Figure;
use glam::{Mat4, Vec2, vec2, vec3};

/// These are shares of the text's size. The first two are the font's own: a line's height, and a letter's width.
const FONT_HEIGHT: f32 = 1.164;
const FONT_ADVANCE: f32 = 0.602;
/// Letters are narrowed to what an ordinary font takes, so that a line fits where it did.
const ADVANCE: f32 = 0.54;
const CAPITAL: f32 = 0.74;
const SMALL_LETTER: f32 = 0.56;
const DESCENDER: f32 = 0.21;
const LEADING: f32 = 1.25;

const MOST_LETTERS: usize = 120;

#[derive(Clone)]
pub struct Lettering {
    size: f32,
    leading: Option<f32>,
    /// Where a call's place is in its text: from 0 at the left or the top, to 1. `None` is the first baseline.
    across: f32,
    down: Option<f32>,
    /// WebGL mode draws no text without one.
    pub has_font: bool,
}

impl Default for Lettering {
    fn default() -> Self {
        Self { size: 12.0, leading: None, across: 0.0, down: None, has_font: false }
    }
}

fn alignment(value: &Value) -> Option<f32> {
    match &*constant(value) {
        "LEFT" | "TOP" => Some(0.0),
        "CENTER" => Some(0.5),
        "RIGHT" | "BOTTOM" => Some(1.0),
        _ => None,
    }
}

impl Lettering {
    /// `None` for a call that sets nothing of it.
    pub fn set(&mut self, name: &str, arguments: &[Value], given: &Given) -> Option<()> {
        let number = |at: usize| given.get(at).copied().flatten();
        match name {
            "textSize" => self.size = number(0)?,
            "textLeading" => self.leading = number(0),
            "textFont" => {
                self.has_font = true;
                self.size = number(1).unwrap_or(self.size);
            }
            "textAlign" => {
                self.across = alignment(arguments.first()?)?;
                self.down = arguments.get(1).map_or(self.down, alignment);
            }
            _ => return None,
        }
        Some(())
    }

    pub fn width(&self, line: &str) -> f32 {
        line.chars().count() as f32 * ADVANCE * self.size
    }

    fn wrapped(&self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in text.lines() {
            for (at, word) in paragraph.split(' ').enumerate() {
                match lines.last_mut() {
                    Some(line) if at > 0 && self.width(line) + self.width(word) < width => *line += &format!(" {word}"),
                    _ => lines.push(word.into()),
                }
            }
        }
        lines
    }

    /// The lines of `text(text, ...given)`, each with its matrix. `None` if any cannot be drawn.
    pub fn lines(&self, text: &str, given: &Given) -> Option<Vec<(Figure, Mat4)>> {
        let (place, room) = match *given {
            [Some(x), Some(y)] => (vec2(x, y), None),
            [Some(x), Some(y), Some(width)] => (vec2(x, y), Some(vec2(width, 0.0))),
            [Some(x), Some(y), Some(width), Some(height)] => (vec2(x, y), Some(vec2(width, height))),
            _ => return None,
        };
        let lines = self.wrapped(text, room.map_or(f32::INFINITY, |it| it.x));
        let (leading, capital) = (self.leading.unwrap_or(LEADING * self.size), CAPITAL * self.size);
        let height = capital + leading * (lines.len() as f32 - 1.0);
        let down = self.down.or(room.map(|_| 0.0));
        let anchor = place + room.unwrap_or(Vec2::ZERO) * vec2(self.across, down.unwrap_or(0.0));
        let baseline = down.map_or(anchor.y, |share| anchor.y - share * height + capital);
        let rows = lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty());
        rows.map(|(row, line)| self.line(line, vec2(anchor.x, baseline + leading * row as f32))).collect()
    }

    fn line(&self, line: &str, at: Vec2) -> Option<(Figure, Mat4)> {
        let text = line.trim();
        let is_in_font = |letter: char| matches!(letter, ' '..='~' | 'À'..='ÿ');
        if text.len() > MOST_LETTERS || !text.chars().all(is_in_font) {
            return None;
        }
        // The points are centred on their ink.
        let is_tall = text.contains(|it: char| !"acegmnopqrsuvwxyz .,".contains(it));
        let top = if is_tall { CAPITAL } else { SMALL_LETTER };
        let bottom = if text.contains(['g', 'j', 'p', 'q', 'y', ',']) { DESCENDER } else { 0.0 };
        let left = at.x - self.across * self.width(line) + self.width(line) - self.width(line.trim_start());
        let centre = vec3(left + self.width(text) / 2.0, at.y - self.size * (top - bottom) / 2.0, 0.0);
        let height = (FONT_HEIGHT * self.size).clamp(24.0, 160.0);
        let scale = FONT_HEIGHT * self.size / height;
        let size = Mat4::from_scale(vec3(scale * ADVANCE / FONT_ADVANCE, -scale, 1.0));
        Some((Figure::Text { text: text.into(), height }, Mat4::from_translation(centre) * size))
    }
}
