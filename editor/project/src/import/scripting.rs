//! Turns scripts into expressions and assignments.

use wiles_runtime::Type;

use super::Attempt;
use super::branch::Assignment;
use super::convert::Converter;
use super::keys::Access;
use super::kinds::Kinds;
use super::script::{Statement, Term, parse};
use super::value::Value;

/// A chain of comparisons repeats its middle terms, so nested ones would multiply.
const LONGEST_COMPARISON_BYTES: usize = 10_000;

impl Converter<'_> {
    pub fn test(&mut self, code: &str) -> Attempt<Value> {
        match &parse(code)?[..] {
            [Statement { target: None, value }] => self.truth(value),
            _ => Err("its test is not one expression without assignments".to_owned()),
        }
    }

    /// A statement that assigns nothing does nothing.
    pub fn assignments(&mut self, code: &str) -> Attempt<Vec<Assignment>> {
        let mut all = Vec::new();
        for Statement { target, value } in parse(code)? {
            let Some((key, operator)) = target else { continue };
            let value = match operator {
                ":=" | "=" => value,
                _ => Term::Infix(&operator[..1], [Term::Key(key), value].into()),
            };
            let value = self.term(&value)?;
            all.push(self.assignment(key, value)?);
        }
        Ok(all)
    }

    pub fn assignment(&mut self, key: &str, value: Value) -> Attempt<Assignment> {
        let key = self.key(key, Access::Write);
        match (key.var, value.var, &value.ty) {
            (Some(var), None, Type::Float) => self.types.narrow(var, Kinds::FLOAT),
            _ => self.relate(&key, &value),
        }
        Ok(Assignment { value: self.converted(value, &key.ty)?, key })
    }

    pub fn comparison(&mut self, left: Value, operator: &str, right: Value) -> Attempt<Value> {
        let [left, right] = match operator {
            "==" | "!=" => self.of_one_type(left, right)?,
            _ => [self.number(left)?, self.number(right)?],
        };
        if matches!(left.ty, Type::List(..)) {
            return Err(format!("the list `{}` cannot be compared", left.text));
        }
        Ok(left.infix(operator, &right))
    }

    fn term(&mut self, term: &Term<'_>) -> Attempt<Value> {
        Ok(match term {
            &Term::Bool(flag) => Value::flag(flag),
            &Term::Int(number) => Value::int(number),
            &Term::Float(number) => Value::float(number),
            Term::Text(text) => Value::quoted(text),
            Term::Key(name) => self.key(name, Access::Read),
            Term::Prefix("!", operand) => self.truth(operand)?.negated(),
            Term::Prefix("-", operand) => {
                self.term(operand).and_then(|it| self.number(it))?.prefixed("-")
            }
            Term::Prefix(operator, _) => return Err(lacking(operator)),
            Term::Infix(operator, operands) => {
                let (left, right) = (self.term(&operands[0])?, self.term(&operands[1])?);
                self.infix(left, operator, right)?
            }
            Term::Comparison(first, others) => self.chain(first, others)?,
            Term::Choice(parts) => {
                let test = self.truth(&parts[0])?;
                let (then, otherwise) = (self.term(&parts[1])?, self.term(&parts[2])?);
                let [then, otherwise] = self.of_one_type(then, otherwise)?;
                // It has the type of either branch, so a key in one can speak for it.
                let mut choice = Value::choice(&test, &then, &otherwise);
                choice.var = then.var.or(otherwise.var).filter(|_| choice.ty != Type::Float);
                choice
            }
        })
    }

    fn infix(&mut self, left: Value, operator: &str, right: Value) -> Attempt<Value> {
        let are_bools =
            !self.types.is_solved() || (left.ty == Type::Bool && right.ty == Type::Bool);
        let logical = match operator {
            "&&" | "||" => operator,
            "&" if are_bools => "&&",
            "|" if are_bools => "||",
            "^" if are_bools => "!=",
            "+" | "-" | "*" | "/" => {
                let (mut left, right) = (self.number(left)?, self.number(right)?);
                // A script divides whole numbers exactly.
                if operator == "/" && left.ty == Type::Int && right.ty == Type::Int {
                    left = Value::new(format!("float({})", left.text), Type::Float);
                }
                return Ok(left.infix(operator, &right));
            }
            _ => return Err(lacking(operator)),
        };
        Ok(self.as_truth(left)?.infix(logical, &self.as_truth(right)?))
    }

    fn chain(&mut self, first: &Term<'_>, others: &[(&str, Term<'_>)]) -> Attempt<Value> {
        let (mut left, mut all) = (self.term(first)?, None::<Value>);
        for (operator, right) in others {
            let right = self.term(right)?;
            let pair =
                self.comparison(std::mem::replace(&mut left, right.clone()), operator, right)?;
            all = Some(all.map_or(pair.clone(), |all| all.infix("&&", &pair)));
        }
        let all = all.filter(|it| it.text.len() <= LONGEST_COMPARISON_BYTES);
        all.ok_or_else(|| "a comparison in its script is too long".to_owned())
    }

    fn truth(&mut self, term: &Term<'_>) -> Attempt<Value> {
        let value = self.term(term)?;
        self.as_truth(value)
    }

    fn as_truth(&mut self, value: Value) -> Attempt<Value> {
        value.var.inspect(|&var| self.types.narrow(var, Kinds::TESTABLE));
        self.converted(value, &Type::Bool)
    }

    fn number(&mut self, value: Value) -> Attempt<Value> {
        value.var.inspect(|&var| self.types.narrow(var, Kinds::NUMBER));
        self.converted(value, &Type::Float)
    }

    fn of_one_type(&mut self, a: Value, b: Value) -> Attempt<[Value; 2]> {
        self.relate(&a, &b);
        let ty = if a.is_number() || b.is_number() { Type::Float } else { a.ty.clone() };
        if !self.types.is_solved() {
            return Ok([a, b]);
        }
        Ok([a.converted(&ty)?, b.converted(&ty)?])
    }

    /// Notes that two values should be of one type.
    fn relate(&mut self, a: &Value, b: &Value) {
        let like = |value: &Value| match value.ty {
            Type::Bool => Kinds::TESTABLE,
            Type::Int | Type::Float => Kinds::NUMBER,
            _ => Kinds::of(&value.ty),
        };
        match (a.var, b.var) {
            (Some(a), Some(b)) => self.types.link(a, b, false),
            (Some(var), None) => self.types.narrow(var, like(b)),
            (None, Some(var)) => self.types.narrow(var, like(a)),
            (None, None) => {}
        }
    }
}

fn lacking(operator: &str) -> String {
    format!("Wiles's expressions have no `{operator}`")
}
