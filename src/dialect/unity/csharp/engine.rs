//! UnityEngine's numbers: `Mathf`, vectors, colours, `Time`, `Random` and the size of the screen.

use super::expressions::MOST_ELEMENTS;
use super::recording::FRAME_SECONDS;
use super::value::{Number, SCREEN, Value};
use super::{Asset, DESTINATION, Machine, SOURCE};
use std::f64::consts::PI;

const COLOURS: [(&str, [f64; 4]); 11] = [
    ("white", [1.0; 4]),
    ("clear", [0.0; 4]),
    ("black", [0.0, 0.0, 0.0, 1.0]),
    ("gray", [0.5, 0.5, 0.5, 1.0]),
    ("grey", [0.5, 0.5, 0.5, 1.0]),
    ("red", [1.0, 0.0, 0.0, 1.0]),
    ("green", [0.0, 1.0, 0.0, 1.0]),
    ("blue", [0.0, 0.0, 1.0, 1.0]),
    ("cyan", [0.0, 1.0, 1.0, 1.0]),
    ("magenta", [1.0, 0.0, 1.0, 1.0]),
    ("yellow", [1.0, 0.92, 0.016, 1.0]),
];
const DIRECTIONS: [(&str, [f64; 4]); 8] = [
    ("zero", [0.0; 4]),
    ("one", [1.0; 4]),
    ("right", [1.0, 0.0, 0.0, 0.0]),
    ("left", [-1.0, 0.0, 0.0, 0.0]),
    ("up", [0.0, 1.0, 0.0, 0.0]),
    ("down", [0.0, -1.0, 0.0, 0.0]),
    ("forward", [0.0, 0.0, 1.0, 0.0]),
    ("back", [0.0, 0.0, -1.0, 0.0]),
];

pub fn screen_side(axis: usize) -> Number {
    Number { value: SCREEN[axis], is_whole: true, powers: [0, 1].map(|own| i8::from(own == axis)) }
}

fn length(numbers: &[Number]) -> f64 {
    numbers.iter().map(|it| it.value * it.value).sum::<f64>().sqrt()
}

impl<'a> Machine<'a> {
    pub(super) fn engine_member(&mut self, owner: &Value<'a>, name: &'a str) -> Value<'a> {
        let float = |value: f64| Value::floats(&[value]);
        let listed = |table: &[(&str, [f64; 4])]| {
            table.iter().find(|(own, _)| *own == name).map_or(Value::UNKNOWN, |(_, it)| Value::floats(it))
        };
        let side = |axis| Value::Numbers(vec![screen_side(axis)]);
        self.may_vary |= *owner == Value::Unknown("Time");
        match (owner, name) {
            (Value::Unknown("Time"), "time" | "timeSinceLevelLoad" | "realtimeSinceStartup" | "unscaledTime") => {
                float(self.time)
            }
            (Value::Unknown("Time"), "deltaTime" | "unscaledDeltaTime" | "fixedDeltaTime" | "smoothDeltaTime") => {
                float(FRAME_SECONDS)
            }
            (Value::Unknown("Mathf" | "Math"), "PI") => float(PI),
            (Value::Unknown("Mathf"), "Deg2Rad") => float(PI / 180.0),
            (Value::Unknown("Mathf"), "Rad2Deg") => float(180.0 / PI),
            (Value::Unknown("Random"), "value") => float(self.random()),
            (Value::Unknown("Color"), _) => listed(&COLOURS),
            (Value::Unknown(ty @ ("Vector2" | "Vector3" | "Vector4")), _) => listed(&DIRECTIONS).converted(ty),
            (Value::Unknown("BuiltinRenderTextureType"), "CameraTarget" | "CurrentActive") => {
                Value::Target(DESTINATION)
            }
            // Of the Post Processing package's context, which is given as the source.
            (Value::Target(SOURCE), "source") => Value::Target(SOURCE),
            (Value::Target(SOURCE), "destination") => Value::Target(DESTINATION),
            (Value::Target(target), "width") => Value::Numbers(vec![self.frame.targets[*target].size[0]]),
            (Value::Target(target), "height") => Value::Numbers(vec![self.frame.targets[*target].size[1]]),
            (Value::Material(material), "shader") => Value::Asset(self.frame.materials[*material].shader.clone()),
            (Value::Target(_), "descriptor") | (Value::Material(_), "properties") => owner.clone(),
            (Value::Unknown(_) | Value::Target(_), "width" | "pixelWidth" | "screenWidth") => side(0),
            (Value::Unknown(_) | Value::Target(_), "height" | "pixelHeight" | "screenHeight") => side(1),
            (Value::Unknown(_), "aspect") => side(0).converted("float").combined("/", side(1)),
            (Value::Unknown(_), "allowHDR" | "hdr" | "orthographic" | "stereoEnabled") => Value::truth(false),
            (Value::Numbers(_) | Value::Asset(_), "value") => owner.clone(),
            (Value::Numbers(numbers), "magnitude") => float(length(numbers)),
            (Value::Numbers(numbers), "normalized") => owner.clone().combined("/", float(length(numbers).max(1e-9))),
            (Value::List(list), "Length" | "Count") => Value::whole(self.lists[*list].len() as f64),
            _ => Value::Unknown(name),
        }
    }

    pub(super) fn engine_call(&mut self, owner: &Value<'a>, name: &str, arguments: &[Value<'a>]) -> Value<'a> {
        let numbers: Option<Vec<_>> = arguments.iter().map(Value::number).collect();
        let numbers = numbers.unwrap_or_default();
        match (owner, name, arguments) {
            (Value::Unknown("Mathf" | "Vector2" | "Vector3" | "Vector4" | "Color"), "Lerp", [from, to, _])
                if let [_, _, share] = numbers[..] =>
            {
                let way = to.clone().combined("-", from.clone());
                from.clone().combined("+", way.combined("*", Value::floats(&[share.value.clamp(0.0, 1.0)])))
            }
            (Value::Unknown("Mathf" | "Math"), ..) => {
                maths(name, &numbers).map_or(Value::UNKNOWN, |it| Value::Numbers(vec![it]))
            }
            (Value::Unknown("Random"), "Range", _) if let [low, high] = numbers[..] => {
                let value = low.value + (high.value - low.value) * self.random();
                if low.is_whole && high.is_whole { Value::whole(value.floor()) } else { Value::floats(&[value]) }
            }
            // Nothing is pressed.
            (Value::Unknown("Input"), ..) => Value::whole(0.0),
            (Value::Unknown("Shader"), "PropertyToID", [name]) => name.clone(),
            (Value::Unknown("Shader"), "Find", [Value::Text(name)]) => Value::Asset(Asset::Named(name.clone())),
            (Value::Numbers(_), "ToString", []) => Value::Text(String::new()).combined("+", owner.clone()),
            (Value::List(list), "Add", [element]) if self.lists[*list].len() < MOST_ELEMENTS => {
                self.lists[*list].push(element.clone());
                Value::UNKNOWN
            }
            (Value::List(list), "Clear", []) => {
                self.lists[*list].clear();
                Value::UNKNOWN
            }
            (Value::List(_), "ToArray", []) => owner.clone(),
            _ => Value::UNKNOWN,
        }
    }

    pub(super) fn construct(&mut self, ty: &'a str, arguments: &[Value<'a>]) -> Value<'a> {
        let floats = arguments.iter().map(|it| it.number().map(|number| Number { is_whole: false, ..number }));
        match (ty, floats.collect::<Option<Vec<_>>>(), arguments) {
            ("Vector2" | "Vector3" | "Vector4" | "Color", Some(mut numbers), _) => {
                numbers.resize(4, Number::float(f64::from(ty == "Color" && numbers.len() == 3)));
                Value::Numbers(numbers).converted(ty)
            }
            ("Material", _, [Value::Asset(shader)]) => self.new_material(shader.clone()),
            ("Material", ..) => self.new_material(Asset::Unknown),
            ("RenderTexture", ..) => self.new_target(arguments, false),
            ("RenderTargetIdentifier", _, [target]) => target.clone(),
            _ => Value::Unknown(ty),
        }
    }

    /// The same numbers in each build, so that typing does not change the picture.
    fn random(&mut self) -> f64 {
        self.may_vary = true;
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(self.random) / 2f64.powi(32)
    }
}

fn maths(name: &str, numbers: &[Number]) -> Option<Number> {
    let larger = |a: Number, b: Number| if a.value < b.value { b } else { a };
    let smaller = |a: Number, b: Number| if a.value > b.value { b } else { a };
    let is_whole = numbers.iter().all(|it| it.is_whole) || name.ends_with("ToInt");
    let values: Vec<_> = numbers.iter().map(|it| it.value).collect();
    let value = match (name.trim_end_matches("ToInt"), &values[..]) {
        // These keep a size in proportion to the screen.
        ("Max", _) => return Some(Number { is_whole, ..numbers.iter().copied().reduce(larger)? }),
        ("Min", _) => return Some(Number { is_whole, ..numbers.iter().copied().reduce(smaller)? }),
        ("Clamp", [_, _, _]) => {
            return Some(Number { is_whole, ..smaller(larger(numbers[0], numbers[1]), numbers[2]) });
        }
        ("Floor" | "Ceil" | "Round", [_]) if numbers[0].powers != [0; 2] => {
            return Some(Number { is_whole, ..numbers[0] });
        }
        ("Abs", [x]) => return Some(Number { value: x.abs(), ..numbers[0] }),
        ("Floor", [x]) => x.floor(),
        ("Ceil", [x]) => x.ceil(),
        ("Round", [x]) => x.round_ties_even(),
        ("Clamp01", [x]) => x.clamp(0.0, 1.0),
        ("Sign", [x]) => x.signum(),
        ("Sqrt", [x]) => x.sqrt(),
        ("Sin", [x]) => x.sin(),
        ("Cos", [x]) => x.cos(),
        ("Tan", [x]) => x.tan(),
        ("Exp", [x]) => x.exp(),
        ("Log", [x]) => x.ln(),
        ("Log", [x, base]) => x.log(*base),
        ("Pow", [x, power]) => x.powf(*power),
        ("Repeat", [x, length]) => x.rem_euclid(*length),
        ("PingPong", [x, length]) => length - (x.rem_euclid(2.0 * length) - length).abs(),
        ("GammaToLinearSpace", [x]) => crate::dialect::origin::to_linear(*x),
        _ => return None,
    };
    Some(Number { is_whole: name.ends_with("ToInt"), ..Number::float(value) })
}
