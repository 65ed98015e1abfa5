//! The parameters that a game's scenario declares, as rows of a menu.

use egui::{Align, DragValue, Layout, Ui};
use wiles_debug::tooling::ParamKind;
use wiles_ui::pane::{Control, Cx};
use wiles_ui::widgets::labelled;

use super::transport::{option, submenu};

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let (project, live) = (cx.project, cx.live);
    let scenario = live.scenario().and_then(|key| live.game(project).describe(project, key));
    let is_live =
        live.scenario().is_some_and(|key| live.game(project).reloads_params(project, key));
    let effect =
        if is_live { "A change applies at once." } else { "Changing it restarts the run." };
    for param in scenario.into_iter().flat_map(|scenario| scenario.params) {
        let given = live.overrides().get(&param.name).map(|it| it.as_str().to_owned());
        let current = given.unwrap_or_else(|| param.default_text());
        let mut chosen = None;
        match &param.kind {
            ParamKind::Choice(choices) => submenu(ui, &param.name, &current, |ui| {
                for choice in choices.iter().filter(|&it| option(ui, it, *it == current)) {
                    chosen = Some(choice.clone());
                }
            }),
            &ParamKind::Number { default, range: (min, max), is_whole } => {
                let mut value: f32 = current.parse().unwrap_or(default);
                let field = DragValue::new(&mut value).range(min..=max).speed((max - min) / 200.0);
                let field =
                    field.max_decimals(if is_whole { 0 } else { 3 }).update_while_editing(false);
                let row = ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().button_padding.x);
                    ui.label(&param.name)
                        .on_hover_text(format!("{} {effect}", param.description).trim());
                    let field = field.suffix(format!(" {}", param.unit).trim_end().to_owned());
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        labelled(ui.add(field), &param.name)
                    })
                    .inner
                });
                chosen = row
                    .inner
                    .changed()
                    .then(|| if is_whole { value.round() } else { value }.to_string());
            }
        }
        if let Some(value) = chosen.filter(|value| *value != current) {
            // The default is no override.
            let value = if value == param.default_text() { String::new() } else { value };
            cx.control(Control::Param(param.name, value));
        }
    }
}
