//! Icons, drawn as shapes so that they look the same with any fonts and at any scale.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use std::f32::consts::TAU;

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Step,
    Restart,
    Loop,
    Wave,
    Speaker,
    Muted,
    Pin,
    Close,
    Undo,
    Clock,
    Pointer,
    Levels,
    Error,
    Warning,
    Note,
}

impl Icon {
    /// Draws in a square of 14 points about `centre`.
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let at = |(x, y): (f32, f32)| centre + vec2(x, y);
        let points = |corners: &[(f32, f32)]| corners.iter().copied().map(at).collect::<Vec<_>>();
        let stroke = Stroke::new(1.4, colour);
        let fill = |corners: &[_]| _ = painter.add(Shape::convex_polygon(points(corners), colour, Stroke::NONE));
        let line = |corners: &[_]| _ = painter.line(points(corners), stroke);
        let bar = |x: f32, width: f32| {
            painter.rect_filled(Rect::from_min_size(at((x, -5.0)), vec2(width, 10.0)), 0.5, colour);
        };
        let arc = |from: f32, to: f32| {
            let turn = |step: u8| TAU * (from + (to - from) * f32::from(step) / 16.0);
            line(&(0..=16).map(turn).map(|angle| (5.0 * angle.cos(), 5.0 * angle.sin())).collect::<Vec<_>>());
        };
        match self {
            Self::Play => fill(&[(-4.0, -5.5), (5.5, 0.0), (-4.0, 5.5)]),
            Self::Pause => [-4.0, 1.0].into_iter().for_each(|x| bar(x, 3.0)),
            Self::Step => {
                fill(&[(-5.0, -5.0), (2.5, 0.0), (-5.0, 5.0)]);
                bar(3.0, 2.0);
            }
            Self::Restart => {
                fill(&[(5.0, -5.0), (5.0, 5.0), (-2.5, 0.0)]);
                bar(-5.0, 2.0);
            }
            Self::Loop => {
                arc(0.06, 0.88);
                fill(&[(6.2, -6.0), (6.2, -1.0), (1.2, -1.0)]);
            }
            Self::Wave => {
                for (x, half) in [(-6.0, 1.5), (-3.0, 4.0), (0.0, 6.0), (3.0, 2.5), (6.0, 4.0)] {
                    line(&[(x, -half), (x, half)]);
                }
            }
            Self::Undo => {
                arc(-0.38, 0.40);
                fill(&[(-6.2, -6.0), (-1.2, -1.0), (-6.2, -1.0)]);
            }
            Self::Clock => {
                arc(0.0, 1.0);
                line(&[(0.0, -3.0), (0.0, 0.3), (2.4, 1.4)]);
            }
            Self::Pointer => {
                fill(&[(-3.5, -6.0), (4.5, 1.5), (-3.5, 4.5)]);
                line(&[(0.0, 2.0), (1.8, 6.0)]);
            }
            Self::Levels => {
                for (x, top) in [(-4.0, -1.0), (0.0, -5.5), (4.0, -3.0)] {
                    painter.line_segment([at((x, 5.0)), at((x, top))], (2.4, colour));
                }
            }
            Self::Speaker | Self::Muted => {
                fill(&[(-6.5, -2.0), (-3.0, -2.0), (-3.0, 2.0), (-6.5, 2.0)]);
                fill(&[(-4.0, -2.0), (0.0, -5.5), (0.0, 5.5), (-4.0, 2.0)]);
                match self {
                    Self::Speaker => arc(-0.14, 0.14),
                    _ => [-2.0, 2.0].into_iter().for_each(|y| line(&[(2.2, y), (6.2, -y)])),
                }
            }
            Self::Pin => {
                fill(&[(-2.0, -6.0), (2.0, -6.0), (2.0, 0.0), (-2.0, 0.0)]);
                fill(&[(-2.0, -1.5), (2.0, -1.5), (4.5, 2.0), (-4.5, 2.0)]);
                line(&[(0.0, 2.0), (0.0, 6.5)]);
            }
            Self::Close => [-3.5, 3.5].into_iter().for_each(|x| line(&[(x, -3.5), (-x, 3.5)])),
            Self::Error => {
                arc(0.0, 1.0);
                [-2.0, 2.0].into_iter().for_each(|x| line(&[(x, -2.0), (-x, 2.0)]));
            }
            Self::Warning => {
                painter.add(Shape::closed_line(points(&[(0.0, -5.0), (5.5, 4.5), (-5.5, 4.5)]), stroke));
                line(&[(0.0, -1.0), (0.0, 2.5)]);
            }
            Self::Note => {
                arc(0.0, 1.0);
                line(&[(0.0, -2.5), (0.0, 2.5)]);
            }
        }
    }
}
