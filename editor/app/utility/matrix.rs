//! The table of options against motives.

use egui::{Align2, CursorIcon, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2};
use wiles_runtime::tooling::{
    Candidate, Expr, Id, ItemStatus, MotiveScore, Utility, UtilityOption,
};

use super::curve::{thumbnail, tidy};
use super::edits::{self, Column};
use super::history::leader_of;
use super::plot::number;
use super::set::{self, selected_option};
use super::{explain, live};
use crate::sheet::{self, Draft, InPlace, Reorder, text_width};
use crate::shell::Cx;
use crate::theme::{Theme, font, icon, size};
use crate::widgets::{elided, labelled};

const HEADER_HEIGHT: f32 = 58.0;
const NAMES_WIDTHS: (f32, f32) = (130.0, 210.0);
const COLUMN_WIDTHS: (f32, f32) = (46.0, 104.0);

#[derive(Default)]
pub struct Matrix {
    /// The motive whose curve is shown. With the selected option, it is the chosen cell.
    pub column: Option<Column>,
    columns: Vec<Column>,
    typing: InPlace<(Id, Option<Column>)>,
    /// The weight as it was when a drag on its cell began.
    grabbed_weight: f32,
    scroll_to_column: bool,
    /// The selected option on the last frame.
    followed: Option<usize>,
}

/// What each part of the table needs for one frame.
struct Table<'t, 'a> {
    cx: &'t mut Cx<'a>,
    path: &'t str,
    set: &'t Utility,
    draft: &'t mut Draft<'a, Utility>,
}

impl<'a> Table<'_, 'a> {
    fn leader(&self, option: &UtilityOption) -> Option<&'a Candidate> {
        leader_of(live::scores(self.cx, &self.set.id)?, &option.id)
    }

    fn select(&mut self, option: &UtilityOption) {
        self.cx.select(self.path, vec![option.id.clone()]);
    }
}

impl Matrix {
    pub fn rename(&mut self, option: &Id) {
        self.typing.begin((option.clone(), None));
    }

    pub fn choose(&mut self, column: Option<Column>) {
        (self.column, self.scroll_to_column) = (column, true);
    }

    /// The width at which the table need not scroll.
    pub fn width(&mut self, ui: &Ui, cx: &Cx, set: &Utility) -> f32 {
        self.columns = edits::columns(set, &self.columns);
        names_width(ui, set) + self.least_widths(ui, cx).iter().sum::<f32>() + size::GAP
    }

    /// Each column is as wide as its heading is on two lines.
    fn least_widths(&self, ui: &Ui, cx: &Cx) -> Vec<f32> {
        let measure = |text: &str| text_width(ui, text, font::small());
        let width = |column: &Column| {
            let name = live::motive_name(cx.project, &column.motive).replace('_', " ");
            let broken = name
                .match_indices(' ')
                .map(|(at, _)| measure(&name[..at]).max(measure(&name[at..])));
            (broken.fold(measure(&name), f32::min) + size::GAP)
                .clamp(COLUMN_WIDTHS.0, COLUMN_WIDTHS.1)
        };
        self.columns.iter().map(width).collect()
    }

    pub fn ui<'a>(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'a>,
        path: &str,
        set: &Utility,
        draft: &mut Draft<'a, Utility>,
        max_height: f32,
    ) {
        self.columns = edits::columns(set, &self.columns);
        let selected = selected_option(cx, path, set);
        self.follow_selection(set, selected);
        let revealed = cx.take_reveal(path);
        let mut table = Table { cx, path, set, draft };

        let room = ui.available_width();
        let mut widths = self.least_widths(ui, table.cx);
        let spare = (room - names_width(ui, set) - widths.iter().sum::<f32>()).max(0.0)
            / (widths.len() + 1) as f32;
        let names_width = names_width(ui, set) + spare.min(60.0);
        widths.iter_mut().for_each(|width| *width = (*width + spare).min(COLUMN_WIDTHS.1));
        let size = vec2(
            room.max(names_width + widths.iter().sum::<f32>() - 0.01),
            HEADER_HEIGHT + size::ROW * set.options.len() as f32,
        );
        let area = ScrollArea::both()
            .id_salt("matrix")
            .auto_shrink([false, max_height < ui.available_height()])
            .max_height(max_height);
        area.show_viewport(ui, |ui, viewport| {
            let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
            // The names and the header stay put, and the cells scroll under them.
            let visible = viewport.translate(whole.min.to_vec2()).intersect(whole);
            let corner = visible.min + vec2(names_width, HEADER_HEIGHT);
            let row = |index: usize| {
                let top = whole.top() + HEADER_HEIGHT + size::ROW * index as f32;
                Rect::from_x_y_ranges(visible.x_range(), top..=top + size::ROW)
            };
            let span = |index: usize| {
                let left = whole.left() + names_width + widths[..index].iter().sum::<f32>();
                left..=left + widths[index]
            };
            let part = |ui: &mut Ui, name: &str, clip: Rect| {
                let mut child = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(whole));
                child.shrink_clip_rect(clip);
                child
            };

            let mut names = part(ui, "names", visible.with_min_y(corner.y));
            let mut cells = part(ui, "cells", Rect::from_min_max(corner, visible.max));
            let mut reorder = Reorder::default();
            for (index, option) in set.options.iter().enumerate() {
                let running = table
                    .cx
                    .live
                    .view()
                    .and_then(|view| view.call_of(&set.id)?.items.get(&option.id));
                let running = running.is_some_and(|item| item.status == ItemStatus::Running);
                sheet::row_background(
                    &names,
                    row(index),
                    selected == Some(index),
                    running.then_some(Theme::of(ui).running),
                );
                let label = row(index).with_max_x(corner.x);
                self.option_label(&mut names, &mut table, index, label, running);
                if reorder.grip(&names, row(index), &option.name).clicked() {
                    table.select(option);
                }
                for (place, column) in self.columns.clone().iter().enumerate() {
                    let rect = Rect::from_x_y_ranges(span(place), row(index).y_range());
                    if cells.is_rect_visible(rect) {
                        self.cell(&mut cells, &mut table, index, column, rect);
                    }
                }
                if revealed.as_ref() == Some(&option.id)
                    || self.typing.is_starting(&(option.id.clone(), None))
                {
                    ui.scroll_to_rect(label.with_min_y(label.top() - HEADER_HEIGHT), None);
                }
            }
            if let Some((from, before)) = reorder.finish(&names) {
                sheet::move_before(&mut table.draft.edit("Reorder options").options, from, before);
            }

            let top = visible.with_max_y(corner.y);
            let header = part(ui, "header", top.with_min_x(corner.x));
            for (place, column) in self.columns.clone().iter().enumerate() {
                let rect = Rect::from_x_y_ranges(span(place), top.y_range());
                self.header(&header, &mut table, column, rect);
                if self.column.as_ref() == Some(column)
                    && std::mem::take(&mut self.scroll_to_column)
                {
                    ui.scroll_to_rect(rect.with_min_x(rect.left() - names_width), None);
                }
            }
            corner_titles(ui, &table, top.with_max_x(corner.x));
            ui.painter().hline(visible.x_range(), corner.y - 0.5, (1.0, Theme::of(ui).outline));
            ui.painter().vline(corner.x - 0.5, visible.y_range(), (1.0, Theme::of(ui).divider));
        });
    }

    /// Keeps a curve on show: one of the selected option's when the selection moves.
    fn follow_selection(&mut self, set: &Utility, selected: Option<usize>) {
        let moved = std::mem::replace(&mut self.followed, selected) != selected;
        let option = selected.map(|index| &set.options[index]);
        let is_gone = self.column.as_ref().is_none_or(|column| !self.columns.contains(column));
        let is_foreign = self
            .column
            .as_ref()
            .zip(option)
            .is_some_and(|(column, option)| column.place_in(option).is_none());
        if is_gone || (moved && is_foreign) {
            let own = option.and_then(|option| Column::of_use(option, 0));
            let column = own.or_else(|| self.columns.first().filter(|_| option.is_none()).cloned());
            self.choose(column);
        }
    }

    fn option_label(
        &mut self,
        ui: &mut Ui,
        table: &mut Table,
        index: usize,
        rect: Rect,
        running: bool,
    ) {
        let (theme, set) = (Theme::of(ui), table.set);
        let option = &set.options[index];
        let response = ui.interact(rect, ui.id().with(index), Sense::click());
        let response = labelled(response, &format!("Option {}", option.name));
        if response.clicked() || response.secondary_clicked() {
            table.select(option);
        }
        if response.double_clicked()
            && !sheet::enter(table.cx, table.path, &option.id, option.run.as_ref())
        {
            self.rename(&option.id);
        }
        response.context_menu(|ui| {
            for command in [set::RENAME, set::DUPLICATE, set::TOGGLE, set::DELETE] {
                table.cx.command_item(ui, &command);
            }
        });

        let leader = table.leader(option).filter(|_| !option.disabled);
        let barred = leader.and_then(|leader| leader.barred);
        let is_out = option.disabled || barred.is_some();
        let ink = if is_out {
            theme.subdued
        } else if running {
            theme.strong
        } else {
            theme.text
        };
        let mark = pos2(rect.left() + Reorder::GRIP_WIDTH + 6.0, rect.center().y);
        match (option.disabled, running, barred) {
            (true, ..) => glyph(ui, mark, icon::EYE_SLASH, theme.subdued),
            (_, true, _) => glyph(ui, mark, icon::PLAY, theme.series(index)),
            (.., Some(_)) => glyph(ui, mark, icon::PROHIBIT, theme.series(index)),
            _ => drop(ui.painter().circle_filled(mark, 4.0, theme.series(index))),
        }
        let mut name = rect.with_min_x(mark.x + 11.0).with_max_x(rect.right() - 6.0);
        if let Some(leader) = leader {
            ui.painter().text(
                name.right_center(),
                Align2::RIGHT_CENTER,
                format!("{:.2}", leader.total),
                font::mono(),
                ink,
            );
            name.max.x -= 40.0;
        }
        if sheet::problem_badge(
            ui,
            table.cx,
            table.path,
            &option.id,
            name.right_center() - vec2(8.0, 0.0),
        ) {
            name.max.x -= size::ICON + 2.0;
        }
        let key = (option.id.clone(), None);
        if self.typing.is_at(&key) {
            let field = rect.with_min_x(name.left() - 8.0);
            if let Some(name) = self
                .typing
                .show(ui, field, "Option name", &option.name)
                .filter(|name| !name.is_empty())
            {
                table.draft.edit("Rename option").options[index].name = name;
            }
            return;
        }
        let galley = elided(
            ui,
            &option.name,
            if running { font::strong() } else { font::body() },
            ink,
            name.width(),
        );
        ui.painter().galley(name.left_center() - vec2(0.0, 0.5 * galley.size().y), galley, ink);
        response.on_hover_ui(|ui| {
            ui.strong(&option.name);
            let run = option.run.as_ref().map(|run| crate::forms::caption(table.cx.project, run));
            let targets = option
                .targets
                .as_ref()
                .map(|targets| format!("For each {} in {}", targets.item, targets.list));
            let notes = [
                run,
                targets,
                barred.map(|barred| explain::why_barred(barred, option)),
                Some(option.comment.clone()),
            ];
            for note in notes.into_iter().flatten().filter(|note| !note.is_empty()) {
                ui.label(note);
            }
        });
    }

    fn cell(&mut self, ui: &mut Ui, table: &mut Table, index: usize, column: &Column, rect: Rect) {
        let (theme, set) = (Theme::of(ui), table.set);
        let option = &set.options[index];
        let name = live::motive_name(table.cx.project, &column.motive);
        let response = ui.interact(rect, ui.id().with((index, column)), Sense::click_and_drag());
        let Some(place) = column.place_in(option) else {
            let text = format!("Add {name} to {}", option.name);
            match response.hovered() {
                true => glyph(ui, rect.center(), icon::PLUS, theme.strong),
                false => drop(ui.painter().circle_filled(rect.center(), 1.0, theme.faint)),
            }
            if labelled(response, &text).on_hover_text(text).clicked() {
                self.column = edits::add_use(
                    &mut table.draft.edit("Add motive").options[index],
                    column.motive.clone(),
                );
                table.select(option);
            }
            return;
        };
        let response = labelled(response, &format!("Weight of {name} in {}", option.name));
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            self.column = Some(column.clone());
            table.select(option);
        }
        let weight = &option.motives[place].weight;
        let key = (option.id.clone(), Some(column.clone()));
        if response.double_clicked() {
            self.typing.begin(key.clone());
        }
        let typed = if self.typing.is_at(&key) {
            self.typing.show(ui, rect, "Typed weight", weight.as_str()).map(Expr::from)
        } else {
            let is_chosen = self.column.as_ref() == Some(column) && self.followed == Some(index);
            let score = table.leader(option).and_then(|leader| leader.motives.get(place));
            paint_weight(
                ui,
                &response,
                weight,
                score,
                theme.series(index),
                is_chosen,
                option.disabled,
            );
            self.dragged_weight(&response, weight)
        };
        if let Some(weight) = typed {
            table.draft.edit("Change weight").options[index].motives[place].weight = weight;
        }
        response.context_menu(|ui| {
            if ui.button(format!("Remove {name} from {}", option.name)).clicked() {
                table.draft.edit("Remove motive").options[index].motives.remove(place);
            }
        });
    }

    fn dragged_weight(&mut self, response: &Response, weight: &Expr) -> Option<Expr> {
        let now = if weight.is_empty() { 1.0 } else { weight.as_number()? };
        if response.drag_started() {
            self.grabbed_weight = now;
        }
        response
            .clone()
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text("Drag to change, double-click to type");
        let moved = response.total_drag_delta().filter(|_| response.dragged())?;
        let dragged = tidy(self.grabbed_weight + (0.5 * moved.x).round() / 100.0);
        (dragged != now).then(|| dragged.into())
    }

    fn header(&mut self, ui: &Ui, table: &mut Table, column: &Column, rect: Rect) {
        let (theme, project) = (Theme::of(ui), table.cx.project);
        let name = live::motive_name(project, &column.motive);
        let response = labelled(
            ui.interact(rect, ui.id().with(column), Sense::click()),
            &format!("Motive {name}"),
        );
        let is_chosen = self.column.as_ref() == Some(column);
        if is_chosen || response.hovered() {
            ui.painter().rect_filled(rect, 0, if is_chosen { theme.selection } else { theme.bar });
        }
        let picture =
            Rect::from_center_size(pos2(rect.center().x, rect.top() + 15.0), vec2(30.0, 16.0));
        let found = live::find_motive(project, &column.motive);
        if let Some((_, curve)) = live::motive_in_force(table.cx, &column.motive) {
            let place = thumbnail(
                ui.painter(),
                picture,
                curve,
                if is_chosen { theme.accent } else { theme.subdued },
            );
            if let Some(score) = live::motive_scores(table.cx, &column.motive).first() {
                ui.painter().circle_filled(place(live::place_of(score)), 2.5, theme.running);
            }
        } else {
            glyph(ui, picture.center(), icon::LINK_BREAK, theme.error);
        }
        let is_broken =
            found.is_none_or(|(path, _)| table.cx.problems(path).any(|problem| problem.is_error()));
        let ink = if is_broken {
            theme.error
        } else if is_chosen {
            theme.strong
        } else {
            theme.text
        };
        let mut job = egui::text::LayoutJob::simple(
            name.replace('_', " "),
            font::small(),
            ink,
            rect.width() - 4.0,
        );
        (job.wrap.max_rows, job.halign) = (2, egui::Align::Center);
        let galley = ui.painter().layout_job(job);
        ui.painter().galley(
            pos2(rect.center().x, rect.bottom() - 16.0 - 0.5 * galley.size().y),
            galley,
            ink,
        );

        if response.clicked() || response.secondary_clicked() {
            self.column = Some(column.clone());
        }
        let mut open = response.double_clicked();
        response.context_menu(|ui| {
            open = ui.add_enabled(found.is_some(), egui::Button::new("Open the motive")).clicked();
            if ui.button("Remove from every option").clicked() {
                edits::remove_column(table.draft.edit("Remove motive"), column);
            }
        });
        if let Some((path, motive)) = found {
            response.on_hover_text(
                format!("{name}: {}\n{}", motive.input, motive.description).trim_end(),
            );
            if open {
                table.cx.open(path);
            }
        }
    }
}

/// Room for the longest name, with its grip, mark and score.
fn names_width(ui: &Ui, set: &Utility) -> f32 {
    let widths = set.options.iter().map(|option| text_width(ui, &option.name, font::strong()));
    (widths.fold(0.0, f32::max) + 80.0).clamp(NAMES_WIDTHS.0, NAMES_WIDTHS.1)
}

fn corner_titles(ui: &Ui, table: &Table, corner: Rect) {
    let line = corner.with_min_y(corner.bottom() - size::ROW);
    sheet::heading(ui, line, "Option");
    if live::scores(table.cx, &table.set.id).is_some() {
        sheet::heading(ui, line.with_min_x(line.right() - 46.0), "Score");
    }
}

/// The weight, over a bar for how much of it the curve gives at present.
fn paint_weight(
    ui: &Ui,
    cell: &Response,
    weight: &Expr,
    score: Option<&MotiveScore>,
    color: egui::Color32,
    is_chosen: bool,
    is_off: bool,
) {
    let theme = Theme::of(ui);
    let plate = cell.rect.shrink(2.0).with_max_y(cell.rect.bottom() - 3.0);
    ui.painter().rect_filled(
        plate,
        size::RADIUS,
        if cell.hovered() { theme.hover } else { theme.field },
    );
    if let Some(share) = score.map(|score| score.output.abs().min(1.0)).filter(|&share| share > 0.0)
    {
        let filled = plate.with_max_x(plate.left() + share * plate.width());
        ui.painter().with_clip_rect(filled).rect_filled(
            plate,
            size::RADIUS,
            color.gamma_multiply(0.3),
        );
    }
    if is_chosen {
        ui.painter().rect_stroke(
            plate,
            size::RADIUS,
            (1.5, theme.accent),
            egui::StrokeKind::Middle,
        );
    }
    let text = if weight.is_empty() {
        "1".to_owned()
    } else {
        weight.as_number().map_or_else(|| weight.to_string(), number)
    };
    let ink = if is_off { theme.subdued } else { theme.strong };
    let galley = elided(ui, &text, font::mono(), ink, plate.width() - 4.0);
    ui.painter().galley(plate.center() - 0.5 * galley.size(), galley, ink);
}

fn glyph(ui: &Ui, center: egui::Pos2, glyph: &str, color: egui::Color32) {
    ui.painter().text(center, Align2::CENTER_CENTER, glyph, font::body(), color);
}
