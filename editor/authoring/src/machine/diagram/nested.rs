//! Machines that are open within the cards of their parent states.

use std::collections::{BTreeMap, HashSet};

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use wiles_project::Project;
use wiles_runtime::tooling::{Fsm, Id, State};
use wiles_ui::theme::{Theme, icon};
use wiles_ui::widgets::labelled;

use super::paint::{DiagramPainter, ShownMachine};
use super::scene::{CARD, Scene};
use crate::machine::{edits, words};

const MARGIN: f32 = 18.0;

pub struct Nested {
    pub scene: Scene,
    /// From its own canvas to its parent's.
    offset: Vec2,
    /// Where the card is when closed, and how much larger it is now.
    closed: Rect,
    growth: Vec2,
}

pub enum Clicked {
    /// That of this state, after those that it is within.
    Caret(Vec<Id>),
    Item {
        path: String,
        item: Id,
    },
}

/// Lays out the machines of the opened states, enlarges their cards and moves the others aside.
pub fn open(
    ui: &Ui,
    project: &Project,
    fsm: &Fsm,
    opened: &HashSet<Vec<Id>>,
    within: &[Id],
    cards: &mut [Rect],
) -> BTreeMap<usize, Nested> {
    let lay_out = |(index, state): (usize, &State)| {
        let (_, machine) = edits::nested(project, state)?;
        let within = Some(inside(within, state)).filter(|it| opened.contains(it))?;
        let scene = Scene::new(ui, project, machine, opened, &within);
        let (bounds, closed) = (scene.bounds()?.expand(MARGIN), cards[index]);
        let growth = vec2(bounds.width(), bounds.height() + CARD.y) - closed.size();
        let offset = vec2(0.0, CARD.y) - bounds.min.to_vec2();
        Some((index, Nested { scene, offset, closed, growth }))
    };
    let mut nested: BTreeMap<_, _> = fsm.states.iter().enumerate().filter_map(lay_out).collect();
    for card in cards.iter_mut() {
        *card = Rect::from_min_size(pushed(&nested, card.min), card.size());
    }
    for (&index, open) in &mut nested {
        cards[index].max += open.growth;
        open.offset += cards[index].min.to_vec2();
    }
    nested
}

/// Where a saved corner is drawn: what lies right of or below an open card makes room for it.
pub fn pushed(nested: &BTreeMap<usize, Nested>, at: Pos2) -> Pos2 {
    let push = |Nested { closed, growth, .. }: &Nested| {
        *growth * vec2((at.x >= closed.right()).into(), (at.y >= closed.bottom()).into())
    };
    nested.values().map(push).fold(at, |at, push| at + push)
}

fn inside(within: &[Id], state: &State) -> Vec<Id> {
    [within, std::slice::from_ref(&state.id)].concat()
}

impl Scene {
    /// The reverse of [`pushed`].
    pub fn saved_place(&self, at: Pos2) -> Pos2 {
        let pull = |(&index, open): (&usize, &Nested)| {
            (at - self.cards[index].max + open.growth).clamp(Vec2::ZERO, open.growth)
        };
        self.nested.iter().map(pull).fold(at, |at, pull| at - pull)
    }

    /// The state at a point, then those within it that are there too.
    pub fn states_at(&self, at: Pos2) -> Vec<Id> {
        let Some(index) = self.card_at(at) else { return Vec::new() };
        let within = self.nested.get(&index).map(|open| open.scene.states_at(at - open.offset));
        [self.ids[index].clone()].into_iter().chain(within.unwrap_or_default()).collect()
    }

    /// As many of these states within `state` as are in view.
    pub fn shown_within(&self, state: usize, ids: &[Id]) -> Vec<usize> {
        let step = |(scene, state): &mut (&Scene, usize), id: &Id| {
            *scene = &scene.nested.get(state)?.scene;
            *state = scene.ids.iter().position(|it| it == id)?;
            Some(*state)
        };
        ids.iter().scan((self, state), step).collect()
    }

    /// The card of the last of those, and the cards beside it.
    pub fn card_within(&self, state: usize, within: &[usize]) -> (Rect, Vec<Rect>) {
        let Some((open, (&next, rest))) = self.nested.get(&state).zip(within.split_first()) else {
            return (self.cards[state], self.cards.clone());
        };
        let (card, others) = open.scene.card_within(next, rest);
        (card.translate(open.offset), others.iter().map(|it| it.translate(open.offset)).collect())
    }
}

impl DiagramPainter<'_> {
    /// Shows the caret of a parent state, and its machine if that is open.
    pub fn contents(
        &self,
        parent: ShownMachine,
        scene: &Scene,
        index: usize,
        state: &State,
        within: &[Id],
    ) -> Option<Clicked> {
        let (path, fsm) = edits::nested(parent.project, state)?;
        let (within, open) = (inside(within, state), scene.nested.get(&index));
        let mut clicked = open.and_then(|open| {
            let to_screen = self.to_screen * TSTransform::from_translation(open.offset);
            let activity = parent.activity.within(&state.id, fsm);
            let machine = ShownMachine { path, activity, ..parent };
            DiagramPainter { to_screen, ..*self }.machine(machine, fsm, &open.scene, &within)
        });
        let (verb, glyph) =
            if open.is_some() { ("Close", icon::CARET_UP) } else { ("Open", icon::CARET_DOWN) };
        let (at, name) = (
            scene.cards[index].right_bottom() - vec2(22.0, 0.0),
            format!("{verb} {} in place", state.name),
        );
        let rect = Rect::from_center_size(self.to_screen * at, Vec2::splat(18.0));
        let caret = self.ui.interact(rect, self.ui.id().with(("caret", &within)), Sense::click());
        let caret = labelled(caret, &name).on_hover_text(&name);
        self.knob(at, glyph, caret.hovered());
        if caret.clicked() {
            clicked = Some(Clicked::Caret(within));
        }
        clicked
    }

    fn machine(
        &self,
        machine: ShownMachine,
        fsm: &Fsm,
        scene: &Scene,
        within: &[Id],
    ) -> Option<Clicked> {
        let theme = Theme::of(self.ui);
        let lit =
            |row: usize| machine.activity.is_last_fired(&fsm.rows[row].id).then_some(theme.success);
        let mut clicked = None;
        let sense = |rect: Rect, salt: (&str, usize), name: &str, item: &Id| {
            let id = self.ui.id().with((within, salt));
            let response =
                labelled(self.ui.interact(self.to_screen * rect, id, Sense::click()), name);
            let response = response.on_hover_text(format!("{name}\nDouble-click to edit it."));
            let edit = || Clicked::Item { path: machine.path.to_owned(), item: item.clone() };
            (response.hovered(), response.double_clicked().then(edit))
        };
        for (index, (state, &rect)) in fsm.states.iter().zip(&scene.cards).enumerate() {
            let current = if machine.activity.is_current(&state.id) { ", current" } else { "" };
            let name = format!("Nested state {}{current}", state.name);
            let (is_hot, edit) = sense(rect, ("state", index), &name, &state.id);
            self.card(machine, state, rect, false, is_hot);
            if edits::initial(fsm) == Some(&state.id) {
                self.start_mark(rect);
            }
            clicked = self.contents(machine, scene, index, state, within).or(edit).or(clicked);
        }
        for arrow in &scene.arrows {
            let color = arrow.labels.iter().find_map(|label| lit(label.row));
            let disabled = arrow.labels.iter().all(|label| fsm.rows[label.row].disabled);
            self.arrow(&arrow.path, Stroke::new(1.5, color.unwrap_or(theme.wire)), disabled);
        }
        for (place, label) in scene.labels().enumerate() {
            let row = &fsm.rows[label.row];
            let (is_hot, edit) =
                sense(label.rect, ("label", place), &words::sentence(fsm, row), &row.id);
            self.label(label, lit(label.row), is_hot, row.disabled);
            clicked = edit.or(clicked);
        }
        clicked
    }
}
