//! The left of the bar above a world: play, time, scenario and seed.

use egui::{Button, DragValue, Popup, PopupCloseBehavior, RichText, Ui};
use wiles_lab::live::Ability;
use wiles_ui::pane::{Command, Control, Cx, Live, commands, menu_row, title_of};
use wiles_ui::theme::{Theme, font, icon};
use wiles_ui::widgets::{icon_button, icon_toggle, labelled};

/// The bar drops its least needed parts below each of these widths.
const ROOMY: f32 = 620.0;
const NARROW: f32 = 470.0;

/// `choices` adds the game's own to the menu of scenarios.
pub fn show(ui: &mut Ui, cx: &mut Cx, choices: impl FnOnce(&mut Ui, &mut Cx)) {
    let (live, width, theme) = (cx.live, ui.available_width(), Theme::of(ui));
    ui.spacing_mut().item_spacing.x = 2.0;
    let (glyph, name) =
        if live.is_playing() { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
    let play = commands::PLAY_PAUSE;
    let tooltip = format!("{name}  ({})", play.shortcut_text(ui));
    let button = ui.add_enabled_ui(cx.is_available(&play), |ui| icon_button(ui, glyph, &tooltip));
    if labelled(button.inner, name).clicked() {
        cx.choose(&play);
    }
    cx.command_button(ui, &commands::STEP);
    needing(ui, cx, Ability::Restart, |ui, cx| cx.command_button(ui, &commands::RESTART));
    needing(ui, cx, Ability::Speed, speed);
    let time = live.timeline().map_or("0:00".to_owned(), |timeline| timeline.clock(live.tick()));
    let ink = if live.is_past() { theme.warning } else { theme.subdued };
    let time = ui.label(RichText::new(time).font(font::mono()).color(ink));
    time.on_hover_text(format!("Game time: tick {}", live.tick()));
    ui.separator();
    if live.is_local() && live.solo().is_none() {
        set_up(ui, cx, width >= ROOMY, choices);
        if width >= NARROW {
            seed(ui, cx);
        }
        cx.command_button(ui, &commands::NEXT_SEED);
    }
}

/// Disables the widgets if the target lacks the ability, with a tooltip that says how to get it.
pub fn needing(ui: &mut Ui, cx: &mut Cx, ability: Ability, widgets: impl FnOnce(&mut Ui, &mut Cx)) {
    let why = cx.live.lacks(ability);
    let area = ui.add_enabled_ui(why.is_none(), |ui| widgets(ui, cx)).response.rect;
    if let Some(why) = why {
        let id = ui.id().with(("lacks", ability as u8));
        let cover = ui.interact(area, id, egui::Sense::hover()).on_hover_text(why);
        cover.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, why));
    }
}

/// A command's button that is lit while `on`.
pub fn command_toggle(ui: &mut Ui, cx: &mut Cx, command: &Command, on: bool) {
    let tooltip = format!("{}  ({})", command.name, command.shortcut_text(ui));
    let toggle = |ui: &mut Ui| icon_toggle(ui, command.icon, &tooltip, on);
    if labelled(ui.add_enabled_ui(cx.is_available(command), toggle).inner, command.name).clicked() {
        cx.choose(command);
    }
}

/// A row of a menu, with a tick if it is the current choice.
pub fn option(ui: &mut Ui, text: &str, current: bool) -> bool {
    let is_chosen = menu_row(ui, if current { icon::CHECK } else { "" }, text, "").clicked();
    if is_chosen {
        ui.close();
    }
    is_chosen
}

fn speed(ui: &mut Ui, cx: &mut Cx) {
    let button = ui.add(Button::new(format!("{}×", cx.live.speed())).frame_when_inactive(false));
    Popup::menu(&labelled(button, "Speed").on_hover_text("Speed")).show(|ui| {
        for speed in Live::SPEEDS {
            if option(ui, &format!("{speed}×"), speed == cx.live.speed()) {
                cx.control(Control::Speed(speed));
            }
        }
    });
}

fn seed(ui: &mut Ui, cx: &mut Cx) {
    let mut seed = cx.live.seed();
    let field = DragValue::new(&mut seed).prefix("Seed ").speed(0.1).update_while_editing(false);
    let field = labelled(ui.add(field), "Seed").on_hover_text("The same seed gives the same run.");
    if field.changed() && seed != cx.live.seed() {
        cx.control(Control::Seed(seed));
    }
}

/// The scenario, and the choices that hold while the window is open, without changing any file.
fn set_up(ui: &mut Ui, cx: &mut Cx, with_name: bool, choices: impl FnOnce(&mut Ui, &mut Cx)) {
    const NAME: &str = "Scenario and parameters";
    let (project, live) = (cx.project, cx.live);
    let title = live.scenario().map_or("No scenario", title_of);
    let button = match with_name {
        true => Button::new((icon::FILM_SLATE, title, icon::CARET_DOWN)),
        false => Button::new((icon::FILM_SLATE, icon::CARET_DOWN)),
    };
    let button = labelled(ui.add(button.frame_when_inactive(false)), NAME).on_hover_text(NAME);
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        submenu(ui, "Scenario", title, |ui| {
            let all = live.game(project).scenarios(project);
            let has_a_game = all.iter().any(|key| !project.is_sandboxed(key));
            for key in all {
                let side =
                    if has_a_game && project.is_sandboxed(&key) { ", in the sandbox" } else { "" };
                if option(ui, &format!("{}{side}", title_of(&key)), live.scenario() == Some(&key)) {
                    cx.control(Control::Scenario(key));
                }
            }
        });
        choices(ui, cx);
    });
}

pub fn submenu(ui: &mut Ui, name: &str, value: &str, rows: impl FnOnce(&mut Ui)) {
    let rows = |ui: &mut Ui| egui::ScrollArea::vertical().max_height(420.0).show(ui, rows);
    labelled(ui.menu_button(format!("{name}: {value}"), rows).response, name);
}
