//! The built-in nodes with several children that take more than one of Wiles's nodes, or some arithmetic.

use std::mem::take;

use wiles_runtime::Type;
use wiles_runtime::tooling::{Expr, NodeKind};

use super::Attempt;
use super::branch::*;
use super::built_in::Subject;
use super::convert::Converter;
use super::dialect::{kind_of, pointer};
use super::keys::Access;
use super::value::Value;

impl<'a> Converter<'a> {
    pub fn parallel(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        let succeed_at =
            self.threshold(it, &["success_count", "success_threshold", "threshold"])?;
        let mut fail_at = self.threshold(it, &["failure_count", "failure_threshold"])?;
        // With the oldest spelling it fails only once success is out of reach.
        if it.node.get("threshold").is_some() {
            fail_at.get_or_insert(Value::int(it.children.len()));
        }
        let [succeed_at, fail_at] =
            [succeed_at, fail_at].map(|it| it.map(|it| it.expr()).unwrap_or_default());
        Ok(it.under(NodeKind::Parallel { succeed_at, fail_at }))
    }

    /// A negative number counts back from all the children, which is -1.
    fn threshold(&mut self, it: &Subject<'a>, spellings: &[&str]) -> Attempt<Option<Value>> {
        let Some(port) = spellings.iter().find(|port| it.node.get(port).is_some()) else {
            return Ok(None);
        };
        let (given, beyond) = (self.input(it, port, &Type::Int)?, it.children.len() as i32 + 1);
        Ok(Some(match given.as_int() {
            Some(number @ ..0) => Value::int((beyond + number).max(0)),
            Some(_) => given,
            None => Value::choice(
                &given.infix("<", &Value::int(0)),
                &Value::int(beyond).infix("+", &given),
                &given,
            ),
        }))
    }

    pub fn parallel_all(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        let too_many = self.threshold(it, &["max_failures"])?.unwrap_or(Value::int(1));
        let failures =
            self.blank_helper("failures", Type::Int, "ParallelAll: how many children have failed.");
        let counted =
            |child| selector([child, set(&failures, failures.infix("+", &Value::int(1)))]);
        let all = NodeKind::Parallel { succeed_at: Expr::default(), fail_at: Expr::default() };
        Ok(sequence([
            set(&failures, Value::int(0)),
            Branch::new(all, take(&mut it.children).into_iter().map(counted)),
            condition(&failures.infix("<", &too_many)),
        ]))
    }

    /// After a failure it starts again at the child that failed. Only version 3's forgets when it is halted.
    pub fn memory_sequence(&mut self, it: &mut Subject<'a>) -> Branch {
        let kind = kind_of(it.node);
        let step = self.blank_helper(
            "step",
            Type::Int,
            &format!("{kind}: the child to go on with, from 0."),
        );
        let go_to = |index: usize| [Assignment { key: step.clone(), value: Value::int(index) }];
        let (last, restart) = (it.children.len() - 1, go_to(0));
        let remembered = take(&mut it.children).into_iter().enumerate().map(|(index, child)| {
            let child = if index == 0 { child } else { scope(&go_to(index), &[], child) };
            let is_done = condition(&step.infix(">", &Value::int(index)));
            if index == last { child } else { selector([is_done, child]) }
        });
        let whole = sequence(remembered.chain(sets(&restart)));
        if kind == "SequenceStar" {
            let running =
                self.blank_helper("running", Type::Bool, "SequenceStar: true until it finishes.");
            return on_abort(whole, &restart, &running);
        }
        if last > 0 {
            self.approximate(
                kind,
                format!("`{kind}` no longer pauses for a tick after a child that finishes at once"),
            );
        }
        whole
    }

    /// IfThenElse asks once, and WhileDoElse on every tick.
    pub fn two_ways(&mut self, it: &mut Subject<'a>) -> Branch {
        let kind = kind_of(it.node);
        let mut ways = take(&mut it.children);
        let question = ways.remove(0);
        let plain_test = match &question.node.kind {
            NodeKind::Condition { test } => Some(Value::new(test.as_str(), Type::Bool)),
            _ => None,
        };
        let join = |both: [Branch; 2]| match kind {
            "IfThenElse" => sequence(both),
            _ => reactive_sequence(both),
        };
        if kind == "WhileDoElse" && plain_test.is_none() {
            self.approximate(kind, "if the first child of `WhileDoElse` takes time, the running branch is aborted and not left waiting");
        }
        if ways.len() == 1 {
            return join([question, steps(ways)]);
        }
        let answer = self.blank_helper(
            "answer",
            Type::Bool,
            &format!("{kind}: whether its first child succeeded."),
        );
        let note = |flag| set(&answer, Value::flag(flag));
        let asked = selector([sequence([question, note(true)]), note(false)]);
        join([asked, one_of([answer.clone(), answer.negated()].into_iter().zip(ways))])
    }

    /// The last child runs if one of the others fails, and the whole then fails.
    pub fn try_catch(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        if it.flag("catch_on_halt", false)? {
            self.approximate("TryCatch", "`TryCatch` does not run its last child when it is aborted, despite `catch_on_halt`");
        }
        let catch = it.children.split_off(it.children.len() - 1);
        Ok(selector([it.child(), failing(steps(catch))]))
    }

    /// The case is noted first, so that a child which changes the variable and fails does not start another.
    pub fn switch(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        let text = it.text("variable")?;
        let variable =
            pointer("variable", text).map_or(Value::quoted(text), |it| self.key(it, Access::Read));
        let default = it.children.len();
        let mut choice = Value::int(default);
        for number in (1..default).rev() {
            let port = format!("case_{number}");
            let Some(text) = it.node.get(&port) else { continue };
            let case = match pointer(&port, text) {
                Some(key) => self.key(key, Access::Read),
                None => self.literal_like(&variable, text)?,
            };
            let matches = match case.var {
                Some(_) => self.comparison(variable.clone(), "==", case)?,
                None if matches!(case.ty, Type::List(..)) => {
                    return Err("its variable is a list".to_owned());
                }
                None => variable.infix("==", &case),
            };
            choice = Value::choice(&matches, &Value::int(number), &choice);
        }
        let case = self.blank_helper(
            "case",
            Type::Int,
            "Switch: the child to run, from 1. The last is the default.",
        );
        let tests = (1..).map(|number: usize| case.infix("==", &Value::int(number)));
        Ok(reactive_sequence([set(&case, choice), one_of(tests.zip(take(&mut it.children)))]))
    }
}
