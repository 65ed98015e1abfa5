//! A test: what it runs, and what should come of it.

mod expectations;
mod script;

use egui::{DragValue, Ui};
use wiles_debug::Scenario;
use wiles_lab::Game;
use wiles_project::testing::{Claim, Expectation, Test, scenario_files};
use wiles_project::{Project, fresh_id};
use wiles_runtime::Status;
use wiles_runtime::tooling::{Args, AssetKind, FORMAT_VERSION, Id};
use wiles_ui::forms::{Field, Form, multiline_row};
use wiles_ui::pane::{Cx, Editor, title_of};
use wiles_ui::theme::icon;
use wiles_ui::widgets::{
    Choice, Picker, PropertyRow, Tone, alert, explanation, icon_button, labelled, property_row,
    section_header, section_header_with,
};

use super::page::{about, choice, note, override_row, page};

#[derive(Default)]
pub struct TestEditor {
    script: script::ScriptField,
}

/// A test that can run as it is: of the first scenario, or else of `brain`.
pub(super) fn starter(project: &Project, brain: Id) -> Test {
    let test = Test { version: FORMAT_VERSION, id: fresh_id(), ..Default::default() };
    let named = project.settings().map(|settings| settings.scenario.as_str());
    match scenario_files(project).map(title_of).min_by_key(|&name| Some(name) != named) {
        Some(name) => Test { scenario: name.into(), expect: vec![Expectation::NoWarnings], ..test },
        None => {
            let that = Claim::Status(Status::Failure);
            let expect = vec![Expectation::Never { from: 0, to: None, agent: Id::default(), that }];
            Test { brain, script: script::blank(), expect, ..test }
        }
    }
}

impl Editor for TestEditor {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx, path: &str) {
        let project = cx.project;
        let Some(before) = project.get::<Test>(path) else { return };
        let (mut test, mut typed) = (before.clone(), None);
        let game = cx.game();
        let key = game.find(project, test.scenario.as_str()).ok().filter(|_| test.script.is_none());
        let scenario = key.as_ref().and_then(|key| game.describe(project, key));
        page(ui, |ui| {
            section_header(ui, "Test");
            multiline_row(ui, "Description", "What must stay true", &mut test.description);
            let is_recorded = !test.recording.is_empty();
            if is_recorded {
                let help =
                    "The project's assets are played against what the game told its agents there.";
                PropertyRow::new("Recording").help(help).show(ui, |ui| ui.label(&test.recording));
            } else {
                subject(ui, &*game, project, key.as_deref(), &mut test);
            }
            match &mut test.script {
                _ if is_recorded => {}
                Some(script) => typed = self.script.show(ui, project, path, script),
                None => runs(ui, Form::new(project, path), scenario.as_ref(), &mut test),
            }
            let faults = before.faults(path);
            for fault in faults.iter().filter(|fault| fault.item.is_none()) {
                alert(ui, Tone::Error, &explanation(fault));
            }
            if test.script.is_none() && !is_recorded && game.scenarios(project).is_empty() {
                alert(ui, Tone::Info, &format!("There is no scenario to play. {}", game.remedy()));
            }
            let spawns = key.as_ref().and_then(|key| game.spawns(project, key));
            let scripted = test.script.as_ref().map(|script| {
                script.agent_names().map(|name| (Id::new(name), Id::default())).collect()
            });
            let spawns = scripted.or(spawns);
            expectations::show(ui, scenario.as_ref(), spawns.as_deref(), &mut test, &faults);
        });
        if let Some(typed) = typed {
            let file = path.to_owned();
            cx.change("Change test", path, move |documents| {
                documents.insert(&file, test);
                documents.set_comments(&file, "script", &typed);
            });
        } else if test != *before {
            cx.edit("Change test", path, test);
        }
    }

    fn inspector(&mut self, ui: &mut Ui, cx: &mut Cx, path: &str) {
        about(ui, cx, path);
        note(ui, "The Tests tab of Experiments runs it, and so does the command “wiles test”.");
    }
}

/// One list of scenarios and brains, since a test runs one or the other.
fn subject(ui: &mut Ui, game: &dyn Game, project: &Project, key: Option<&str>, test: &mut Test) {
    let keys = game.scenarios(project);
    // The one that it runs keeps the spelling that the file has, which may be an id.
    let id_of =
        |it: &str| if Some(it) == key { test.scenario.clone() } else { title_of(it).into() };
    let scenarios = keys.iter().map(|it| (false, id_of(it), it.as_str(), "scenario"));
    let brains = (project.assets())
        .filter(|(_, asset)| asset.kind().is_brain() || asset.kind() == AssetKind::Agent)
        .map(|(path, asset)| (true, asset.id().clone(), path, asset.kind().noun()));
    let subjects: Vec<_> = scenarios
        .chain(brains)
        .map(|(scripted, id, path, noun)| ((scripted, id), format!("{} ({noun})", title_of(path))))
        .collect();
    let subjects: Vec<_> = subjects.iter().map(|(it, name)| (it.clone(), name.as_str())).collect();
    let was_scripted = test.script.is_some();
    let before = (was_scripted, if was_scripted { &test.brain } else { &test.scenario }.clone());
    let mut chosen = before.clone();
    let help = "A scenario is played in the simulation. A brain runs against a script.";
    let row = PropertyRow::new("Runs").help(help);
    row.show(ui, |ui| choice(ui, "Runs", &mut chosen, &subjects, before.1.as_str()));
    match chosen {
        same if same == before => {}
        (true, brain) => {
            test.script = test.script.take().or_else(script::blank);
            (test.brain, test.scenario) = (brain, Id::default());
            (test.seeds, test.ticks, test.params) = (None, None, Args::new());
        }
        (false, scenario) => {
            (test.scenario, test.brain, test.script) = (scenario, Id::default(), None);
        }
    }
}

fn runs(ui: &mut Ui, form: Form, scenario: Option<&Scenario>, test: &mut Test) {
    let (mut first, end) = test.seeds.unwrap_or((0, 1));
    let mut count = end.saturating_sub(first);
    let changed = property_row(ui, "Seeds", |ui| {
        let many = DragValue::new(&mut count).range(1..=u32::MAX).clamp_existing_to_range(false);
        let counted = labelled(ui.add(many), "Number of seeds").changed();
        ui.weak("starting at");
        counted | labelled(ui.add(DragValue::new(&mut first)), "First seed").changed()
    });
    if changed {
        test.seeds = Some((first, first.saturating_add(count))).filter(|&seeds| seeds != (0, 1));
    }
    property_row(ui, "Most ticks", |ui| optional(ui, "Most ticks", &mut test.ticks, 600, 1.0));

    let add = |ui: &mut Ui| icon_button(ui, icon::PLUS, "Set a parameter");
    let (add, picker) = (section_header_with(ui, "Parameters", add), Picker::new(ui.id()));
    if add.clicked() {
        picker.open_at(ui, add.rect.left_bottom());
    }
    let unset = || {
        let mut choices = parameters(form.project(), scenario);
        choices.retain(|(name, ..)| !test.params.contains_key(name));
        let choice = |(name, default, about): (String, String, &str)| {
            Choice::new((name.clone(), default), name).description(about)
        };
        choices.into_iter().map(choice).collect()
    };
    if let Some((name, default)) = picker.show(ui, unset) {
        test.params.insert(name, default.into());
    }
    if test.params.is_empty() {
        note(ui, "None set. The scenario runs with its defaults.");
    }
    test.params.retain(|name, value| {
        !override_row(ui, name, "", true, |ui| form.expr(ui, &Field::new(name, name), value))
    });
}

/// Those of the scenario and of the assets, each with its default and its description.
fn parameters<'a>(
    project: &'a Project,
    scenario: Option<&'a Scenario>,
) -> Vec<(String, String, &'a str)> {
    let own = scenario.into_iter().flat_map(|it| &it.params);
    let own = own.map(|it| (it.name.clone(), it.default_text(), &*it.description));
    let of_assets = project.assets().flat_map(|(path, asset)| {
        asset.params().iter().filter(|it| !it.default.is_empty()).map(move |it| {
            (format!("{}.{}", title_of(path), it.name), it.default.to_string(), &*it.description)
        })
    });
    own.chain(of_assets).collect()
}

/// A checkbox, and while it is ticked a number that starts as `initial`.
fn optional<N: egui::emath::Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<N>,
    initial: N,
    speed: f64,
) {
    let mut given = value.is_some();
    if labelled(ui.checkbox(&mut given, ""), &format!("Give {label}")).changed() {
        *value = given.then_some(initial);
    }
    if let Some(number) = value {
        let mut edited = *number;
        // "inf" and "NaN" parse as numbers, but no file can hold them.
        if labelled(ui.add(DragValue::new(&mut edited).speed(speed)), label).changed()
            && edited.to_f64().is_finite()
        {
            *number = edited;
        }
    }
}
