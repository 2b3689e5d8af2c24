//! Expressions, which are worked out as they are read. `None` is for what cannot be read.

use super::Machine;
use super::outline::{Member, is_name};
use super::value::{MOST_LETTERS, Number, UNDECIDED, Value};
use std::ops::Range;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">=", "as"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const ASSIGNMENTS: [&str; 10] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "|=", "&="];
pub const MOST_ELEMENTS: usize = 1024;

/// What can be assigned to.
enum Place<'a> {
    Nowhere,
    Variable(&'a str),
    Field(&'a str),
    /// A list, and an index into it.
    Element(usize, usize),
    /// Of the vector that is in that place, and has these numbers.
    Component(Box<Place<'a>>, Vec<Number>, usize),
    OfEngine(Value<'a>, &'a str),
}

type Operand<'a> = (Value<'a>, Place<'a>);

impl<'a> Machine<'a> {
    pub(super) fn expression(&mut self) -> Option<Value<'a>> {
        self.nested(|own| {
            let (old, place) = own.unary()?;
            if !ASSIGNMENTS.contains(&own.peek(0)) {
                let condition = own.binary(old, 0)?;
                return own.choice(condition);
            }
            let sign = own.word().trim_end_matches('=');
            let given = own.expression()?;
            let value = if sign.is_empty() { given.converted_like(&old) } else { old.combined(sign, given) };
            own.assign(place, value.clone());
            Some(value)
        })
    }

    /// `(a, b) = (b, a)`
    pub(super) fn tuple_assignment(&mut self) -> Option<()> {
        let mut places = Vec::new();
        while self.word() != ")" {
            places.push(self.unary()?.1);
        }
        self.expect("=")?;
        self.expect("(")?;
        for (place, value) in places.into_iter().zip(self.list(")")?) {
            self.assign(place, value);
        }
        Some(())
    }

    /// The numbers and render textures that these words may assign to are no longer known.
    pub(super) fn forget_assigned(&mut self, words: Range<usize>) {
        self.steps += words.len() / 16;
        let outline = self.outline;
        let counts = |at: usize| matches!(outline.word(at), "++" | "--");
        for at in words.filter(|at| is_name(outline.word(*at))) {
            // Of `v.x = 1`, the vector.
            let sign = if outline.word(at + 1) == "." { at + 3 } else { at + 1 };
            let is_assigned = ASSIGNMENTS.contains(&outline.word(sign)) || counts(sign) || counts(at.wrapping_sub(1));
            let name = outline.word(at);
            match is_assigned.then(|| self.variable(name)) {
                Some(Value::Numbers(_)) => self.assign(Place::Variable(name), Value::UNKNOWN),
                Some(Value::Target(_)) if sign == at + 1 => self.assign(Place::Variable(name), Value::UNKNOWN),
                _ => {}
            }
        }
    }

    fn skipping_if<T>(&mut self, skips: bool, inner: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.is_skipping;
        self.is_skipping |= skips;
        let result = inner(self);
        self.is_skipping = before;
        result
    }

    /// `?:` and `??`
    fn choice(&mut self, first: Value<'a>) -> Option<Value<'a>> {
        if !self.eat("?") {
            return Some(first);
        } else if self.eat("?") {
            let second = self.skipping_if(first != Value::Null, Self::expression)?;
            return Some(if first == Value::Null { second } else { first });
        }
        let then = self.skipping_if(!first.is_true(), Self::expression)?;
        self.expect(":")?;
        let otherwise = self.skipping_if(first.is_true(), Self::expression)?;
        Some(match first {
            Value::Unknown(UNDECIDED) => Value::UNKNOWN,
            _ if first.is_true() => then,
            _ => otherwise,
        })
    }

    fn binary(&mut self, mut left: Value<'a>, loosest: usize) -> Option<Value<'a>> {
        while let Some(level) = (loosest..OPERATORS.len()).find(|level| OPERATORS[*level].contains(&self.peek(0))) {
            let sign = self.word();
            let is_true = left.is_true() && left != Value::Unknown(UNDECIDED);
            let is_settled = (sign == "||" && is_true) || (sign == "&&" && !is_true);
            let right = self.skipping_if(is_settled, |own| {
                let (first, _) = own.unary()?;
                own.binary(first, level + 1)
            })?;
            left = match sign {
                _ if is_settled || sign == "as" => left,
                "||" | "&&" => right,
                _ => left.combined(sign, right),
            };
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Operand<'a>> {
        self.nested(|own| {
            let starts_operand = |word: &str| is_name(word) || word == "(" || word.starts_with(char::is_numeric);
            let is_cast = own.peek(0) == "("
                && is_name(own.peek(1))
                && own.peek(2) == ")"
                && (starts_operand(own.peek(3)) || matches!(own.peek(1), "int" | "float"));
            if is_cast {
                let ty = own.peek(1);
                own.at += 3;
                return Some((own.unary()?.0.converted(ty), Place::Nowhere));
            } else if !matches!(own.peek(0), "-" | "+" | "!" | "~" | "++" | "--" | "ref" | "out") {
                return own.postfix();
            }
            let sign = own.word();
            let (value, place) = own.unary()?;
            let result = match sign {
                "-" => value.combined("*", Value::whole(-1.0)),
                "!" => Value::truth(!value.is_true()),
                "~" => Value::UNKNOWN,
                "++" | "--" => own.count(place, value, sign),
                "ref" | "out" => {
                    // What a method leaves there is not followed.
                    own.assign(place, Value::UNKNOWN);
                    value
                }
                _ => value,
            };
            Some((result, Place::Nowhere))
        })
    }

    fn count(&mut self, place: Place<'a>, old: Value<'a>, sign: &str) -> Value<'a> {
        let value = old.combined(&sign[1..], Value::whole(1.0));
        self.assign(place, value.clone());
        value
    }

    fn postfix(&mut self) -> Option<Operand<'a>> {
        let (mut value, mut place) = self.primary()?;
        loop {
            self.steps += 1;
            self.at += usize::from(self.peek(0) == "?" && self.peek(1) == ".");
            (value, place) = match self.word() {
                "." => self.access(value, place)?,
                "[" => match (value, self.list("]")?.first().and_then(Value::index)) {
                    (Value::List(list), Some(index)) if index < self.lists[list].len() => {
                        (self.lists[list][index].clone(), Place::Element(list, index))
                    }
                    (Value::Numbers(numbers), Some(index)) => component(numbers, place, index),
                    _ => (Value::UNKNOWN, Place::Nowhere),
                },
                sign @ ("++" | "--") => {
                    self.count(place, value.clone(), sign);
                    (value, Place::Nowhere)
                }
                _ => {
                    self.at -= 1;
                    return Some((value, place));
                }
            };
        }
    }

    /// What follows a dot.
    fn access(&mut self, owner: Value<'a>, place: Place<'a>) -> Option<Operand<'a>> {
        let name = self.word();
        if let Some(arguments) = self.arguments() {
            return Some((self.call(owner, name, arguments?), Place::Nowhere));
        }
        let letter = ["xyzw", "rgba"].iter().find_map(|all| all.find(name)).filter(|_| name.len() == 1);
        Some(match (owner, letter) {
            (Value::Numbers(numbers), Some(index)) => component(numbers, place, index),
            (Value::This, _) => (self.member(name).unwrap_or(Value::Unknown(name)), Place::Field(name)),
            (Value::Unknown(ty), _) if let Some(constants) = self.outline.enums.get(ty) => {
                (constants.get(name).map_or(Value::UNKNOWN, |number| Value::whole(*number)), Place::Nowhere)
            }
            (owner, _) => (self.engine_member(&owner, name), Place::OfEngine(owner, name)),
        })
    }

    /// The outer `None` is for a name that is not called.
    fn arguments(&mut self) -> Option<Option<Vec<Value<'a>>>> {
        let start = self.at;
        self.type_arguments();
        if self.eat("(") {
            return Some(self.list(")"));
        }
        self.at = start;
        None
    }

    fn list(&mut self, end: &str) -> Option<Vec<Value<'a>>> {
        let mut values = Vec::new();
        while !self.eat(end) {
            if self.peek(1) == ":" {
                self.at += 2;
            }
            values.push(self.expression()?);
            if !self.eat(",") && self.peek(0) != end {
                return None;
            }
        }
        Some(values)
    }

    fn call(&mut self, owner: Value<'a>, name: &'a str, arguments: Vec<Value<'a>>) -> Value<'a> {
        if self.is_skipping {
            return Value::UNKNOWN;
        } else if owner == Value::This
            && let Some(value) = self.call_own(name, arguments.clone())
        {
            return value;
        } else if owner == Value::Unknown("base")
            && let Some([_, inherited, ..]) = self.outline.methods.get(name).map(Vec::as_slice)
        {
            return self.invoke(inherited, arguments);
        }
        self.graphics_call(&owner, name, &arguments).unwrap_or_else(|| self.engine_call(&owner, name, &arguments))
    }

    fn primary(&mut self) -> Option<Operand<'a>> {
        let value = match self.word() {
            "(" => {
                let inner = self.expression()?;
                self.expect(")").map(|()| inner)?
            }
            "{" => {
                let ty = self.outline.element_type(self.at - 1);
                let elements = self.list("}")?;
                self.new_list(elements.into_iter().map(|it| it.converted(ty)).collect())
            }
            "new" => self.constructed()?,
            "null" => Value::Null,
            "this" => Value::This,
            word @ ("true" | "false") => Value::truth(word == "true"),
            text if text.len() > MOST_LETTERS => Value::UNKNOWN,
            hex if let Some(digits) = hex.strip_prefix("0x") => {
                Value::whole(u32::from_str_radix(digits, 16).ok()?.into())
            }
            text if text.starts_with('"') => Value::Text(text.trim_matches('"').into()),
            digits if !is_name(digits) => match digits.parse::<u32>() {
                Ok(whole) => Value::whole(whole.into()),
                Err(_) => Value::floats(&[digits.trim_end_matches(['f', 'F']).parse().ok()?]),
            },
            name => match self.arguments() {
                Some(arguments) => self.call(Value::This, name, arguments?),
                None => return Some((self.variable(name), Place::Variable(name))),
            },
        };
        Some((value, Place::Nowhere))
    }

    fn variable(&mut self, name: &'a str) -> Value<'a> {
        self.steps += self.locals.len() / 64;
        let local = self.locals.iter().rfind(|(own, _)| *own == name).map(|(_, value)| value.clone());
        // The Post Processing package keeps an effect's fields in `settings`.
        let is_own = name == "settings" || self.outline.classes.contains(name);
        local.or_else(|| self.member(name)).unwrap_or(if is_own { Value::This } else { Value::Unknown(name) })
    }

    fn new_list(&mut self, elements: Vec<Value<'a>>) -> Value<'a> {
        self.steps += elements.len();
        self.lists.push(elements);
        Value::List(self.lists.len() - 1)
    }

    /// What follows `new`.
    fn constructed(&mut self) -> Option<Value<'a>> {
        let ty = if self.peek(0) == "[" { "" } else { self.type_name()? };
        if self.eat("[") {
            let length = self.list("]")?.first().and_then(Value::index).filter(|it| *it <= MOST_ELEMENTS);
            if self.peek(0) != "{" {
                let element = self.default_of(ty, false).converted(ty);
                return Some(length.map_or(Value::UNKNOWN, |length| self.new_list(vec![element; length])));
            }
        }
        let arguments = if self.eat("(") { self.list(")")? } else { Vec::new() };
        let is_list = self.peek(0) == "{" && self.peek(2) != "=";
        let mut object = match ty {
            _ if is_list => return self.expression(),
            "List" => self.new_list(Vec::new()),
            _ if self.is_skipping => Value::UNKNOWN,
            _ => self.construct(ty, &arguments),
        };
        if self.eat("{") {
            while !self.eat("}") {
                let name = self.word();
                self.expect("=")?;
                let value = self.expression()?;
                self.eat(",");
                // The Post Processing package wraps each value in a parameter.
                if name == "value" {
                    object = value.converted(if ty == "FloatParameter" { "float" } else { ty });
                } else {
                    self.assign(Place::OfEngine(object.clone(), name), value);
                }
            }
        }
        Some(object)
    }

    fn assign(&mut self, place: Place<'a>, value: Value<'a>) {
        match place {
            _ if self.is_skipping => {}
            Place::Nowhere => {}
            Place::Variable(name) => match self.locals.iter_mut().rfind(|(own, _)| *own == name) {
                Some((_, local)) => *local = value,
                None => self.assign(Place::Field(name), value),
            },
            Place::Field(name) => match self.outline.members.get(name) {
                Some(&Member::Property { setter: Some(body), .. }) => {
                    self.run(body, vec![("value", value)], self.outline.word(body) == "{");
                }
                _ => _ = self.members.insert(name, value),
            },
            Place::Element(list, index) => {
                self.lists[list].get_mut(index).into_iter().for_each(|it| *it = value.clone())
            }
            Place::Component(vector, mut numbers, index) => {
                let changed = value.number().map(|number| numbers[index] = number);
                self.assign(*vector, changed.map_or(Value::UNKNOWN, |()| Value::Numbers(numbers)));
            }
            Place::OfEngine(owner, name) => self.set_graphics_member(&owner, name, &value),
        }
    }
}

/// A scalar has none, which also bounds how deep places nest.
fn component<'a>(numbers: Vec<Number>, vector: Place<'a>, index: usize) -> Operand<'a> {
    match numbers.get(index).filter(|_| numbers.len() > 1) {
        Some(&number) => (Value::Numbers(vec![number]), Place::Component(Box::new(vector), numbers, index)),
        None => (Value::UNKNOWN, Place::Nowhere),
    }
}
