//! A machine as cards and arrows.

mod arrange;
mod declutter;
mod items;
mod nested;
mod paint;
mod route;
mod scene;

use std::collections::HashSet;

pub use arrange::{arranged, pin, positions, whole};
use egui::emath::TSTransform;
use egui::{PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use items::Items;
use paint::DiagramPainter;
use scene::{CARD, Scene};
use wiles_runtime::tooling::{Fsm, Id};
use wiles_ui::sheet::InPlace;
use wiles_ui::theme::{Theme, icon, size};
use wiles_ui::widgets::{empty_hint, labelled};

use super::{MachineCx, commands};
use crate::tree::Camera;

#[derive(Default)]
pub struct Diagram {
    camera: Camera,
    /// Everything is to be fitted in view once this frame's edits have been applied.
    fit_soon: bool,
    /// The scene, and the project's revision that it shows.
    scene: Option<(u64, Scene)>,
    /// The parent states that show their machines, each after the states that it is within.
    opened: HashSet<Vec<Id>>,
    renaming: InPlace<Id>,
    /// What is being dragged, and where each piece was when the drag began.
    carried: Vec<(Id, Pos2)>,
    /// Where the open context menu was asked for.
    menu_at: Option<Pos2>,
}

impl Diagram {
    pub fn rename(&mut self, state: &Id) {
        self.renaming.begin(state.clone());
    }

    pub fn fit(&mut self) {
        self.fit_soon = true;
    }

    pub fn open_or_close(&mut self, state: Vec<Id>) {
        if !self.opened.remove(&state) {
            self.opened.insert(state);
        }
        (self.scene, self.fit_soon) = (None, true);
    }

    /// The corner for a new card: where the menu was opened, or a free place near the middle of the view.
    pub fn place_for_new(&mut self, fsm: &Fsm) -> Pos2 {
        let corners = positions(fsm);
        let middle = self.camera.visible().center() - 0.5 * CARD;
        let is_free = |at: &Pos2| {
            let room = Rect::from_center_size(*at, 2.0 * CARD + vec2(180.0, 160.0));
            !corners.iter().any(|&corner| room.contains(corner))
        };
        // In the view's own proportions, so that the diagram grows where there is room to show it.
        let step = 20.0 * self.camera.screen.size().max(Vec2::splat(1.0)).normalized();
        let ring = |n: i32| {
            [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP]
                .map(|way| middle + way * step * n as f32)
        };
        self.menu_at.take().or_else(|| (0..500).flat_map(ring).find(is_free)).unwrap_or(middle)
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &mut MachineCx) {
        let revision = session.cx.project.revision();
        let cached = self.scene.take().filter(|(shown, _)| *shown == revision);
        let lay_out = || Scene::new(ui, session.cx.project, session.fsm, &self.opened, &[]);
        let mut scene = cached.map_or_else(lay_out, |(_, scene)| scene);
        let background = self.aim(ui, session, &scene);
        let (area, to_screen) = (background.rect, self.camera.to_screen());
        let mut ui = ui.new_child(UiBuilder::new().id_salt("diagram").max_rect(area));
        ui.shrink_clip_rect(area);

        let magnified = declutter::magnification(to_screen.scaling);
        scene.magnify_labels(magnified);
        let brush = DiagramPainter { ui: &ui, to_screen, magnified };
        brush.grid(area);
        let toggled = Items::new(&brush, &scene, session, self).show();
        self.use_background(&ui, &background, session, &scene, to_screen);
        for (index, (state, card)) in session.fsm.states.iter().zip(&scene.cards).enumerate() {
            if self.renaming.is_at(&state.id) {
                let title = to_screen * card.with_max_y(card.top() + scene::COLLAPSED_HEIGHT);
                let field = Rect::from_center_size(
                    title.center(),
                    vec2(title.width().max(120.0), size::ROW),
                );
                if let Some(name) = self
                    .renaming
                    .show(&mut ui, field, "State name", &state.name)
                    .filter(|name| !name.is_empty())
                {
                    session.draft.edit("Rename state").states[index].name = name;
                }
            }
        }
        if session.fsm.states.is_empty() {
            empty_hint(
                &mut ui,
                icon::FLOW_ARROW,
                "No states",
                "Double-click to add a state. Drag from its arrow to lead to another.",
            );
        }
        self.scene = Some((revision, scene));
        if let Some(state) = toggled {
            self.open_or_close(state);
            ui.ctx().request_repaint();
        }
    }

    /// Allocates the canvas, and pans and zooms it.
    fn aim(&mut self, ui: &mut Ui, session: &MachineCx, scene: &Scene) -> Response {
        let bounds = scene.bounds().unwrap_or(Rect::from_min_size(Pos2::ZERO, CARD));
        self.camera.begin_frame(ui, bounds, None);
        let background = ui.allocate_rect(self.camera.screen, Sense::click_and_drag());
        if self.fit_soon && !session.draft.is_edited() {
            self.fit_soon = false;
            self.camera.fit(bounds);
        }
        if background.dragged_by(PointerButton::Middle)
            || background.dragged_by(PointerButton::Secondary)
        {
            self.camera.pan(background.drag_delta());
        }
        if let Some(pointer) =
            ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(background.rect))
        {
            self.camera.take_wheel(ui, pointer);
        }
        let wanted =
            |id: &Id| session.revealed.as_ref() == Some(id) || self.renaming.is_starting(id);
        if let Some((_, rect)) = scene.items(session.fsm).find(|(id, _)| wanted(id)) {
            self.camera.reveal(rect, false);
        }
        labelled(background, "State diagram")
    }

    /// Clicks and drags on the canvas itself, and on the lines of arrows.
    fn use_background(
        &mut self,
        ui: &Ui,
        background: &Response,
        session: &mut MachineCx,
        scene: &Scene,
        to_screen: TSTransform,
    ) {
        let fsm = session.fsm;
        if !background.context_menu_opened() {
            self.menu_at = None;
        }
        if let Some(pointer) = background.interact_pointer_pos() {
            let at = to_screen.inverse() * pointer;
            if let Some(row) =
                scene.row_at(at, 7.0 / to_screen.scaling).filter(|_| background.clicked())
            {
                session.click(background, &fsm.rows[row].id);
            } else if background.double_clicked() {
                self.rename(&commands::new_state(session, scene.saved_place(at) - 0.5 * CARD));
            } else if background.clicked() {
                session.cx.select(session.path, Vec::new());
            } else if background.secondary_clicked() {
                self.menu_at = Some(scene.saved_place(at));
            } else if let Some(moved) = background
                .total_drag_delta()
                .filter(|_| background.dragged_by(PointerButton::Primary))
            {
                let (theme, marquee) =
                    (Theme::of(ui), Rect::from_two_pos(pointer - moved, pointer));
                ui.painter().rect(
                    marquee,
                    0,
                    theme.accent.gamma_multiply(0.1),
                    (1.0, theme.accent),
                    StrokeKind::Inside,
                );
                let mut caught: Vec<Id> = Vec::new();
                for (id, rect) in scene.items(fsm) {
                    caught.extend(
                        (marquee.intersects(to_screen * rect) && !caught.contains(id))
                            .then(|| id.clone()),
                    );
                }
                session.cx.select(session.path, caught);
            }
        }
        let offered = [
            commands::ADD_STATE,
            commands::ADD_NOTE,
            wiles_ui::sheet::clipboard::PASTE,
            commands::SELECT_ALL,
            commands::ARRANGE,
            commands::FIT,
        ];
        background.context_menu(|ui| commands::menu(ui, session, &offered));
    }
}
