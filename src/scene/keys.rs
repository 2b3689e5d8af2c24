//! `Keys([(seconds, value), ...])`, and the fields that may hold it.

use super::syntax::{Node, Value};
use super::value::{Fields, Result, same_word};
use crate::plan::{Binding, Camera, CameraMotion, Curve, Draw, Ease, Input, Key, LightMotion, PlaceMotion};

pub const MOST_KEYS: usize = 10_000;
const EXAMPLE: &str = "Keys([(0, 0.5), (2, 1)])";
/// Before every key.
pub const START: f64 = f64::NEG_INFINITY;

impl Node {
    pub fn is_keys(&self) -> bool {
        same_word(&self.name, "Keys")
    }

    /// Keys, or one value for all time. `read` reads each value.
    pub fn curve(&self, read: impl Fn(&Node) -> Result<Vec<f64>>) -> Result<Curve> {
        if !self.is_keys() {
            return read(self).map(Curve::fixed);
        }
        let fields = self.fields("Keys", &["keys", "after"])?;
        let list = fields.need("keys")?;
        if list.items().is_empty() {
            return Err(list.wrong(format!("there must be at least one key, as in {EXAMPLE}")));
        } else if list.items().len() > MOST_KEYS {
            return Err(self.wrong(format!("these are more keys than the limit of {MOST_KEYS}")));
        }
        let mut keys = Vec::<Key>::new();
        for item in list.items() {
            let (time, value, ease) = match item.items() {
                [time, value] => (time, value, Ease::Linear),
                [time, value, ease] if !ease.word().is_empty() => {
                    (time, value, ease.choice("an easing", &Ease::NAMED)?)
                }
                _ => {
                    let form =
                        "a key is (seconds, value) or (seconds, value, easing), and a vector has its own brackets";
                    return Err(item.wrong(format!("{form}: Keys([(0, (1, 0, 0)), (2, (0, 1, 0))])")));
                }
            };
            let key = Key { time: time.exact()?, value: read(value)?, ease };
            if let Some(last) = keys.last().filter(|last| last.time > key.time) {
                return Err(time.wrong(format!("keys go in order of time, and the one before is at {}", last.time)));
            }
            keys.push(key);
        }
        let loops = fields.or("after", false, |it| it.choice("an ending", &[("Hold", false), ("Loop", true)]))?;
        Ok(Curve { keys, loops, whole: false })
    }

    /// The keys of a uniform, whose type is not known yet. All get as many numbers as the longest has.
    pub fn number_curve(&self) -> Result<Curve> {
        let mut curve = self.curve(Node::numbers)?;
        let count = curve.keys.iter().map(|key| key.value.len()).max().unwrap_or(0);
        let is_colour = count == 4 && self.has_text_colour();
        for (key, node) in curve.keys.iter_mut().zip(self.key_values()) {
            match key.value.len() {
                given if given == count => {}
                _ if is_colour => key.value = colour(node)?,
                1 => key.value = key.value.repeat(count),
                given => return Err(node.wrong(format!("this key has {given} numbers, and another has {count}"))),
            }
        }
        Ok(curve)
    }

    /// The value of each key, or else the node itself.
    fn key_values(&self) -> Vec<&Node> {
        let fields = if self.is_keys() { self.fields("Keys", &["keys", "after"]).ok() } else { None };
        match fields.and_then(|fields| fields.node("keys")) {
            Some(list) => list.items().iter().filter_map(|key| key.items().get(1)).collect(),
            None => vec![self],
        }
    }

    /// Whether it is written as `"#rrggbb"` is, or any of its keys is.
    pub fn has_text_colour(&self) -> bool {
        let is_text = |value: &Node| value.items().iter().all(|item| matches!(item.value, Value::Text(_)));
        self.key_values().into_iter().any(is_text)
    }
}

fn vector(node: &Node) -> Result<Vec<f64>> {
    Ok(node.vector()?.as_dvec3().to_array().into())
}

pub fn colour(node: &Node) -> Result<Vec<f64>> {
    Ok(node.colour()?.map(f64::from).into())
}

fn vector_or(fields: &Fields, name: &str, usual: f64) -> Result<Curve> {
    fields.or(name, Curve::fixed(vec![usual; 3]), |node| node.curve(vector))
}

/// An object's `position`, `rotation` and `scale`.
pub fn place(fields: &Fields) -> Result<PlaceMotion> {
    Ok(PlaceMotion {
        position: vector_or(fields, "position", 0.0)?,
        rotation: vector_or(fields, "rotation", 0.0)?,
        scale: vector_or(fields, "scale", 1.0)?,
    })
}

pub fn light(node: &Node) -> Result<LightMotion> {
    let fields = node.fields("a light", &["position", "colour"])?;
    Ok(LightMotion {
        position: fields.need("position")?.curve(vector)?,
        colour: fields.or("colour", Curve::fixed(vec![1.0; 4]), |it| it.curve(colour))?,
    })
}

/// The camera as it starts, and its keys.
pub fn camera(node: &Node) -> Result<(Camera, CameraMotion)> {
    let names = ["position", "look_at", "fov", "turn", "arc", "clip", "direction", "margin", "left_handed"];
    let fields = node.fields("the camera", &names)?;
    let usual = Camera::default();
    let target = vector_or(&fields, "look_at", 0.0)?;
    let pose = match fields.get("position", |it| it.curve(vector))? {
        None if fields.node("look_at").is_none() => None,
        Some(eye) if eye.keys.iter().all(|key| key.value != target.at(key.time)) => Some((eye, target)),
        _ => return Err(node.wrong("the camera needs a `position` apart from the point that it looks at")),
    };
    let clip = fields.get("clip", |clip| match clip.pair()? {
        (near, far) if 0.0 < near && near < far => Ok((near, far)),
        _ => Err(clip.wrong("`clip` is (near, far), with near above 0 and below far")),
    })?;
    let number = |name, usual: f32, read: fn(&Node) -> Result<f32>| {
        fields.or(name, Curve::fixed(vec![usual.into()]), |node| node.curve(|it| Ok(vec![read(it)?.into()])))
    };
    let motion = CameraMotion {
        pose,
        arc: fields.or("arc", false, Node::flag)?,
        fov: number("fov", usual.fov, |fov| fov.number_in(0.1..=179.0))?,
        turn: number("turn", usual.turn, Node::number)?,
    };
    let camera = Camera {
        clip,
        direction: fields.or("direction", usual.direction, Node::vector)?,
        margin: fields.or("margin", usual.margin, |margin| margin.number_in(0.01..=100.0))?,
        left_handed: fields.or("left_handed", false, Node::flag)?,
        ..usual
    };
    Ok((motion.at(START, camera), motion))
}

/// Leaves each keyed uniform its first key, so that it is checked and gets a control as any value does.
pub fn set_aside<S>(draw: &mut Draw<S>) {
    for (name, binding) in &mut draw.uniforms {
        if let Binding::Input { input: Input::Keyed(curve), .. } = binding {
            let curve = curve.clone();
            *binding = Binding::Value(curve.start().into());
            if curve.moves() {
                draw.motion.values.push((name.clone(), curve));
            }
        }
    }
}
