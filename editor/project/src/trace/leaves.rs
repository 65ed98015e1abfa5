//! Teaches a host what a script, or one of its agents, says of the leaves.

use std::sync::Arc;

use serde_json::Value as Literal;
use wiles_runtime::{Direction, Entity, ParamDecl, Status, Type, Value};

use super::check::Checker;
use super::host::{Asked, ScriptedHost};
use super::script::{Leaves, Literals};

const RESULTS: [(char, Status); 3] =
    [('R', Status::Running), ('S', Status::Success), ('F', Status::Failure)];
const TRUTHS: [(char, bool); 2] = [('T', true), ('F', false)];

/// A condition, a function or a property.
struct Question<'a> {
    kind: Asked,
    name: &'a str,
    gives: &'a Type,
    /// The indices of the parameters that are entities.
    entity_params: Vec<usize>,
}

impl<'a> Checker<'a> {
    /// What it says replaces whatever the host knew of the same name.
    pub fn teach(&mut self, host: &mut ScriptedHost, leaves: &Leaves<'_>) {
        let manifest = self.scope.manifest;
        for (name, text) in leaves.actions {
            self.is_known(name, "action", name, manifest.actions.iter().map(|it| &*it.name));
            host.actions.insert(name.clone(), self.letters(name, text, &RESULTS));
        }
        leaves.outputs.iter().for_each(|(action, outputs)| self.outputs(host, action, outputs));
        for (name, text) in leaves.conditions {
            self.is_known(name, "condition", name, manifest.conditions.iter().map(|it| &*it.name));
            host.conditions.insert(name.clone(), self.letters(name, text, &TRUTHS));
            host.by_entity[Asked::Condition as usize].remove(name);
        }
        let questions = self.questions();
        let with_values = || questions.iter().filter(|it| it.kind != Asked::Condition);
        for (name, literal) in leaves.functions {
            self.is_known(name, "function or property", name, with_values().map(|it| it.name));
            let declared = with_values().rfind(|it| it.name == name);
            if let Some(value) = declared.and_then(|it| self.value(name, name, literal, it.gives)) {
                host.answers.insert(name.clone(), value);
            }
            for kind in [Asked::Function, Asked::Property] {
                host.by_entity[kind as usize].remove(name);
            }
        }
        for (name, answers) in leaves.entities {
            if let Some(&entity) = self.entities.get(name.as_str()) {
                self.about(host, entity, answers, &questions);
            }
        }
    }

    fn questions(&self) -> Vec<Question<'a>> {
        let manifest = self.scope.manifest;
        let entity_params = |params: &[ParamDecl]| {
            (0..params.len()).filter(|&nth| params[nth].ty == Type::Entity).collect()
        };
        let conditions = manifest.conditions.iter().map(|it| (Asked::Condition, it));
        let functions = manifest.functions.iter().map(|it| (Asked::Function, it));
        let calls = conditions.chain(functions).map(|(kind, it)| Question {
            kind,
            name: &it.name,
            gives: it.returns.as_ref().unwrap_or(&Type::Bool),
            entity_params: entity_params(&it.params),
        });
        let properties = manifest.properties.iter().map(|it| Question {
            kind: Asked::Property,
            name: &it.name,
            gives: &it.ty,
            entity_params: vec![0],
        });
        calls.chain(properties).collect()
    }

    fn outputs(&mut self, host: &mut ScriptedHost, action: &str, outputs: &Literals) {
        let actions = &self.scope.manifest.actions;
        self.is_known(action, "action", action, actions.iter().map(|it| &*it.name));
        let Some(declared) = actions.iter().find(|it| it.name == action) else { return };
        let params = || declared.params.iter().filter(|param| param.direction != Direction::In);
        for (name, literal) in outputs {
            let noun = format!("out parameter of `{action}`");
            self.is_known(name, &noun, name, params().map(|param| &*param.name));
            let param = params().find(|param| param.name == *name);
            if let Some(value) = param.and_then(|it| self.value(name, name, literal, &it.ty)) {
                host.outputs.entry(action.to_owned()).or_default().insert(name.clone(), value);
            }
        }
    }

    fn about(
        &mut self,
        host: &mut ScriptedHost,
        entity: Entity,
        answers: &Literals,
        questions: &[Question<'_>],
    ) {
        let of_entities = || questions.iter().filter(|it| !it.entity_params.is_empty());
        for (name, literal) in answers {
            let mut meant = of_entities().filter(|it| it.name == name).peekable();
            if meant.peek().is_none() && questions.iter().any(|it| it.name == name) {
                let message = format!("`{name}` takes no entity, so it has no answer for one");
                self.error(name, message, "Answer it in `conditions` or `functions`.");
            } else {
                let known = of_entities().map(|it| it.name);
                self.is_known(name, "property, function or condition", name, known);
            }
            for question in meant {
                let by_tick = match (question.kind, literal) {
                    (Asked::Condition, Literal::String(text)) => {
                        self.letters(name, text, &TRUTHS).into_iter().map(Value::Bool).collect()
                    }
                    _ => Vec::from_iter(self.value(name, name, literal, question.gives)),
                };
                let known = host.by_entity[question.kind as usize].entry(name.clone()).or_default();
                let known = Arc::make_mut(known);
                known.params.clone_from(&question.entity_params);
                known.answers.insert(entity, by_tick);
            }
        }
    }
}
