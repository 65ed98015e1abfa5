//! BehaviorTree.CPP's own nodes.

use std::mem::take;

use wiles_runtime::tooling::{Expr, NodeKind, SetOp, quote_name};
use wiles_runtime::{Status, Type};

use super::Attempt;
use super::branch::*;
use super::convert::Converter;
use super::dialect::{Version, built_in, flag, kind_of, pointer, ports_of};
use super::keys::Access;
use super::kinds::{Kinds, LIST_CAPACITY};
use super::value::Value;
use super::xml::Element;

/// Stands for "no timeout": some thirty years.
const NEVER_SECS: f64 = 1e9;

/// A node being converted. Its children are taken only once nothing more can fail.
pub struct Subject<'a> {
    pub node: &'a Element,
    pub children: Vec<Branch>,
    /// The result that its parent would pass over.
    pub skipped: Status,
}

impl Subject<'_> {
    pub fn child(&mut self) -> Branch {
        steps(take(&mut self.children))
    }

    pub fn under(&mut self, kind: NodeKind) -> Branch {
        Branch::new(kind, take(&mut self.children))
    }

    pub fn text(&self, port: &str) -> Attempt<&str> {
        self.node.get(port).ok_or_else(|| format!("it lacks `{port}`"))
    }

    pub fn flag(&self, port: &str, default: bool) -> Attempt<bool> {
        let read =
            |text| flag(text).ok_or_else(|| format!("its `{port}` is neither `true` nor `false`"));
        self.node.get(port).map_or(Ok(default), read)
    }

    /// A key's name, which may come with or without braces.
    fn key_name(&self, port: &'static str) -> Attempt<&str> {
        self.text(port).map(|text| pointer(port, text).unwrap_or(text))
    }

    fn script(&self, port: &'static str) -> Attempt<&str> {
        let code = self.text(port)?;
        pointer(port, code).map_or(Ok(code), |_| Err("its script is read from a key".to_owned()))
    }
}

impl<'a> Converter<'a> {
    pub fn built_in(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        let kind = kind_of(it.node);
        self.check_form(it, kind)?;
        let expanded = match kind {
            "Sequence" => return Ok(sequence(take(&mut it.children))),
            "Fallback" => return Ok(selector(take(&mut it.children))),
            "ReactiveSequence" => return Ok(reactive_sequence(take(&mut it.children))),
            "ReactiveFallback" => return Ok(reactive_selector(take(&mut it.children))),
            "Parallel" => return self.parallel(it),
            "Inverter" => return Ok(it.under(NodeKind::Invert {})),
            "ForceSuccess" => return Ok(it.under(NodeKind::ForceSuccess {})),
            "ForceFailure" => return Ok(it.under(NodeKind::ForceFailure {})),
            "Repeat" => {
                return self
                    .times(it, "num_cycles")
                    .map(|times| it.under(NodeKind::Repeat { times }));
            }
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                return self
                    .times(it, "num_attempts")
                    .map(|times| it.under(NodeKind::Retry { times }));
            }
            "Timeout" => return self.timeout(it),
            "Sleep" => return Ok(wait(self.secs(it, "msec")?.expr())),
            "Script" => return Ok(steps(sets(&self.assignments(it.script("code")?)?))),
            "ScriptCondition" => return Ok(condition(&self.test(it.script("code")?)?)),
            "SetBlackboard" => return self.set_blackboard(it),
            "UnsetBlackboard" => {
                let key = self.key(it.key_name("key")?, Access::Write);
                self.approximate(
                    kind,
                    "a key always has a value, so `UnsetBlackboard` gives it its first one again",
                );
                return Ok(set(&key, Value::zero(&key.ty)));
            }
            "AlwaysSuccess" | "AlwaysFailure" => condition(&Value::flag(kind == "AlwaysSuccess")),
            "AsyncSequence" | "AsyncFallback" => {
                self.approximate(
                    kind,
                    format!(
                        "`{kind}` no longer pauses for a tick after a child that finishes at once"
                    ),
                );
                let children = take(&mut it.children);
                if kind == "AsyncSequence" { sequence(children) } else { selector(children) }
            }
            "SequenceWithMemory" | "SequenceStar" => self.memory_sequence(it),
            "ParallelAll" => self.parallel_all(it)?,
            "IfThenElse" | "WhileDoElse" => self.two_ways(it),
            "TryCatch" => self.try_catch(it)?,
            "KeepRunningUntilFailure" => Branch::new(
                NodeKind::Repeat { times: Expr::default() },
                [sequence([it.child(), next_tick()])],
            ),
            "Delay" => sequence([wait(self.secs(it, "delay_msec")?.expr()), it.child()]),
            "RunOnce" => self.run_once(it)?,
            "Precondition" => {
                let test = self.test(it.script("if")?)?;
                only_if(&test, self.status(it, "else", Status::Failure)?, it.child())
            }
            _ if kind.starts_with("Switch") => self.switch(it)?,
            _ if kind.starts_with("Loop") => self.each_of_queue(it, named_type(kind))?,
            _ if kind.starts_with("BlackboardCheck") => {
                let [a, b] =
                    ["value_A", "value_B"].map(|port| self.input(it, port, &named_type(kind)));
                only_while(
                    &a?.infix("==", &b?),
                    self.status(it, "return_on_mismatch", Status::Failure)?,
                    it.child(),
                )
            }
            _ => return Err("Wiles has no node that does the same".to_owned()),
        };
        Ok(expanded.captioned(kind))
    }

    fn check_form(&mut self, it: &Subject<'a>, kind: &str) -> Attempt<()> {
        let (least, most, ports) = built_in(kind).unwrap_or_default();
        let count = it.children.len();
        if !(least..=most).contains(&count) {
            let (word, bound) = if count < least { ("least", least) } else { ("most", most) };
            let noun = if bound == 1 { "child" } else { "children" };
            return Err(format!("it takes at {word} {bound} {noun}, and has {count}"));
        }
        for (name, value) in
            ports_of(it.node).filter(|(name, value)| !ports.contains(name) && !value.is_empty())
        {
            self.approximate(
                kind,
                format!("`{kind}` has no port `{name}`, so `{name}=\"{value}\"` is left out"),
            );
        }
        Ok(())
    }

    pub fn input(&mut self, it: &Subject<'a>, port: &str, ty: &Type) -> Attempt<Value> {
        let text = it.text(port)?;
        let Some(name) = pointer(port, text) else { return Value::literal(text, ty) };
        let key = self.key(name, Access::Read);
        let wanted =
            self.types.fresh(if *ty == Type::Float { Kinds::NUMBER } else { Kinds::of(ty) });
        key.var.inspect(|&var| self.types.link(var, wanted, false));
        self.converted(key, ty)
    }

    fn status(&mut self, it: &Subject<'a>, port: &str, default: Status) -> Attempt<Status> {
        match it.node.get(port).map(str::trim) {
            None => Ok(default),
            Some("SUCCESS") => Ok(Status::Success),
            Some("FAILURE") => Ok(Status::Failure),
            Some("RUNNING") => Ok(Status::Running),
            Some("SKIPPED") => Ok(self.skip(it.node, it.skipped)),
            Some(other) => Err(format!("its `{port}` is `{other}`, which is not a status")),
        }
    }

    fn secs(&mut self, it: &Subject<'a>, port: &str) -> Attempt<Value> {
        let msec = self.input(it, port, &Type::Float)?;
        Ok(match msec.text.parse::<f64>().ok().filter(|_| msec.var.is_none()) {
            Some(msec) if msec < 0.0 => return Err(format!("its `{port}` is negative")),
            Some(msec) => Value::float(msec / 1000.0),
            None => msec.infix("/", &Value::float(1000.0)),
        })
    }

    /// A time of 0 means that there is no limit.
    fn timeout(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        let secs = self.secs(it, "msec")?;
        let secs = match secs.text.parse::<f64>() {
            Ok(0.0) => return Ok(sequence([it.child()]).captioned("Timeout of 0: no limit")),
            Ok(_) => secs,
            Err(_) => {
                Value::choice(&secs.infix(">", &Value::int(0)), &secs, &Value::float(NEVER_SECS))
            }
        };
        Ok(it.under(NodeKind::Timeout { secs: secs.expr() }))
    }

    /// A count of -1 means for ever.
    fn times(&mut self, it: &Subject<'a>, port: &str) -> Attempt<Expr> {
        let times = self.input(it, port, &Type::Int)?;
        if self.tree.version == Version::Three {
            let kind = kind_of(it.node);
            self.approximate(
                kind,
                format!(
                    "`{kind}` starts one attempt a tick, where version 3 may run them all in one"
                ),
            );
        }
        Ok(match times.as_int() {
            Some(-1) => Expr::default(),
            Some(_) => times.expr(),
            None => {
                Value::choice(&times.infix("==", &Value::int(-1)), &Value::int(i32::MAX), &times)
                    .expr()
            }
        })
    }

    fn set_blackboard(&mut self, it: &Subject<'a>) -> Attempt<Branch> {
        let name = it.key_name("output_key")?;
        let text = it.node.attributes.get("value").ok_or("it lacks `value`")?;
        if let Some(source) = pointer("value", text) {
            let value = self.key(source, Access::Read);
            return Ok(self.assignment(name, value)?.effect().into());
        }
        let key = self.key(name, Access::Write);
        Ok(set(&key, self.literal_like(&key, text)?))
    }

    /// A literal of the same type as a key.
    pub fn literal_like(&mut self, key: &Value, text: &str) -> Attempt<Value> {
        match key.var {
            Some(var) => self.pass(text, var, Access::Read),
            None => Value::literal(text, &key.ty),
        }
    }

    fn run_once(&mut self, it: &mut Subject<'a>) -> Attempt<Branch> {
        let then_skips = it.flag("then_skip", true)?;
        let result = self.blank_helper(
            "ran",
            Type::Int,
            "RunOnce: 0 before it has run, 1 after a success, 2 after a failure.",
        );
        let is = |number: i32| result.infix("==", &Value::int(number));
        let note = |number: i32| [Assignment { key: result.clone(), value: Value::int(number) }];
        let noted = after(it.child(), &note(1), &note(2));
        Ok(match then_skips {
            true => only_if(&is(0), self.skip(it.node, it.skipped), noted),
            false => selector([condition(&is(1)), sequence([condition(&is(0)), noted])]),
        })
    }

    fn each_of_queue(&mut self, it: &mut Subject<'a>, item_type: Type) -> Attempt<Branch> {
        let queue = self.input(it, "queue", &Type::list(item_type.clone(), LIST_CAPACITY))?;
        let item = self.unused_name("item".to_owned());
        let output = it
            .key_name("value")
            .ok()
            .map(|name| self.assignment(name, Value::new(quote_name(&item), item_type)));
        let output: Vec<_> = output.transpose()?.into_iter().collect();
        let at_end = match self.status(it, "if_empty", Status::Success)? {
            Status::Running => return Err("its `if_empty` is `RUNNING`".to_owned()),
            status => (status == Status::Failure).then(|| condition(&Value::flag(false))),
        };
        let emptied = pointer("queue", it.text("queue")?).map(|name| {
            let kind = kind_of(it.node);
            self.approximate(kind, format!("`{kind}` empties its list of up to {LIST_CAPACITY} at the end, and not item by item"));
            let key = self.key(name, Access::Write).expr();
            NodeKind::Set { key, op: SetOp::Clear, value: Expr::default() }.into()
        });
        let round = sequence(sets(&output).chain([it.child(), next_tick()]));
        let each = Branch::new(NodeKind::ForEach { list: queue.expr(), item }, [round]);
        Ok(steps([each].into_iter().chain(emptied).chain(at_end)))
    }
}

/// By the end of a name such as `LoopDouble`.
fn named_type(name: &str) -> Type {
    match name.trim_start_matches("Loop").trim_start_matches("BlackboardCheck") {
        "Int" => Type::Int,
        "Bool" => Type::Bool,
        "Double" => Type::Float,
        _ => Type::Text,
    }
}
