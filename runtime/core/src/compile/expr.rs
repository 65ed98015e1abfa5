//! Resolves the names in an expression and checks its types.

use std::ops::Range;

use super::typed::Typed;
use super::{Compiler, Env};
use crate::asset::Scope;
use crate::diagnostic::suggest;
use crate::limits;
use crate::program::{Arithmetic, Binary, Code, KeyInfo, Order, Unary};
use crate::raw::{Raw, Scalar, Ty};
use crate::syntax::{Ast, Checked, Form, mistake};
use crate::world::text_hash;

/// One expression being compiled.
pub struct Lowering<'c, 'a> {
    pub compiler: &'c mut Compiler<'a>,
    pub env: &'c Env<'a>,
    /// The items of the enclosing `item => …`.
    pub lambdas: Vec<(String, Typed)>,
    pub site: u32,
    /// The names and calls that can be evaluated again by themselves, innermost first.
    pub terms: Vec<(Range<usize>, Typed)>,
    /// How many times `random` has been called.
    pub rolls: usize,
}

impl Lowering<'_, '_> {
    pub fn expect(&mut self, ast: &Ast, ty: impl Into<Ty>) -> Checked<Typed> {
        let ty = ty.into();
        let typed = self.lower(ast, Some(ty))?;
        if let (Form::List(items), Some(capacity)) = (&ast.form, ty.capacity)
            && items.len() > capacity as usize
        {
            return mistake(
                &ast.span,
                format!("this has {} items, and there is room for {capacity}", items.len()),
                "Raise the capacity.",
            );
        }
        self.compiler.widen(typed, ty).map_or_else(|| self.wrong_type(ast, typed, ty), Ok)
    }

    pub fn wrong_type<T>(&self, ast: &Ast, found: Typed, wanted: Ty) -> Checked<T> {
        let remedy = match (found.ty.scalar(), wanted.scalar()) {
            (Some(Scalar::Float), Some(Scalar::Int)) => {
                "Write a whole number, or use `round(…)` or `int(…)`."
            }
            (Some(Scalar::Int | Scalar::Float), Some(Scalar::Bool)) => {
                "Compare it with something, as in `… > 0`."
            }
            (Some(Scalar::Entity), Some(Scalar::Bool)) => "Use `exists(…)`.",
            (Some(Scalar::Bool), Some(Scalar::Int | Scalar::Float)) => {
                "Use `int(…)` or `float(…)`."
            }
            (_, Some(Scalar::Text)) => "Put text in single quotes.",
            _ => "Give a value of that type.",
        };
        let (found, wanted) = (self.compiler.type_name(found.ty), self.compiler.type_name(wanted));
        mistake(&ast.span, format!("this is of type {found}, but {wanted} is needed"), remedy)
    }

    pub fn list(&mut self, ast: &Ast) -> Checked<Typed> {
        let list = self.lower(ast, None)?;
        if list.ty.is_list() {
            Ok(list)
        } else {
            mistake(
                &ast.span,
                format!(
                    "this is of type {}, but a list is needed",
                    self.compiler.type_name(list.ty)
                ),
                "Name a list.",
            )
        }
    }

    /// `hint` is the type that is wanted, which lets an enum value go without its enum's name.
    pub fn lower(&mut self, ast: &Ast, hint: Option<Ty>) -> Checked<Typed> {
        let (span, rolls) = (&ast.span, self.rolls);
        let typed = match &ast.form {
            &Form::Int(int) => match i32::try_from(int) {
                Ok(int) => self.compiler.constant(Scalar::Int, Raw::of(int)),
                Err(_) if hint == Some(Scalar::Float.into()) => {
                    self.compiler.float_constant(int as f32)
                }
                Err(_) => {
                    return mistake(
                        span,
                        format!("{int} does not fit an int"),
                        format!("Write `{int}.0` for a float."),
                    );
                }
            },
            &Form::Float(float) => self.compiler.float_constant(float),
            Form::Text(text) => {
                self.compiler.texts.insert(text_hash(text), text.as_str().into());
                self.compiler.constant(Scalar::Text, Raw::long(text_hash(text)))
            }
            Form::Name(name) => self.name(name, span, hint)?,
            Form::List(items) => self.literal_list(items, span, hint)?,
            Form::Member(owner, name) => self.member(owner, name, span)?,
            Form::Index(list, index) => self.index(list, index)?,
            Form::Call(name, arguments) => self.call(name, arguments, span)?,
            Form::Lambda(..) => {
                return mistake(
                    span,
                    "`=>` does not belong here",
                    "Use it in a call such as `any(list, item => …)`, or write `>=`.",
                );
            }
            Form::Prefix(operator, operand) => self.prefix(operator, operand)?,
            Form::Infix(operator, left, right) => self.infix(operator, left, right, span)?,
            Form::Choice(parts) => {
                let test = self.expect(&parts[0], Scalar::Bool)?;
                let (then, otherwise) = self.pair(&parts[1], &parts[2], hint)?;
                self.compiler.choice(test, then, otherwise)
            }
        };
        if typed.depth > limits::EXPRESSION_DEPTH || typed.cost > limits::EXPRESSION_COST {
            let (depth, cost) = (limits::EXPRESSION_DEPTH, limits::EXPRESSION_COST);
            let message = format!(
                "with its arguments and lists, this passes the limit of {depth} levels or {cost} steps"
            );
            return mistake(span, message, "Move part of it to a derived key.");
        }
        let is_term = match &ast.form {
            Form::Name(name) if self.compiler.value_of(typed).is_some() => {
                self.env.names.contains_key(name.as_str())
                    || self.compiler.draft.constants.contains_key(name.as_str())
            }
            Form::Name(name) => name != "me",
            Form::Member(..) | Form::Index(..) | Form::Call(..) => {
                self.compiler.value_of(typed).is_none()
            }
            _ => false,
        };
        if is_term && self.lambdas.is_empty() && self.rolls == rolls {
            self.terms.push((span.clone(), typed));
        }
        Ok(typed)
    }

    /// A parameter, a key or an item: anything that a designer has named.
    pub fn variable(&mut self, name: &str) -> Option<Typed> {
        let lambda =
            self.lambdas.iter().rev().find(|(known, _)| known == name).map(|(_, typed)| typed);
        let item = || {
            self.env.items.iter().rev().find(|(known, _)| *known == name).map(|(_, typed)| typed)
        };
        let bound = lambda
            .or_else(item)
            .or_else(|| self.env.names.get(name))
            .or_else(|| self.compiler.draft.constants.get(name));
        bound.copied().or_else(|| {
            self.compiler.schema.key(name).cloned().map(|key| self.compiler.key(&key, None))
        })
    }

    fn name(&mut self, name: &str, span: &Range<usize>, hint: Option<Ty>) -> Checked<Typed> {
        let hinted = match hint.map(|ty| ty.item) {
            Some(Scalar::Enum(index)) => Some(index),
            _ => None,
        };
        match name {
            "true" | "false" => {
                return Ok(self.compiler.constant(Scalar::Bool, Raw::of(name == "true")));
            }
            "none" => return Ok(self.compiler.zero(Scalar::Entity.into())),
            "me" => return Ok(self.compiler.emit(Code::Me, Scalar::Entity, "me", &[])),
            _ => {}
        }
        if let Some(typed) = self.variable(name).or_else(|| self.enum_value(hinted?, name)) {
            return Ok(typed);
        }
        if self.compiler.names.functions.contains_key(name) {
            return self.call(name, &[], span);
        }
        let enums = self.compiler.names.enums_with_value.get(name).cloned().unwrap_or_default();
        if let [only] = enums[..]
            && let Some(value) = self.enum_value(only, name)
        {
            return Ok(value);
        }
        let compiler = &*self.compiler;
        if let Some(&first) = enums.first() {
            let remedy = format!(
                "Say which, as in `{}.{name}`.",
                compiler.schema.enums[usize::from(first)].name
            );
            return mistake(span, format!("`{name}` is a value of several enums"), remedy);
        }
        let scoped = ["team.", "world."]
            .into_iter()
            .find_map(|scope| compiler.schema.key(&format!("{scope}{name}")));
        let known = (self
            .env
            .items
            .iter()
            .map(|(name, _)| *name)
            .chain(self.env.names.keys().copied()))
        .chain(self.lambdas.iter().map(|(name, _)| name.as_str()).chain(["true", "false", "none"]))
        .chain(
            hinted
                .into_iter()
                .flat_map(|index| &compiler.schema.enums[usize::from(index)].values)
                .map(String::as_str),
        )
        .chain(compiler.draft.constants.keys().chain(compiler.names.functions.keys()).copied())
        .chain(compiler.schema.keys.iter().map(|key| key.name.as_str()));
        let otherwise = if hint == Some(Scalar::Text.into()) {
            "Put text in single quotes."
        } else {
            "Declare it as a key or a parameter."
        };
        let remedy = scoped.map_or_else(
            || suggest(name, known, otherwise),
            |key| format!("Did you mean `{}`?", key.name),
        );
        mistake(span, format!("`{name}` is not known here"), remedy)
    }

    fn enum_value(&mut self, index: u16, name: &str) -> Option<Typed> {
        let value = self.compiler.schema.enums[usize::from(index)]
            .values
            .iter()
            .position(|value| value == name)?;
        Some(self.compiler.constant(Scalar::Enum(index), Raw::word(value as u32)))
    }

    fn member(&mut self, owner: &Ast, name: &str, span: &Range<usize>) -> Checked<Typed> {
        if let Form::Name(scope) = &owner.form {
            if scope == "team" || scope == "world" {
                let (full, schema) = (format!("{scope}.{name}"), &self.compiler.schema);
                let Some(key) = schema.key(&full).cloned() else {
                    let remedy = suggest(
                        &full,
                        schema.keys.iter().map(|key| key.name.as_str()),
                        "Declare it on a board.",
                    );
                    return mistake(span, format!("there is no key `{full}`"), remedy);
                };
                return Ok(self.compiler.key(&key, None));
            }
            if let Some(&index) = self.compiler.names.enums.get(scope.as_str())
                && self.variable(scope).is_none()
            {
                return self.enum_value(index, name).ok_or(()).or_else(|()| {
                    let values = self.compiler.schema.enums[usize::from(index)]
                        .values
                        .iter()
                        .map(String::as_str);
                    mistake(
                        span,
                        format!("`{scope}` has no value `{name}`"),
                        suggest(name, values, "Add it to the enum."),
                    )
                });
            }
        }
        let owner = self.lower(owner, None)?;
        let part = ["x", "y", "z"].iter().position(|&part| part == name);
        match (owner.ty.scalar(), part) {
            (Some(Scalar::Entity), _) => self.of_entity(owner, name, span),
            (Some(vector), Some(part)) if vector.is_vector() && part < vector.width() as usize => {
                Ok(self.compiler.unary(Unary::Component(part as u8), Scalar::Float, owner))
            }
            _ => {
                let message = format!(
                    "a value of type {} has no `{name}`",
                    self.compiler.type_name(owner.ty)
                );
                mistake(
                    span,
                    message,
                    "Vectors have `x`, `y` and `z`; entities have keys and properties.",
                )
            }
        }
    }

    fn of_entity(&mut self, entity: Typed, name: &str, span: &Range<usize>) -> Checked<Typed> {
        let compiler = &mut *self.compiler;
        if let Some(&query) = compiler.names.properties.get(name) {
            return Ok(self.query(query, &[entity]));
        }
        let of_agents = |key: &&KeyInfo| key.scope == Scope::Agent;
        if let Some(key) = compiler.schema.key(name).filter(of_agents).cloned() {
            return Ok(compiler.key(&key, Some(entity)));
        }
        let known = compiler
            .schema
            .keys
            .iter()
            .filter(of_agents)
            .map(|key| key.name.as_str())
            .chain(compiler.names.properties.keys().copied());
        mistake(
            span,
            format!("`{name}` is neither a property nor a key that all agents have"),
            suggest(name, known, "Declare it on a board."),
        )
    }

    fn index(&mut self, list: &Ast, index: &Ast) -> Checked<Typed> {
        let (list, index) = (self.list(list)?, self.expect(index, Scalar::Int)?);
        let code =
            Code::Index { list: list.code, index: index.code, item: list.ty.item, site: self.site };
        Ok(self.compiler.emit(code, list.ty.item, "[]", &[list, index]))
    }

    fn literal_list(
        &mut self,
        items: &[Ast],
        span: &Range<usize>,
        hint: Option<Ty>,
    ) -> Checked<Typed> {
        if items.len() > limits::LIST_CAPACITY as usize {
            return mistake(
                span,
                format!("a list holds at most {} items", limits::LIST_CAPACITY),
                "Shorten it.",
            );
        }
        let mut item = hint.filter(|ty| ty.is_list()).map(|ty| ty.item);
        if item.is_none() {
            for ast in items {
                let found = self.lower(ast, item.map(Ty::from))?.ty.item;
                item = if item.is_none() || found == Scalar::Float { Some(found) } else { item };
            }
        }
        let Some(item) = item else {
            return mistake(span, "the type of this empty list is not known", "Give it an item.");
        };
        let (mut parts, mut values) = (Vec::new(), Vec::new());
        for ast in items {
            let part = self.expect(ast, item)?;
            let Some(value) = self.compiler.value_of(part) else {
                return mistake(
                    &ast.span,
                    "the items of a written list must be constants",
                    "Push this onto a list key.",
                );
            };
            parts.push(part);
            values.push(value);
        }
        let (ty, pool) = (Ty { item, capacity: Some(items.len() as u32) }, &mut self.compiler.pool);
        let at = pool.len();
        pool.resize(at + ty.words() as usize, 0);
        ty.fill(&mut pool[at..], values);
        Ok(self.compiler.emit(Code::ConstList(at as u32), ty, "[]", &parts))
    }

    fn prefix(&mut self, operator: &str, operand: &Ast) -> Checked<Typed> {
        if operator == "!" {
            return self
                .expect(operand, Scalar::Bool)
                .map(|flag| self.compiler.unary(Unary::Not, Scalar::Bool, flag));
        }
        let value = self.lower(operand, None)?;
        match value.ty.scalar() {
            Some(Scalar::Int) => Ok(self.compiler.unary(Unary::NegateInt, Scalar::Int, value)),
            Some(Scalar::Float) => {
                Ok(self.compiler.unary(Unary::NegateFloat, Scalar::Float, value))
            }
            Some(vector) if vector.is_vector() => {
                let minus_one = self.compiler.float_constant(-1.0);
                self.arithmetic(Arithmetic::Multiply, value, minus_one, &operand.span)
            }
            _ => self.wrong_type(operand, value, Scalar::Float.into()),
        }
    }

    /// Two operands of one type.
    fn pair(&mut self, left: &Ast, right: &Ast, hint: Option<Ty>) -> Checked<(Typed, Typed)> {
        let a = self.lower(left, hint)?;
        let b = self.lower(right, Some(a.ty))?;
        self.unify(a, b).map_or_else(|| self.wrong_type(right, b, a.ty), Ok)
    }

    fn unify(&mut self, a: Typed, b: Typed) -> Option<(Typed, Typed)> {
        self.compiler
            .widen(b, a.ty)
            .map(|b| (a, b))
            .or_else(|| self.compiler.widen(a, b.ty).map(|a| (a, b)))
    }

    fn infix(
        &mut self,
        operator: &str,
        left: &Ast,
        right: &Ast,
        span: &Range<usize>,
    ) -> Checked<Typed> {
        let arithmetic = match operator {
            "+" => Arithmetic::Add,
            "-" => Arithmetic::Subtract,
            "*" => Arithmetic::Multiply,
            "/" => Arithmetic::Divide,
            "%" => Arithmetic::Remainder,
            "&&" | "||" => {
                let (a, b) = (self.expect(left, Scalar::Bool)?, self.expect(right, Scalar::Bool)?);
                let decided = self.compiler.constant(Scalar::Bool, Raw::of(operator == "||"));
                return Ok(if operator == "||" {
                    self.compiler.choice(a, decided, b)
                } else {
                    self.compiler.choice(a, b, decided)
                });
            }
            _ => return self.comparison(operator, left, right, span),
        };
        let (a, b) = (self.lower(left, None)?, self.lower(right, None)?);
        self.arithmetic(arithmetic, a, b, span)
    }

    fn comparison(
        &mut self,
        operator: &str,
        left: &Ast,
        right: &Ast,
        span: &Range<usize>,
    ) -> Checked<Typed> {
        let (a, b) = self.pair(left, right, None)?;
        let order = [
            ("<", Order::Less),
            ("<=", Order::AtMost),
            (">", Order::Greater),
            (">=", Order::AtLeast),
        ]
        .into_iter()
        .find(|(symbol, _)| *symbol == operator);
        let op = match (a.ty.scalar(), order) {
            (Some(scalar), None) => Binary::Equal(scalar),
            (Some(Scalar::Int | Scalar::Enum(_)), Some((_, order))) => Binary::OrderInts(order),
            (Some(Scalar::Float), Some((_, order))) => Binary::OrderFloats(order),
            _ => {
                let message = format!(
                    "`{operator}` cannot compare values of type {}",
                    self.compiler.type_name(a.ty)
                );
                return mistake(span, message, "Compare numbers, and join comparisons with `&&`.");
            }
        };
        let result = self.compiler.binary(op, Scalar::Bool, a, b);
        Ok(if operator == "!=" {
            self.compiler.unary(Unary::Not, Scalar::Bool, result)
        } else {
            result
        })
    }

    pub fn arithmetic(
        &mut self,
        op: Arithmetic,
        a: Typed,
        b: Typed,
        span: &Range<usize>,
    ) -> Checked<Typed> {
        let is_vector = |typed: Typed| typed.ty.scalar().is_some_and(Scalar::is_vector);
        let (vector, factor) =
            if op == Arithmetic::Multiply && is_vector(b) { (b, a) } else { (a, b) };
        if is_vector(vector)
            && matches!(op, Arithmetic::Multiply | Arithmetic::Divide)
            && let Some(factor) = self.compiler.widen(factor, Scalar::Float.into())
        {
            return Ok(self.compiler.binary(
                Binary::Scale(op, vector.ty.item.width() as u8),
                vector.ty.item,
                vector,
                factor,
            ));
        }
        let Some((a, b, binary)) =
            self.unify(a, b).and_then(|(a, b)| Some((a, b, op.on(a.ty.scalar()?)?)))
        else {
            let (a, b) = (self.compiler.type_name(a.ty), self.compiler.type_name(b.ty));
            return mistake(
                span,
                format!("there is no such arithmetic between {a} and {b}"),
                "Use numbers, or vectors of one size.",
            );
        };
        let may_be_by_zero =
            self.compiler.value_of(b).is_none_or(|divisor| divisor == Raw::default());
        Ok(match binary {
            Binary::Int(Arithmetic::Divide | Arithmetic::Remainder) if may_be_by_zero => {
                self.compiler.emit(
                    Code::Divide(binary, a.code, b.code, self.site),
                    Scalar::Int,
                    binary,
                    &[a, b],
                )
            }
            _ => self.compiler.binary(binary, a.ty.item, a, b),
        })
    }
}
