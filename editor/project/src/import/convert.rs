//! Converts every tree twice: once to learn the keys and their types, and once in earnest.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem::take;

use wiles_runtime::tooling::{FORMAT_VERSION, Guid, Id, NodeKind, Tree};
use wiles_runtime::{Diagnostic, Manifest, Status};

use super::branch::Branch;
use super::built_in::Subject;
use super::conditions::skipped_below;
use super::dialect::{POSTCONDITIONS, PRECONDITIONS, Version, is_built_in, kind_of, ports_of};
use super::keys::Board;
use super::kinds::Types;
use super::leaves::Leaf;
use super::sharing::{self, MOST_ARGUMENTS};
use super::sources::Sources;
use super::survey::Survey;
use super::xml::Element;
use crate::Refusal;

/// Saved games, and imports over earlier ones, depend on this value.
const NAMESPACE: uuid::Uuid = uuid::Uuid::from_u128(0x3f0b_6d52_81ac_4e97_b5d4_1c7e_9a20_e68f);

pub fn tree_id(xml_id: &str) -> Id {
    Guid(uuid::Uuid::new_v5(&NAMESPACE, xml_id.as_bytes()).as_u128()).into()
}

/// What did not carry over as it was.
#[derive(Default)]
pub struct Findings {
    pub placeholders: BTreeSet<String>,
    pub approximated: BTreeSet<String>,
    /// Each message once, at the first place that it applies to.
    pub warnings: Vec<Diagnostic>,
    /// Where each message is among the warnings.
    said: HashMap<String, usize>,
}

impl Findings {
    fn warn(&mut self, warning: Diagnostic) {
        let index = *self.said.entry(warning.message.clone()).or_insert(self.warnings.len());
        match self.warnings.get_mut(index) {
            None => self.warnings.push(warning),
            // Children are converted before their parents.
            Some(later) if later.file == warning.file && later.line > warning.line => {
                *later = warning
            }
            Some(_) => {}
        }
    }

    pub fn approximate(&mut self, name: &str, warning: Diagnostic) {
        self.approximated.insert(name.to_owned());
        self.warn(warning);
    }
}

pub struct Converted {
    /// By their ids in the XML.
    pub trees: BTreeMap<String, Tree>,
    pub manifest: Manifest,
    pub findings: Findings,
}

/// The tree being converted.
pub struct Current {
    pub board: Board,
    /// Nothing calls it, so its board is the root's.
    pub is_root: bool,
    pub version: Version,
}

pub struct Converter<'a> {
    pub sources: &'a Sources,
    /// What the project declares already.
    pub existing: &'a Manifest,
    pub survey: Survey<'a>,
    pub types: Types,
    pub leaves: BTreeMap<&'a str, Leaf<'a>>,
    pub root: Board,
    /// Of the trees that have been converted.
    pub boards: HashMap<&'a str, Board>,
    /// On every board.
    pub key_names: HashSet<String>,
    pub tree: Current,
    /// How many the calls of subtrees have passed.
    pub arguments: usize,
    pub findings: Findings,
    /// On the node being converted, each with the name that it is listed under if it is an approximation.
    remarks: Vec<(Option<String>, String)>,
}

pub fn convert(sources: &Sources, existing: &Manifest) -> Result<Converted, Refusal> {
    let mut converter = Converter {
        sources,
        existing,
        survey: Survey::of(sources)?,
        types: Types::default(),
        leaves: BTreeMap::new(),
        root: Board::default(),
        boards: HashMap::new(),
        key_names: HashSet::new(),
        tree: Current { board: Board::default(), is_root: true, version: Version::Unknown },
        arguments: 0,
        findings: Findings::default(),
        remarks: Vec::new(),
    };
    sharing::check(sources, &converter.survey)?;
    converter.find_leaves();
    converter.all_trees()?;
    converter.types.solve();
    let trees = converter.all_trees()?.into_iter();
    let trees = trees.map(|(id, root)| (id.to_owned(), converter.asset(id, root))).collect();
    let (mut manifest, (keys, numbered)) = (converter.manifest(), converter.root_keys());
    manifest.keys = keys;
    let file = sources.texts.first().map_or("", |it| &it.0);
    for name in numbered {
        let message =
            format!("`{name}` is taken for a constant of the game, and its number is made up");
        let warning = Diagnostic::warning(file, message, "Set the key's default in host.ron.");
        converter.findings.approximate(&name, warning);
    }
    Ok(Converted { trees, manifest, findings: converter.findings })
}

impl<'a> Converter<'a> {
    fn all_trees(&mut self) -> Result<Vec<(&'a str, Option<Branch>)>, Refusal> {
        (self.findings, self.arguments) = Default::default();
        let mut roots = Vec::new();
        for id in self.survey.order.clone() {
            let source = &self.sources.trees[id];
            let (element, mut board) =
                (&source.element, self.boards.remove(id).unwrap_or_default());
            board.helpers.clear();
            self.tree = Current {
                board,
                is_root: !self.survey.called.contains(id),
                version: source.version,
            };
            let mut tops: Vec<_> =
                element.children.iter().map(|it| self.node(it, Status::Success)).collect();
            if tops.len() > 1 {
                let why =
                    format!("the tree `{id}` has {} nodes at its top, and not one", tops.len());
                tops = vec![self.placeholder(element, "BehaviorTree", &why, [], tops)];
            }
            if self.arguments >= MOST_ARGUMENTS {
                return Err(sharing::too_many_arguments(&element.place));
            }
            self.boards.insert(id, take(&mut self.tree.board));
            roots.push((id, tops.pop()));
        }
        Ok(roots)
    }

    fn asset(&self, xml_id: &str, root: Option<Branch>) -> Tree {
        let (id, element) = (tree_id(xml_id), &self.sources.trees[xml_id].element);
        let (params, keys) = self.declarations(&self.boards[xml_id]);
        let nodes = root.map(|root| root.into_nodes(id.guid())).unwrap_or_default();
        let root = nodes.first().map(|node| node.id.clone()).unwrap_or_default();
        let description = commentary(element).join("\n");
        Tree {
            version: FORMAT_VERSION,
            id,
            description,
            params,
            keys,
            root,
            nodes,
            ..Tree::default()
        }
    }

    fn node(&mut self, node: &'a Element, skipped: Status) -> Branch {
        let below = skipped_below(node, skipped);
        let mut children = Vec::with_capacity(node.children.len());
        for child in &node.children {
            children.push(self.node(child, below));
        }
        self.assemble(Subject { node, children, skipped })
    }

    /// Apart from [`Self::node`], so that its large frame is not on the stack at every level.
    #[inline(never)]
    fn assemble(&mut self, mut it: Subject<'a>) -> Branch {
        let (node, kind) = (it.node, kind_of(it.node));
        let attempt = match self.sources.callee(node) {
            Some(callee) => self.call(node, callee),
            None if is_built_in(kind) => self.built_in(&mut it),
            None => self.leaf(node),
        };
        let mut branch = attempt.unwrap_or_else(|why| {
            self.remarks.clear();
            self.placeholder(node, kind, &why, ports_of(node), it.children)
        });
        let name = node.get("name").filter(|name| *name != kind);
        name.inspect(|name| (*name).clone_into(&mut branch.node.caption));
        branch = match self.conditions(node) {
            Ok(conditions) => self.guarded(node, conditions, it.skipped, branch),
            Err((attribute, why)) => {
                let names = PRECONDITIONS.into_iter().chain(POSTCONDITIONS);
                let scripts = names.filter_map(|name| Some((name, node.get(name)?)));
                self.placeholder(node, attribute, &why, scripts, vec![branch])
            }
        };
        let mut comments = commentary(node);
        comments.extend(Some(take(&mut branch.node.comment)).filter(|it| !it.is_empty()));
        for (approximated, message) in take(&mut self.remarks) {
            comments.push(format!("Import: {message}."));
            self.findings.approximated.extend(approximated);
            self.findings.warn(node.place.warning(message, "Check that this suits the tree."));
        }
        branch.node.comment = comments.join("\n");
        branch.identity = format!("{kind} {}", name.unwrap_or_default());
        branch
    }

    fn placeholder<'s>(
        &mut self,
        node: &Element,
        name: &str,
        why: &str,
        args: impl IntoIterator<Item = (&'s str, &'s str)>,
        children: Vec<Branch>,
    ) -> Branch {
        let message = format!("`{name}` is kept as a placeholder, which fails: {why}");
        self.findings
            .warn(node.place.warning(message, "Replace it in the editor with nodes that can run."));
        self.findings.placeholders.insert(name.to_owned());
        let args = args.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect();
        let mut branch =
            Branch::new(NodeKind::Placeholder { name: name.to_owned(), args }, children);
        branch.node.comment = format!("Import: {why}.");
        branch
    }

    /// Says that the node being converted does not do quite what it did.
    pub fn approximate(&mut self, name: &str, how: impl Into<String>) {
        let remark = (Some(name.to_owned()), how.into());
        if self.remarks.last() != Some(&remark) {
            self.remarks.push(remark);
        }
    }

    /// Says that it does the same in another way.
    pub fn remark(&mut self, how: String) {
        self.remarks.push((None, how));
    }
}

/// What the author wrote about an element.
fn commentary(element: &Element) -> Vec<String> {
    let all =
        [&*element.comment, element.get("_description").unwrap_or_default(), element.text.trim()];
    all.into_iter().filter(|it| !it.is_empty()).map(Into::into).collect()
}
