//! Lists of the declarations that only boards and the host make.

use egui::{DragValue, Ui};
use wiles_runtime::{ActionDecl, EnumDecl, EventDecl, FunctionDecl, ParamDecl, PropertyDecl, Type};

use super::declarations::Declaration;
use super::rows::leaving_room;
use super::{DeclChange, Form, flag_row, multiline_row, text_row};
use crate::theme::icon;
use crate::widgets::{
    PropertyRow, button, counted, icon_button, labelled, name_field, property_row,
};

/// An enum's value that is to be renamed wherever it is used.
pub struct ValueRename {
    pub of: String,
    pub from: String,
    pub to: String,
}

/// A function that answers yes or no, which the manifest lists apart.
struct Condition(FunctionDecl);

impl Declaration for EnumDecl {
    const TITLE: &str = "Enums";
    const NOUN: &str = "enum";
    const ICON: &str = icon::LIST_BULLETS;
    const HINT: &str =
        "An enum is a type with named values, such as the seasons or a character's moods.";

    fn named(name: &str) -> Self {
        Self::new(name, &["First", "Second"])
    }

    fn heading(&self) -> (&'static str, &str, String) {
        ("", &self.name, self.values.join(", "))
    }
}

impl Declaration for EventDecl {
    const TITLE: &str = "Events";
    const NOUN: &str = "event";
    const ICON: &str = icon::ENVELOPE_SIMPLE;
    const HINT: &str = "An event is a message that waits in an agent's inbox.";

    fn named(name: &str) -> Self {
        Self::new(name)
    }

    fn heading(&self) -> (&'static str, &str, String) {
        ("", &self.name, self.payload.as_ref().map(Type::to_string).unwrap_or_default())
    }
}

impl Declaration for ActionDecl {
    const TITLE: &str = "Actions";
    const NOUN: &str = "action";
    const ICON: &str = icon::LIGHTNING;
    const HINT: &str = "An action is work that the game does for an agent.";

    fn named(name: &str) -> Self {
        let mut action = Self::new(name);
        action.planned = true;
        action
    }

    fn heading(&self) -> (&'static str, &str, String) {
        ("", &self.name, summary(self.planned, counted(self.params.len(), "parameter")))
    }
}

impl Declaration for Condition {
    const TITLE: &str = "Conditions";
    const NOUN: &str = "condition";
    const ICON: &str = icon::QUESTION;
    const HINT: &str = "A condition is a question that the game answers with yes or no.";

    fn named(name: &str) -> Self {
        let mut condition = FunctionDecl::new(name);
        condition.planned = true;
        Self(condition)
    }

    fn heading(&self) -> (&'static str, &str, String) {
        ("", &self.0.name, summary(self.0.planned, counted(self.0.params.len(), "parameter")))
    }
}

impl Declaration for FunctionDecl {
    const TITLE: &str = "Functions";
    const NOUN: &str = "function";
    const ICON: &str = icon::FUNCTION;
    const HINT: &str = "A function is a question with any other answer.";

    fn named(name: &str) -> Self {
        Condition::named(name).0.returns(Type::Float)
    }

    fn heading(&self) -> (&'static str, &str, String) {
        let gives = self.returns.as_ref().map(Type::to_string).unwrap_or_default();
        ("", &self.name, summary(self.planned, gives))
    }
}

impl Declaration for PropertyDecl {
    const TITLE: &str = "Properties";
    const NOUN: &str = "property";
    const ICON: &str = icon::TAG;
    const HINT: &str = "A property is a fact about an entity, written target.health.";

    fn named(name: &str) -> Self {
        let mut property = Self::new(name, Type::Float);
        property.planned = true;
        property
    }

    fn heading(&self) -> (&'static str, &str, String) {
        ("", &self.name, summary(self.planned, self.ty.to_string()))
    }
}

impl Form<'_> {
    pub fn enum_list(
        &self,
        ui: &mut Ui,
        enums: &mut Vec<EnumDecl>,
    ) -> (DeclChange, Option<ValueRename>) {
        let mut rename = None;
        let change = self.declarations(ui, enums, |form, ui, decl| {
            let changed = value_rows(ui, decl, &mut rename);
            form.problem_text(ui, "values");
            changed | multiline_row(ui, "Description", "", &mut decl.description)
        });
        (change, rename)
    }

    pub fn event_list(&self, ui: &mut Ui, events: &mut Vec<EventDecl>) -> DeclChange {
        self.declarations(ui, events, |form, ui, event| {
            let mut changed = property_row(ui, "Payload", |ui| {
                let mut carries = event.payload.is_some();
                let toggled = labelled(ui.checkbox(&mut carries, ""), "Has a payload").changed();
                event.payload = carries.then(|| event.payload.take().unwrap_or_default());
                toggled | event.payload.as_mut().is_some_and(|ty| form.ty(ui, "Payload", ty))
            });
            form.problem_text(ui, "payload");
            let mut secs = event.keep_secs.unwrap_or(1.0);
            let drag = DragValue::new(&mut secs).range(0.0..=f32::MAX).speed(0.05).suffix(" s");
            let row = PropertyRow::new("Kept for").help("How long it waits in an inbox.");
            if row.show(ui, |ui| labelled(ui.add(drag), "Kept for")).changed() {
                event.keep_secs = Some(secs);
                changed = true;
            }
            changed | multiline_row(ui, "Description", "", &mut event.description)
        })
    }

    /// Here and below, `param` is set if one of the parameters is to be renamed.
    pub fn actions(
        &self,
        ui: &mut Ui,
        actions: &mut Vec<ActionDecl>,
        param: &mut DeclChange,
    ) -> DeclChange {
        self.declarations(ui, actions, |form, ui, action| {
            let instant = "It always finishes in the tick it starts, so it may be an effect.";
            let memory =
                PropertyRow::new("Memory").help("How many 32-bit words each start may keep.");
            let words = DragValue::new(&mut action.memory).suffix(" words");
            text_row(ui, "Caption", "Move to {target}", &mut action.caption)
                | text_row(ui, "Category", "Its heading in the palette", &mut action.category)
                | multiline_row(ui, "Description", "", &mut action.description)
                | planned_row(ui, &mut action.planned)
                | flag_row(ui, "Instant", instant, &mut action.instant)
                | flag_row(
                    ui,
                    "Decorator",
                    "It has a child, and decides when that runs.",
                    &mut action.decorator,
                )
                | memory.show(ui, |ui| labelled(ui.add(words), "Memory")).changed()
                | form.host_params(ui, &action.name, &mut action.params, param)
        })
    }

    pub fn conditions(
        &self,
        ui: &mut Ui,
        conditions: &mut Vec<FunctionDecl>,
        param: &mut DeclChange,
    ) -> DeclChange {
        let mut listed = conditions.drain(..).map(Condition).collect();
        let change = self.declarations(ui, &mut listed, |form, ui, Condition(condition)| {
            multiline_row(ui, "Description", "", &mut condition.description)
                | planned_row(ui, &mut condition.planned)
                | form.host_params(ui, &condition.name, &mut condition.params, param)
        });
        conditions.extend(listed.into_iter().map(|condition| condition.0));
        change
    }

    pub fn functions(
        &self,
        ui: &mut Ui,
        functions: &mut Vec<FunctionDecl>,
        param: &mut DeclChange,
    ) -> DeclChange {
        self.declarations(ui, functions, |form, ui, function| {
            let mut returns = function.returns.clone().unwrap_or(Type::Bool);
            let retyped = property_row(ui, "Gives", |ui| form.ty(ui, "Gives", &mut returns));
            if retyped {
                function.returns = Some(returns);
            }
            retyped
                | text_row(ui, "Unit", "", &mut function.unit)
                | multiline_row(ui, "Description", "", &mut function.description)
                | planned_row(ui, &mut function.planned)
                | form.host_params(ui, &function.name, &mut function.params, param)
        })
    }

    pub fn properties(&self, ui: &mut Ui, properties: &mut Vec<PropertyDecl>) -> DeclChange {
        self.declarations(ui, properties, |form, ui, property| {
            property_row(ui, "Type", |ui| form.ty(ui, "Type", &mut property.ty))
                | text_row(ui, "Unit", "", &mut property.unit)
                | multiline_row(ui, "Description", "", &mut property.description)
                | planned_row(ui, &mut property.planned)
        })
    }

    /// A rename goes to `rename`, with the names written `MoveTo.target`.
    fn host_params(
        &self,
        ui: &mut Ui,
        owner: &str,
        params: &mut Vec<ParamDecl>,
        rename: &mut DeclChange,
    ) -> bool {
        let change = ui.indent("parameters", |ui| self.params(ui, params)).inner;
        if let DeclChange::Renamed { from, to } = &change {
            *rename = DeclChange::Renamed { from: format!("{owner}.{from}"), to: to.clone() };
        }
        change == DeclChange::Edited
    }
}

fn summary(is_planned: bool, text: String) -> String {
    if is_planned { format!("planned, {text}") } else { text }
}

fn planned_row(ui: &mut Ui, planned: &mut bool) -> bool {
    let help = "The game has no code for it yet. It is kept when the game exports its manifest.";
    flag_row(ui, "Planned", help, planned)
}

fn value_rows(ui: &mut Ui, decl: &mut EnumDecl, rename: &mut Option<ValueRename>) -> bool {
    let before = decl.values.clone();
    for (index, value) in before.iter().enumerate() {
        let row = PropertyRow::new(if index == 0 { "Values" } else { "" });
        row.help("The first is the default.").show(ui, |ui| {
            let label = format!("Value {}", index + 1);
            if let Some(to) = leaving_room(ui, 2, |ui| name_field(ui, &label, value)) {
                *rename = Some(ValueRename { of: decl.name.clone(), from: value.clone(), to });
            }
            let up = |ui: &mut Ui| icon_button(ui, icon::ARROW_UP, &format!("Move {value} up"));
            if ui.add_enabled_ui(index > 0, up).inner.clicked() {
                decl.values.swap(index - 1, index);
            }
            let remove = |ui: &mut Ui| icon_button(ui, icon::TRASH, &format!("Remove {value}"));
            if ui.add_enabled_ui(before.len() > 1, remove).inner.clicked() {
                decl.values.remove(index);
                decl.renamed.retain(|_, present| present != value);
            }
        });
    }
    if property_row(ui, "", |ui| button(ui, icon::PLUS, "Add value")).clicked() {
        let mut names = (before.len() + 1..).map(|number| format!("Value{number}"));
        decl.values.extend(names.find(|name| !before.contains(name)));
    }
    decl.values != before
}
