//! The level editor's commands and its toolbar.

use egui::{Align, Button, Key, Layout, Modifiers, Popup, Ui};
use glam::Vec2;
use wiles_debugger::scene::canvas::{FIT, ZOOM_IN, ZOOM_OUT, camera_commands};
use wiles_debugger::scene::transport::{command_toggle, option};
use wiles_space::geometry::extent;
use wiles_ui::pane::{Command, Cx};
use wiles_ui::sheet::clipboard::{self, COPY, CUT, PASTE};
use wiles_ui::theme::{icon, size};
use wiles_ui::widgets::labelled;

use super::item::{Item, add};
use super::tools::Tool;
use super::{Doc, Format, LevelEditor};

const CTRL: Modifiers = Modifiers::COMMAND;
const GRID_STEPS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];

pub const FINISH: Command = Command::new("Finish drawing").icon(icon::CHECK).key(Key::Enter);
const BACK: Command =
    Command::new("Take back the last point").icon(icon::BACKSPACE).key(Key::Backspace);
pub const DELETE: Command = Command::new("Delete selection").icon(icon::TRASH).key(Key::Delete);
pub const DUPLICATE: Command =
    Command::new("Duplicate selection").icon(icon::COPY_SIMPLE).keys(CTRL, Key::D);
const SELECT_ALL: Command =
    Command::new("Select everything").icon(icon::SELECTION_ALL).keys(CTRL, Key::A);
const SNAP: Command = Command::new("Snap to the grid").icon(icon::MAGNET).key(Key::G);
const AGENTS: Command = Command::new("Show the running agents").icon(icon::USERS).key(Key::U);
const OTHERS: [Command; 13] = [
    FINISH, BACK, CUT, COPY, PASTE, DELETE, DUPLICATE, SELECT_ALL, SNAP, AGENTS, FIT, ZOOM_IN,
    ZOOM_OUT,
];

/// Every command of an editor that has these groups of tools.
pub fn commands_with(groups: &[&[Tool]]) -> Vec<Command> {
    tools(groups).map(|tool| tool.command).chain(OTHERS).collect()
}

fn tools(groups: &[&[Tool]]) -> impl Iterator<Item = Tool> {
    [Tool::SELECT].into_iter().chain(groups.iter().flat_map(|group| group.iter().copied()))
}

impl<F: Format> LevelEditor<F> {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &group in [&[Tool::SELECT][..]].iter().chain(F::TOOLS) {
            group.iter().for_each(|it| command_toggle(ui, cx, &it.command, self.tool == *it));
            ui.separator();
        }
        let room = egui::vec2(4.0 * size::ROW, size::ROW);
        ui.allocate_ui_with_layout(room, *ui.layout(), |ui| self.tool_options(ui));
        if ui.available_width() < 5.5 * size::ROW {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            cx.command_button(ui, &FIT);
            command_toggle(ui, cx, &AGENTS, self.shows_agents);
            let step =
                ui.add(Button::new(format!("{} m", self.grid_step)).frame_when_inactive(false));
            Popup::menu(&labelled(step, "Grid step").on_hover_text("Grid step")).show(|ui| {
                for step in GRID_STEPS {
                    if option(ui, &format!("{step} m"), step == self.grid_step) {
                        (self.grid_step, self.snapping) = (step, true);
                    }
                }
            });
            command_toggle(ui, cx, &SNAP, self.snapping);
        });
    }

    /// `pointer` is in metres, if it is over the canvas.
    pub(super) fn run_commands(&mut self, ui: &Ui, doc: &mut Doc<F>, pointer: Option<Vec2>) {
        let is_idle = self.drag.is_none();
        for tool in tools(F::TOOLS) {
            if doc.cx.command(&tool.command, true) && is_idle {
                self.tool = tool;
                self.draft.clear();
            }
        }
        if camera_commands(doc.cx, &mut self.camera) {
            self.bounds = None;
        }
        self.snapping ^= doc.cx.command(&SNAP, true);
        self.shows_agents ^= doc.cx.command(&AGENTS, true);
        if doc.cx.command(&FINISH, self.can_finish_draft()) {
            self.finish_draft(doc, false);
        }
        if doc.cx.command(&BACK, !self.draft.is_empty()) {
            self.draft.pop();
        }
        if doc.cx.command(&SELECT_ALL, is_idle) {
            doc.select(doc.items.iter().map(Item::id).cloned().collect());
        }
        let selection = doc.selection();
        let (items, level) = (doc.items, doc.level);
        let is_selected = |item: &Item<F::Own>| selection.contains(item.id());
        let selected = || items.iter().filter(|it| is_selected(it)).cloned().collect::<Vec<_>>();
        let can_edit = is_idle && !selection.is_empty();
        let is_cut = clipboard::copy(ui, doc.cx, can_edit, || F::with_items(level, selected()));
        if doc.cx.command(&DELETE, can_edit) || is_cut {
            doc.edit(
                &doc.deed(if is_cut { "Cut" } else { "Delete" }),
                doc.items.iter().filter(|it| !is_selected(it)).cloned().collect(),
            );
            doc.select(Vec::new());
        }
        if doc.cx.command(&DUPLICATE, can_edit) {
            add_copies(doc, &doc.deed("Duplicate"), selected(), self.offset_of_copies());
        }
        if let Some(part) =
            clipboard::paste(doc.cx, "items of this kind of level").filter(|_| is_idle)
        {
            self.paste(ui, doc, &part, pointer);
        }
        if is_idle && doc.cx.has_focus() {
            self.nudge(ui, doc);
            self.back_out(ui, doc);
        }
    }

    fn offset_of_copies(&self) -> Vec2 {
        Vec2::splat(self.grid_step.max(1.0))
    }

    /// At the pointer; failing that, where they were or beside their originals.
    fn paste(&mut self, ui: &Ui, doc: &mut Doc<F>, part: &F::File, pointer: Option<Vec2>) {
        let copies = self.format.items(doc.cx.project, part);
        let Some((min, max)) = extent(copies.iter().flat_map(Item::points)) else { return };
        let by = match pointer {
            Some(at) => self.snap(ui, doc.items).to_grid(at - min.midpoint(max)),
            None if copies.iter().any(|it| doc.items.contains(it)) => self.offset_of_copies(),
            None => Vec2::ZERO,
        };
        add_copies(doc, "Paste", copies, by);
    }

    fn nudge(&self, ui: &Ui, doc: &mut Doc<F>) {
        let arrows = [
            (Key::ArrowLeft, Vec2::NEG_X),
            (Key::ArrowRight, Vec2::X),
            (Key::ArrowUp, Vec2::NEG_Y),
            (Key::ArrowDown, Vec2::Y),
        ];
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let by: Vec2 = arrows.into_iter().map(|(key, way)| way * presses(key) as f32).sum();
        let selection = doc.selection();
        if by == Vec2::ZERO || selection.is_empty() {
            return;
        }
        let mut items = doc.items.to_vec();
        let selected = items.iter_mut().filter(|item| selection.contains(item.id()));
        selected.for_each(|item| item.translate(by * self.grid_step));
        let level = F::with_items(doc.level, items);
        doc.cx.edit_merging(&doc.deed("Nudge"), &selection, doc.path, level);
    }

    /// Escape drops the drawing under way, then the tool, then the selection.
    fn back_out(&mut self, ui: &Ui, doc: &mut Doc<F>) {
        if !ui.input(|input| input.key_pressed(Key::Escape) && !input.pointer.any_down()) {
            return;
        }
        if !self.draft.is_empty() {
            self.draft.clear();
        } else if std::mem::replace(&mut self.tool, Tool::SELECT) == Tool::SELECT {
            doc.select(Vec::new());
        }
    }
}

fn add_copies<F: Format>(doc: &mut Doc<F>, label: &str, copies: Vec<Item<F::Own>>, by: Vec2) {
    let mut items = doc.items.to_vec();
    let add_moved = |mut item: Item<F::Own>| {
        item.translate(by);
        add(&mut items, item)
    };
    let ids = copies.into_iter().map(add_moved).collect();
    doc.edit(label, items);
    doc.select(ids);
}
