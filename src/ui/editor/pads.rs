//! What is inside a picker: a square and bars for a colour, or a pad for a point.
//!
//! A shader's output goes to the screen unchanged, so its values are taken as sRGB.

use eframe::egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use eframe::egui::{
    Align2, Color32, CursorIcon, DragValue, FontId, Mesh, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

const WIDTH: f32 = 216.0;

#[derive(Clone)]
pub enum Pad {
    /// Hue is kept here, since gray and black have none. `scale` is for colours brighter than white.
    Colour { hsv: (f32, f32, f32), scale: f64 },
    /// It runs this far from zero.
    Point { reach: f64 },
}

pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(1.0, |largest, value| value.abs().max(largest))
}

pub fn on_screen(rgb: [f32; 3]) -> Color32 {
    let [red, green, blue] = rgb.map(|part| (part * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

impl Pad {
    pub fn new(values: &[f64], is_colour: bool) -> Self {
        if !is_colour {
            return Self::Point { reach: 2f64.powf(largest(values).log2().ceil()) };
        }
        let scale = largest(&values[..3]);
        Self::Colour { hsv: hsv_from_rgb(std::array::from_fn(|index| (values[index] / scale).max(0.0) as f32)), scale }
    }

    pub fn ui(&mut self, ui: &mut Ui, values: &mut [f64]) {
        match self {
            Self::Colour { hsv, scale } => {
                colour(ui, values, hsv, *scale);
                if fields(ui, values, &["red", "green", "blue", "alpha"], 0.01) {
                    *self = Self::new(values, true);
                }
            }
            Self::Point { reach } => {
                let grain = 10f64.powf(reach.log10().floor() - 2.0);
                point(ui, values, *reach, grain);
                fields(ui, values, &["x", "y"], grain);
            }
        }
    }
}

/// Whether one was changed.
fn fields(ui: &mut Ui, values: &mut [f64], names: &[&str], speed: f64) -> bool {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let size = vec2((WIDTH + 4.0) / values.len() as f32 - 4.0, 20.0);
        values.iter_mut().zip(names).fold(false, |changed, (value, &name)| {
            let field = DragValue::new(value).speed(speed).min_decimals(2);
            ui.add_sized(size, field).accessible_name(name).on_hover_text(name).changed() || changed
        })
    });
    row.inner
}

/// Also gives the pointer while it is held there, from 0 to 1 across and up. A drag may run on past the edges.
fn surface(ui: &mut Ui, name: &str, height: f32) -> (Rect, Option<Vec2>) {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    let pointer = response.on_hover_cursor(CursorIcon::Crosshair).interact_pointer_pos();
    (rect, pointer.map(|pointer| (pointer - rect.left_bottom()) / rect.size() * vec2(1.0, -1.0)))
}

fn spot(rect: Rect, at: Vec2) -> Pos2 {
    rect.clamp(rect.left_bottom() + at * rect.size() * vec2(1.0, -1.0))
}

/// A surface that shows the colour of each of its points, with a ring at one. Gives where the ring was dragged to.
fn gradient(ui: &mut Ui, name: &str, height: f32, ring: Vec2, colour: impl Fn(Vec2) -> [f32; 3]) -> Option<Vec2> {
    const STEPS: u32 = 12;
    let (rect, held) = surface(ui, name, height);
    let mut mesh = Mesh::default();
    for corner in 0..(STEPS + 1).pow(2) {
        let (column, row) = (corner % (STEPS + 1), corner / (STEPS + 1));
        let at = vec2(column as f32, row as f32) / STEPS as f32;
        mesh.colored_vertex(spot(rect, at), on_screen(colour(at)));
        if column > 0 && row > 0 {
            mesh.add_triangle(corner, corner - 1, corner - STEPS - 2);
            mesh.add_triangle(corner, corner - STEPS - 1, corner - STEPS - 2);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle(spot(rect, ring), 6.5, on_screen(colour(ring)), Stroke::new(1.0, Color32::BLACK));
    ui.painter().circle_stroke(spot(rect, ring), 5.0, Stroke::new(1.5, Color32::WHITE));
    held.map(|at| at.clamp(Vec2::ZERO, Vec2::ONE))
}

fn colour(ui: &mut Ui, values: &mut [f64], hsv: &mut (f32, f32, f32), scale: f64) {
    let hundredths = |value: f64| (value * 100.0).round() / 100.0;
    let (hue, saturation, brightness) = *hsv;
    let shade = gradient(ui, "Saturation and brightness", 150.0, vec2(saturation, brightness), |at| {
        rgb_from_hsv((hue, at.x, at.y))
    });
    let tint = gradient(ui, "Hue", 14.0, vec2(hue, 0.5), |at| rgb_from_hsv((at.x, 1.0, 1.0)));
    if let Some(picked) = shade.map(|at| (hue, at.x, at.y)).or(tint.map(|at| (at.x, saturation, brightness))) {
        *hsv = picked;
        values[..3].copy_from_slice(&rgb_from_hsv(picked).map(|part| hundredths(f64::from(part) * scale)));
    }
    if let Some(alpha) = values.get_mut(3) {
        let faded = |at: Vec2| rgb_from_hsv(*hsv).map(|part| 0.5 + (part - 0.5) * at.x);
        gradient(ui, "Opacity", 14.0, vec2(*alpha as f32, 0.5), faded).inspect(|at| *alpha = hundredths(at.x.into()));
    }
}

fn point(ui: &mut Ui, values: &mut [f64], reach: f64, grain: f64) {
    let (rect, held) = surface(ui, "Pad", WIDTH);
    if let Some(at) = held {
        values
            .copy_from_slice(&[at.x, at.y].map(|part| ((f64::from(part) * 2.0 - 1.0) * reach / grain).round() * grain));
    }
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let line = visuals.widgets.noninteractive.bg_stroke;
    painter.rect(rect, 4.0, visuals.extreme_bg_color, line, StrokeKind::Inside);
    painter.hline(rect.x_range(), rect.center().y, line);
    painter.vline(rect.center().x, rect.y_range(), line);
    let (corner, font) = (rect.right_top() + vec2(-4.0, 3.0), FontId::monospace(10.5));
    painter.text(corner, Align2::RIGHT_TOP, format!("{reach}, {reach}"), font, visuals.weak_text_color());
    let point = spot(rect, (vec2(values[0] as f32, values[1] as f32) / reach as f32 + Vec2::ONE) / 2.0);
    painter.line_segment([rect.center(), point], Stroke::new(1.0, visuals.hyperlink_color));
    painter.circle_filled(point, 4.5, visuals.hyperlink_color);
}
