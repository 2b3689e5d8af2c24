//! Which of the user's bytes an expression stands for, through macros and generated tokens.

use super::{ExprId, ExprKind, Span, Unit};

impl Unit {
    /// The spans that select exactly this expression: in running code, and in a `#define`.
    pub fn expression_spans(&self, expression: ExprId) -> impl Iterator<Item = Span> {
        self.spans.get_or_init(|| self.find_spans())[expression.0].into_iter().filter(|span| *span != Span::NONE)
    }

    /// Every copy of the expression at exactly this span. A macro may make several.
    pub fn expressions_at(&self, span: Span) -> Vec<ExprId> {
        let all = self.tree.all_expressions().map(|(id, _)| id);
        let mut found: Vec<ExprId> = Vec::new();
        for id in all.filter(|id| self.expression_spans(*id).any(|it| it == span)) {
            // Generated code round an expression has the same span, and is not what the user wrote.
            if found.last().is_none_or(|inner| self.tree[*inner].tokens.start < self.tree[id].tokens.start) {
                found.push(id);
            }
        }
        found
    }

    fn find_spans(&self) -> Vec<[Span; 2]> {
        let span = |token: usize| self.user_span(token).unwrap_or(Span::NONE);
        let mut extents: Vec<Span> = Vec::with_capacity(self.tree.expressions.len());
        let mut spans = Vec::with_capacity(extents.capacity());
        for expression in &self.tree.expressions {
            let tokens = &expression.tokens;
            let (mut extent, mut at) = (Span::NONE, tokens.start);
            for operand in expression.operands() {
                extent =
                    (at..self.tree[operand].tokens.start).map(span).fold(extent, Span::join).join(extents[operand.0]);
                at = self.tree[operand].tokens.end;
            }
            extent = (at..tokens.end).map(span).fold(extent, Span::join);
            extents.push(extent);
            if matches!(expression.kind, ExprKind::Missing) {
                spans.push([Span::NONE; 2]);
                continue;
            }
            // With more of a macro's body beside it, the expression is not the whole of that call.
            let partial = [tokens.start.wrapping_sub(1), tokens.end].into_iter().any(|beside| {
                self.code.tokens.get(beside).is_some_and(|token| token.expansion != 0) && extent.covers(span(beside))
            });
            let (first, last) = (&self.code.tokens[tokens.start], &self.code.tokens[tokens.end - 1]);
            let in_body = first.expansion != 0
                && first.expansion == last.expansion
                && self.code.sources.user_file(first.span).is_some();
            spans.push([
                if partial { Span::NONE } else { extent },
                if in_body { first.span.join(last.span) } else { Span::NONE },
            ]);
        }
        spans
    }
}
