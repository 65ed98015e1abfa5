//! The fields of the selected item, or the level's own and a list of what it holds.

use std::ops::RangeInclusive;

use egui::{CollapsingHeader, DragValue, Ui, vec2};
use glam::Vec2;
use wiles_authoring::pages::{choice, note};
use wiles_runtime::tooling::Id;
use wiles_space::{Floor, ObstacleKind};
use wiles_ui::forms::{flag_row, multiline_row, text_row};
use wiles_ui::theme::{Theme, icon, size};
use wiles_ui::widgets::{
    ListRow, PropertyRow, Tone, alert, counted, explanation, icon_button, labelled, name_field,
    property_row, section_header, section_header_with,
};

use super::commands::{DELETE, DUPLICATE};
use super::item::{Chain, Item, tidy};
use super::{Doc, Format, OwnItem};

pub const OBSTACLES: [(ObstacleKind, &str); 9] = [
    (ObstacleKind::Screen, "Screen"),
    (ObstacleKind::Crate, "Crate"),
    (ObstacleKind::Column, "Column"),
    (ObstacleKind::Plant, "Plant"),
    (ObstacleKind::Bench, "Bench"),
    (ObstacleKind::Table, "Table"),
    (ObstacleKind::Fountain, "Fountain"),
    (ObstacleKind::Rock, "Rock"),
    (ObstacleKind::Tree, "Tree"),
];
const FLOORS: [(Floor, &str); 9] = [
    (Floor::Parquet, "Parquet"),
    (Floor::Marble, "Marble"),
    (Floor::Carpet, "Carpet"),
    (Floor::Tiles, "Tiles"),
    (Floor::Concrete, "Concrete"),
    (Floor::Stone, "Stone"),
    (Floor::Grass, "Grass"),
    (Floor::Earth, "Earth"),
    (Floor::Sand, "Sand"),
];

const COORDINATES: RangeInclusive<f32> = -10_000.0..=10_000.0;
const LENGTHS: RangeInclusive<f32> = 0.1..=200.0;

pub(super) fn show<F: Format>(ui: &mut Ui, format: &F, doc: &mut Doc<F>) {
    let selection = doc.selection();
    if let Some(index) = doc.only_selected() {
        ui.push_id(index, |ui| one_item(ui, format, doc, index));
    } else if selection.is_empty() {
        whole_level(ui, doc);
    } else {
        header(ui, doc, &counted(selection.len(), "item"));
        let items = doc.items.iter().filter(|item| selection.contains(item.id()));
        items.for_each(|item| row(ui, doc, item, &item.label()));
    }
}

fn header<F: Format>(ui: &mut Ui, doc: &mut Doc<F>, title: &str) {
    section_header_with(ui, title, |ui| {
        doc.cx.command_button(ui, &DELETE);
        doc.cx.command_button(ui, &DUPLICATE);
    });
}

/// A line that leads to an item.
fn row<F: Format>(ui: &mut Ui, doc: &mut Doc<F>, item: &Item<F::Own>, text: &str) {
    let mut row = ListRow::new(text).icon(item.own().map_or(item.kind().icon, OwnItem::icon));
    if let Some(problem) = doc.cx.problems_of(doc.path, item.id()).next() {
        row = row.badge(icon::WARNING, Theme::of(ui).severity(problem.severity));
    }
    let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
    if row.show(ui).clicked() {
        doc.cx.reveal(doc.path, item.id().clone());
    }
    ui.spacing_mut().item_spacing.y = gap;
}

/// The same, by its id.
pub fn link<F: Format>(ui: &mut Ui, doc: &mut Doc<F>, id: &Id, text: &str) {
    if let Some(item) = doc.items.iter().find(|item| item.id() == id) {
        row(ui, doc, item, text);
    }
}

fn alerts<'a>(ui: &mut Ui, problems: impl Iterator<Item = &'a wiles_runtime::Diagnostic>) {
    for problem in problems {
        alert(
            ui,
            if problem.is_error() { Tone::Error } else { Tone::Warning },
            &explanation(problem),
        );
    }
}

fn whole_level<F: Format>(ui: &mut Ui, doc: &mut Doc<F>) {
    let mut level = doc.level.clone();
    if multiline_row(ui, "Description", "What kind of place it is", F::description_mut(&mut level))
    {
        doc.cx.edit("Describe level", doc.path, level);
    }
    alerts(ui, doc.cx.problems(doc.path).filter(|problem| problem.item.is_none()));
    F::summary(ui, doc);
    section_header(ui, "Contents");
    for items in doc.items.chunk_by(|a, b| a.kind() == b.kind()) {
        let kind = items[0].kind();
        let title = format!("{}s ({})", kind.title(), items.len());
        CollapsingHeader::new(title).id_salt(kind).show(ui, |ui| {
            items.iter().for_each(|item| row(ui, doc, item, &item.label()));
        });
    }
}

fn one_item<F: Format>(ui: &mut Ui, format: &F, doc: &mut Doc<F>, index: usize) {
    let before = &doc.items[index];
    let mut item = before.clone();
    header(ui, doc, &item.kind().title());
    if let Some(name) = item.name_mut() {
        text_row(ui, "Name", "Unnamed", name);
    }
    let id_row = PropertyRow::new("Id").help(F::ID_HELP);
    if let Some(id) = id_row.show(ui, |ui| name_field(ui, "Id", before.id().as_str())) {
        change_id(doc, index, Id::new(&id));
    }
    format.fields(ui, doc, &mut item);
    let label = if item.own().is_some() { F::Own::ANGLE } else { "Angle" };
    if let Some(degrees) = item.degrees_mut() {
        number_row(ui, label, "Clockwise from the right.", degrees, -360.0..=360.0, "°");
    }
    // Below the fields, so that one that is being dragged stays under the pointer.
    ui.scope_builder(egui::UiBuilder::new().id_salt("findings"), |ui| {
        alerts(ui, doc.cx.problems_of(doc.path, before.id()));
        findings(ui, doc, before);
        F::findings(ui, doc, before);
    });
    let middle = item.middle();
    for chain in item.chains() {
        ui.push_id(chain.titles.clone(), |ui| points(ui, chain, middle));
    }
    if item != *before {
        let mut items = doc.items.to_vec();
        items[index] = item;
        doc.edit(&doc.deed("Change"), items);
    }
}

/// The rows that an item has in any game, which end with where it is.
pub fn common_fields<O: OwnItem>(ui: &mut Ui, item: &mut Item<O>) {
    match item {
        Item::Wall(wall) => {
            flag_row(ui, "Closed", "Joins the last corner to the first.", &mut wall.closed);
            flag_row(
                ui,
                "Glass",
                "Stops bodies and muffles sound, but not sight.",
                &mut wall.glass,
            );
        }
        Item::Room(room) => {
            choice_row(ui, "Floor", &mut room.floor, &FLOORS);
            flag_row(ui, "Dark", "Dark wherever no light reaches.", &mut room.dark);
        }
        Item::Obstacle(obstacle) => {
            choice_row(ui, "Kind", &mut obstacle.kind, &OBSTACLES);
            let size = &mut obstacle.size;
            if !obstacle.kind.is_round() {
                property_row(ui, "Size", |ui| pair(ui, "Size", size, LENGTHS, 0.0));
            } else if number_row(ui, "Diameter", "", &mut size.x, LENGTHS, " m") {
                size.y = size.x;
            }
        }
        Item::Light(light) => {
            number_row(
                ui,
                "Radius",
                "How far it lights a dark room.",
                &mut light.radius,
                LENGTHS,
                " m",
            );
        }
        Item::Doorway(_) | Item::Route(_) | Item::Own(_) => {}
    }
    if item.chains().is_empty() {
        let points = item.points_mut();
        let labels = if points.len() == 1 { ["Position"; 2] } else { ["From", "To"] };
        for (point, label) in points.into_iter().zip(labels) {
            property_row(ui, label, |ui| pair(ui, label, point, COORDINATES, 0.0));
        }
    }
}

/// What follows from where the item lies.
fn findings<F: Format>(ui: &mut Ui, doc: &mut Doc<F>, item: &Item<F::Own>) {
    let (level, Some(space)) = (F::layout(doc.level), doc.space()) else { return };
    let rooms_by =
        |doorway| space.doorway_ends(doorway).into_iter().filter_map(|it| space.room_at(it));
    if let Some(room) = level.rooms.iter().position(|room| room.id == *item.id()) {
        section_header(ui, &format!("Doorways ({})", space.doorways_of(room).len()));
        for &doorway in space.doorways_of(room) {
            let beyond = rooms_by(doorway).find(|&other| other != room);
            let name = beyond.map_or("outside".to_owned(), |it| F::room_name(&level.rooms[it]));
            link(ui, doc, &level.doorways[doorway].id, &format!("To {name}"));
        }
    } else if let Some(doorway) = level.doorways.iter().position(|it| it.id == *item.id()) {
        section_header(ui, "Between");
        for room in rooms_by(doorway).map(|room| &level.rooms[room]) {
            link(ui, doc, &room.id, &F::room_name(room));
        }
    } else if let Item::Obstacle(obstacle) = item {
        let tall = "It blocks sight.";
        note(ui, if obstacle.kind.blocks_sight() { tall } else { "It is low enough to see over." });
    }
}

fn points(ui: &mut Ui, chain: Chain, middle: Vec2) {
    let (title, noun) = &chain.titles;
    let add = format!("Add {}", noun.to_lowercase());
    if section_header_with(ui, title, |ui| icon_button(ui, icon::PLUS, &add)).clicked() {
        let next = match chain.points[..] {
            [first, .., last] if chain.closed => first.midpoint(last),
            [.., last] => last + Vec2::X,
            [] => middle,
        };
        chain.points.push(tidy(next));
    }
    let (can_spare, mut number) = (chain.points.len() > chain.least, 0);
    chain.points.retain_mut(|point| {
        number += 1;
        let label = format!("{noun} {number}");
        property_row(ui, &label, |ui| {
            pair(ui, &label, point, COORDINATES, size::ROW + size::GAP / 2.0);
            let remove =
                |ui: &mut Ui| icon_button(ui, icon::X, &format!("Remove {}", label.to_lowercase()));
            !ui.add_enabled_ui(can_spare, remove).inner.clicked()
        })
    });
}

pub fn choice_row<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    all: &[(T, &str)],
) {
    property_row(ui, label, |ui| choice(ui, label, value, all, ""));
}

fn number(value: &mut f32, range: RangeInclusive<f32>) -> DragValue<'_> {
    DragValue::new(value).range(range).clamp_existing_to_range(false).max_decimals(2)
}

pub fn number_row(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> bool {
    let speed = if unit == "°" { 1.0 } else { ((range.end() - range.start()) / 200.0).min(0.05) };
    PropertyRow::new(label).help(help).show(ui, |ui| {
        let field = number(value, range).speed(speed).suffix(unit);
        labelled(ui.add_sized(vec2(ui.available_width(), size::ROW), field), label).changed()
    })
}

/// x and y side by side, leaving `spare` points of the row free.
fn pair(ui: &mut Ui, label: &str, value: &mut Vec2, range: RangeInclusive<f32>, spare: f32) {
    let width = ((ui.available_width() - spare - ui.spacing().item_spacing.x) / 2.0).max(0.0);
    for (axis, value) in [("x", &mut value.x), ("y", &mut value.y)] {
        let field = number(value, range.clone()).speed(0.05);
        labelled(ui.add_sized(vec2(width, size::ROW), field), &format!("{label} {axis}"));
    }
}

/// Changes an item's id here and in the files that refer to it.
fn change_id<F: Format>(doc: &mut Doc<F>, index: usize, new: Id) {
    if F::is_reserved(&new) || doc.items.iter().any(|item| *item.id() == new) {
        return doc.cx.notify(Tone::Error, format!("The id `{new}` is taken. Choose another."));
    }
    let mut items = doc.items.to_vec();
    let old = std::mem::replace(items[index].id_mut(), new.clone());
    let (level, path) = (F::with_items(doc.level, items), doc.path.to_owned());
    doc.select(vec![new.clone()]);
    doc.cx.change("Change id", doc.path, move |documents| {
        F::follow_id(documents, &level, &old, &new);
        documents.insert(&path, level);
    });
}
