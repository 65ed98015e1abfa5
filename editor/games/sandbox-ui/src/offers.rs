//! The ways into the sandbox from elsewhere in the window.

use egui::Ui;
use wiles_project::{Documents, SANDBOX, fresh_id};
use wiles_runtime::tooling::{FORMAT_VERSION, Id, asset_name};
use wiles_sandbox::can_run_alone;
use wiles_sandbox::files::{ActionStandIn, Kind, MapFile, Scenario, Spawn, StandIns};
use wiles_ui::forms::WantedStandIn;
use wiles_ui::pane::{Control, Cx, Request, Tool, commands};
use wiles_ui::theme::icon;
use wiles_ui::widgets::button;

use crate::starters;

fn first_scenario(documents: &Documents) -> Option<String> {
    documents.all::<Scenario>().next().map(|(path, _)| path.to_owned())
}

fn stand_ins_of(documents: &mut Documents) -> Option<&mut StandIns> {
    if !documents.contains(StandIns::PATH) {
        documents
            .insert(StandIns::PATH, StandIns { version: FORMAT_VERSION, ..StandIns::default() });
    }
    documents.get_mut(StandIns::PATH)
}

/// Adds a scenario at `path`, on a new map.
fn found(documents: &mut Documents, path: &str) {
    let (map, id) =
        (documents.free_path(&format!("{SANDBOX}/yard{}", MapFile::SUFFIX)), fresh_id());
    documents.insert(&map, MapFile::starter(id.clone()));
    documents.insert(path, starters::on_map(id));
    stand_ins_of(documents);
}

fn new_scenario_path(cx: &Cx) -> String {
    cx.project.free_path(&format!("{SANDBOX}/main{}", Scenario::SUFFIX))
}

fn play(cx: &mut Cx, path: &str) {
    if cx.live.scenario() != Some(path) || !cx.live.is_local() {
        cx.control(Control::Scenario(path.to_owned()));
    }
    cx.control(Control::Play);
}

/// Plays the sandbox's first scenario, which is made if there is none.
pub fn start_sandbox(cx: &mut Cx) {
    let path = first_scenario(cx.project).unwrap_or_else(|| {
        let (path, made) = (new_scenario_path(cx), new_scenario_path(cx));
        cx.change("Start a sandbox", &path, move |documents| found(documents, &made));
        path
    });
    play(cx, &path);
    cx.open(&path);
}

pub fn edit_stand_ins(cx: &mut Cx) {
    if !cx.project.contains(StandIns::PATH) {
        cx.change("Add the list of stand-ins", StandIns::PATH, |all| _ = stand_ins_of(all));
    }
    cx.open(StandIns::PATH);
}

pub fn new_stand_in(action: &str) -> ActionStandIn {
    ActionStandIn { name: action.to_owned(), ..ActionStandIn::default() }
}

pub fn open_wanted_stand_in(cx: &mut Cx) {
    let Some(WantedStandIn(name)) = WantedStandIn::take(&cx.egui) else { return };
    let known = cx.project.get::<StandIns>(StandIns::PATH);
    if known.is_none_or(|all| all.actions.iter().all(|it| it.name != name)) {
        let new = new_stand_in(&name);
        cx.change(&format!("Give {name} a stand-in"), StandIns::PATH, move |documents| {
            stand_ins_of(documents).into_iter().for_each(|all| all.actions.push(new.clone()));
        });
    }
    cx.reveal(StandIns::PATH, Id::new(&name));
}

/// For a brain that nobody runs. Returns whether an agent of it is on its way.
pub fn agent_offer(ui: &mut Ui, cx: &mut Cx, path: &str) -> bool {
    let (project, live) = (cx.project, cx.live);
    let is_shipped = can_run_alone(project, path);
    // A built-in game has an offer of its own.
    let is_of_own_game = project.uses_host_file() || live.is_in_sandbox(project);
    let Some(asset) =
        project.asset(path).filter(|it| is_of_own_game && (is_shipped || it.kind().is_brain()))
    else {
        return false;
    };
    let stands_alone = asset.params().iter().all(|param| !param.default.is_empty());
    let is_put = (is_shipped || stands_alone)
        && button(ui, icon::SHAPES, "Put it in the sandbox")
            .on_hover_text("Adds a kind with this brain, and spawns one")
            .clicked();
    if is_shipped && button(ui, commands::TRY.icon, "Run it alone").clicked() {
        cx.choose(&commands::TRY);
    }
    if !is_put {
        return false;
    }
    let running =
        live.scenario().filter(|key| project.get::<Scenario>(key).is_some()).map(str::to_owned);
    let scenario =
        running.or_else(|| first_scenario(project)).unwrap_or_else(|| new_scenario_path(cx));
    let known = project.all::<Kind>().find(|(_, kind)| kind.brain == *asset.id());
    let (file, kind) =
        known.map(|(file, kind)| (file.to_owned(), kind.clone())).unwrap_or_else(|| {
            let file =
                project.free_path(&format!("{SANDBOX}/{}{}", asset_name(path), Kind::SUFFIX));
            let kind = Kind { brain: asset.id().clone(), ..starters::kind(project, &file) };
            (file, kind)
        });
    let edited = scenario.clone();
    cx.change(&format!("Put {} in the sandbox", asset_name(path)), path, move |documents| {
        if !documents.contains(&edited) {
            found(documents, &edited);
        }
        if let Some(Scenario { spawns, .. }) = documents.get_mut(&edited) {
            let id = starters::free_name(asset_name(&file), spawns.iter().map(|it| it.id.as_str()));
            spawns.push(Spawn { id: Id::new(&id), kind: kind.id.clone(), ..Spawn::default() });
        }
        documents.insert(&file, kind);
    });
    play(cx, &scenario);
    cx.request(Request::Show(Tool::Simulation));
    true
}
