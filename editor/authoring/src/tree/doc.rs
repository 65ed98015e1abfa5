//! One tree as one frame sees it, and the way to change it.

use std::rc::Rc;

use wiles_project::node::node_title;
use wiles_project::tree_edit::TreeEditError;
use wiles_runtime::tooling::{Id, Tree};
use wiles_ui::pane::Cx;
use wiles_ui::widgets::Tone;

use super::diagram::Diagram;

/// The selected nodes, notes and groups.
#[derive(Default)]
pub(super) struct Selection {
    pub ids: Vec<Id>,
    pub nodes: Vec<usize>,
    flags: Vec<bool>,
}

impl Selection {
    pub fn new(tree: &Tree, diagram: &Diagram, ids: &[Id]) -> Self {
        let nodes: Vec<usize> = ids.iter().filter_map(|id| diagram.outline.find(id)).collect();
        let mut flags = vec![false; tree.nodes.len()];
        nodes.iter().for_each(|&node| flags[node] = true);
        Self { ids: ids.to_vec(), nodes, flags }
    }

    pub fn has(&self, node: usize) -> bool {
        self.flags[node]
    }

    /// The selected node, if there is just one.
    pub fn only(&self) -> Option<usize> {
        self.nodes.first().copied().filter(|_| self.nodes.len() == 1)
    }
}

pub(super) struct Doc<'a, 'b> {
    pub cx: &'b mut Cx<'a>,
    pub path: &'b str,
    pub tree: &'a Tree,
    pub diagram: Rc<Diagram>,
    pub selection: Rc<Selection>,
    /// What to bring into view in the next frame.
    pub reveal: Option<Id>,
}

impl Doc<'_, '_> {
    pub fn id(&self, node: usize) -> Id {
        self.tree.nodes[node].id.clone()
    }

    pub fn caption(&self, node: usize) -> String {
        node_title(self.cx.project, self.path, &self.tree.nodes[node])
    }

    /// Makes an edit, or tells the designer why it cannot be made.
    pub fn try_edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Tree) -> Result<T, TreeEditError>,
    ) -> Option<T> {
        let mut tree = self.tree.clone();
        let result = change(&mut tree);
        match &result {
            Ok(_) => self.cx.edit(label, self.path, tree),
            Err(error) => self.refuse(error),
        }
        result.ok()
    }

    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Tree)) {
        let mut tree = self.tree.clone();
        change(&mut tree);
        self.cx.edit(label, self.path, tree);
    }

    pub fn refuse(&mut self, error: &TreeEditError) {
        self.cx.notify(Tone::Warning, format!("{error}."));
    }

    pub fn select(&mut self, ids: Vec<Id>) {
        self.cx.select(self.path, ids);
    }

    /// Selects, and brings the first into view.
    pub fn go_to(&mut self, ids: impl IntoIterator<Item = Id>) {
        let ids: Vec<Id> = ids.into_iter().collect();
        if let Some(first) = ids.first() {
            self.reveal = Some(first.clone());
            self.select(ids);
        }
    }

    /// Opens whatever collapsed nodes hide `id`.
    pub fn expand_above(&mut self, id: &Id) {
        let diagram = Rc::clone(&self.diagram);
        let Some(node) = diagram.outline.find(id).filter(|&node| diagram.is_hidden(node)) else {
            return;
        };
        self.edit("Expand", |tree| {
            for above in diagram.outline.ancestors(node) {
                tree.layout.collapsed.remove(&tree.nodes[above].id);
            }
        });
        self.reveal = Some(id.clone());
    }

    /// The file of the asset that a node calls: for a Switch, the one that runs, or else the first.
    pub fn callee_path(&self, node: usize) -> Option<String> {
        let call = |asset: &Id| self.cx.live.view()?.call_of(asset);
        let assets = self.tree.nodes[node].kind.calls().map(|(asset, _)| asset);
        let asset = assets.min_by_key(|asset| !call(asset).is_some_and(|it| it.running))?;
        self.cx.project.find(asset).map(|(path, _)| path.to_owned())
    }

    pub fn enter(&mut self, node: usize) {
        if let Some(callee) = self.callee_path(node) {
            self.cx.enter(self.path, &self.tree.nodes[node].id, &callee);
        }
    }

    /// Collapses the nodes that have children, or expands them if all are collapsed.
    pub fn toggle_collapsed(&mut self, nodes: &[usize]) {
        let parents = nodes.iter().filter(|&&node| !self.diagram.outline.children(node).is_empty());
        let ids: Vec<Id> = parents.map(|&node| self.id(node)).collect();
        self.reveal = ids.first().cloned();
        if ids.iter().all(|id| self.tree.layout.collapsed.contains(id)) {
            self.edit("Expand", |tree| tree.layout.collapsed.retain(|id| !ids.contains(id)));
        } else {
            self.edit("Collapse", |tree| tree.layout.collapsed.extend(ids));
        }
    }
}
