//! A widget for a live value of each type.

use std::collections::BTreeSet;

use egui::{DragValue, Label, Popup, PopupCloseBehavior, Ui, vec2};
use wiles_runtime::tooling::KeyView;
use wiles_runtime::{Entity, Type, Value};
use wiles_ui::pane::Cx;
use wiles_ui::theme::{icon, size};
use wiles_ui::widgets::{Choice, Picker, button, icon_button, labelled, picker_button, text_field};

/// Returns the new value if the user changed it.
pub(super) fn edit(ui: &mut Ui, cx: &Cx, key: &KeyView) -> Option<Value> {
    if key.derived {
        ui.add_space(6.0);
        ui.add(Label::new(format!("{} {}", text(cx, &key.value), key.unit)).truncate());
        return None;
    }
    let mut value = key.value.clone();
    widget(ui, cx, &key.name, &key.ty, &key.unit, &mut value).then_some(value)
}

pub fn text(cx: &Cx, value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Float(number) => number_text(f64::from(*number)),
        Value::Vec2(parts) => joined(parts.iter().map(|&it| number_text(it.into())).collect()),
        Value::Vec3(parts) => joined(parts.iter().map(|&it| number_text(it.into())).collect()),
        Value::List(items) if items.is_empty() => "empty".to_owned(),
        Value::List(items) => joined(items.iter().map(|item| text(cx, item)).collect()),
        Value::Entity(entity) if *entity != Entity::None => cx.live.entity_name(*entity),
        _ => value.to_string(),
    }
}

fn number_text(number: f64) -> String {
    if number.abs() < 1e6 { format!("{number:.2}") } else { format!("{number:.1e}") }
}

pub fn widget(ui: &mut Ui, cx: &Cx, label: &str, ty: &Type, unit: &str, value: &mut Value) -> bool {
    let current = text(cx, value);
    match (value, ty) {
        (Value::Bool(flag), _) => labelled(ui.checkbox(flag, current), label).changed(),
        (Value::Int(int), _) => numbers(ui, label, unit, std::slice::from_mut(int)),
        (Value::Float(float), _) => numbers(ui, label, unit, std::slice::from_mut(float)),
        (Value::Vec2(parts), _) => numbers(ui, label, "", parts),
        (Value::Vec3(parts), _) => numbers(ui, label, "", parts),
        (Value::Text(text), _) => labelled(ui.add(text_field(text)), label).changed(),
        (Value::Enum(name), Type::Enum(of)) => {
            let values = || super::find_enum(cx.project, of).into_iter().flat_map(|it| &it.values);
            let choices = || values().map(|it| Choice::new(it.clone(), it)).collect();
            picker_button(ui, label, &current, choices).map(|chosen| *name = chosen).is_some()
        }
        (Value::Entity(entity), _) => {
            let choices = || {
                entities(cx).into_iter().map(|it| Choice::new(it, text(cx, &it.into()))).collect()
            };
            picker_button(ui, label, &current, choices).map(|chosen| *entity = chosen).is_some()
        }
        (Value::List(items), Type::List(item_ty, capacity)) => {
            let summary = egui::Button::new((current, egui::Atom::grow())).truncate();
            let summary =
                labelled(ui.add(summary.min_size(vec2(ui.available_width(), 0.0))), label);
            // A click in an item's picker is outside this popup, but must not close it.
            let closes = if Picker::any_open(ui) {
                PopupCloseBehavior::IgnoreClicks
            } else {
                PopupCloseBehavior::CloseOnClickOutside
            };
            let popup = Popup::from_toggle_button_response(&summary).close_behavior(closes);
            let shown = popup.show(|ui| list(ui, cx, label, item_ty, *capacity as usize, items));
            shown.is_some_and(|shown| shown.inner)
        }
        _ => false,
    }
}

/// Nobody, every agent, and the things that the selected agent knows of.
fn entities(cx: &Cx) -> BTreeSet<Entity> {
    let keys = cx.live.view().into_iter().flat_map(|view| &view.keys);
    let values = keys.flat_map(|key| match &key.value {
        Value::List(items) => &items[..],
        value => std::slice::from_ref(value),
    });
    let known = values.filter_map(|value| match value {
        Value::Entity(entity) => Some(*entity),
        _ => None,
    });
    known.chain(cx.live.agents().into_iter().map(Entity::from)).chain([Entity::None]).collect()
}

fn numbers<N: egui::emath::Numeric>(ui: &mut Ui, label: &str, unit: &str, parts: &mut [N]) -> bool {
    let count = parts.len();
    let gaps = (count - 1) as f32 * ui.spacing().item_spacing.x;
    let room = vec2((ui.available_width() - gaps) / count as f32, size::ROW - 2.0);
    ui.spacing_mut().button_padding.x = 2.0;
    ui.spacing_mut().interact_size.x = room.x;
    let mut changed = false;
    for (part, axis) in parts.iter_mut().zip([".x", ".y", ".z"]) {
        let suffix = if unit.is_empty() { String::new() } else { format!(" {unit}") };
        let mut drag = DragValue::new(part).suffix(suffix).update_while_editing(false);
        if !N::INTEGRAL {
            drag = drag.speed(0.02).custom_formatter(|number, _| number_text(number));
        }
        let label = format!("{label}{}", if count > 1 { axis } else { "" });
        changed |= labelled(ui.add(drag), &label).changed();
    }
    changed
}

fn list(
    ui: &mut Ui,
    cx: &Cx,
    label: &str,
    ty: &Type,
    capacity: usize,
    items: &mut Vec<Value>,
) -> bool {
    ui.set_width(220.0);
    let (mut changed, mut removed) = (false, None);
    egui::ScrollArea::vertical().max_height(10.0 * size::ROW).show(ui, |ui| {
        for (index, item) in items.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let label = format!("{label}[{index}]");
                if icon_button(ui, icon::TRASH, &format!("Remove {label}")).clicked() {
                    removed = Some(index);
                }
                changed |= widget(ui, cx, &label, ty, "", item);
            });
        }
    });
    changed |= removed.map(|index| items.remove(index)).is_some();
    if ui
        .add_enabled_ui(items.len() < capacity, |ui| button(ui, icon::PLUS, "Add item"))
        .inner
        .clicked()
    {
        items.push(blank(cx, ty));
        changed = true;
    }
    changed
}

pub fn blank(cx: &Cx, ty: &Type) -> Value {
    match ty {
        Type::Bool => false.into(),
        Type::Float => 0.0.into(),
        Type::Vec2 => [0.0; 2].into(),
        Type::Vec3 => [0.0; 3].into(),
        Type::Text => "".into(),
        Type::Entity => Entity::None.into(),
        Type::Enum(name) => {
            let first = super::find_enum(cx.project, name).and_then(|it| it.values.first());
            Value::Enum(first.cloned().unwrap_or_default())
        }
        _ => 0.into(),
    }
}
