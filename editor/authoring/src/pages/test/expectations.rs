//! A test's list of expectations.

use std::mem::discriminant;

use egui::{DragValue, Frame, Margin, Stroke, Ui};
use wiles_debug::Scenario;
use wiles_lab::experiment::Statistic;
use wiles_project::testing::{Claim, Expectation, Test};
use wiles_runtime::tooling::Id;
use wiles_runtime::{Diagnostic, Status};
use wiles_ui::forms::growing_field;
use wiles_ui::theme::{Theme, font, icon, size};
use wiles_ui::widgets::{
    Choice, PropertyRow, Tone, alert, explanation, icon_button, labelled, picker_button,
    property_row, section_header_with, text_field,
};

use super::optional;
use crate::pages::page::{choice, with_button};

/// `spawns` is `None` if only a run can tell who takes part.
pub fn show(
    ui: &mut Ui,
    scenario: Option<&Scenario>,
    spawns: Option<&[(Id, Id)]>,
    test: &mut Test,
    faults: &[Diagnostic],
) {
    let add = |ui: &mut Ui| icon_button(ui, icon::PLUS, "Add an expectation");
    if section_header_with(ui, "Expectations", add).clicked() {
        let (agent, that) = (Id::default(), Claim::Doing(String::new()));
        test.expect.push(Expectation::Eventually { from: 0, to: None, agent, that });
    }
    let is_scripted = test.script.is_some();
    let statistics = scenario.map(Statistic::all).unwrap_or_default();

    let frame = Frame::new()
        .stroke(Stroke::new(1.0, Theme::of(ui).divider))
        .corner_radius(size::RADIUS)
        .inner_margin(Margin::symmetric(size::GAP as i8, 4));
    let mut index = 0;
    test.expect.retain_mut(|expectation| {
        let own = Test::fault("", index, "", "").item;
        index += 1;
        let card = |ui: &mut Ui| {
            let rows = Rows { number: index, is_scripted, spawns, statistics: &statistics };
            let stays = rows.show(ui, expectation);
            for fault in faults.iter().filter(|fault| fault.item == own) {
                alert(ui, Tone::Error, &explanation(fault));
            }
            stays
        };
        ui.push_id(index, |ui| frame.show(ui, card).inner).inner
    });
}

struct Rows<'a> {
    number: usize,
    is_scripted: bool,
    spawns: Option<&'a [(Id, Id)]>,
    statistics: &'a [Statistic],
}

impl Rows<'_> {
    fn label(&self, field: &str) -> String {
        format!("{field} {}", self.number)
    }

    /// False if the expectation is to be removed.
    fn show(&self, ui: &mut Ui, expectation: &mut Expectation) -> bool {
        let label = self.label("Expectation");
        let remove = Some((icon::TRASH, self.label("Remove expectation")));
        let kinds = self.kinds(expectation);
        let pick = |ui: &mut Ui| variant(ui, &label, expectation, kinds);
        let removed = property_row(ui, &label, |ui| with_button(ui, remove, pick));
        match expectation {
            Expectation::At { tick, agent, that } => {
                self.claim(ui, agent, that);
                let drag = DragValue::new(tick);
                property_row(ui, "Tick", |ui| labelled(ui.add(drag), &self.label("Tick")));
            }
            Expectation::Always { from, to, agent, that }
            | Expectation::Never { from, to, agent, that }
            | Expectation::Eventually { from, to, agent, that } => {
                self.claim(ui, agent, that);
                property_row(ui, "From tick", |ui| {
                    labelled(ui.add(DragValue::new(from)), &self.label("From tick"));
                });
                let row = PropertyRow::new("To tick").help("Without one, to the end of the run.");
                row.show(ui, |ui| {
                    optional(ui, &self.label("To tick"), to, *from, 1.0);
                });
            }
            Expectation::Events(events) => self.events(ui, events),
            Expectation::Measure { of, at_least, at_most } => {
                let measures = self.statistics.iter().map(|it| (it.name.clone(), &*it.title));
                let measures: Vec<_> = measures.collect();
                let (label, unknown) = (self.label("Measure"), of.clone());
                property_row(ui, "Of", |ui| choice(ui, &label, of, &measures, &unknown));
                for (name, bound) in [("At least", at_least), ("At most", at_most)] {
                    let row = PropertyRow::new(name).help("A rate is from 0 to 1.");
                    row.show(ui, |ui| optional(ui, &self.label(name), bound, 0.5, 0.01));
                }
            }
            Expectation::NoWarnings => {}
        }
        !removed
    }

    /// What it could become, with as much as possible of what it says, and whether that applies here.
    fn kinds(&self, present: &Expectation) -> Vec<(Expectation, &'static str, bool)> {
        use Expectation::{Always, At, Events, Eventually, Measure, Never, NoWarnings};
        let span = present.span();
        let ticks = span.as_ref().map_or(0..=u64::MAX, |span| span.ticks.clone());
        let (from, to) = (*ticks.start(), Some(*ticks.end()).filter(|&end| end != u64::MAX));
        let agent = || span.as_ref().map(|span| span.agent.clone()).unwrap_or_default();
        let that = || span.as_ref().map_or(Claim::Doing(String::new()), |span| span.claim.clone());
        let of = self.statistics.first().map_or("secs", |it| &it.name).to_owned();
        let measure = Measure { of, at_least: Some(0.5), at_most: None };
        vec![
            (Eventually { from, to, agent: agent(), that: that() }, "Eventually", true),
            (Always { from, to, agent: agent(), that: that() }, "Always", true),
            (Never { from, to, agent: agent(), that: that() }, "Never", true),
            (At { tick: from, agent: agent(), that: that() }, "At one tick", true),
            (Events(Vec::new()), "Exactly these events", self.is_scripted),
            (measure, "A measure within bounds", !self.is_scripted),
            (NoWarnings, "No warnings", true),
        ]
    }

    fn claim(&self, ui: &mut Ui, agent: &mut Id, claim: &mut Claim) {
        if !self.is_scripted || !agent.is_empty() || self.spawns.is_some_and(|it| !it.is_empty()) {
            property_row(ui, "Agent", |ui| self.agent(ui, agent));
        }
        let kinds = vec![
            (Claim::Doing(String::new()), "Is doing", true),
            (Claim::Holds(String::new()), "A condition holds", true),
            (Claim::Status(Status::Success), "The brain gives", self.is_scripted),
            (Claim::Event(String::new()), "An event happens", self.is_scripted),
        ];
        property_row(ui, "Claim", |ui| {
            let room = egui::vec2(0.4 * ui.available_width(), size::ROW);
            ui.allocate_ui(room, |ui| variant(ui, &self.label("Claim"), claim, kinds));
            let label = self.label("Subject");
            let (text, hint) = match claim {
                Claim::Doing(name) => (name, "An action, option or state"),
                Claim::Holds(test) => (test, "alert >= 2"),
                Claim::Event(event) => (event, "abort Walk"),
                Claim::Status(status) => {
                    let all = [
                        (Status::Running, "Running"),
                        (Status::Success, "Success"),
                        (Status::Failure, "Failure"),
                    ];
                    return choice(ui, &label, status, &all, "");
                }
            };
            labelled(ui.add(text_field(text).hint_text(hint)), &label);
        });
    }

    fn agent(&self, ui: &mut Ui, agent: &mut Id) {
        let (label, mut text) = (self.label("Agent"), agent.to_string());
        if let Some(spawns) = self.spawns {
            let spawns = spawns.iter().map(|(key, _)| (key.clone(), key.as_str()));
            let all: Vec<_> = [(Id::default(), "Anybody")].into_iter().chain(spawns).collect();
            return choice(ui, &label, agent, &all, &text);
        }
        let field = text_field(&mut text).hint_text("Anybody, or a name");
        if labelled(ui.add(field), &label).changed() {
            *agent = Id::new(&text);
        }
    }

    fn events(&self, ui: &mut Ui, events: &mut Vec<String>) {
        // While it is typed in, the field keeps the empty lines that the list leaves out.
        let id = ui.id().with("events");
        let draft = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|it| it.has_focus(id)));
        let mut text: String = draft.unwrap_or_else(|| events.join("\n"));
        let field = growing_field(&mut text).id(id).font(font::mono()).hint_text("start Walk");
        let help =
            "Each start, finish and abort, in order. With several agents: “ada: start Walk”.";
        let row = PropertyRow::new("One a line").help(help);
        if row.show(ui, |ui| labelled(ui.add(field), &self.label("Events"))).changed() {
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            *events = lines.map(str::to_owned).collect();
        }
        ui.data_mut(|data| data.insert_temp(id, text));
    }
}

/// Picks another variant from those of `kinds` that apply.
fn variant<T>(ui: &mut Ui, label: &str, value: &mut T, kinds: Vec<(T, &'static str, bool)>) {
    let present = discriminant(value);
    let name = kinds.iter().find(|(kind, ..)| discriminant(kind) == present).map_or("", |it| it.1);
    let offered = kinds.into_iter().filter(|(.., applies)| *applies);
    let choices = || offered.map(|(kind, name, _)| Choice::new(kind, name)).collect();
    let picked = picker_button(ui, label, name, choices);
    if let Some(picked) = picked.filter(|picked| discriminant(picked) != present) {
        *value = picked;
    }
}
