//! A test's script, which is typed as the file has it.

use egui::{Key, Ui};
use wiles_project::{Project, Script};
use wiles_runtime::Diagnostic;
use wiles_runtime::tooling::outline::Outline;
use wiles_runtime::tooling::read_unversioned;
use wiles_ui::forms::growing_field;
use wiles_ui::theme::font;
use wiles_ui::widgets::{PropertyRow, Tone, alert, explanation, labelled};

const HELP: &str = r#"(ticks: 20,
 actions: {"Walk": "RRS"},
 outputs: {"FindFood": {"found": "apple"}},
 conditions: {"Hungry": "FT"},
 functions: {"allies": ["ada", "bo"]},
 entities: {"apple": {"ripeness": 0.8}},
 agents: [(name: "ada"), (name: "bo", team: 1)],
 set: [(tick: 5, agent: "bo", key: "alert", value: 2)],
 send: [(tick: 9, event: "knock", sender: "ada")])"#;

pub fn blank() -> Option<Script> {
    read_unversioned("", "(ticks: 20)").ok()
}

#[derive(Default)]
pub struct ScriptField {
    text: String,
    /// The script that `text` last stood for.
    shown: Option<Script>,
    /// Of the file, when `text` was taken from it.
    revision: u64,
    is_typing: bool,
    mistake: Option<Diagnostic>,
}

impl ScriptField {
    /// Text that cannot be read stays in the field until it is mended, or dropped with Escape.
    /// Returns the text if it has just become a new script, or has new comments.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        path: &str,
        script: &mut Script,
    ) -> Option<String> {
        let revision = project.revision_of(path);
        let is_stale = revision != self.revision && !self.is_typing && self.mistake.is_none();
        // A script that is new in this frame is not in the file's text yet.
        if (is_stale || self.shown.as_ref() != Some(script))
            && let Some(text) = text_in_file(project, path)
        {
            *self = Self { text, shown: Some(script.clone()), revision, ..Self::default() };
        }
        let field = growing_field(&mut self.text).font(font::mono());
        let row = PropertyRow::new("Script").help(HELP);
        let response = row.show(ui, |ui| labelled(ui.add(field), "Script"));
        self.is_typing = response.has_focus();
        if response.changed() {
            match read_unversioned::<Script>(path, &self.text) {
                Ok(read) => (*script, self.shown, self.mistake) = (read.clone(), Some(read), None),
                Err(problems) => self.mistake = problems.into_iter().next(),
            }
        }
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.shown = None;
        }
        if let Some(mistake) = &self.mistake {
            let (line, why) = (mistake.line, explanation(mistake));
            let text = format!("Line {line}: {why} The test keeps its last good script.");
            ui.push_id("mistake", |ui| alert(ui, Tone::Error, &text));
        } else {
            ui.skip_ahead_auto_ids(1);
        }
        (response.changed() && self.mistake.is_none()).then(|| self.text.clone())
    }
}

fn text_in_file(project: &Project, path: &str) -> Option<String> {
    let text = project.text(path)?;
    let span = Outline::parse(&text).root.field("script")?.span.clone();
    let lines = text[span].lines().map(|line| line.strip_prefix("    ").unwrap_or(line));
    Some(lines.collect::<Vec<_>>().join("\n"))
}
