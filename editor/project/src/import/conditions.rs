//! The pre- and postconditions that any node may have, and the Skipped status that Wiles lacks.

use wiles_runtime::{Status, Type};

use super::Attempt;
use super::branch::*;
use super::convert::Converter;
use super::dialect::{POSTCONDITIONS, PRECONDITIONS, kind_of};
use super::value::Value;
use super::xml::Element;

/// The result by which a node passes over a child, given the one by which its own parent would.
pub fn skipped_below(node: &Element, own: Status) -> Status {
    match (kind_of(node), own) {
        ("Fallback" | "ReactiveFallback" | "AsyncFallback", _) => Status::Failure,
        ("Inverter", Status::Success) => Status::Failure,
        ("Inverter" | "RetryUntilSuccessful", _) => Status::Success,
        // A skipped child ends a loop, and only a failure does that here.
        ("KeepRunningUntilFailure", _) => Status::Failure,
        _ if node.children.len() == 1 && !kind_of(node).contains("Sequence") => own,
        _ => Status::Success,
    }
}

pub struct Conditions {
    before: [Option<Value>; 4],
    after: [Vec<Assignment>; 4],
}

impl Converter<'_> {
    /// Reports that a result stands in for Skipped, and returns it.
    pub fn skip(&mut self, node: &Element, result: Status) -> Status {
        let (kind, verb) =
            (kind_of(node), if result == Status::Success { "succeeds" } else { "fails" });
        self.approximate(
            kind,
            format!("Wiles has no Skipped status, so `{kind}` {verb} when it is skipped"),
        );
        result
    }

    /// The error names the attribute at fault.
    pub fn conditions(&mut self, node: &Element) -> Result<Conditions, (&'static str, String)> {
        fn each<T: Default>(
            node: &Element,
            names: [&'static str; 4],
            mut read: impl FnMut(&str) -> Attempt<T>,
        ) -> Result<[T; 4], (&'static str, String)> {
            let [a, b, c, d] = names.map(|name| {
                node.get(name).map_or(Ok(T::default()), &mut read).map_err(|why| (name, why))
            });
            Ok([a?, b?, c?, d?])
        }
        Ok(Conditions {
            before: each(node, PRECONDITIONS, |code| self.test(code).map(Some))?,
            after: each(node, POSTCONDITIONS, |code| self.assignments(code))?,
        })
    }

    /// The scripts also follow a result that a precondition gives, but not a skip.
    pub fn guarded(
        &mut self,
        node: &Element,
        conditions: Conditions,
        skipped: Status,
        mut branch: Branch,
    ) -> Branch {
        let [failure_if, success_if, skip_if, only_when] = conditions.before;
        let [on_success, on_failure, on_halted, always] = conditions.after;
        let [on_success, on_failure] =
            [on_success, on_failure].map(|it| [it, always.clone()].concat());
        if !on_halted.is_empty() {
            let running = self.blank_helper(
                "running",
                Type::Bool,
                "For `_onHalted`: true until its node finishes.",
            );
            branch = on_abort(branch, &on_halted, &running);
        }
        branch = after(branch, &on_success, &on_failure);
        if let Some(test) = only_when {
            branch = only_while(&test, self.skip(node, skipped), branch);
        }
        if let Some(test) = skip_if {
            branch = only_if(&test.negated(), self.skip(node, skipped), branch);
        }
        if let Some(test) = success_if {
            branch = selector([after(condition(&test), &on_success, &[]), branch]);
        }
        if let Some(test) = failure_if {
            branch = sequence([after(condition(&test.negated()), &[], &on_failure), branch]);
        }
        branch
    }
}
