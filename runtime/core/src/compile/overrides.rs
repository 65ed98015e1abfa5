//! What an agent file, and its bases, change in a brain.

use std::collections::HashMap;
use std::sync::Arc;

use super::report::Location;
use super::typed::Typed;
use super::{Compiler, Env};
use crate::asset::{Args, Asset, AssetKind, Curve, Expr, ParamDecl, asset_name};
use crate::diagnostic::suggest;
use crate::limits;
use crate::raw::Ty;

pub const BRAINS: [AssetKind; 3] = [AssetKind::Tree, AssetKind::Utility, AssetKind::Fsm];

#[derive(Default)]
pub struct Overrides<'a> {
    /// The strongest first: those from outside, the agent's own, then each base's.
    params: Vec<Layer<'a>>,
    /// By the motive's file.
    pub curves: HashMap<usize, Arc<Curve>>,
    pub swaps: HashMap<usize, usize>,
}

struct Layer<'a> {
    file: usize,
    /// With whether each has been wanted.
    values: HashMap<&'a str, (&'a Expr, bool)>,
}

impl<'a> Layer<'a> {
    fn new(file: usize, values: &'a Args) -> Self {
        let values = values.iter().map(|(name, value)| (name.as_str(), (value, false))).collect();
        Self { file, values }
    }
}

impl<'a> Compiler<'a> {
    pub fn outside_overrides(&self) -> Overrides<'a> {
        let params = vec![Layer::new(self.report.outside_file(), &self.assets.overrides)];
        Overrides { params, ..Default::default() }
    }

    /// The brain that spawning this file runs, and the overrides that it runs with.
    pub fn resolve_agent(&mut self, mut file: usize) -> Option<(usize, Overrides<'a>)> {
        let library = self.library;
        let mut overrides = self.outside_overrides();
        let (mut brain, mut chain) = (None, Vec::new());
        loop {
            let Asset::Agent(agent) = library.files[file].asset else {
                return Some((file, overrides));
            };
            let whole = Location::of(file, "");
            if chain.contains(&file) || chain.len() == limits::TREE_DEPTH {
                let names: Vec<&str> = chain
                    .iter()
                    .chain([&file])
                    .map(|&file| asset_name(library.files[file].path))
                    .collect();
                let message = format!(
                    "the bases form a cycle, or a chain longer than {}: {}",
                    limits::TREE_DEPTH,
                    names.join(" → ")
                );
                self.report.error(
                    Location::of(chain[0], ""),
                    "base",
                    message,
                    "Remove one of the bases.",
                );
                return None;
            }
            chain.push(file);
            self.spend(1 + agent.params.len() + agent.curves.len() + agent.subtrees.len());
            overrides.params.push(Layer::new(file, &agent.params));
            for (id, curve) in &agent.curves {
                self.check_curve(whole, id.as_str(), curve);
                if let Some(motive) =
                    library.find(id, &[AssetKind::Motive], whole, id.as_str(), &mut self.report)
                {
                    overrides.curves.entry(motive).or_insert_with(|| Arc::new(curve.clone()));
                }
            }
            for (from, to) in &agent.subtrees {
                if let [Some(from), Some(to)] = [from, to]
                    .map(|id| library.find(id, &BRAINS, whole, from.as_str(), &mut self.report))
                {
                    overrides.swaps.entry(from).or_insert(to);
                }
            }
            if brain.is_none() && (!agent.brain.is_empty() || agent.base.is_empty()) {
                brain =
                    Some(library.find(&agent.brain, &BRAINS, whole, "brain", &mut self.report)?);
            }
            if agent.base.is_empty() {
                return brain.map(|brain| (brain, overrides));
            }
            file =
                library.find(&agent.base, &[AssetKind::Agent], whole, "base", &mut self.report)?;
        }
    }

    pub fn check_curve(&mut self, location: Location<'_>, field: &str, curve: &Curve) {
        if let Some(fault) = curve.fault() {
            self.report.error(
                location,
                field,
                format!("the curve cannot be used: {fault}"),
                "Mend it, or choose a preset.",
            );
        }
    }

    /// The value that the agent gives a parameter of this file, if it gives one.
    pub fn overridden(&mut self, file: usize, param: &ParamDecl, ty: Ty) -> Option<Typed> {
        let qualified = format!("{}.{}", asset_name(self.library.files[file].path), param.name);
        let mut strongest = None;
        for layer in &mut self.draft.overrides.params {
            for name in [&qualified, &param.name] {
                if let Some((value, wanted)) = layer.values.get_mut(name.as_str()) {
                    *wanted = true;
                    strongest = strongest.or(Some((layer.file, name, *value)));
                }
            }
        }
        let (file, name, value) = strongest?;
        let item = if file == self.report.outside_file() { name } else { "" };
        Some(self.required(&Env::default(), Location::of(file, item), name, value, ty))
    }

    /// Of the agent's own overrides only; a base's are checked when the base is compiled.
    pub fn report_idle_overrides(&mut self) {
        let Some(own) = self
            .draft
            .overrides
            .params
            .get(1)
            .filter(|own| own.values.values().any(|(_, wanted)| !wanted))
        else {
            return;
        };
        let declared: Vec<String> = self.assets.param_names().collect();
        let mut idle: Vec<&str> =
            own.values.iter().filter(|(_, (_, wanted))| !wanted).map(|(&name, _)| name).collect();
        idle.sort_unstable();
        for name in idle.into_iter().take(limits::ERRORS) {
            let whole = Location::of(own.file, "");
            if declared.iter().any(|known| known == name) {
                let message = format!(
                    "overriding `{name}` changes nothing: this brain never leaves it to its default"
                );
                self.report.warning(whole, name, message, "Remove the override.");
            } else {
                let remedy = suggest(
                    name,
                    declared.iter().map(String::as_str),
                    "Declare it in the brain, or remove the override.",
                );
                self.report.error(
                    whole,
                    name,
                    format!("no asset has a parameter `{name}`"),
                    remedy,
                );
            }
        }
    }
}
