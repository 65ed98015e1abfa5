//! The uses of a symbol in a designer's test.

use std::collections::BTreeMap;

use serde_json::Value as Literal;
use wiles_runtime::Type;
use wiles_runtime::tooling::{Asset, Expr};

use super::Symbol;
use super::scope::{Scope, enum_in, full_name};
use super::usages::Finder;
use super::walk::{Callee, Site};
use crate::Script;
use crate::testing::{Claim, Expectation, Test, labels};

fn site(field: &str) -> Site<'_> {
    Site { item: None, field, bound: &[] }
}

/// The asset whose own key of this name a test sees: that of the outermost call.
pub fn holder_of<'a>(reach: &[(&'a str, &'a Asset)], key: &str) -> Option<(&'a str, &'a Asset)> {
    let holds = |asset: &Asset| asset.keys().iter().any(|it| full_name(it) == key);
    reach.iter().copied().find(|(_, asset)| holds(asset))
}

impl Finder<'_> {
    /// `reach` has the assets that the test runs.
    pub(super) fn test(&mut self, test: &mut Test, reach: &[(&str, &Asset)]) {
        self.args(site("params"), test.overrides_mut(), &Callee::Everything);
        test.script.iter_mut().for_each(|script| self.script(script));
        for expectation in &mut test.expect {
            if let Expectation::Events(events) = expectation {
                events.iter_mut().for_each(|event| self.action_event(event));
            }
            match expectation.claim_mut() {
                Some((_, Claim::Holds(text))) => {
                    let mut expr = Expr::from(text.as_str());
                    self.expr(site("expect"), &mut expr, Some(&Type::Bool));
                    *text = expr.0;
                }
                Some((_, Claim::Event(event))) => self.action_event(event),
                Some((_, Claim::Doing(name))) => {
                    if let Symbol::Action(action) = self.symbol
                        && !reach.iter().any(|it| labels(it.0, it.1).any(|it| it.1 == action))
                    {
                        self.name("expect", name, action);
                    }
                }
                Some((_, Claim::Status(_))) | None => {}
            }
        }
    }

    fn script(&mut self, script: &mut Script) {
        self.enum_literals(script);
        match self.symbol {
            Symbol::Action(name) => self.map_key("actions", &mut script.actions, name),
            Symbol::Function(name) => {
                self.map_key("conditions", &mut script.conditions, name);
                self.map_key("functions", &mut script.functions, name);
            }
            Symbol::Event(name) => {
                script.send.iter_mut().for_each(|sent| self.name("send", &mut sent.event, name));
            }
            Symbol::Variable { owner, name } if self.is_visible(owner, name) => {
                let board = &name[..name.rfind('.').map_or(0, |dot| dot + 1)];
                for write in script.set.iter_mut().filter(|write| write.key == *name) {
                    self.hit(site("set"), name);
                    write.key = format!("{board}{}", self.new_name);
                }
            }
            Symbol::Variable { owner, name } if self.scope.documents.asset(owner).is_none() => {
                self.map_key("functions", &mut script.functions, name);
            }
            _ => {}
        }
    }

    fn enum_literals(&mut self, script: &mut Script) {
        let scope: &Scope<'_> = self.scope;
        for write in &mut script.set {
            self.literal("set", &mut write.value, scope.variable(&write.key));
        }
        for sent in &mut script.send {
            let declared = scope.events().find(|event| event.name == sent.event);
            let ty = declared.and_then(|event| event.payload.as_ref());
            sent.payload.iter_mut().for_each(|payload| self.literal("send", payload, ty));
        }
        for (name, answer) in &mut script.functions {
            let property = || scope.manifest.properties.iter().find(|it| it.name == *name);
            let returned = scope.function(name).and_then(|it| it.returns.as_ref());
            self.literal("functions", answer, returned.or_else(|| Some(&property()?.ty)));
        }
    }

    /// An enum's value is `"Calm"` or `"Mode.Calm"`.
    fn literal(&mut self, field: &str, literal: &mut Literal, ty: Option<&Type>) {
        let Some(declared) = ty.and_then(enum_in) else { return };
        match literal {
            Literal::Array(items) => items.iter_mut().for_each(|it| self.literal(field, it, ty)),
            Literal::String(text) => {
                let (prefix, given) = text.split_at(text.find('.').map_or(0, |dot| dot + 1));
                let renamed = match self.symbol {
                    Symbol::Enum(name) if name == declared && !prefix.is_empty() => {
                        format!("{}.{given}", self.new_name)
                    }
                    Symbol::EnumValue { of, value } if of == declared && value == given => {
                        format!("{prefix}{}", self.new_name)
                    }
                    _ => return,
                };
                self.hit(site(field), std::mem::replace(text, renamed));
            }
            _ => {}
        }
    }

    /// `start Walk`.
    fn action_event(&mut self, event: &mut String) {
        if let (Symbol::Action(name), Some((verb, action))) = (self.symbol, event.split_once(' '))
            && action == name
        {
            let renamed = format!("{verb} {}", self.new_name);
            self.hit(site("expect"), std::mem::replace(event, renamed));
        }
    }

    fn name(&mut self, field: &str, written: &mut String, old: &str) {
        if written == old {
            self.hit(site(field), old);
            self.new_name.clone_into(written);
        }
    }

    fn map_key<T>(&mut self, field: &str, map: &mut BTreeMap<String, T>, old: &str) {
        if let Some(value) = map.remove(old) {
            self.hit(site(field), old);
            map.insert(self.new_name.to_owned(), value);
        }
    }
}
