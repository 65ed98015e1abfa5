//! The settings of each kind of node.

use std::mem::discriminant;

use egui::Ui;
use wiles_runtime::tooling::{Args, AssetKind, Expr, Id, NodeKind, Recipient, SetOp};
use wiles_runtime::{ParamDecl, Type};

use super::lookup::params_of;
use super::pickers::one_of;
use super::rows::{assign, leaving_room};
use super::{Field, Form, flag_row, text_row};
use crate::theme::icon;
use crate::widgets::{Choice, PropertyRow, icon_button, picker_button, property_row};

fn count<'a>(name: &'a str, label: &'a str, hint: &'a str) -> Field<'a> {
    Field::new(name, label).ty(Type::Int).range(1.0, f32::INFINITY).hint(hint)
}

impl Form<'_> {
    /// Property rows for a kind's settings.
    pub fn node_kind(&self, ui: &mut Ui, kind: &mut NodeKind) -> bool {
        let changed = ui.push_id(self.salt, |ui| self.settings(ui, kind)).inner;
        let params = params_of(self.project, kind);
        changed | args_mut(kind).is_some_and(|args| self.args(ui, params, args))
    }

    fn settings(&self, ui: &mut Ui, kind: &mut NodeKind) -> bool {
        use NodeKind::*;
        let row = |ui: &mut Ui, field: Field, expr: &mut Expr| self.expr_row(ui, &field, expr);
        match kind {
            Sequence { shuffle } | Selector { shuffle } => {
                flag_row(ui, "Shuffle", "A new random order on each entry, by weight.", shuffle)
            }
            ReactiveSequence { late_abort } | ReactiveSelector { late_abort } => {
                let help = "Abort the running child only after the earlier one has been ticked.";
                flag_row(ui, "Late abort", help, late_abort)
            }
            Parallel { succeed_at, fail_at } => {
                row(ui, count("succeed_at", "Successes", "all"), succeed_at)
                    | row(ui, count("fail_at", "Failures", "1"), fail_at)
            }
            Monitor { test, subtree, .. } => {
                let by_test = subtree.is_empty() || !test.is_empty();
                let changed = by_test && row(ui, Field::condition("test", "While"), test);
                let picked = self.asset_row(ui, "subtree", "Or by tree", AssetKind::Tree, subtree);
                if picked && !subtree.is_empty() {
                    *test = Expr::default();
                }
                changed | picked
            }
            Invert {} | ForceSuccess {} | ForceFailure {} => false,
            Repeat { times } | Retry { times } => {
                row(ui, count("times", "Times", "forever"), times)
            }
            Cooldown { secs, starts_cooling, on_failure, on_abort, name } => {
                row(ui, Field::seconds("secs", "Time"), secs)
                    | flag_row(ui, "Starts cooling", "Not ready when first met.", starts_cooling)
                    | flag_row(ui, "After failure", "A failure starts it too.", on_failure)
                    | flag_row(ui, "After abort", "An abort starts it too.", on_abort)
                    | text_row(ui, "Shared as", "not shared", name)
            }
            Timeout { secs } => row(ui, Field::seconds("secs", "Time"), secs),
            Chance { probability } => {
                let field = Field::new("probability", "Probability").ty(Type::Float);
                row(ui, field.range(0.0, 1.0), probability)
            }
            ForEach { list, item } => {
                row(ui, Field::new("list", "List"), list) | text_row(ui, "Item name", "", item)
            }
            Scope { on_enter, on_exit } => {
                self.effects(ui, "On enter", on_enter) | self.effects(ui, "On exit", on_exit)
            }
            Claim { key, slots } => {
                let help = "A team or world key: an entity for one slot, or a list of them.";
                row(ui, Field::new("key", "Key").key().help(help), key)
                    | row(ui, count("slots", "Slots", "all"), slots)
            }
            Uninterruptible { max_secs } => {
                row(ui, Field::seconds("max_secs", "At most"), max_secs)
            }
            Wait { secs, up_to } => {
                let longest = Field::seconds("up_to", "Up to").hint("exactly");
                row(ui, Field::seconds("secs", "Time"), secs)
                    | row(ui, longest.help("Wait a random time, at most this long."), up_to)
            }
            Condition { test } => row(ui, Field::condition("test", "Condition"), test),
            Set { key, op, value } => self.set_rows(ui, key, op, value),
            Lock { key, secs } => {
                row(ui, Field::new("key", "Key").key(), key)
                    | row(ui, Field::seconds("secs", "Time"), secs)
            }
            Send { event, to, payload, delay_secs } => {
                let changed = self.event_row(ui, event) | self.recipient_rows(ui, to);
                let field =
                    Field { ty: self.payload_of(event), ..Field::new("payload", "Payload") };
                let carries = field.ty.is_some() || !payload.is_empty();
                changed
                    | (carries && row(ui, field, payload))
                    | row(ui, Field::seconds("delay_secs", "Delay").hint("0"), delay_secs)
            }
            WaitFor { event, test, payload_to, sender_to, or_fail } => {
                let mut changed = self.event_row(ui, event)
                    | row(ui, Field::condition("test", "Condition").hint("always"), test);
                let stores = [
                    ("payload_to", "Payload to", self.payload_of(event), payload_to),
                    (
                        "sender_to",
                        "Sender to",
                        (!event.is_empty()).then_some(Type::Entity),
                        sender_to,
                    ),
                ];
                for (name, label, ty, key) in stores {
                    let field = Field { ty, ..Field::new(name, label).key().hint("nowhere") };
                    changed |= (field.ty.is_some() || !key.is_empty()) && row(ui, field, key);
                }
                changed | flag_row(ui, "Or fail", "Fail at once instead of waiting.", or_fail)
            }
            Log { text, values } => text_row(ui, "Text", "", text) | self.value_rows(ui, values),
            Action { name, .. } => {
                if self.project.manifest().actions.iter().any(|action| action.name == *name) {
                    return false;
                }
                self.missing_action_row(ui, name)
            }
            Subtree { asset, .. } => self.asset_row(ui, "asset", "Tree", AssetKind::Tree, asset),
            Utility { asset, .. } => self.asset_row(ui, "asset", "Set", AssetKind::Utility, asset),
            StateMachine { asset, .. } => {
                self.asset_row(ui, "asset", "Machine", AssetKind::Fsm, asset)
            }
            Placeholder { name, .. } => text_row(ui, "Stands for", "", name),
        }
    }

    fn asset_row(
        &self,
        ui: &mut Ui,
        field: &str,
        label: &str,
        kind: AssetKind,
        id: &mut Id,
    ) -> bool {
        let changed = property_row(ui, label, |ui| self.asset(ui, label, &[kind], id));
        self.problem_text(ui, field);
        changed
    }

    fn event_row(&self, ui: &mut Ui, event: &mut String) -> bool {
        let changed = property_row(ui, "Event", |ui| self.event(ui, "Event", event));
        self.problem_text(ui, "event");
        changed
    }

    fn missing_action_row(&self, ui: &mut Ui, name: &mut String) -> bool {
        let actions = self.project.manifest().actions.iter();
        let choices =
            || actions.map(|action| Choice::new(action.name.clone(), &action.name)).collect();
        let picked = property_row(ui, "Action", |ui| picker_button(ui, "Action", name, choices));
        self.problem_text(ui, "name");
        assign(name, picked)
    }

    fn set_rows(&self, ui: &mut Ui, key: &mut Expr, op: &mut SetOp, value: &mut Expr) -> bool {
        const OPS: [(SetOp, &str); 7] = [
            (SetOp::Assign, "Set to"),
            (SetOp::Add, "Add"),
            (SetOp::Min, "Lower to"),
            (SetOp::Max, "Raise to"),
            (SetOp::Push, "Push"),
            (SetOp::Remove, "Remove"),
            (SetOp::Clear, "Clear"),
        ];
        let mut changed = self.expr_row(ui, &Field::new("key", "Key").key(), key);
        let (ty, unit) = self.declared(key.as_str()).unzip();
        let fits = |other: SetOp| match (other, ty) {
            (SetOp::Assign, _) | (_, None) => true,
            (SetOp::Push | SetOp::Remove | SetOp::Clear, Some(ty)) => matches!(ty, Type::List(..)),
            (_, Some(ty)) => matches!(ty, Type::Int | Type::Float | Type::Vec2 | Type::Vec3),
        };
        let ops: Vec<_> =
            OPS.into_iter().filter(|(other, _)| other == op || fits(*other)).collect();
        changed |= property_row(ui, "Operation", |ui| one_of(ui, "Operation", op, &ops, ""));
        let ty = match (*op, ty) {
            (SetOp::Clear, _) => return changed | assign(value, changed.then(Expr::default)),
            (SetOp::Push | SetOp::Remove, Some(Type::List(item, _))) => Some(&**item),
            _ => ty,
        };
        if changed && value.is_empty() && ty == Some(&Type::Bool) {
            *value = true.into();
        }
        let field = Field { ty: ty.cloned(), ..Field::new("value", "Value") };
        changed | self.expr_row(ui, &field.unit(unit.unwrap_or_default()), value)
    }

    fn recipient_rows(&self, ui: &mut Ui, to: &mut Recipient) -> bool {
        let mut options = [
            (Recipient::Me, "Itself"),
            (Recipient::Agent(Expr::default()), "Another agent"),
            (Recipient::Team, "Its team"),
            (Recipient::Radius(10.0.into()), "Agents nearby"),
        ];
        for (option, _) in options.iter_mut().filter(|(o, _)| discriminant(o) == discriminant(to)) {
            option.clone_from(to);
        }
        property_row(ui, "To", |ui| one_of(ui, "To", to, &options, ""))
            | match to {
                Recipient::Agent(agent) => {
                    self.expr_row(ui, &Field::new("to", "Agent").ty(Type::Entity), agent)
                }
                Recipient::Radius(radius) => {
                    let field = Field::new("to", "Radius").ty(Type::Float);
                    self.expr_row(ui, &field.range(0.0, f32::INFINITY), radius)
                }
                Recipient::Me | Recipient::Team => false,
            }
    }

    fn value_rows(&self, ui: &mut Ui, values: &mut Vec<Expr>) -> bool {
        let (mut changed, mut number) = (false, 0);
        values.retain_mut(|value| {
            number += 1;
            let label = format!("Value {number}");
            property_row(ui, &label, |ui| {
                let field = Field::new("values", &label);
                changed |= leaving_room(ui, 1, |ui| self.expr(ui, &field, value));
                let removed = icon_button(ui, icon::TRASH, &format!("Remove {label}")).clicked();
                changed |= removed;
                !removed
            })
        });
        self.problem_text(ui, "values");
        if property_row(ui, "", |ui| icon_button(ui, icon::PLUS, "Log a value too").clicked()) {
            values.push("me".into());
            changed = true;
        }
        changed
    }

    /// A row for each parameter, and for each argument that no parameter takes.
    pub fn args(&self, ui: &mut Ui, params: &[ParamDecl], args: &mut Args) -> bool {
        let unknown: Vec<String> =
            args.keys().filter(|&name| params.iter().all(|p| p.name != *name)).cloned().collect();
        let fields = params.iter().map(Field::of_param);
        let mut changed = false;
        for field in fields.chain(unknown.iter().map(|name| Field::new(name, name))) {
            let mut value = args.get(field.name).cloned().unwrap_or_default();
            let (given, field) = (args.contains_key(field.name), Field { wraps: true, ..field });
            let row = PropertyRow::new(field.label).help(field.help).marked(given);
            let edited = row.show(ui, |ui| {
                let edited = leaving_room(ui, given.into(), |ui| self.expr(ui, &field, &mut value));
                let label = format!("Reset {}", field.name);
                let reset =
                    given && icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &label).clicked();
                edited | assign(&mut value, reset.then(Expr::default)) | reset
            });
            self.explain_expr(ui, &field, args.get(field.name));
            if edited && value.0.is_empty() {
                args.remove(field.name);
            } else if edited {
                args.insert(field.name.to_owned(), value);
            }
            changed |= edited;
        }
        changed
    }
}

pub(super) fn args_mut(kind: &mut NodeKind) -> Option<&mut Args> {
    use NodeKind::*;
    match kind {
        Action { args, .. }
        | Subtree { args, .. }
        | Utility { args, .. }
        | StateMachine { args, .. }
        | Monitor { args, .. }
        | Placeholder { args, .. } => Some(args),
        _ => None,
    }
}
