//! A leaf that runs outside a tree, the cases of a Switch, and lists of effects.

use egui::{Frame, Label, Margin, RichText, Stroke, Ui, vec2};
use wiles_runtime::Type;
use wiles_runtime::tooling::{Arity, Case, NodeKind};

use super::declare::declare_if_new;
use super::rows::{assign, leaving_room};
use super::{Field, Form, caption, carry_args, kind_choices};
use crate::theme::{Family, Theme, icon, size};
use crate::widgets::{
    Choice, Picker, icon_button, picker_button, property_row, section_header_with,
};

impl Form<'_> {
    /// A row that picks any leaf, and then its settings.
    pub fn behaviour(&self, ui: &mut Ui, label: &str, run: &mut Option<NodeKind>) -> bool {
        property_row(ui, label, |ui| self.behaviour_picker(ui, label, run))
            | run.as_mut().is_some_and(|kind| self.node_kind(ui, kind))
    }

    pub fn behaviour_picker(&self, ui: &mut Ui, label: &str, run: &mut Option<NodeKind>) -> bool {
        let current = run
            .as_ref()
            .map_or("Nothing".to_owned(), |kind| caption(self.project, self.path, kind));
        let ctx = ui.ctx().clone();
        let choices = || {
            let leaf = |kind: NodeKind| {
                let is_leaf = kind.arity() == Arity::None && !matches!(kind, NodeKind::Slot { .. });
                is_leaf.then_some(Some(kind))
            };
            let mut choices = kind_choices(&ctx, self.project, self.path, leaf);
            choices.push(Choice::new(None, "Nothing").icon(icon::ERASER).group("Idle"));
            choices
        };
        let mut picked = picker_button(ui, label, &current, choices);
        if let Some(Some(new)) = &mut picked {
            declare_if_new(ui, self.project, self.path, new);
            run.iter().for_each(|old| carry_args(self.project, self.path, old, new));
        }
        assign(run, picked)
    }

    /// A value of type `ty` and a behaviour for each.
    pub(super) fn cases(&self, ui: &mut Ui, ty: Option<&Type>, cases: &mut Vec<Case>) -> bool {
        let add = section_header_with(ui, "Cases", |ui| icon_button(ui, icon::PLUS, "Add case"));
        let (mut changed, mut number) = (add.clicked(), 0);
        cases.extend(changed.then(|| Case { value: Default::default(), run: NodeKind::Idle {} }));
        cases.retain_mut(|case| {
            number += 1;
            let (form, label) = (self.within(("case", number)), format!("Case {number}"));
            let field = Field { ty: ty.cloned(), ..Field::new("cases", &label) }.hint("otherwise");
            let removed = property_row(ui, &label, |ui| {
                changed |= leaving_room(ui, 1, |ui| form.expr(ui, &field, &mut case.value));
                icon_button(ui, icon::TRASH, &format!("Remove {label}")).clicked()
            });
            let mut run = Some(case.run.clone());
            changed |= removed | form.behaviour(ui, &format!("{label} runs"), &mut run);
            case.run = run.unwrap_or(NodeKind::Idle {});
            !removed
        });
        self.problem_text(ui, "cases");
        changed
    }

    /// A titled list of what happens at once.
    pub fn effects(&self, ui: &mut Ui, title: &str, effects: &mut Vec<NodeKind>) -> bool {
        let label = format!("Add effect: {title}");
        let add = section_header_with(ui, title, |ui| icon_button(ui, icon::PLUS, &label));
        let picker = Picker::new((self.salt, title)).hint("Search effects");
        if add.clicked() {
            picker.open_at(ui, add.rect.right_bottom() - vec2(size::PICKER_WIDTH, 0.0));
        }
        let effect = |kind: NodeKind| self.is_instant(&kind).then_some(kind);
        let added = picker.show(ui, || kind_choices(ui, self.project, self.path, effect));
        let mut changed = added.map(|kind| effects.push(kind)).is_some();

        let (mut raised, mut removed) = (None, None);
        let outline = Stroke::new(1.0, Theme::of(ui).divider);
        let margin = Margin::symmetric(size::GAP as i8, 4);
        let frame = Frame::new().stroke(outline).corner_radius(size::RADIUS).inner_margin(margin);
        for (index, effect) in effects.iter_mut().enumerate() {
            frame.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    leaving_room(ui, 2, |ui| self.effect_title(ui, effect));
                    let up = ui.add_enabled_ui(index > 0, |ui| {
                        icon_button(ui, icon::ARROW_UP, "Move effect up")
                    });
                    raised = raised.or(up.inner.clicked().then_some(index));
                    let trash = icon_button(ui, icon::TRASH, "Remove effect");
                    removed = removed.or(trash.clicked().then_some(index));
                });
                changed |= self.within((title, index)).node_kind(ui, effect);
            });
        }
        changed |= raised.map(|index| effects.swap(index - 1, index)).is_some();
        changed | removed.map(|index| effects.remove(index)).is_some()
    }

    fn effect_title(&self, ui: &mut Ui, effect: &NodeKind) {
        ui.take_available_width();
        let color = Theme::of(ui).family(Family::of(effect));
        ui.label(RichText::new(super::icon(effect)).color(color));
        ui.add_space(4.0);
        ui.add(Label::new(caption(self.project, self.path, effect)).truncate());
    }

    fn is_instant(&self, kind: &NodeKind) -> bool {
        let NodeKind::Action { name, .. } = kind else { return kind.is_effect() };
        self.manifest().actions.iter().any(|action| action.name == *name && action.instant)
    }
}
