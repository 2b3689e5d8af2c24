//! GLSL for one value, and the conversions that Cg makes by itself.

use super::Lowering;
use crate::dialect::unity::cg::Cg;
use crate::plan::Scalar;
use crate::syntax::{Language, Preprocessed, Span, Token, TokenKind, Type};

/// The default stands for a fault that has been reported already.
#[derive(Clone, Default)]
pub struct Code {
    pub tokens: Vec<Token>,
    pub ty: Type,
    /// It needs no brackets to be an operand.
    pub tight: bool,
    /// GLSL takes it as a constant expression.
    pub constant: bool,
}

pub fn generated(code: &str) -> Vec<Token> {
    Token::generated(code).collect()
}

/// Other text in a token's place.
pub fn respell(token: &Token, text: &str) -> Token {
    let kind = Token::generated(text).next().map_or(token.kind, |it| it.kind);
    Token { kind, text: text.into(), ..token.clone() }
}

/// Gives generated tokens the places of the first and last tokens of what they stand for.
pub fn place(tokens: &mut [Token], [first, last]: [&Token; 2]) {
    for (at, like) in [(0, first), (tokens.len().saturating_sub(1), last)] {
        if let Some(token) =
            tokens.get_mut(at).filter(|token| token.span == Span::NONE && token.kind != TokenKind::Number)
        {
            (token.span, token.expansion) = (like.span, like.expansion);
        }
    }
}

/// Makes generated tokens that stand within a macro's body part of it. Otherwise what they
/// surround would pass for the whole of the macro's call.
pub fn join_macros(tokens: &mut [Token], code: &Preprocessed) {
    let placed: Vec<usize> = (0..tokens.len()).filter(|at| code.outer_span(&tokens[*at]) != Span::NONE).collect();
    for pair in placed.windows(2).filter(|pair| pair[0] + 1 < pair[1]) {
        let sides = [tokens[pair[0]].clone(), tokens[pair[1]].clone()];
        let holds_both = |it: &&Token| {
            it.expansion != 0 && sides.iter().all(|side| code.outer_span(it).covers(code.outer_span(side)))
        };
        let Some(within) = sides.iter().find(holds_both) else { continue };
        for at in pair[0] + 1..pair[1] {
            let closes = matches!(&*tokens[at].text, ")" | "]" | ".") || tokens[at - 1].is(".");
            let beside = &sides[usize::from(!closes)];
            let shares_place = beside.expansion != 0 && tokens[at].kind != TokenKind::Number;
            (tokens[at].span, tokens[at].expansion) =
                if shares_place { (beside.span, beside.expansion) } else { (Span::NONE, within.expansion) };
        }
    }
}

impl Code {
    pub fn is_faulty(&self) -> bool {
        self.ty == Type::Unknown
    }

    /// A generated variable, or a part of one.
    pub fn named(name: &str, ty: Type) -> Self {
        Self { tokens: generated(name), ty, tight: true, constant: false }
    }

    /// `self = value`
    pub fn assigned(mut self, value: Self) -> Self {
        self.tokens.extend(Token::generated("=").chain(value.tokens));
        Self { tokens: self.tokens, ty: value.ty, tight: false, constant: false }
    }

    /// `name(arguments)`
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Code>, ty: Type) -> Self {
        let mut call = Self { tokens: generated(&format!("{name}(")), ty, tight: true, constant: true };
        for (at, argument) in arguments.into_iter().enumerate() {
            call.tokens.extend(generated(if at > 0 { "," } else { "" }).into_iter().chain(argument.tokens));
            call.constant &= argument.constant;
        }
        call.tokens.extend(generated(")"));
        call
    }

    /// Both sides must bind more tightly than the operator.
    pub fn infix(mut self, operator: Token, right: Self, ty: Type) -> Self {
        self.tokens.extend([operator].into_iter().chain(right.tokens));
        Self { tokens: self.tokens, ty, tight: false, constant: self.constant && right.constant }
    }

    pub fn tightened(self) -> Self {
        if self.tight { self } else { Self::call("", [self.clone()], self.ty) }
    }

    /// Adds a swizzle or an index.
    pub fn suffixed(self, suffix: &str, ty: Type) -> Self {
        let mut code = self.tightened();
        code.tokens.extend(Token::generated(suffix));
        Self { ty, ..code }
    }

    pub fn placed(mut self, ends: [&Token; 2]) -> Self {
        place(&mut self.tokens, ends);
        self
    }

    /// A second copy, which probes pass over. Its numbers still follow a drag.
    pub fn echo(&self) -> Self {
        let unplaced = |token: &Token| {
            if token.kind == TokenKind::Number {
                token.clone()
            } else {
                Token { span: Span::NONE, expansion: 0, ..token.clone() }
            }
        };
        Self { tokens: self.tokens.iter().map(unplaced).collect(), ..self.clone() }
    }

    /// Writes `2` or `-2` as a float or a uint, in its own place, so that it drags as one.
    pub fn with_digits_as(mut self, scalar: Scalar) -> Self {
        let digits = match (&mut self.tokens[..], scalar) {
            ([digits], Scalar::Float | Scalar::Uint) => digits,
            ([sign, digits], Scalar::Float) if sign.is("-") => digits,
            _ => return self,
        };
        if digits.text.bytes().all(|it| it.is_ascii_digit()) && (digits.is("0") || !digits.text.starts_with('0')) {
            digits.text = format!("{}{}", digits.text, if scalar == Scalar::Float { ".0" } else { "u" }).into();
            self.ty = Type::Vector(scalar, 1);
        }
        self
    }
}

impl Lowering<'_> {
    pub fn construct(&self, ty: &Type, parts: impl IntoIterator<Item = Code>) -> Code {
        Code::call(&self.type_name(ty), parts, ty.clone())
    }

    /// Converts as Cg does unasked, or blames the token `at`.
    pub fn convert(&mut self, code: Code, to: &Type, at: usize) -> Code {
        if code.is_faulty() || *to == Type::Unknown {
            return Code::default();
        }
        let code = if let Some((scalar, _)) = to.scalars() { code.with_digits_as(scalar) } else { code };
        match (&code.ty, to) {
            (from, to) if from == to => code,
            (Type::Array(from, _), Type::Array(to, None)) if from == to => code,
            (from, to) if self.are_alike(from, to) => self.as_alike(code, to, at),
            (from, to) if Cg.conversion(from, to).is_none() => {
                self.fault(at, format!("a {} cannot become a {}", self.cg_name(from), self.cg_name(to)))
            }
            (Type::Array(..), _) => code.suffixed("[0]", to.clone()),
            // A swizzle can still be written to, as an `inout` argument is.
            (Type::Vector(a, 2..), Type::Vector(b, size)) if a == b => {
                code.suffixed(&".xyzw"[..=usize::from(*size)], to.clone())
            }
            // GLSL would fill the diagonal alone.
            (Type::Vector(_, 1), Type::Matrix(rows, columns)) => {
                let row = self.convert(code, &Type::vec(*columns), at);
                let ones = Code { tokens: generated(&format!("vec{rows}(1.0)")), ..row.clone() };
                Code::call("outerProduct", [row, ones], to.clone())
            }
            _ => self.construct(to, [code]),
        }
    }
}
