//! The searchable list of nodes, and what is done with the one that is chosen.

use egui::{Pos2, Ui};
use wiles_project::tree_edit::{self, Place};
use wiles_project::{HOST_FILE, Project};
use wiles_runtime::tooling::{Args, Arity, Id, NodeKind, Tree};
use wiles_runtime::{ActionDecl, Manifest};

use super::TreeEditor;
use super::doc::Doc;
use crate::forms;
use crate::theme::{Theme, icon};
use crate::widgets::{Choice, Picker};

pub(super) enum Purpose {
    Add(Place),
    Wrap(Vec<Id>),
    ChangeKind(Id),
}

impl Purpose {
    fn hint(&self, doc: &Doc) -> String {
        let caption = |id: &Id| {
            doc.diagram.outline.find(id).map(|node| doc.caption(node)).unwrap_or_default()
        };
        match self {
            Self::Add(Place::Loose(_)) => "Add a node".to_owned(),
            Self::Add(Place::In(slot, _)) => format!("Add under {}", caption(&slot.parent)),
            Self::Wrap(_) => "Wrap in".to_owned(),
            Self::ChangeKind(id) => format!("Change {} to", caption(id)),
        }
    }

    fn takes(&self, kind: &NodeKind) -> bool {
        match (self, kind.arity()) {
            (Self::Wrap(_), Arity::None) => false,
            (Self::Wrap(tops), Arity::One) => tops.len() == 1,
            _ => true,
        }
    }
}

fn picker(ui: &Ui) -> Picker<'static> {
    Picker::new(ui.id().with("palette"))
}

/// Whether a node is of no use until an expression has been typed for it.
fn needs_expression(kind: &NodeKind) -> bool {
    match kind {
        NodeKind::Condition { test } | NodeKind::Monitor { test, .. } => test.as_str() == "true",
        NodeKind::Set { .. } | NodeKind::Lock { .. } | NodeKind::ForEach { .. } => true,
        _ => false,
    }
}

pub(super) fn change_kind(doc: &mut Doc, id: &Id, mut kind: NodeKind) {
    if let Some(node) = doc.tree.node(id) {
        forms::carry_args(doc.cx.project, &node.kind, &mut kind);
    }
    doc.try_edit("Change kind", |tree| tree_edit::change_kind(tree, id, kind));
}

/// What is typed as an action's name, `cast line` as `CastLine`, if the project could declare it.
fn undeclared_action(project: &Project, query: &str) -> Option<(String, String)> {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let name: String = query.split_whitespace().map(capitalised).collect();
    let host = project.get::<Manifest>(HOST_FILE).filter(|_| crate::game::is_own_game(project))?;
    let is_a_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let is_taken = host.actions.iter().any(|it| it.name.to_lowercase() == name.to_lowercase());
    (is_a_name && !is_taken).then(|| (name, query.trim().to_owned()))
}

/// As one step of undo.
fn declare_and_add(doc: &mut Doc, purpose: &Purpose, name: &str, kind: NodeKind) {
    let mut tree = doc.tree.clone();
    let placed = match purpose {
        Purpose::Add(place) => tree_edit::add(&mut tree, kind, place),
        Purpose::Wrap(ids) => tree_edit::wrap(&mut tree, ids, kind),
        Purpose::ChangeKind(id) => tree_edit::change_kind(&mut tree, id, kind).map(|_| id.clone()),
    };
    match placed {
        Ok(node) => doc.go_to([node]),
        Err(objection) => return doc.refuse(&objection),
    }
    let (path, mut action) = (doc.path.to_owned(), ActionDecl::new(name));
    action.planned = true;
    doc.cx.change(&format!("Declare {name}"), doc.path, move |documents| {
        if let Some(host) = documents.get_mut::<Manifest>(HOST_FILE) {
            host.actions.push(action);
        }
        if let Some(old) = documents.get_mut::<Tree>(&path) {
            *old = tree;
        }
    });
}

impl TreeEditor {
    pub(super) fn open_palette(&mut self, ui: &Ui, purpose: Purpose, on_screen: Pos2) {
        self.palette = Some(purpose);
        picker(ui).open_at(ui, self.camera.screen.clamp(on_screen));
    }

    pub(super) fn show_palette(&mut self, ui: &Ui, doc: &mut Doc) {
        let Some(purpose) = self.palette.take().filter(|_| picker(ui).is_open(ui)) else { return };
        let accept = |kind: NodeKind| purpose.takes(&kind).then_some(kind);
        let new_action = undeclared_action(doc.cx.project, &picker(ui).query(ui));
        let choices = || {
            let mut choices = forms::kind_choices(doc.cx.project, doc.path, Theme::of(ui), accept);
            choices.extend(new_action.iter().filter_map(|(name, typed)| {
                let kind = accept(NodeKind::Action { name: name.clone(), args: Args::new() })?;
                let choice =
                    Choice::new(kind, format!("Declare the action {name}")).icon(icon::PLUS);
                let about = format!("Plans “{typed}” in host.ron, for the game to code later.");
                Some(choice.description(about).last())
            }));
            choices
        };
        let Some(kind) = picker(ui).hint(&purpose.hint(doc)).show(ui, choices) else {
            self.palette = Some(purpose);
            return;
        };
        let is_new =
            |(new, _): &(String, _)| matches!(&kind, NodeKind::Action { name, .. } if name == new);
        if let Some((name, _)) = new_action.filter(is_new) {
            return declare_and_add(doc, &purpose, &name, kind);
        }
        let (title, unfinished) = (forms::title(&kind), needs_expression(&kind));
        let added = match purpose {
            Purpose::Add(place) => {
                doc.try_edit(&format!("Add {title}"), |tree| tree_edit::add(tree, kind, &place))
            }
            Purpose::Wrap(ids) => {
                doc.try_edit(&format!("Wrap in {title}"), |tree| tree_edit::wrap(tree, &ids, kind))
            }
            Purpose::ChangeKind(id) => return change_kind(doc, &id, kind),
        };
        if unfinished && added.is_some() {
            forms::focus_next_field(ui);
        }
        doc.go_to(added);
    }
}
