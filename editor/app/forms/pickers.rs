//! Lists to choose an asset, an event or a type from.

use egui::{DragValue, Ui};
use wiles_runtime::Type;
use wiles_runtime::tooling::{AssetKind, Id, asset_name};

use super::Form;
use super::lookup::asset_description;
use super::rows::{assign, leaving_room};
use crate::theme::icon;
use crate::widgets::{Choice, labelled, picker_button};

const NEW_LIST_CAPACITY: u32 = 8;
const MOST_LIST_CAPACITY: u32 = 1024;

impl Form<'_> {
    /// Any asset of `kinds` but the form's own.
    pub fn asset(&self, ui: &mut Ui, label: &str, kinds: &[AssetKind], id: &mut Id) -> bool {
        let current = match self.project.find(id) {
            Some((path, _)) => asset_name(path).to_owned(),
            None if id.is_empty() => "None".to_owned(),
            None => format!("{} Missing: {id}", icon::WARNING),
        };
        let choices = || {
            let found = (self.project.assets())
                .filter(|(path, asset)| *path != self.path && kinds.contains(&asset.kind()))
                .map(|(path, asset)| {
                    Choice::new(asset.id().clone(), asset_name(path))
                        .detail(asset.kind().noun())
                        .description(asset_description(asset))
                });
            found.chain([Choice::new(Id::default(), "None")]).collect()
        };
        assign(id, picker_button(ui, label, &current, choices))
    }

    pub fn event(&self, ui: &mut Ui, label: &str, event: &mut String) -> bool {
        let choices = || {
            let declared = self.events().map(|event| {
                Choice::new(event.name.clone(), &event.name)
                    .icon(icon::LIGHTNING)
                    .detail(event.payload.as_ref().map(Type::to_string).unwrap_or_default())
                    .description(&event.description)
            });
            let none = Choice::new(String::new(), "None").description("Boards declare events.");
            declared.chain([none]).collect()
        };
        let picked =
            picker_button(ui, label, if event.is_empty() { "None" } else { event }, choices);
        assign(event, picked)
    }

    pub fn ty(&self, ui: &mut Ui, label: &str, ty: &mut Type) -> bool {
        let capacity = if let Type::List(_, capacity) = ty { Some(*capacity) } else { None };
        let choices = || {
            use Type::{Bool, Entity, Float, Int, Text, Vec2, Vec3};
            let enums = self.enums().map(|decl| Type::Enum(decl.name.clone()));
            let single: Vec<Type> =
                [Bool, Int, Float, Vec2, Vec3, Text, Entity].into_iter().chain(enums).collect();
            let lists = (single.iter())
                .map(|item| Type::list(item.clone(), capacity.unwrap_or(NEW_LIST_CAPACITY)));
            let all = single.iter().cloned().chain(lists);
            all.map(|ty| Choice::new(ty.clone(), ty.to_string())).collect()
        };
        let room = if capacity.is_some() { 2 } else { 0 };
        let picked =
            leaving_room(ui, room, |ui| picker_button(ui, label, &ty.to_string(), choices));
        let mut changed = assign(ty, picked);
        if let Type::List(_, capacity) = ty {
            let most = DragValue::new(capacity).range(1..=MOST_LIST_CAPACITY).speed(0.2);
            let response = ui.add(most.clamp_existing_to_range(false));
            changed |= labelled(response, "Capacity").on_hover_text("The most items").changed();
        }
        changed
    }
}

/// A short list of values, each with its name.
pub(super) fn one_of<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    options: &[(T, &str)],
    value: &mut T,
) -> bool {
    let current = options.iter().find(|(option, _)| option == value).map_or("", |(_, name)| name);
    let choices =
        || options.iter().map(|(option, name)| Choice::new(option.clone(), *name)).collect();
    assign(value, picker_button(ui, label, current, choices))
}
