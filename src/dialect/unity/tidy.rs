//! Says in plainer Cg the few things that the parser has no rule for.

use super::cg::{Cg, UNBOUND, is_stream};
use crate::syntax::{Language, Span, Token, TokenKind, Type};

/// `cbuffer`, `unsigned int`, `vector<float, 3>`, `InputPatch<T, 3>`, `StructuredBuffer<T>`, `[domain("tri")]`,
/// `1.xxx`, `1.#INF`, `0xffffffff`, `class`, `printf`, an `inout` texture,
/// a `SamplerState`'s block, and a spare `;` in a struct.
pub fn plain(tokens: Vec<Token>) -> Vec<Token> {
    let mut tidied: Vec<Token> = Vec::with_capacity(tokens.len());
    // For each open brace, the word that it belongs to, if that is `struct` or `cbuffer`.
    let mut braces: Vec<&str> = Vec::new();
    let mut tokens = tokens.into_iter();
    while let Some(mut token) = tokens.next() {
        let back = |steps: usize| tidied.len().checked_sub(steps).map_or("", |at| &*tidied[at].text);
        match &*token.text {
            // Its name may have `: register(b0)` after it.
            "{" if back(2) == "cbuffer" || (back(7) == "cbuffer" && back(5) == ":") => {
                braces.push("cbuffer");
                tidied.truncate(tidied.len() - if back(2) == "cbuffer" { 2 } else { 7 });
                continue;
            }
            // Unity goes by the state's name alone.
            "{" if back(2) == "SamplerState" => {
                tokens.find(|it| it.is("}"));
                continue;
            }
            // Only a debugger would show it.
            "printf" | "errorf" if tokens.as_slice().get(1).is_some_and(|it| it.kind == TokenKind::Text) => {
                tidied.extend(tokens.find(|it| it.is(";")));
                continue;
            }
            // GLSL cannot write to a texture, and no code means to.
            word if back(1) == "inout" && is_texture(word) => {
                tidied.pop();
                tidied.push(token);
                continue;
            }
            "class" if tokens.as_slice().get(1).is_some_and(|it| it.is("{")) => token.text = "struct".into(),
            "INF" if back(1) == "#" && back(2) == "1." => {
                tidied.truncate(tidied.len() - 2);
                tidied.extend(Token::generated("asfloat(0x7f800000)"));
                continue;
            }
            "{" => braces.push(if back(1) == "struct" || back(2) == "struct" { "struct" } else { "" }),
            "}" if braces.pop() == Some("cbuffer") => continue,
            // What is left of a macro that stands for nothing.
            ";" if braces.last() == Some(&"struct") && matches!(back(1), ";" | "{") => continue,
            word if back(1) == "unsigned" && word.starts_with("int") => {
                merge(format!("u{word}"), 1, token, &mut tidied);
                continue;
            }
            ">" if back(5) == "vector" && back(4) == "<" => {
                merge(format!("{}{}", back(3), back(1)), 5, token, &mut tidied);
                continue;
            }
            ">" if matches!(back(5), "InputPatch" | "OutputPatch") && back(4) == "<" => {
                let parts = tidied.split_off(tidied.len() - 5);
                let bracket = |text: &str, like: &Token| Token { text: text.into(), ..like.clone() };
                tidied.extend([parts[2].clone(), bracket("[", &parts[3]), parts[4].clone(), bracket("]", &token)]);
                continue;
            }
            // One element stands for all that a script would give.
            ">" if matches!(back(3), "StructuredBuffer" | "RWStructuredBuffer") && back(2) == "<" => {
                let element = tidied.split_off(tidied.len() - 3).remove(2);
                tidied.extend(
                    Token::generated(&format!("static {UNBOUND}")).chain([element]).chain(Token::generated("[1]")),
                );
                continue;
            }
            quoted if token.kind == TokenKind::Text && back(1) == "(" && back(3) == "[" => {
                tidied.push(Token { kind: TokenKind::Word, text: quoted.trim_matches('"').into(), ..token.clone() });
                continue;
            }
            ">" if back(7) == "matrix" && back(6) == "<" => {
                merge(format!("{}{}x{}", back(5), back(3), back(1)), 7, token, &mut tidied);
                continue;
            }
            _ => {}
        }
        // No type here is longer than 32 bits, so the suffix of `5L` changes nothing.
        if token.kind == TokenKind::Number && token.text.ends_with(['l', 'L']) {
            token.text = token.text.trim_end_matches(['l', 'L']).into();
        }
        // `-2147483648` is the lowest `int`.
        if token.kind == TokenKind::Number && is_past_int(&token.text) && !(back(1) == "-" && token.is("2147483648")) {
            token.text = format!("{}u", token.text).into();
        }
        // The lexer gives the dot of `1.xxx` to the number.
        if let Some(number) = tidied.last_mut().filter(|it| it.kind == TokenKind::Number && it.text.ends_with('.'))
            && token.is_word()
            && number.span != Span::NONE
            && number.span.end == token.span.start
        {
            let mut dot = Token { kind: TokenKind::Punctuation, text: ".".into(), ..number.clone() };
            number.text = number.text.trim_end_matches('.').into();
            number.span.end -= 1;
            dot.span.start = number.span.end;
            tidied.push(dot);
        }
        tidied.push(token);
    }
    tidied
}

fn is_texture(word: &str) -> bool {
    Cg.type_named(word).is_some_and(|ty| matches!(ty, Type::Opaque(_)) && !is_stream(&ty))
}

/// Such an integer is a `uint` in HLSL, where GLSL would take its bits for a negative `int`.
fn is_past_int(literal: &str) -> bool {
    let value = match literal.strip_prefix("0x").or(literal.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None if literal.starts_with('0') => u32::from_str_radix(literal, 8),
        None => literal.parse(),
    };
    value.is_ok_and(|value| i32::try_from(value).is_err())
}

/// Puts one word in place of a token and so many before it.
fn merge(word: String, before: usize, last: Token, tidied: &mut Vec<Token>) {
    let first = tidied.split_off(tidied.len() - before).remove(0);
    tidied.push(Token { text: word.into(), span: first.span.join(last.span), ..first });
}
