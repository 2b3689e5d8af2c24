//! p5.js's images, videos and webcams, and their sizes.

use crate::asset::{SAMPLE_SIZE, picture_size};
use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::paths::find_asset;
use crate::dialect::formats::script::sketch::record::SurfaceKind;
use crate::dialect::formats::script::value::{Kind, ObjectId, Value};
use glam::{Vec2, vec2};
use oxc_span::Span;

/// What a browser gives a webcam that asks for no size.
const WEBCAM: [u32; 2] = [640, 480];

impl Evaluator<'_> {
    /// One whose file cannot be measured has the size of the sample picture.
    pub(super) fn load_picture(&mut self, address: &Value, span: Span) -> Option<Value> {
        let address = self.elements(address).and_then(|it| it.first().cloned()).unwrap_or_else(|| address.clone());
        let Some(texture) = self.texture(&Value::Undefined, &address, span).object() else {
            return self.blank_picture(SAMPLE_SIZE.map(|it| f64::from(it).into()), span);
        };
        let script = self.out.sources.place(span).path;
        let path = address.string().and_then(|it| find_asset(it, &script, self.environment.files));
        let [width, height] = path.and_then(|it| picture_size(&it)).unwrap_or(SAMPLE_SIZE).map(f64::from);
        let settings = [("flipY", false), ("generateMipmaps", false)].map(|(name, it)| (name, Value::from(it)));
        for (name, value) in settings.into_iter().chain([("width", width.into()), ("height", height.into())]) {
            self.out.heap[texture].set(name, value, span);
        }
        Some(texture.into())
    }

    pub(super) fn webcam(&mut self, span: Span) -> Option<Value> {
        let picture = self.blank_picture(WEBCAM.map(|it| f64::from(it).into()), span)?;
        let state = self.p5.as_mut()?;
        state.webcams.extend(state.surface_of(&picture));
        Some(picture)
    }

    pub(super) fn blank_picture(&mut self, [width, height]: [Value; 2], span: Span) -> Option<Value> {
        let index = self.add_surface(SurfaceKind::Picture, &width, &height, span)?;
        Some(self.p5.as_ref()?.objects[index].into())
    }

    /// In the sketch's own units.
    pub(super) fn size_of(&self, picture: &Value) -> Option<Vec2> {
        let object = self.out.heap.of(picture)?;
        let [width, height] = ["width", "height"].map(|side| self.at_start(&object.get(side)));
        Some(vec2(width? as f32, height? as f32)).filter(|it| it.is_finite())
    }

    fn picture_in(&self, value: &Value) -> Option<ObjectId> {
        let state = self.p5.as_ref()?;
        let is_blank = |at: usize| state.record.layout.surfaces[at].kind == SurfaceKind::Picture;
        let is_picture =
            self.out.heap.kind(value) == Some(Kind::Texture) || state.surface_of(value).is_some_and(is_blank);
        value.object().filter(|_| is_picture)
    }

    /// From here on, a loaded picture is a layer that has it drawn on it.
    fn turn_into_layer(&mut self, picture: ObjectId, span: Span) -> Option<usize> {
        let loaded = self.out.heap[picture].clone();
        let layer = self.add_surface(SurfaceKind::Canvas, &loaded.get("width"), &loaded.get("height"), span)?;
        let loaded = self.allocate(loaded);
        self.draw_image(layer, loaded.into(), &[], span)?;
        self.p5.as_mut()?.objects[layer] = picture;
        Some(layer)
    }

    pub(super) fn picture_method(&mut self, name: &str, call: &Call) -> Option<Value> {
        let picture = self.picture_in(&call.receiver)?;
        match (name, &call.arguments[..]) {
            ("get", []) => {}
            ("filter", _) if self.p5.as_ref()?.surface_of(&call.receiver).is_none() => {
                let layer = self.turn_into_layer(picture, call.span)?;
                self.draw_effect(layer, call)?;
            }
            ("resize" | "size", [width, height]) => {
                let old = self.size_of(&call.receiver)?.as_dvec2();
                // A side of 0 keeps the proportions.
                let (width, height) = match (self.at_start(width)?, self.at_start(height)?) {
                    (0.0, high) => ((high * old.x / old.y).floor().into(), height.clone()),
                    (wide, 0.0) => (width.clone(), (wide * old.y / old.x).floor().into()),
                    _ => (width.clone(), height.clone()),
                };
                self.out.heap[picture].set("width", width, call.span);
                self.out.heap[picture].set("height", height, call.span);
            }
            _ => return None,
        }
        Some(call.receiver.clone())
    }
}
