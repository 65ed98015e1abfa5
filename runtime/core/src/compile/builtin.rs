//! Calls in expressions: the built-in functions, and the host's.

use std::ops::Range;

use super::expr::Lowering;
use super::typed::Typed;
use crate::diagnostic::suggest;
use crate::limits;
use crate::program::{Arithmetic, Binary, Code, Unary, register};
use crate::raw::{Raw, Scalar};
use crate::syntax::{Argument, Ast, Checked, Form, mistake};

/// Each one's name, how it is called, and what it gives.
pub const BUILTINS: [(&str, &str, &str); 25] = [
    ("min", "min(a, b, …) or min(list, item => …)", "The smallest; 0 for an empty list."),
    ("max", "max(a, b, …) or max(list, item => …)", "The largest; 0 for an empty list."),
    ("clamp", "clamp(x, low, high)", "x, kept between the two."),
    ("abs", "abs(x)", "x without its sign."),
    ("sqrt", "sqrt(x)", "The square root."),
    ("floor", "floor(x)", "Rounds down, to an int."),
    ("ceil", "ceil(x)", "Rounds up, to an int."),
    ("round", "round(x)", "The nearest int."),
    ("int", "int(x)", "A float without its fraction, a bool as 0 or 1, or an enum value's index."),
    ("float", "float(x)", "An int as a float, or a bool as 0 or 1."),
    ("vec2", "vec2(x, y)", "A vector."),
    ("vec3", "vec3(x, y, z)", "A vector."),
    ("length", "length(vector)", "How long a vector is."),
    ("normalize", "normalize(vector)", "The vector at length 1; zero stays zero."),
    ("distance", "distance(a, b)", "How far apart two points are."),
    ("dot", "dot(a, b)", "The dot product of two vectors."),
    (
        "age",
        "age(key)",
        "Seconds since the key was last written; the largest float if it never was.",
    ),
    ("exists", "exists(entity)", "False for `none` and for what is gone."),
    (
        "random",
        "random() or random(low, high)",
        "A float from the agent's own stream, below 1 or below high.",
    ),
    ("len", "len(list)", "How many items a list has."),
    ("contains", "contains(list, value)", "Whether a list has an equal item."),
    ("sum", "sum(list) or sum(list, item => …)", "The total."),
    ("any", "any(list) or any(list, item => …)", "Whether it holds for some item."),
    ("all", "all(list) or all(list, item => …)", "Whether it holds for every item."),
    ("count", "count(list) or count(list, item => …)", "For how many items it holds."),
];

impl Lowering<'_, '_> {
    /// The host's names come first, so that a new built-in can never break a game.
    pub fn call(
        &mut self,
        name: &str,
        arguments: &[Argument],
        span: &Range<usize>,
    ) -> Checked<Typed> {
        if let Some(&query) = self.compiler.names.functions.get(name) {
            return self.host_call(query, arguments, span);
        }
        let Some((_, usage, _)) = BUILTINS.iter().find(|(known, ..)| *known == name) else {
            let known = BUILTINS
                .iter()
                .map(|(name, ..)| *name)
                .chain(self.compiler.names.functions.keys().copied());
            return mistake(
                span,
                format!("there is no condition or function `{name}`"),
                suggest(name, known, "Declare it in the game's manifest."),
            );
        };
        let args: Vec<&Ast> = arguments.iter().map(|argument| &argument.value).collect();
        let compiled = if arguments.iter().any(|argument| argument.name.is_some()) {
            None
        } else {
            self.builtin(name, &args, span)?
        };
        compiled.map_or_else(
            || {
                mistake(
                    span,
                    format!("these are not the arguments of `{name}`"),
                    format!("Write {usage}."),
                )
            },
            Ok,
        )
    }

    /// `None` if the arguments fit none of its forms.
    fn builtin(
        &mut self,
        name: &str,
        args: &[&Ast],
        span: &Range<usize>,
    ) -> Checked<Option<Typed>> {
        Ok(Some(match (name, args) {
            ("min" | "max" | "sum" | "any" | "all" | "count", [list]) => {
                self.fold(name, list, None)?
            }
            (
                "min" | "max" | "sum" | "any" | "all" | "count",
                [list, Ast { form: Form::Lambda(item, body), .. }],
            ) => self.fold(name, list, Some((item, body)))?,
            ("min" | "max", [first, rest @ ..]) => {
                let op = if name == "min" { Arithmetic::Min } else { Arithmetic::Max };
                let first = self.lower(first, None)?;
                rest.iter().try_fold(first, |all, next| self.combine(op, all, next, span))?
            }
            ("clamp", [value, low, high]) => {
                let value = self.lower(value, None)?;
                let raised = self.combine(Arithmetic::Max, value, low, span)?;
                self.combine(Arithmetic::Min, raised, high, span)?
            }
            ("vec2", [_, _]) | ("vec3", [_, _, _]) => {
                let vector = if args.len() == 2 { Scalar::Vec2 } else { Scalar::Vec3 };
                let mut whole = self.expect(args[0], Scalar::Float)?;
                for (part, ast) in (1..).zip(&args[1..]) {
                    let value = self.expect(ast, Scalar::Float)?;
                    whole = self.compiler.binary(Binary::WithComponent(part), vector, whole, value);
                }
                whole
            }
            ("distance" | "dot", [a, b]) => {
                let a = self.lower(a, None)?;
                let Some(vector) = a.ty.scalar().filter(|scalar| scalar.is_vector()) else {
                    return Ok(None);
                };
                let b = self.expect(b, vector)?;
                if name == "dot" {
                    self.compiler.binary(Binary::Dot, Scalar::Float, a, b)
                } else {
                    let between = self.arithmetic(Arithmetic::Subtract, a, b, span)?;
                    self.compiler.unary(Unary::Length, Scalar::Float, between)
                }
            }
            ("random", []) => self.random(),
            ("random", [low, high]) => {
                // The ends go as one operand, so that each is evaluated once.
                let (low, fraction) = (self.expect(low, Scalar::Float)?, self.random());
                let high = self.expect(high, Scalar::Float)?;
                let ends = self.compiler.binary(Binary::WithComponent(1), Scalar::Vec2, low, high);
                self.compiler.binary(Binary::Between, Scalar::Float, ends, fraction)
            }
            ("contains", [list, value]) => {
                let list = self.list(list)?;
                let value = self.expect(value, list.ty.item)?;
                self.compiler.emit(
                    Code::Contains { list: list.code, value: value.code, item: list.ty.item },
                    Scalar::Bool,
                    name,
                    &[list, value],
                )
            }
            (_, [only]) => return self.lower(only, None).map(|value| self.of_one(name, value)),
            _ => return Ok(None),
        }))
    }

    fn of_one(&mut self, name: &str, value: Typed) -> Option<Typed> {
        let compiler = &mut *self.compiler;
        let (op, result) = match (name, value.ty.scalar()) {
            ("age", _) => {
                return Some(compiler.emit(Code::Age(value.place?), Scalar::Float, name, &[value]));
            }
            ("len", None) => {
                return Some(compiler.emit(Code::Len(value.code), Scalar::Int, name, &[value]));
            }
            ("exists", Some(Scalar::Entity)) => {
                return Some(compiler.emit(Code::Exists(value.code), Scalar::Bool, name, &[value]));
            }
            ("int", Some(Scalar::Bool | Scalar::Enum(_)))
            | ("int" | "floor" | "ceil" | "round", Some(Scalar::Int)) => {
                (Unary::Component(0), Scalar::Int)
            }
            ("float", Some(Scalar::Float)) => (Unary::Component(0), Scalar::Float),
            ("float", Some(Scalar::Bool | Scalar::Int)) => (Unary::ToFloat, Scalar::Float),
            ("int", Some(Scalar::Float)) => (Unary::ToInt, Scalar::Int),
            ("floor", Some(Scalar::Float)) => (Unary::Floor, Scalar::Int),
            ("ceil", Some(Scalar::Float)) => (Unary::Ceil, Scalar::Int),
            ("round", Some(Scalar::Float)) => (Unary::Round, Scalar::Int),
            ("abs", Some(Scalar::Int)) => (Unary::AbsInt, Scalar::Int),
            ("abs", Some(Scalar::Float)) => (Unary::AbsFloat, Scalar::Float),
            ("sqrt", _) => {
                return compiler
                    .widen(value, Scalar::Float.into())
                    .map(|float| compiler.unary(Unary::Sqrt, Scalar::Float, float));
            }
            ("length", Some(Scalar::Vec2 | Scalar::Vec3)) => (Unary::Length, Scalar::Float),
            ("normalize", Some(vector @ (Scalar::Vec2 | Scalar::Vec3))) => {
                (Unary::Normalize, vector)
            }
            _ => return None,
        };
        Some(compiler.unary(op, result, value))
    }

    fn combine(
        &mut self,
        op: Arithmetic,
        so_far: Typed,
        next: &Ast,
        span: &Range<usize>,
    ) -> Checked<Typed> {
        let next = self.lower(next, None)?;
        self.arithmetic(op, so_far, next, span)
    }

    fn random(&mut self) -> Typed {
        self.rolls += 1;
        self.compiler.emit(Code::Random, Scalar::Float, "random", &[])
    }

    fn fold(&mut self, name: &str, list_ast: &Ast, lambda: Option<(&str, &Ast)>) -> Checked<Typed> {
        let list = self.list(list_ast)?;
        if self.lambdas.len() == limits::LAMBDAS {
            return mistake(
                &list_ast.span,
                format!("loops over lists nest at most {} deep", limits::LAMBDAS),
                "Move the inner one to a derived key.",
            );
        }
        let register = register::FIRST_ITEM + self.lambdas.len() as u8;
        let mut body = self.compiler.register(register, list.ty.item);
        if let Some((item, ast)) = lambda {
            self.lambdas.push((item.to_owned(), body));
            body = self.lower(ast, None)?;
            self.lambdas.pop();
        }
        // Bools are the ints 0 and 1, so "any" is their maximum and "all" their minimum.
        let (op, wants_bools) = match name {
            "min" | "all" => (Arithmetic::Min, name == "all"),
            "max" | "any" => (Arithmetic::Max, name == "any"),
            _ => (Arithmetic::Add, name == "count"),
        };
        let with = if wants_bools {
            body.is(Scalar::Bool).then_some(Binary::Int(op))
        } else {
            body.ty.scalar().and_then(|scalar| op.on(scalar))
        };
        let Some(with) = with else {
            let wanted = if wants_bools { Scalar::Bool } else { Scalar::Float };
            return self.wrong_type(lambda.map_or(list_ast, |(_, ast)| ast), body, wanted.into());
        };
        let code = Code::Fold {
            list: list.code,
            item: list.ty.item,
            register,
            body: body.code,
            with,
            empty: Raw::of(name == "all"),
        };
        let result = if name == "count" { Scalar::Int } else { body.ty.item };
        let each =
            Typed { cost: body.cost.saturating_mul(list.ty.capacity.map_or(1, u64::from)), ..body };
        Ok(self.compiler.emit(code, result, name, &[list, each]))
    }

    fn host_call(
        &mut self,
        query: u32,
        arguments: &[Argument],
        span: &Range<usize>,
    ) -> Checked<Typed> {
        let signature = &self.compiler.schema.queries[query as usize].1;
        let (function, params): (String, Vec<_>) = (
            signature.name.clone(),
            signature.params.iter().map(|param| (param.name.clone(), param.ty)).collect(),
        );
        let usage = || {
            format!(
                "Write {function}({}).",
                params.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
            )
        };
        let mut given = vec![None; params.len()];
        for (position, Argument { name, value }) in arguments.iter().enumerate() {
            let index = name
                .as_ref()
                .map_or(Some(position), |name| params.iter().position(|(known, _)| known == name));
            let Some(index) = index.filter(|&index| given.get(index).is_some_and(Option::is_none))
            else {
                return mistake(
                    &value.span,
                    format!("`{function}` takes no such argument, or has it already"),
                    usage(),
                );
            };
            given[index] = Some(self.expect(value, params[index].1)?);
        }
        let mut args = Vec::new();
        for ((given, default), (param, _)) in
            given.into_iter().zip(&self.compiler.names.query_defaults[query as usize]).zip(&params)
        {
            let Some(arg) = given.or(*default) else {
                return mistake(
                    span,
                    format!("`{function}` needs its argument `{param}`"),
                    usage(),
                );
            };
            args.push(arg);
        }
        Ok(self.query(query, &args))
    }

    pub fn query(&mut self, query: u32, args: &[Typed]) -> Typed {
        let signature = &self.compiler.schema.queries[query as usize].1;
        let (name, returns) = (signature.name.clone(), signature.returns);
        let code =
            Code::Query { query, args: args.iter().map(|arg| arg.code).collect(), site: self.site };
        self.compiler.emit(code, returns, name, args)
    }
}
