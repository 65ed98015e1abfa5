//! What a project for another game shows while nothing runs: the games to attach to, and a trial.

use egui::{Context, DragValue, Label, RichText, Ui};
use wiles_link::tooling::{Target, Ticket, running_games};

use super::{GuestRequest, can_try};
use crate::shell::{Cx, Request, Tool, commands, title_of};
use crate::theme::{Theme, icon, size};
use crate::widgets::{ListRow, button, labelled, scrolled, section_header, text_field};

const LOOK_EVERY_SECS: f64 = 1.0;

#[derive(Default)]
pub struct Chooser {
    games: Vec<Ticket>,
    looked_at_secs: Option<f64>,
    port: u16,
    token: String,
}

/// This project's first.
fn games(cx: &Cx) -> Vec<Ticket> {
    let mut games = cx.live.games_folder().map(running_games).unwrap_or_default();
    games.sort_by_key(|game| !is_own(cx, game));
    games
}

fn is_own(cx: &Cx, game: &Ticket) -> bool {
    cx.project.root().is_some_and(|root| game.is_for(root))
}

fn attach(cx: &mut Cx, ctx: &Context, ticket: Ticket) {
    if let Some(folder) = cx.live.games_folder().map(ToOwned::to_owned) {
        cx.ask_guest(GuestRequest::Attach(ctx.clone(), Target::Announced { folder, ticket }));
    }
}

/// Attaches at once if just one game runs this project, and otherwise shows the choice.
pub fn attach_to_own_game(cx: &mut Cx, ctx: &Context) {
    let mut own = games(cx);
    own.retain(|game| is_own(cx, game));
    match <[Ticket; 1]>::try_from(own) {
        Ok([only]) => attach(cx, ctx, only),
        Err(_) => cx.ask_guest(GuestRequest::Leave),
    }
    cx.request(Request::Show(Tool::Simulation));
}

fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

impl Chooser {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if self.looked_at_secs.is_none_or(|secs| ui.time() - secs >= LOOK_EVERY_SECS) {
            (self.games, self.looked_at_secs) = (games(cx), Some(ui.time()));
        }
        ui.request_repaint_after_secs(LOOK_EVERY_SECS as f32);
        scrolled(ui, |ui| {
            ui.set_max_width(ui.available_width().min(size::FORM_WIDTH));
            section_header(ui, "Attach to your game");
            self.running(ui, cx);
            ui.collapsing("By port and token", |ui| self.by_port(ui, cx));

            section_header(ui, "Or try a brain with no game");
            hint(ui, "You say how each action ends, and set what the agent senses with sliders.");
            match cx.active_path().filter(|path| can_try(path)).map(str::to_owned) {
                Some(path) => {
                    if button(ui, commands::TRY.icon, &format!("Try {}", title_of(&path))).clicked()
                    {
                        cx.ask_guest(GuestRequest::Try(path));
                    }
                }
                None => hint(ui, "Open a tree, a utility set, a state machine or an agent first."),
            }
        });
    }

    fn running(&self, ui: &mut Ui, cx: &mut Cx) {
        if self.games.is_empty() {
            hint(
                ui,
                "No game is listening. A build that opens a wiles-link appears here when it starts.",
            );
        }
        for game in &self.games {
            let (detail, color) = match (is_own(cx, game), game.project.as_str()) {
                (true, _) => ("runs this project".to_owned(), Theme::of(ui).success),
                (false, "") => (format!("port {}", game.port), Theme::of(ui).subdued),
                (false, other) => (format!("runs {other}"), Theme::of(ui).subdued),
            };
            let text = format!("Attach to {}", game.name);
            let row = ListRow::new(&text).icon(icon::PLUGS).icon_color(color).detail(&detail);
            if row.show(ui).on_hover_text("Its agents will run this project's assets").clicked() {
                attach(cx, ui, game.clone());
            }
        }
    }

    fn by_port(&mut self, ui: &mut Ui, cx: &mut Cx) {
        hint(ui, "For a game on another device, through a tunnel to a port on this machine.");
        ui.horizontal(|ui| {
            labelled(ui.add(DragValue::new(&mut self.port).prefix("Port ")), "Port");
            let token = text_field(&mut self.token).password(true).hint_text("Token");
            labelled(ui.add(token.desired_width(160.0)), "Token");
            let is_ready = self.port != 0 && !self.token.trim().is_empty();
            if ui.add_enabled_ui(is_ready, |ui| button(ui, icon::PLUGS, "Attach")).inner.clicked() {
                let target = Target::Port { port: self.port, token: self.token.trim().to_owned() };
                cx.ask_guest(GuestRequest::Attach(ui.ctx().clone(), target));
            }
        });
    }
}
