//! What a new kind or scenario holds.

use wiles_project::{Project, fresh_id};
use wiles_runtime::tooling::{FORMAT_VERSION, Id, asset_name};
use wiles_sandbox::files::{Color, Kind, MapFile, Scenario};
use wiles_ui::theme::icon;

/// Far enough apart to tell kinds by.
const COLORS: [u32; 8] =
    [0x4cc9f0, 0xf2a03d, 0xe5606b, 0x6fdc8c, 0xb38cf5, 0xf2d64e, 0xf28fc8, 0x5fd6c6];

/// With an icon of its own name, if the set has one.
pub fn kind(project: &Project, path: &str) -> Kind {
    let name = asset_name(path).to_lowercase().replace('_', "-");
    let has_icon = wiles_debugger::scene::glyph(&name) != icon::QUESTION;
    let is_free = |color: &Color| project.all::<Kind>().all(|(_, kind)| kind.color != Some(*color));
    let color = COLORS.map(Color).into_iter().find(is_free);
    let icon = if has_icon { name } else { "user".to_owned() };
    Kind { version: FORMAT_VERSION, id: fresh_id(), icon, color, ..Kind::default() }
}

/// On the map that was edited last.
pub fn scenario(project: &Project) -> Scenario {
    let latest = project.all::<MapFile>().max_by_key(|(path, _)| project.revision_of(path));
    on_map(latest.map(|(_, map)| map.id.clone()).unwrap_or_default())
}

pub fn on_map(map: Id) -> Scenario {
    Scenario { version: FORMAT_VERSION, id: fresh_id(), map, ..Scenario::default() }
}

/// `stem`, or else the first of `stem_2`, `stem_3` and so on that is free.
pub fn free_name<'a>(stem: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let names = [stem.to_owned()].into_iter().chain((2..).map(|nth| format!("{stem}_{nth}")));
    names.into_iter().find(|name| taken.clone().all(|other| other != name)).unwrap_or_default()
}
