//! Renames a declaration and every use of it.

use wiles_runtime::tooling::{Asset, Board};
use wiles_runtime::{EnumDecl, KeyDecl, ParamDecl};

use super::Symbol;
use super::scope::{Scope, full_name};
use crate::{Edit, Project, Refusal};

impl Project {
    /// Renames everywhere, as one undo step, and has the declaration remember its former name.
    /// It refuses a name that would change what any expression means.
    pub fn rename_symbol(&mut self, symbol: &Symbol, new_name: &str) -> Result<(), Refusal> {
        let (prefix, old) = match symbol {
            Symbol::Variable { name, .. } => split_scope(name),
            Symbol::Event(name) | Symbol::Enum(name) | Symbol::EnumValue { value: name, .. } => {
                ("", &**name)
            }
            Symbol::Action(name) | Symbol::Function(name) => return Err(not_ours(name)),
            Symbol::Asset(id) => {
                let path = self.find(id).ok_or_else(|| not_ours(id.as_str()))?.0.to_owned();
                return self.rename(&path, new_name).map(drop);
            }
        };
        let new = new_name.trim();
        let new = new.strip_prefix(prefix).unwrap_or(new);
        if new == old {
            return Ok(());
        }
        let owner = self.declarer(symbol).ok_or_else(|| not_ours(old))?.to_owned();
        let refuse = |message: String| Err(Refusal::new(&owner, message, "Choose another name."));
        if new.is_empty() || new.contains(|c: char| c == '.' || c.is_control()) {
            return refuse("a name cannot be empty or contain a dot".into());
        }
        if self.is_taken(symbol, &owner, &format!("{prefix}{new}")) {
            return refuse(format!("the name `{prefix}{new}` is taken"));
        }
        let findings = self.find_uses(symbol, new);
        if let Some(path) = findings.clash {
            return refuse(format!("`{new}` already means something else in {path}"));
        }
        if let Some(path) = self.paths().find(|path| !self.file_problems(path).is_empty()) {
            let message =
                format!("the file cannot be read, so any use of `{old}` in it would be missed");
            return Err(Refusal::new(path, message, "Mend it first."));
        }
        self.edit(Edit::new(format!("Rename {old} to {new}")).showing(&owner), |documents| {
            for (path, asset) in findings.renamed {
                documents.insert(&path, asset);
            }
            if let Some(asset) = documents.get_mut(&owner) {
                redeclare(asset, symbol, new);
            }
        });
        Ok(())
    }

    /// The asset that declares the symbol. The host's declarations have none.
    fn declarer<'a>(&'a self, symbol: &'a Symbol) -> Option<&'a str> {
        if let Symbol::Variable { owner, name } = symbol {
            let asset = self.asset(owner)?;
            let is_declared = asset.params().iter().any(|param| param.name == *name)
                || asset.keys().iter().any(|key| full_name(key) == *name);
            return is_declared.then_some(owner);
        }
        let declares = |board: &Board| match symbol {
            Symbol::Event(name) => board.events.iter().any(|event| event.name == *name),
            Symbol::Enum(name) => board.enums.iter().any(|declared| declared.name == *name),
            Symbol::EnumValue { of, value } => board.enums.iter().any(|e| has_value(e, of, value)),
            _ => false,
        };
        self.all::<Board>().find(|(_, board)| declares(board)).map(|(path, _)| path)
    }

    fn is_taken(&self, symbol: &Symbol, owner: &str, new: &str) -> bool {
        let mut scope = Scope::new(self, self.manifest());
        if let Some(asset) = self.get(owner) {
            scope.enter(asset);
        }
        let new = new.to_owned();
        match symbol {
            Symbol::Event(_) => scope.events().any(|event| event.name == new),
            Symbol::EnumValue { of, .. } => scope.enums().any(|e| has_value(e, of, &new)),
            Symbol::Enum(_) => scope.knows(&new),
            _ => {
                let is_property = || self.manifest().properties.iter().any(|p| p.name == new);
                scope.knows(&new)
                    || scope.enums().any(|declared| declared.values.contains(&new))
                    || self.get::<Board>(owner).is_some() && is_property()
            }
        }
    }
}

fn has_value(declared: &EnumDecl, name: &str, value: &str) -> bool {
    declared.name == name && declared.values.iter().any(|known| known == value)
}

fn split_scope(name: &str) -> (&str, &str) {
    let prefix = ["team.", "world."].into_iter().find(|prefix| name.starts_with(prefix));
    name.split_at(prefix.map_or(0, str::len))
}

fn not_ours(name: &str) -> Refusal {
    let remedy = "If it is the game's, rename it there and export the manifest again.";
    Refusal::new("", format!("no asset declares `{name}`"), remedy)
}

fn remember(name: &mut String, formerly: &mut Vec<String>, new: &str) {
    formerly.retain(|former| former != new && former != name);
    formerly.push(std::mem::replace(name, new.to_owned()));
}

fn redeclare(asset: &mut Asset, symbol: &Symbol, new: &str) {
    match (asset, symbol) {
        (asset, Symbol::Variable { name, .. }) => {
            let (params, keys) = declarations(asset);
            if let Some(param) = params.iter_mut().find(|param| param.name == *name) {
                remember(&mut param.name, &mut param.formerly, new);
            } else if let Some(key) = keys.iter_mut().find(|key| full_name(key) == *name) {
                remember(&mut key.name, &mut key.formerly, new);
            }
        }
        (Asset::Board(board), Symbol::Event(name)) => {
            if let Some(event) = board.events.iter_mut().find(|event| event.name == *name) {
                remember(&mut event.name, &mut event.formerly, new);
            }
        }
        (Asset::Board(board), Symbol::Enum(name)) => {
            if let Some(declared) = board.enums.iter_mut().find(|e| e.name == *name) {
                remember(&mut declared.name, &mut declared.formerly, new);
            }
        }
        (Asset::Board(board), Symbol::EnumValue { of, value }) => {
            if let Some(declared) = board.enums.iter_mut().find(|e| has_value(e, of, value)) {
                let present = declared.values.iter_mut().chain(declared.renamed.values_mut());
                present.filter(|known| *known == value).for_each(|known| new.clone_into(known));
                declared.renamed.remove(new);
                declared.renamed.insert(value.clone(), new.to_owned());
            }
        }
        _ => {}
    }
}

fn declarations(asset: &mut Asset) -> (&mut [ParamDecl], &mut [KeyDecl]) {
    match asset {
        Asset::Tree(tree) => (&mut tree.params, &mut tree.keys),
        Asset::Utility(set) => (&mut set.params, &mut set.keys),
        Asset::Fsm(machine) => (&mut machine.params, &mut machine.keys),
        Asset::Board(board) => (&mut board.params, &mut board.keys),
        Asset::Motive(motive) => (&mut motive.params, &mut []),
        Asset::Agent(_) => (&mut [], &mut []),
    }
}
