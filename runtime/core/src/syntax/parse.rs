//! Builds the syntax tree of an expression by precedence climbing.

use std::ops::Range;

use super::lex::{Token, TokenKind, lex, unquote, unquote_name};
use super::{Checked, mistake};
use crate::limits;

#[derive(Debug)]
pub struct Ast {
    pub form: Form,
    pub span: Range<usize>,
    depth: u32,
}

#[derive(Debug)]
pub enum Form {
    Int(i64),
    Float(f32),
    Text(String),
    Name(String),
    List(Vec<Ast>),
    Member(Box<Ast>, String),
    Index(Box<Ast>, Box<Ast>),
    Call(String, Vec<Argument>),
    Lambda(String, Box<Ast>),
    Prefix(&'static str, Box<Ast>),
    Infix(&'static str, Box<Ast>, Box<Ast>),
    Choice(Box<[Ast; 3]>),
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Ast,
}

/// From the loosest binding to the tightest.
const INFIX: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

pub fn parse(text: &str) -> Checked<Ast> {
    if text.len() > limits::EXPRESSION_BYTES {
        return mistake(
            &(0..0),
            "the expression is longer than the limit of 1 MiB",
            "Split it up.",
        );
    }
    let mut parser = Parser { text, tokens: lex(text), next: 0, nesting: 0 };
    let ast = parser.expression()?;
    if parser.next < parser.tokens.len() { parser.unexpected("an operator") } else { Ok(ast) }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<(TokenKind, &'a str)> {
        self.tokens.get(self.next + ahead).map(|token| (token.kind, &self.text[token.span.clone()]))
    }

    fn span(&self) -> Range<usize> {
        self.tokens
            .get(self.next)
            .map_or(self.text.len()..self.text.len(), |token| token.span.clone())
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.peek(0) == Some((TokenKind::Symbol, symbol));
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &str) -> Checked<()> {
        if self.eat(symbol) { Ok(()) } else { self.unexpected(&format!("`{symbol}`")) }
    }

    fn unexpected<T>(&self, wanted: &str) -> Checked<T> {
        let Some((_, found)) = self.peek(0) else {
            return mistake(
                &self.span(),
                format!("the expression ends where {wanted} should be"),
                "Finish it.",
            );
        };
        let remedy = match found {
            "=" => "Compare with `==`; assign with a Set node.",
            "&" | "and" | "AND" => "Write `&&` for \"and\".",
            "|" | "or" | "OR" => "Write `||` for \"or\".",
            "," => "Write decimals with a point, and a vector as `vec2(x, y)`.",
            "." => "Write a digit before the point, as in `0.5`.",
            _ if found.starts_with(['\'', '"', '`'])
                && found.len() == self.text.len() - self.span().start =>
            {
                "Check that each quote is closed."
            }
            _ => "Look for a missing operator or bracket.",
        };
        let found: String = found.chars().take(40).collect();
        mistake(&self.span(), format!("found `{found}` where {wanted} should be"), remedy)
    }

    /// Wraps up what was parsed since `start`. Depth is bounded here, so nothing later can overflow the stack.
    fn finish(&self, start: usize, form: Form) -> Checked<Ast> {
        let below = match &form {
            Form::Int(_) | Form::Float(_) | Form::Text(_) | Form::Name(_) => 0,
            Form::Member(inner, _) | Form::Lambda(_, inner) | Form::Prefix(_, inner) => inner.depth,
            Form::Index(left, right) | Form::Infix(_, left, right) => left.depth.max(right.depth),
            Form::List(items) => items.iter().map(|item| item.depth).max().unwrap_or(0),
            Form::Choice(parts) => parts.iter().map(|part| part.depth).max().unwrap_or(0),
            Form::Call(_, arguments) => {
                arguments.iter().map(|argument| argument.value.depth).max().unwrap_or(0)
            }
        };
        let span = start..self.tokens[self.next - 1].span.end;
        if below >= limits::EXPRESSION_DEPTH {
            let message =
                format!("the expression chains more than {} operators", limits::EXPRESSION_DEPTH);
            return mistake(&span, message, "Move part of it to a derived key.");
        }
        Ok(Ast { form, span, depth: below + 1 })
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Checked<Ast>) -> Checked<Ast> {
        if self.nesting == limits::EXPRESSION_NESTING {
            let message =
                format!("the expression nests more than {} deep", limits::EXPRESSION_NESTING);
            return mistake(&self.span(), message, "Move part of it to a derived key.");
        }
        self.nesting += 1;
        let ast = parse(self);
        self.nesting -= 1;
        ast
    }

    fn expression(&mut self) -> Checked<Ast> {
        let start = self.span().start;
        if let Some(item) = self.name_before("=>") {
            let body = self.nested(Self::expression)?;
            return self.finish(start, Form::Lambda(item, body.into()));
        }
        let test = self.infix(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::expression)?;
        self.finish(start, Form::Choice(Box::new([test, then, otherwise])))
    }

    fn infix(&mut self, loosest: usize) -> Checked<Ast> {
        let start = self.span().start;
        let mut left = self.prefix()?;
        loop {
            let mut operators = (loosest..INFIX.len())
                .flat_map(|level| INFIX[level].iter().map(move |op| (level, *op)));
            let Some((level, operator)) = operators.find(|(_, operator)| self.eat(operator)) else {
                return Ok(left);
            };
            let right = self.infix(level + 1)?;
            left = self.finish(start, Form::Infix(operator, left.into(), right.into()))?;
        }
    }

    fn prefix(&mut self) -> Checked<Ast> {
        let start = self.span().start;
        let Some(operator) = ["-", "!"].into_iter().find(|operator| self.eat(operator)) else {
            return self.postfix();
        };
        let operand = self.nested(Self::prefix)?;
        // Folded here because the smallest int has no positive twin.
        match (operator, &operand.form) {
            ("-", &Form::Int(int)) => self.finish(start, Form::Int(-int)),
            _ => self.finish(start, Form::Prefix(operator, operand.into())),
        }
    }

    fn postfix(&mut self) -> Checked<Ast> {
        let start = self.span().start;
        let mut ast = self.atom()?;
        loop {
            let form = if self.eat(".") {
                let Some((TokenKind::Name, name)) = self.peek(0) else {
                    return self.unexpected("a name");
                };
                self.next += 1;
                Form::Member(ast.into(), unquote_name(name))
            } else if self.eat("[") {
                let index = self.nested(Self::expression)?;
                self.expect("]")?;
                Form::Index(ast.into(), index.into())
            } else {
                return Ok(ast);
            };
            ast = self.finish(start, form)?;
        }
    }

    fn atom(&mut self) -> Checked<Ast> {
        let span = self.span();
        if self.eat("(") {
            let inner = self.nested(Self::expression)?;
            return self.expect(")").map(|()| inner);
        }
        let form = if self.eat("[") {
            Form::List(self.separated("]", |parser| parser.nested(Self::expression))?)
        } else if let Some(name) = self.name_before("(") {
            Form::Call(name, self.separated(")", Self::argument)?)
        } else {
            let form = match self.peek(0) {
                Some((TokenKind::Name, name)) => Form::Name(unquote_name(name)),
                Some((TokenKind::Text, text)) => Form::Text(unquote(text)),
                Some((TokenKind::Number, digits)) => {
                    match (digits.parse(), digits.parse::<f32>()) {
                        (Ok(int), _) => Form::Int(int),
                        (_, Ok(float)) if float.is_finite() => Form::Float(float),
                        _ => {
                            return mistake(
                                &span,
                                format!("`{digits}` is not a usable number"),
                                "Write it like `2.5`, with no unit.",
                            );
                        }
                    }
                }
                _ => return self.unexpected("a value"),
            };
            self.next += 1;
            form
        };
        self.finish(span.start, form)
    }

    fn argument(&mut self) -> Checked<Argument> {
        Ok(Argument { name: self.name_before(":"), value: self.nested(Self::expression)? })
    }

    /// Takes a name and the symbol after it, if both are next.
    fn name_before(&mut self, symbol: &str) -> Option<String> {
        let (TokenKind::Name, name) = self.peek(0)? else { return None };
        (self.peek(1)? == (TokenKind::Symbol, symbol)).then(|| {
            self.next += 2;
            unquote_name(name)
        })
    }

    fn separated<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }
}
