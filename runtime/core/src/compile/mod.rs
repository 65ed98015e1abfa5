//! Checks assets and turns them into a program. It reports everything it can and never panics.

mod brain;
mod builtin;
mod call;
mod claim;
mod composite;
mod cooldown;
mod declare;
mod decorator;
mod effect;
mod expr;
mod field;
mod formula;
mod jump_table;
mod lasting;
mod library;
mod list;
mod machine;
mod motive;
mod name;
mod node;
mod operator;
mod overrides;
mod probe;
mod query;
mod report;
mod scorecard;
mod shape;
mod signature;
mod slot;
mod switch;
mod table;
mod typed;
mod utility;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

pub use builtin::BUILTINS;
pub use declare::RESERVED_NAMES;
pub use probe::compile_probe;

use self::library::Library;
use self::overrides::Overrides;
use self::report::{Location, Report};
use self::typed::Typed;
use crate::asset::Guid;
use crate::diagnostic::Diagnostics;
use crate::program::{
    Brain, Clause, Code, CodeIndex, Compiled, CompiledFormula, Program, Schema, Site,
};
use crate::{Assets, Manifest};

impl Program {
    /// Checks and compiles every asset.
    ///
    /// # Errors
    /// Every problem found, warnings included, if any of them is an error.
    pub fn compile(assets: &Assets, manifest: &Manifest) -> Result<Self, Diagnostics> {
        let mut report = Report::new(assets);
        let library = Library::new(assets, &mut report);
        let mut compiler = Compiler::new(assets, manifest, &library, report);
        compiler.declare_everything();
        let brains = compiler.compile_brains();
        compiler.compile_formulas();
        compiler.report_unknown_cooldowns();
        compiler.finish(brains).map(|compiled| Self(Arc::new(compiled)))
    }
}

struct Compiler<'a> {
    assets: &'a Assets,
    manifest: &'a Manifest,
    library: &'a Library<'a>,
    report: Report,
    schema: Schema,
    names: declare::Names<'a>,
    formulas: Vec<CompiledFormula>,
    code: Vec<Code>,
    pool: Vec<u32>,
    texts: HashMap<u64, Arc<str>>,
    sites: Vec<Site>,
    clauses: HashMap<CodeIndex, Clause>,
    reads_others: bool,
    /// The keys that some asset writes, or reads the age of and so expects to go unwritten.
    not_senses: HashSet<u32>,
    cooldown_names: cooldown::CooldownNames,
    /// Counted against [`crate::limits::PROGRAM_PARTS`].
    parts: usize,
    draft: Draft<'a>,
}

/// The brain being compiled.
#[derive(Default)]
struct Draft<'a> {
    brain: Brain,
    overrides: Overrides<'a>,
    /// The boards' parameters, as this brain has them.
    constants: HashMap<&'a str, Typed>,
    /// Where each option's last run is kept, by the option's key.
    last_runs: HashMap<Guid, u32>,
    /// What a Query asks of the set that it is about to call.
    query: Option<query::QueryCall<'a>>,
    scratch_words: u32,
}

/// The names that one call of an asset can see, besides the project's.
#[derive(Clone, Default)]
struct Env<'a> {
    file: usize,
    call: u32,
    /// The key of the calling node.
    path: Guid,
    /// Parameters and local keys.
    names: HashMap<&'a str, Typed>,
    /// Loop items, targets and payloads; the innermost is last.
    items: Vec<(&'a str, Typed)>,
    /// The key of the option that is being scored.
    option: Option<Guid>,
    /// The caller's children, for the Slots.
    given: Option<std::rc::Rc<slot::Given<'a>>>,
}

impl<'a> Compiler<'a> {
    fn new(
        assets: &'a Assets,
        manifest: &'a Manifest,
        library: &'a Library<'a>,
        report: Report,
    ) -> Self {
        Self {
            assets,
            manifest,
            library,
            report,
            schema: Schema::default(),
            names: declare::Names::default(),
            formulas: Vec::new(),
            code: Vec::new(),
            pool: vec![0],
            texts: HashMap::new(),
            sites: Vec::new(),
            clauses: HashMap::new(),
            reads_others: false,
            not_senses: HashSet::new(),
            cooldown_names: Default::default(),
            parts: 0,
            draft: Draft::default(),
        }
    }

    fn finish(self, mut brains: Vec<Brain>) -> Result<Compiled, Diagnostics> {
        for brain in &mut brains {
            brain.senses.sort_unstable();
            brain.senses.dedup();
            brain.senses.retain(|key| {
                let decl = self.manifest.keys.get(*key as usize);
                decl.is_some_and(|decl| decl.default.is_empty() && decl.derived.is_empty())
                    && !self.not_senses.contains(key)
            });
        }
        let Self { report, mut schema, code, pool, texts, sites, clauses, reads_others, .. } = self;
        let (files, warnings) = report.finish()?;
        let places = schema.keys.iter().take(self.manifest.keys.len());
        let places: Vec<_> = places
            .map(|key| (key.name_hash, key.slot.at, key.slot.ty, schema.highest(key.slot.ty.item)))
            .collect();
        schema.manifest_layout = crate::stable::hash(places) | 1;
        let (manifest, located) = (self.manifest.clone(), Mutex::default());
        Ok(Compiled {
            manifest,
            schema,
            brains,
            formulas: self.formulas,
            code,
            pool,
            texts,
            reads_others,
            sites,
            clauses,
            assets: self.assets.clone(),
            files,
            warnings,
            located,
        })
    }

    /// A place that both diagnostics and run-time warnings can point to.
    fn location(&mut self, file: usize, item: &'a str) -> Location<'a> {
        self.spend(1);
        self.sites.push(Site { file: file as u32, item: item.into() });
        Location { file, item, site: self.sites.len() as u32 - 1 }
    }

    fn spend(&mut self, parts: usize) {
        self.parts += parts;
        if self.parts > crate::limits::PROGRAM_PARTS && !self.report.has_given_up() {
            let message = format!(
                "the program has more than {} parts once its subtrees are expanded",
                crate::limits::PROGRAM_PARTS
            );
            self.report.give_up(
                &self.draft.brain.path,
                message,
                "Call large assets from fewer places.",
            );
        }
    }
}
