//! The whole editor's time a frame, tessellation included, while an agent runs the open tree.

use std::error::Error;

use eframe::App as _;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use serde_json::{Value, json};
use wiles::examples;
use wiles::shell::{App, Control, Launch, Preferences};
use wiles_runtime::tooling::{Asset, FORMAT_VERSION, Id, Node, NodeKind, Tree};
use wiles_stealth::{Role, Scenario, Spawn};

use crate::measure::{FRAME_MS, median, nanos, rounded};

const PATH: &str = "graphs/measured.tree.ron";
const CHILDREN: usize = 4;
const ROUNDS: usize = 5;
const FRAMES_A_ROUND: usize = 20;

type Fallible<T> = Result<T, Box<dyn Error>>;
type Scene = (&'static str, fn(&mut Editor) -> Fallible<()>);

const SCENES: [Scene; 4] = [
    ("zoomed_in", |editor| editor.zoom_in()),
    ("zoomed_out", |editor| editor.zoom_out()),
    ("dragging", |editor| editor.take_hold(PointerButton::Primary)),
    ("panning", |editor| editor.take_hold(PointerButton::Secondary)),
];

pub fn run() -> Fallible<Value> {
    let mut editors = [Editor::new(50)?, Editor::new(5000)?];
    let mut report = json!({});
    let (mut worst_ms, mut worst_ratio) = (0.0_f64, 0.0_f64);
    for (name, set_up) in SCENES {
        let mut times_ms = [Vec::new(), Vec::new()];
        editors.iter_mut().try_for_each(set_up)?;
        for _ in 0..ROUNDS {
            for (editor, times_ms) in editors.iter_mut().zip(&mut times_ms) {
                times_ms.extend((0..FRAMES_A_ROUND).map(|frame| editor.timed_frame(frame)));
            }
        }
        editors.iter_mut().try_for_each(Editor::let_go)?;
        let [small_ms, large_ms] = times_ms.map(median);
        report[name] =
            json!({ "ms_at_50_nodes": rounded(small_ms), "ms_at_5000_nodes": rounded(large_ms) });
        worst_ms = worst_ms.max(large_ms);
        worst_ratio = worst_ratio.max(large_ms / small_ms);
    }
    report["cost_vs_50_nodes"] = rounded(worst_ratio).into();
    report["cost_in_frames"] = rounded(worst_ms / FRAME_MS).into();
    Ok(report)
}

/// Sequences over conditions and short waits, so that every node soon has a status to show.
fn tree(count: usize) -> Tree {
    let id = |index: usize| Id::new(&format!("n{index}"));
    let node = |index: usize| {
        let children: Vec<Id> =
            (1..=CHILDREN).map(|n| index * CHILDREN + n).filter(|&n| n < count).map(id).collect();
        let kind = match index % 16 {
            _ if !children.is_empty() => NodeKind::default(),
            0 => NodeKind::Wait { secs: 0.01.into(), up_to: "".into() },
            _ => NodeKind::Condition { test: format!("awareness < {}", index + 3).into() },
        };
        Node { id: id(index), kind, children, ..Node::default() }
    };
    let nodes = (0..count).map(node).collect();
    Tree { version: FORMAT_VERSION, id: "measured".into(), root: id(0), nodes, ..Tree::default() }
}

struct Editor {
    ctx: Context,
    app: App,
    /// The node that the view is zoomed in on, among the leaves where cards are densest.
    leaf: usize,
    held: Option<(PointerButton, Pos2)>,
}

impl Editor {
    /// The example project and scenario, with one more guard, which runs a tree of `count` nodes.
    fn new(count: usize) -> Fallible<Self> {
        let mut project = examples::embedded();
        let scenarios: Vec<String> =
            project.all::<Scenario>().map(|(path, _)| path.to_owned()).collect();
        project.edit("Add the tree", |documents| {
            documents.insert(PATH, Asset::Tree(tree(count)));
            for path in &scenarios {
                if let Some(scenario) = documents.get_mut::<Scenario>(path) {
                    // Without a thief the run cannot end while it is measured.
                    scenario.spawns.retain(|spawn| spawn.role != Role::Thief);
                    let (id, agent) = ("measured".into(), "measured".into());
                    scenario.spawns.push(Spawn { id, agent, ..Spawn::default() });
                }
            }
        });
        let ctx = Context::default();
        let launch = Launch {
            project,
            game: None,
            preferences: Preferences::default(),
            recovery_folder: None,
            playing: true,
        };
        let app = App::new(&ctx, launch);
        let mut editor = Self { ctx, app, leaf: count * 2 / 3, held: None };
        editor.settle(None);
        let mut cx = editor.app.cx(&editor.ctx);
        cx.open(PATH);
        (0..count / 8).for_each(|_| cx.control(Control::Step));
        cx.control(Control::Play);
        editor.settle(None);
        Ok(editor)
    }

    fn frame(&mut self, event: Option<Event>) -> egui::PlatformOutput {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            events: event.into_iter().collect(),
            ..RawInput::default()
        };
        let mut window = eframe::Frame::_new_kittest();
        let mut output = self.ctx.run_ui(input, |ui| {
            self.app.logic(ui, &mut window);
            self.app.ui(ui, &mut window);
        });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        output.platform_output
    }

    fn settle(&mut self, event: Option<Event>) {
        self.frame(event);
        for _ in 0..8 {
            self.frame(None);
        }
    }

    fn timed_frame(&mut self, number: usize) -> f64 {
        let moved = self
            .held
            .map(|(_, from)| Event::PointerMoved(from + vec2(12.0 + 6.0 * number as f32, -8.0)));
        nanos(|| drop(self.frame(moved))) / 1e6
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.settle(Some(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }));
        }
    }

    /// Where the leaf's card is, if it is on screen and large enough to be a widget.
    fn find_leaf(&mut self) -> Option<Pos2> {
        let project = self.app.project();
        let kind = &project.get::<Tree>(PATH)?.nodes[self.leaf].kind;
        let label = format!("Node {}", wiles_ui::forms::caption(project, "", kind));
        self.ctx.enable_accesskit();
        let update = self.frame(None).accesskit_update;
        self.ctx.disable_accesskit();
        let (_, card) = update?.nodes.into_iter().find(|(_, node)| node.label() == Some(&label))?;
        card.bounds().map(|at| pos2(at.x0.midpoint(at.x1) as f32, at.y0.midpoint(at.y1) as f32))
    }

    fn zoom_in(&mut self) -> Fallible<()> {
        self.app.cx(&self.ctx).select(PATH, vec![Id::new(&format!("n{}", self.leaf))]);
        self.press(Modifiers::NONE, Key::Z);
        self.find_leaf().map(drop).ok_or("the view did not zoom in".into())
    }

    fn zoom_out(&mut self) -> Fallible<()> {
        self.press(Modifiers::NONE, Key::F);
        self.find_leaf().map_or(Ok(()), |_| Err("the view did not zoom out".into()))
    }

    /// Selects every node and presses a button on one, for the timed frames to drag.
    fn take_hold(&mut self, button: PointerButton) -> Fallible<()> {
        self.zoom_in()?;
        self.press(Modifiers::COMMAND, Key::A);
        let pos = self.find_leaf().ok_or("the card is not in view")?;
        self.settle(Some(Event::PointerMoved(pos)));
        self.settle(Some(Event::PointerButton {
            pos,
            button,
            pressed: true,
            modifiers: Modifiers::NONE,
        }));
        self.held = Some((button, pos));
        Ok(())
    }

    /// Ends a scene, and checks that it showed what it was meant to.
    fn let_go(&mut self) -> Fallible<()> {
        if let Some((button, pos)) = self.held.take() {
            if self.find_leaf().is_none_or(|now| now.distance(pos) < 50.0) {
                return Err("the drag moved nothing".into());
            }
            self.press(Modifiers::NONE, Key::Escape);
            self.settle(Some(Event::PointerButton {
                pos,
                button,
                pressed: false,
                modifiers: Modifiers::NONE,
            }));
        }
        let live = self.app.live();
        let call = live.view().and_then(|view| view.call_of(&"measured".into()));
        let is_live = live.is_playing() && call.is_some_and(|call| call.items.len() > self.leaf);
        if is_live { Ok(()) } else { Err("the tree is not running".into()) }
    }
}
