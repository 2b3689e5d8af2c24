//! The directives of the Shader Toy extension for VS Code, such as `#iChannel0` and `#iUniform`.

use crate::syntax::{Span, Token};

/// An `#iUniform` that is not as this says.
pub const UNIFORM_FORM: &str = "write this as `#iUniform float name = 1.0 in { 0.0, 5.0 }`; the range may be left out";

pub fn is_directive(name: &str) -> bool {
    matches!(name, "iUniform" | "iKeyboard" | "iVertex" | "iFirstPersonControls" | "StrictCompatibility")
        || name.strip_prefix("iChannel").is_some_and(|number| number.parse::<u8>().is_ok())
}

/// The declaration that an `#iUniform` stands for. Its value keeps its place, so that a slider can write there.
pub fn declaration(directive: &Token, rest: &[Token]) -> Option<Vec<Token>> {
    let end = rest.iter().position(|it| it.is("in") || it.is("step") || it.is(";")).unwrap_or(rest.len());
    let is_whole = match &rest[..end] {
        [ty, name] => ty.is_word() && name.is_word(),
        [ty, name, equals, _, ..] => ty.is_word() && name.is_word() && equals.is("="),
        _ => false,
    };
    let mut tokens = vec![Token { text: "uniform".into(), ..directive.clone() }];
    tokens.extend_from_slice(&rest[..end]);
    tokens.iter_mut().filter(|it| it.is("color3")).for_each(|it| it.text = "vec3".into());
    let last = tokens.last()?.span;
    tokens.extend(Token::generated(";").map(|it| Token { span: Span { start: last.end, ..last }, ..it }));
    is_whole.then_some(tokens)
}
