//! Statements and declarations.

use super::{Chance, DEPTH_LIMIT, Evaluator};
use crate::dialect::formats::script::value::{Doubt, Kind, Object, Value};
use crate::dialect::formats::text::Text;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::BinaryOperator;
use smol_str::SmolStr;

/// How a statement ends.
pub enum Flow {
    Next,
    Break,
    Continue,
    /// `break label`.
    BreakOut(SmolStr),
    /// `continue label`.
    ContinueAt(SmolStr),
    Return(Value),
}

impl Flow {
    /// How a loop with this label ends, whose body has ended so. `None` if it goes on.
    fn out_of_loop(self, label: Option<&str>) -> Option<Self> {
        match self {
            Self::Next | Self::Continue => None,
            Self::ContinueAt(wanted) if label == Some(&wanted) => None,
            Self::Break => Some(Self::Next),
            outer => Some(outer),
        }
    }
}

/// A `for`, `while` or `do` loop.
struct Loop<'a> {
    label: Option<&'a str>,
    test: Option<&'a Expression<'a>>,
    update: Option<&'a Expression<'a>>,
    body: &'a Statement<'a>,
    span: Span,
}

impl<'a> Evaluator<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement<'a>]) -> Flow {
        for function in statements.iter().filter_map(hoisted) {
            if let Some(name) = &function.id {
                let value = self.function(function);
                self.declare(name, value);
            }
        }
        for statement in statements {
            match self.statement(statement) {
                Flow::Next => {}
                flow => return flow,
            }
        }
        Flow::Next
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Flow {
        self.labelled(None, statement)
    }

    fn labelled(&mut self, label: Option<&'a str>, statement: &'a Statement<'a>) -> Flow {
        if self.depth >= DEPTH_LIMIT {
            return Flow::Next;
        }
        self.steps += 1;
        self.depth += 1;
        let flow = self.statement_within_limit(label, statement);
        self.depth -= 1;
        flow
    }

    fn statement_within_limit(&mut self, label: Option<&'a str>, statement: &'a Statement<'a>) -> Flow {
        match statement {
            Statement::BlockStatement(block) => return self.statements(&block.body),
            Statement::IfStatement(choice) => return self.if_statement(choice),
            Statement::SwitchStatement(switch) => return self.switch(switch),
            Statement::BreakStatement(it) => {
                return it.label.as_ref().map_or(Flow::Break, |it| Flow::BreakOut(it.name.as_str().into()));
            }
            Statement::ContinueStatement(it) => {
                return it.label.as_ref().map_or(Flow::Continue, |it| Flow::ContinueAt(it.name.as_str().into()));
            }
            Statement::ReturnStatement(it) => {
                return Flow::Return(it.argument.as_ref().map(|value| self.expression(value)).unwrap_or_default());
            }
            Statement::LabeledStatement(it) => match self.labelled(Some(it.label.name.as_str()), &it.body) {
                Flow::BreakOut(label) if label == it.label.name.as_str() => {}
                flow => return flow,
            },
            Statement::TryStatement(it) => {
                let flow = self.statements(&it.block.body);
                if let Some(finalizer) = &it.finalizer {
                    self.statements(&finalizer.body);
                }
                return flow;
            }
            Statement::ForStatement(it) => {
                match &it.init {
                    Some(ForStatementInit::VariableDeclaration(declaration)) => self.variables(declaration),
                    Some(other) => drop(self.optional(other.as_expression())),
                    None => {}
                }
                let (test, update) = (it.test.as_ref(), it.update.as_ref());
                return self.repeat(Loop { label, test, update, body: &it.body, span: it.span });
            }
            Statement::WhileStatement(it) => {
                return self.repeat(Loop { label, test: Some(&it.test), update: None, body: &it.body, span: it.span });
            }
            Statement::DoWhileStatement(it) => {
                let rest = Loop { label, test: Some(&it.test), update: None, body: &it.body, span: it.span };
                return self.statement(&it.body).out_of_loop(label).unwrap_or_else(|| self.repeat(rest));
            }
            Statement::ForOfStatement(it) => {
                let list = self.expression(&it.right);
                return self.for_each(label, &it.left, self.elements(&list), &it.body);
            }
            Statement::ForInStatement(it) => {
                let (object, span) = (self.expression(&it.right), self.span(it.right.span()));
                let key = |(name, _): &(SmolStr, Value)| Text::computed(name, span).into();
                let keys = self.own_entries(&object).map(|entries| entries.iter().map(key).collect());
                return self.for_each(label, &it.left, keys, &it.body);
            }
            Statement::ExpressionStatement(it) => drop(self.expression(&it.expression)),
            other => match other.as_module_declaration() {
                Some(declaration) => self.export(declaration),
                None => other.as_declaration().into_iter().for_each(|it| self.declaration(it)),
            },
        }
        Flow::Next
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables),
            Declaration::ClassDeclaration(class) => drop(self.class(class)),
            Declaration::TSEnumDeclaration(enumeration) => {
                let mut object = Object::new(Kind::Plain, self.span(enumeration.span));
                let mut next = Value::from(0.0);
                for member in &enumeration.body.members {
                    let value = self.optional(member.initializer.as_ref()).unwrap_or(next);
                    next = value.number().map(|it| it + 1.0).into();
                    object.set(&member.id.static_name(), value, self.span(member.span));
                }
                let object = self.allocate(object);
                self.declare(&enumeration.id, object.into());
            }
            _ => {}
        }
    }

    fn variables(&mut self, declaration: &'a VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            let value = match (&declarator.init, &declarator.id) {
                (Some(initial), _) => self.expression(initial),
                (None, _) if declaration.declare => Value::Unknown,
                (None, BindingPattern::BindingIdentifier(name)) if declaration.kind.is_var() => {
                    self.declared(name).unwrap_or_default()
                }
                (None, _) => Value::Undefined,
            };
            self.bind(&declarator.id, value);
        }
    }

    pub(super) fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: Value) {
        let span = self.span(pattern.span());
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.declare(name, value),
            BindingPattern::AssignmentPattern(it) => {
                let value = self.or_default(value, Some(&it.right));
                self.bind(&it.left, value);
            }
            BindingPattern::ObjectPattern(object) => {
                let mut taken = Vec::new();
                for property in &object.properties {
                    let key = self.key(&property.key);
                    let part = key.as_ref().map_or(Value::Unknown, |key| self.get(&value, key, span));
                    self.bind(&property.value, part);
                    taken.extend(key);
                }
                if let Some(rest) = &object.rest {
                    let others = self.object(Kind::Plain, [], span);
                    self.spread(others, &value);
                    taken.iter().for_each(|key| self.out.heap[others].remove(key));
                    self.bind(&rest.argument, others.into());
                }
            }
            BindingPattern::ArrayPattern(array) => {
                for (index, element) in array.elements.iter().enumerate() {
                    let part = self.get(&value, &index.to_string(), span);
                    element.iter().for_each(|element| self.bind(element, part.clone()));
                }
                if let Some(rest) = &array.rest {
                    let others = self.elements(&value).map(|all| all.into_iter().skip(array.elements.len()).collect());
                    let others = others.map(|others| self.array(others, span));
                    self.bind(&rest.argument, others.into());
                }
            }
        }
    }

    pub(super) fn or_default(&mut self, value: Value, default: Option<&'a Expression<'a>>) -> Value {
        match (&value, default) {
            (Value::Undefined | Value::Missing, Some(default)) => self.expression(default),
            _ => value,
        }
    }

    fn if_statement(&mut self, choice: &'a IfStatement<'a>) -> Flow {
        let follow = |this: &mut Self, holds: bool| match &choice.alternate {
            _ if holds => this.statement(&choice.consequent),
            Some(alternate) => this.statement(alternate),
            None => Flow::Next,
        };
        let span = self.span(choice.test.span());
        let test = self.expression(&choice.test);
        let likely = test.likely().truth();
        match test.truth().filter(|_| !self.tries_every_branch) {
            Some(holds) => self.in_known_branch(|this| follow(this, holds)),
            None => match self.both_ways(&test, &choice.test, follow) {
                [Flow::Return(first), Flow::Return(second)] => {
                    Flow::Return(if likely == Some(false) { second } else { first }.doubted(Doubt::Depends, span))
                }
                // The loops of a frame go as the first answer has it.
                [flow @ (Flow::Break | Flow::Continue), _] if likely == Some(true) && self.changes_answer(&test) => {
                    flow
                }
                [_, flow @ (Flow::Break | Flow::Continue)] if likely == Some(false) && self.changes_answer(&test) => {
                    flow
                }
                flows => {
                    if let Some(Flow::Return(value)) = likely.map(|holds| &flows[usize::from(!holds)])
                        && self.is_sure()
                        && !value.is_nullish()
                    {
                        self.frames[self.frame].likely_result.get_or_insert(value.clone());
                    }
                    flows.into_iter().for_each(|flow| self.may_leave(flow, span));
                    Flow::Next
                }
            },
        }
    }

    /// Follows the branch for when a condition holds, and then the other.
    fn both_ways(&mut self, test: &Value, code: &Expression, follow: impl Fn(&mut Self, bool) -> Flow) -> [Flow; 2] {
        let span = self.span(code.span());
        let ways = [(true, Chance::of(test, true).unless_held(code)), (false, Chance::of(test, false))];
        if self.changes_answer(test) {
            return self.choose_in_each_frame(test, span, ways, follow);
        }
        ways.map(|(holds, chance)| self.in_branch(span, chance, |this| follow(this, holds)))
    }

    /// Notes how code that may not run would end.
    fn may_leave(&mut self, flow: Flow, condition: Span) {
        if matches!(flow, Flow::Return(value) if !value.is_nullish()) {
            self.frames[self.frame].may_have_returned = Some(condition);
        }
    }

    fn switch(&mut self, switch: &'a SwitchStatement<'a>) -> Flow {
        let (subject, span) = (self.expression(&switch.discriminant), self.span(switch.discriminant.span()));
        let mut start = switch.cases.iter().position(SwitchCase::is_default_case);
        for (index, case) in switch.cases.iter().enumerate() {
            let Some(label) = self.optional(case.test.as_ref()) else { continue };
            match self.binary(BinaryOperator::StrictEquality, subject.clone(), label, [span; 2]).truth() {
                Some(false) => {}
                Some(true) => {
                    start = Some(index);
                    break;
                }
                None => {
                    let likely = self.likely_case(switch, &subject);
                    for (index, case) in switch.cases.iter().enumerate() {
                        let chance = match likely {
                            Some(likely) if likely == index => Chance::Likely,
                            Some(_) => Chance::Unlikely,
                            None => Chance::Unknown,
                        };
                        let flow = self.in_branch(span, chance, |this| this.statements(&case.consequent));
                        self.may_leave(flow, span);
                    }
                    return Flow::Next;
                }
            }
        }
        for case in &switch.cases[start.unwrap_or(switch.cases.len())..] {
            match self.in_known_branch(|this| this.statements(&case.consequent)) {
                Flow::Next => {}
                Flow::Break => break,
                flow => return flow,
            }
        }
        Flow::Next
    }

    /// In a sketch, the case whose statements a guessed subject leads to.
    fn likely_case(&mut self, switch: &'a SwitchStatement<'a>, subject: &Value) -> Option<usize> {
        let wanted = subject.spelled().filter(|_| self.p5.is_some())?;
        let mut cases = switch.cases.iter();
        let start = cases
            .position(|it| self.optional(it.test.as_ref()).and_then(|it| it.spelled()).as_ref() == Some(&wanted))?;
        (start..switch.cases.len()).find(|at| !switch.cases[*at].consequent.is_empty())
    }

    fn repeat(&mut self, Loop { label, test, update, body, span }: Loop<'a>) -> Flow {
        let last_step = self.steps + self.loop_steps();
        while self.steps < last_step && !self.is_spent() {
            // A sketch's loops run over the window's size, which is a guess.
            let value = self.optional(test).unwrap_or(true.into());
            match if self.p5.is_some() { value.likely().truth() } else { value.truth() } {
                Some(true) => {}
                Some(false) => return Flow::Next,
                None => break,
            }
            if let Some(flow) = self.statement(body).out_of_loop(label) {
                return flow;
            }
            self.optional(update);
        }
        // One more iteration puts in doubt all that the rest of them would change.
        let span = self.span(Span::sized(span.start, 3));
        let flow = self.perhaps(span, |this| {
            this.optional(update);
            this.statement(body)
        });
        self.may_leave(flow, span);
        Flow::Next
    }

    fn for_each(
        &mut self,
        label: Option<&'a str>,
        left: &'a ForStatementLeft<'a>,
        items: Option<Vec<Value>>,
        body: &'a Statement<'a>,
    ) -> Flow {
        let span = self.span(left.span());
        let iteration = |this: &mut Self, item: Value| {
            match (left, left.as_assignment_target()) {
                (ForStatementLeft::VariableDeclaration(it), _) => {
                    it.declarations.iter().for_each(|variable| this.bind(&variable.id, item.clone()));
                }
                (_, Some(target)) => this.assign(target, item, span),
                _ => {}
            }
            this.statement(body)
        };
        let mut is_whole = items.is_some();
        for item in items.unwrap_or_default() {
            if self.is_spent() {
                is_whole = false;
                break;
            }
            if let Some(flow) = iteration(self, item).out_of_loop(label) {
                return flow;
            }
        }
        if !is_whole {
            let flow = self.perhaps(span, |this| iteration(this, Value::Unknown));
            self.may_leave(flow, span);
        }
        Flow::Next
    }
}

/// The function that a statement declares, which exists before the statements round it run.
fn hoisted<'a>(statement: &'a Statement<'a>) -> Option<&'a Function<'a>> {
    match statement {
        Statement::FunctionDeclaration(function) => Some(function),
        Statement::ExportDeclaration(export) => match &export.declaration {
            Declaration::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        _ => None,
    }
}
