//! This game's rows in the level editor's inspector.

use egui::Ui;
use wiles_authoring::pages::{choice, note};
use wiles_runtime::tooling::Id;
use wiles_space_ui::editor::{Doc, Item, choice_row, common_fields, link, number_row};
use wiles_stealth::{ArtKind, Figures, Lens, Level, Role, RoomKind, Scenario, SpawnPoint};
use wiles_ui::forms::flag_row;
use wiles_ui::theme::icon;
use wiles_ui::widgets::{ListRow, PropertyRow, labelled, section_header};

use super::item::Own;
use super::{StealthLevel, is_safe};
use crate::scenario::ROLES;

const ROOMS: [(RoomKind, &str); 3] =
    [(RoomKind::Public, "Public"), (RoomKind::Break, "Break room"), (RoomKind::Closet, "Closet")];
const ARTWORKS: [(ArtKind, &str); 2] =
    [(ArtKind::Painting, "Painting"), (ArtKind::Sculpture, "Sculpture")];

pub(super) fn fields(ui: &mut Ui, level: &Level, item: &mut Item<Own>) {
    match item {
        Item::Room(room) => choice_row(ui, "Kind", &mut room.kind, &ROOMS),
        Item::Doorway(doorway) => {
            let help = "How much the thief dislikes it with no guard about.";
            number_row(ui, "Base risk", help, &mut doorway.base_risk, 0.0..=1.0, "");
            flag_row(ui, "Door", "A swing door, heard when somebody passes.", &mut doorway.door);
        }
        Item::Route(_) => note(ui, "Agent files ask for a route by its name or its id."),
        Item::Own(Own::Artwork(artwork)) => choice_row(ui, "Kind", &mut artwork.kind, &ARTWORKS),
        Item::Own(Own::Spawn(spawn)) => choice_row(ui, "Role", &mut spawn.role, &ROLES),
        _ => {}
    }
    common_fields(ui, item);
    let Item::Own(Own::Spawn(spawn)) = item else { return };
    match spawn.role {
        Role::Guard if !(level.routes.is_empty() && spawn.route.is_empty()) => {
            route(ui, level, spawn)
        }
        Role::Camera => lens(ui, &mut spawn.lens),
        _ => {}
    }
}

fn route(ui: &mut Ui, level: &Level, spawn: &mut SpawnPoint) {
    let routes = level.routes.iter().map(|it| {
        (it.id.clone(), if it.name.is_empty() { it.id.as_str() } else { it.name.as_str() })
    });
    let routes: Vec<_> = [(Id::default(), "None")].into_iter().chain(routes).collect();
    let missing = spawn.route.to_string();
    let row = PropertyRow::new("Route").help("Brains ask for it with own_route().");
    row.show(ui, |ui| choice(ui, "Route", &mut spawn.route, &routes, &missing));
}

fn lens(ui: &mut Ui, lens: &mut Option<Lens>) {
    let mut has_own = lens.is_some();
    let row = PropertyRow::new("Own lens").help("In place of the scenario's camera figures.");
    row.show(ui, |ui| labelled(ui.checkbox(&mut has_own, ""), "Own lens"));
    let Figures { camera_fov: fov_deg, camera_range: range, .. } = Figures::default();
    *lens = has_own.then(|| lens.unwrap_or(Lens { fov_deg, range, sweep_deg: 0.0 }));
    let Some(lens) = lens else { return };
    number_row(ui, "Field of view", "The width of its cone.", &mut lens.fov_deg, 1.0..=360.0, "°");
    number_row(ui, "Range", "How far it sees.", &mut lens.range, 1.0..=60.0, " m");
    let help = "To each side. Brains ask for it with own_sweep().";
    number_row(ui, "Sweep", help, &mut lens.sweep_deg, 0.0..=110.0, "°");
}

pub(super) fn findings(ui: &mut Ui, doc: &mut Doc<StealthLevel>, item: &Item<Own>) {
    let (level, Some(map)) = (doc.level, doc.built) else { return };
    if let Some(room) = level.rooms.iter().position(|room| room.id == *item.id()) {
        section_header(ui, &format!("Hiding spots ({})", map.spots_of(room).len()));
        for spot in map.spots_of(room).iter().map(|&spot| &level.spots[spot]) {
            link(ui, doc, &spot.id, spot.id.as_str());
        }
    } else if let Item::Own(Own::Spot(spot)) = item {
        let safe = "Safe: guards cannot walk to it.";
        note(ui, if is_safe(map, spot) { safe } else { "Conditional: guards can walk to it." });
    }
}

pub(super) fn scenarios(ui: &mut Ui, doc: &mut Doc<StealthLevel>) {
    let project = doc.cx.project;
    let users: Vec<_> =
        project.all::<Scenario>().filter(|(_, it)| it.level == doc.level.id).collect();
    section_header(ui, "Scenarios");
    if users.is_empty() {
        note(ui, "None plays on this level. Make a new scenario, or choose this level in one.");
    }
    for (path, _) in users {
        let is_running = doc.cx.live.scenario() == Some(path);
        let row = ListRow::new(wiles_ui::pane::title_of(path)).icon(icon::FILM_SLATE);
        if row.detail(if is_running { "running" } else { "" }).show(ui).clicked() {
            doc.cx.open(path);
        }
    }
}
