//! Other names for types: those of `typedef`, and HLSL's `vector` and `matrix`. Each use is spelled out in its place.

use super::cg::Cg;
use crate::syntax::{Language, Span, Token};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Each use repeats them. A longer `typedef` is left for the parser to refuse.
const MOST_TOKENS: usize = 64;

#[derive(Clone)]
struct Alias {
    base: Vec<Token>,
    /// `[2][3]`
    lengths: Vec<Token>,
}

impl Alias {
    fn of(base: &str) -> Option<Self> {
        Some(Self { base: Token::generated(base).collect(), lengths: Vec::new() })
    }
}

#[derive(Default)]
struct Block {
    /// What the names that are given within it meant before.
    hidden: Vec<(SmolStr, Option<Alias>)>,
    /// For the body of a `typedef struct`: where the word `struct` was written.
    typedef: Option<usize>,
}

#[derive(Default)]
struct Expansion {
    out: Vec<Token>,
    known: FxHashMap<SmolStr, Alias>,
    blocks: Vec<Block>,
}

pub fn expand(tokens: &[Token]) -> Vec<Token> {
    let mut expansion = Expansion::default();
    for (name, ty) in [("vector", "float4"), ("Vector", "float4"), ("matrix", "float4x4")] {
        expansion.define(name.into(), Alias::of(ty));
    }
    let mut rest = tokens;
    while let Some((token, after)) = rest.split_first() {
        rest = &after[expansion.take(token, after)..];
    }
    expansion.out
}

impl Expansion {
    /// Gives how many of the tokens after it are taken too.
    fn take(&mut self, token: &Token, after: &[Token]) -> usize {
        let follows = self.out.last().map_or("", |last| &last.text);
        match (&*token.text, self.known.get(&token.text)) {
            ("typedef", _) => {
                if let Some(taken) = self.open_struct(after).or_else(|| self.typedef(after)) {
                    return taken;
                }
            }
            ("{", _) => self.blocks.push(Block::default()),
            ("}", _) => {
                self.out.push(token.clone());
                return self.close_block(after);
            }
            // A field or a variable may have a type's name.
            (_, Some(_)) if Cg.type_named(follows).is_some() && !self.blocks.is_empty() => {
                self.define(token.text.clone(), None);
            }
            (_, Some(Alias { base, lengths })) if follows != "." => {
                self.out.extend(base.iter().map(|it| Token { kind: it.kind, text: it.text.clone(), ..token.clone() }));
                self.out.extend(lengths.iter().map(|it| Token { span: Span::NONE, expansion: 0, ..it.clone() }));
                return 0;
            }
            _ => {}
        }
        self.out.push(token.clone());
        0
    }

    fn define(&mut self, name: SmolStr, alias: Option<Alias>) {
        let before = match alias {
            Some(alias) => self.known.insert(name.clone(), alias),
            None => self.known.remove(&name),
        };
        if let Some(block) = self.blocks.last_mut() {
            block.hidden.push((name, before));
        }
    }

    /// `float2 Point, Line[2];`
    fn typedef(&mut self, after: &[Token]) -> Option<usize> {
        let end = after.iter().take(MOST_TOKENS).position(|it| it.is(";"))?;
        let start = usize::from(after[0].is("struct"));
        let name_at = after[..=end].iter().position(|it| matches!(&*it.text, "[" | "," | ";"))?.checked_sub(1)?;
        let (last, qualifiers) = after.get(start..name_at)?.split_last()?;
        let named = self.known.get(&last.text).cloned().or_else(|| Alias::of(&last.text))?;
        for declarator in after[name_at..end].split(|it| it.is(",")) {
            let (name, lengths) = declarator.split_first().filter(|(name, _)| name.is_word())?;
            let alias = Alias { base: [qualifiers, &named.base].concat(), lengths: [lengths, &named.lengths].concat() };
            (alias.base.len() + alias.lengths.len() <= MOST_TOKENS).then_some(())?;
            self.define(name.text.clone(), Some(alias));
        }
        Some(end + 1)
    }

    /// `struct {` or `struct Tag {`
    fn open_struct(&mut self, after: &[Token]) -> Option<usize> {
        let brace = after.iter().take(3).position(|it| it.is("{")).filter(|_| after[0].is("struct"))?;
        self.blocks.push(Block { hidden: Vec::new(), typedef: Some(self.out.len()) });
        self.out.extend_from_slice(&after[..=brace]);
        Some(brace + 1)
    }

    fn close_block(&mut self, after: &[Token]) -> usize {
        let Block { hidden, typedef } = self.blocks.pop().unwrap_or_default();
        for (name, before) in hidden.into_iter().rev() {
            self.known.remove(&name);
            self.known.extend(before.map(|alias| (name, alias)));
        }
        let Some((start, name)) = typedef.zip(after.first().filter(|it| it.is_word())) else { return 0 };
        match &*self.out[start + 1].text {
            "{" => self.out.insert(start + 1, name.clone()),
            tag => self.define(name.text.clone(), Alias::of(tag)),
        }
        1
    }
}
