//! `loadStrings()`, and p5.js's functions for strings and their lists.

use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::value::{Kind, Value};
use crate::dialect::formats::text::Text;

/// The property that ties a list of lines to its file. No script can name it by accident.
const FILE: &str = "the file";

impl Evaluator<'_> {
    pub(super) fn load_lines(&mut self, call: &Call) -> Option<Value> {
        let file = self.fetch(call.string(0)?)?;
        let Value::Text(text) = &file else { return None };
        let mut start = 0;
        let ranges = text.text.split('\n').map(|line| {
            let range = start..start + line.trim_end_matches('\r').len();
            start += line.len() + 1;
            range
        });
        let lines: Vec<_> = text.slices(ranges).into_iter().map(Value::from).collect();
        let list = self.array(lines, call.span);
        self.out.heap[list.object()?].set(FILE, file, call.span);
        Some(list)
    }

    /// The file that a call of `join` puts together again, so that a shader is edited there as a whole.
    pub(in super::super) fn rejoined_file(&self, call: &Call) -> Option<Value> {
        let list = self.out.heap.of(&call.receiver)?;
        let (file, separator) = (&list.property(FILE)?.value, call.string(0)?);
        let lines = file.string()?.split('\n').map(|it| Some(it.trim_end_matches('\r')));
        let is_unchanged = list.elements.iter().map(Value::string).eq(lines);
        (is_unchanged && matches!(separator, "\n" | "\r\n")).then(|| file.clone())
    }

    pub(super) fn p5_text_function(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (first, span) = (call.argument(0), call.span);
        let method = |arguments: &[Value]| Call { receiver: first.clone(), arguments: arguments.into(), span };
        match (name, first.likely()) {
            ("join", _) if self.out.heap.kind(&first) == Some(Kind::Array) => {
                self.array_method(name, &method(&call.arguments[1..]))
            }
            ("split" | "trim", Value::Text(text)) => self.string_method(text, name, &method(&call.arguments[1..])),
            ("str", _) => Some(call.result(Text::computed(&first.spelled()?, span))),
            _ => None,
        }
    }
}
