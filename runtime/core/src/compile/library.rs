//! Finds assets by id, and measures a brain before any of it is expanded.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::report::{Location, Report};
use super::shape::Shape;
use crate::asset::{Asset, AssetKind, Curve, Id, State, asset_name};
use crate::diagnostic::{Diagnostic, Fault, suggest};
use crate::{Assets, limits};

pub struct File<'a> {
    pub path: &'a str,
    pub asset: &'a Asset,
    pub shape: Shape<'a>,
    /// A motive's, shared by all its uses.
    pub curve: Option<Arc<Curve>>,
}

pub struct Library<'a> {
    pub files: Vec<File<'a>>,
    by_id: HashMap<&'a Id, usize>,
    /// An id that is not found may then be in a file that could not be read.
    has_unread_files: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub nodes: usize,
    depth: usize,
}

impl<'a> Library<'a> {
    pub fn new(assets: &'a Assets, report: &mut Report) -> Self {
        let has_unread_files = assets.files.values().any(Result::is_err);
        let mut library = Self { files: Vec::new(), by_id: HashMap::new(), has_unread_files };
        for (file, (path, source)) in assets.sources().enumerate() {
            let (asset, whole) = (&*source.asset, Location::of(file, ""));
            if asset.id().is_empty() {
                report.error(
                    whole,
                    "id",
                    "the asset has no id",
                    "Give it a GUID or a short word of its own.",
                );
            } else if let Some(&first) = library.by_id.get(asset.id()) {
                let message = format!(
                    "the id `{}` is also that of {}, as if one file were a copy of the other",
                    asset.id(),
                    report.path(first)
                );
                report.add(Diagnostic {
                    fault: Some(Fault::RepeatedAssetId),
                    ..report.draft(whole, "id", message, "Give one of them a new id.")
                });
            } else {
                library.by_id.insert(asset.id(), file);
            }
            let curve = if let Asset::Motive(motive) = asset {
                Some(Arc::new(motive.curve.clone()))
            } else {
                None
            };
            library.files.push(File { path, asset, shape: Shape::of(asset, file, report), curve });
        }
        library.warn_of_unreachable_states(report);
        library
    }

    fn warn_of_unreachable_states(&self, report: &mut Report) {
        let machines = || {
            self.files.iter().enumerate().filter_map(|(file, found)| match found.asset {
                Asset::Fsm(machine) => Some((file, machine)),
                _ => None,
            })
        };
        let mut nested = HashMap::new();
        for (file, machine) in machines() {
            let parent = |state: &'a State| Some(((file, &state.id), self.get(state.machine()?)?));
            nested.extend(machine.states.iter().filter_map(parent));
        }
        let mut entered = HashSet::new();
        for (file, machine) in machines() {
            for row in machine.rows.iter().filter(|row| !row.disabled) {
                entered.extend(row.enter.iter().scan((file, &row.to), |state, id| {
                    *state = (*nested.get(state)?, id);
                    Some(*state)
                }));
            }
        }
        for (file, machine) in machines() {
            let is_entered = |id: &Id| entered.contains(&(file, id));
            self.files[file]
                .shape
                .table
                .warn_of_unreachable_states(machine, is_entered, file, report);
        }
    }

    pub fn get(&self, id: &Id) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// The asset that `field` refers to, if it is of one of these kinds; otherwise reports why not.
    pub fn find(
        &self,
        id: &Id,
        kinds: &[AssetKind],
        location: Location<'_>,
        field: &str,
        report: &mut Report,
    ) -> Option<usize> {
        let wanted = if let [kind] = kinds { kind.noun() } else { "brain" };
        match self.get(id) {
            Some(file) if kinds.contains(&self.files[file].asset.kind()) => return Some(file),
            Some(file) => {
                let found = &self.files[file];
                let message = format!(
                    "`{}` is of kind {}, not {wanted}",
                    asset_name(found.path),
                    found.asset.kind().noun()
                );
                report.error(
                    location,
                    field,
                    message,
                    format!("Choose another {wanted}, or change the kind of this."),
                );
            }
            None if id.is_empty() => {
                report.error(location, field, format!("no {wanted} is chosen"), "Choose one.")
            }
            None => {
                let candidates =
                    || self.files.iter().filter(|file| kinds.contains(&file.asset.kind()));
                let remedy = match candidates().find(|file| asset_name(file.path) == id.as_str()) {
                    Some(named) => format!(
                        "Assets are referred to by id; that of {} is `{}`.",
                        named.path,
                        named.asset.id()
                    ),
                    None if self.has_unread_files => {
                        "It may be in a file that has errors; mend those first.".to_owned()
                    }
                    None => suggest(
                        id.as_str(),
                        candidates().map(|file| file.asset.id().as_str()),
                        "Bring its file back, or choose another.",
                    ),
                };
                report.error(location, field, format!("no {wanted} has the id `{id}`"), remedy);
            }
        }
        None
    }

    /// The size of a brain with its calls expanded. Reports a cycle or a passed limit, and gives `None`.
    /// `sizes` gains every asset that was reached.
    pub fn measure(
        &self,
        file: usize,
        swaps: &HashMap<usize, usize>,
        sizes: &mut HashMap<usize, Option<Size>>,
        callers: &mut Vec<usize>,
        report: &mut Report,
    ) -> Option<Size> {
        if let Some(&known) = sizes.get(&file) {
            return known;
        }
        callers.push(file);
        let size = self.measure_calls(file, swaps, sizes, callers, report);
        callers.pop();
        sizes.insert(file, size);
        size
    }

    fn measure_calls(
        &self,
        file: usize,
        swaps: &HashMap<usize, usize>,
        sizes: &mut HashMap<usize, Option<Size>>,
        callers: &mut Vec<usize>,
        report: &mut Report,
    ) -> Option<Size> {
        let shape = &self.files[file].shape;
        // Each caller is a level at least, so a chain this long is too deep and need not be followed.
        let depth = if callers.len() > limits::TREE_DEPTH { callers.len() } else { shape.depth };
        let mut size = Size { nodes: shape.nodes, depth };
        // For each call, how much deeper its children may lie, inside it and the calls above it.
        let mut added = vec![0; shape.calls.len()];
        for (nth, call) in shape.calls.iter().enumerate() {
            let Some(callee) = self.get(call.asset).filter(|_| size.depth <= limits::TREE_DEPTH)
            else {
                continue;
            };
            let callee = swaps.get(&callee).copied().unwrap_or(callee);
            if let Some(start) = callers.iter().position(|&caller| caller == callee) {
                let names: Vec<&str> = callers[start..]
                    .iter()
                    .chain([&callee])
                    .map(|&file| asset_name(self.files[file].path))
                    .collect();
                let message =
                    format!("these assets call each other in a cycle: {}", names.join(" → "));
                report.error(
                    Location::of(file, call.item),
                    "asset",
                    message,
                    "Remove one of the calls; use Repeat to loop.",
                );
                return None;
            }
            let inner = self.measure(callee, swaps, sizes, callers, report)?;
            added[nth] = inner.depth + call.within.map_or(0, |outer| added[outer]);
            let above = if call.has_children { shape.depth } else { call.depth };
            size = Size {
                nodes: size.nodes.saturating_add(inner.nodes),
                depth: size.depth.max(above + added[nth]),
            };
        }
        let whole = Location::of(file, "");
        if size.depth > limits::TREE_DEPTH {
            let message =
                format!("nodes nest more than {} deep, counting subtrees", limits::TREE_DEPTH);
            report.error(whole, "", message, "Put steps side by side under one parent.");
        } else if size.nodes > limits::NODES {
            let message = format!(
                "it has {} nodes once its subtrees are expanded, and the limit is {}",
                size.nodes,
                limits::NODES
            );
            report.error(whole, "", message, "Call large subtrees from fewer places.");
        } else {
            return Some(size);
        }
        None
    }
}
