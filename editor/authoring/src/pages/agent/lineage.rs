//! What an agent inherits, and which assets it runs.

use std::collections::BTreeMap;

use wiles_project::Project;
use wiles_runtime::tooling::{Agent, Asset, Curve, Expr, Id, NodeKind};

pub(super) struct Lineage<'a> {
    /// Nearest first.
    bases: Vec<&'a Agent>,
    /// The brain first, then all that it calls or scores, then the boards. With their paths.
    pub assets: Vec<(&'a str, &'a Asset)>,
    /// What the brain's assets call, before any is swapped for another.
    pub called: Vec<&'a Id>,
}

impl<'a> Lineage<'a> {
    pub fn of(project: &'a Project, agent: &'a Agent) -> Self {
        let mut bases: Vec<&Agent> = Vec::new();
        while let Some((_, Asset::Agent(base))) = project.find(&bases.last().unwrap_or(&agent).base)
            && !bases.iter().chain([&agent]).any(|seen| seen.id == base.id)
        {
            bases.push(base);
        }
        let mut lineage = Self { bases, assets: Vec::new(), called: Vec::new() };
        let brain = Some(&agent.brain).filter(|id| !id.is_empty()).or(lineage.brain());
        lineage.assets.extend(brain.and_then(|id| project.find(id)));
        lineage.follow_calls(project, agent);
        let shipped = project.assets().filter(|(path, _)| !project.is_sandboxed(path));
        let boards = shipped.filter(|(_, asset)| matches!(***asset, Asset::Board(_)));
        lineage.assets.extend(boards.map(|(path, asset)| (path, &**asset)));
        lineage
    }

    fn follow_calls(&mut self, project: &'a Project, agent: &'a Agent) {
        let by_id: BTreeMap<&Id, _> =
            project.assets().map(|(path, asset)| (asset.id(), (path, &**asset))).collect();
        let mut next = 0;
        while let Some(&(_, asset)) = self.assets.get(next) {
            next += 1;
            for id in references(asset) {
                if self.called.contains(&id) {
                    continue;
                }
                self.called.push(id);
                let runs = agent.subtrees.get(id).or(self.subtree(id)).unwrap_or(id);
                if !self.assets.iter().any(|(_, known)| known.id() == runs) {
                    self.assets.extend(by_id.get(runs).copied());
                }
            }
        }
    }

    pub fn brain(&self) -> Option<&'a Id> {
        self.bases.iter().map(|base| &base.brain).find(|id| !id.is_empty())
    }

    /// `names` are the ways to write one parameter, the more exact first.
    pub fn param(&self, names: [&str; 2]) -> Option<&'a Expr> {
        self.bases.iter().find_map(|base| names.iter().find_map(|name| base.params.get(*name)))
    }

    pub fn curve(&self, motive: &Id) -> Option<&'a Curve> {
        self.bases.iter().find_map(|base| base.curves.get(motive))
    }

    pub fn subtree(&self, called: &Id) -> Option<&'a Id> {
        self.bases.iter().find_map(|base| base.subtrees.get(called))
    }
}

fn references(asset: &Asset) -> Vec<&Id> {
    fn callees(kind: &NodeKind) -> impl Iterator<Item = &Id> {
        kind.calls().map(|(id, _)| id)
    }
    match asset {
        Asset::Tree(tree) => tree.nodes.iter().flat_map(|node| callees(&node.kind)).collect(),
        Asset::Fsm(fsm) => fsm.states.iter().flat_map(|it| &it.run).flat_map(callees).collect(),
        Asset::Utility(set) => {
            let runs = set.options.iter().flat_map(|option| &option.run).flat_map(callees);
            let motives = set.options.iter().flat_map(|option| &option.motives);
            runs.chain(motives.map(|used| &used.motive)).collect()
        }
        Asset::Motive(_) | Asset::Board(_) | Asset::Agent(_) => Vec::new(),
    }
}
