//! What forms ask of the project.

use wiles_project::Project;
use wiles_runtime::tooling::{Asset, NodeKind};
use wiles_runtime::{EnumDecl, EventDecl, KeyDecl, Manifest, ParamDecl, Type};

use super::{Field, Form};

pub(super) fn asset_description(asset: &Asset) -> &str {
    match asset {
        Asset::Tree(tree) => &tree.description,
        Asset::Utility(set) => &set.description,
        Asset::Motive(motive) => &motive.description,
        Asset::Fsm(machine) => &machine.description,
        Asset::Board(board) => &board.description,
        Asset::Agent(agent) => &agent.description,
    }
}

/// The parameters that a kind's arguments are for; none if what it calls is missing.
pub(super) fn params_of<'a>(project: &'a Project, path: &str, kind: &NodeKind) -> &'a [ParamDecl] {
    let params = match kind {
        NodeKind::Action { name, .. } | NodeKind::GameDecorator { name, .. } => {
            (project.manifest_for(path).actions.iter())
                .find(|action| action.name == *name)
                .map(|action| &action.params[..])
        }
        _ => kind.call().and_then(|(id, _)| project.find(id)).map(|(_, asset)| asset.params()),
    };
    params.unwrap_or_default()
}

/// Not a board, since every asset sees those.
fn own_asset<'a>(project: &'a Project, path: &str) -> Option<&'a Asset> {
    project.asset(path).map(|asset| &**asset).filter(|asset| !matches!(asset, Asset::Board(_)))
}

/// The keys that the asset at `path` sees, its own first.
pub(super) fn keys_in<'a>(
    project: &'a Project,
    path: &str,
) -> impl Iterator<Item = &'a KeyDecl> + use<'a> {
    let own = own_asset(project, path).map(Asset::keys).unwrap_or_default();
    let on_boards = project.boards_for(path).flat_map(|board| &board.keys);
    own.iter().chain(on_boards).chain(&project.manifest_for(path).keys)
}

/// The parameters that the asset at `path` sees, its own first.
fn params_in<'a>(
    project: &'a Project,
    path: &str,
) -> impl Iterator<Item = &'a ParamDecl> + use<'a> {
    let own = own_asset(project, path).map(Asset::params).unwrap_or_default();
    own.iter().chain(project.boards_for(path).flat_map(|board| &board.params))
}

impl<'a> Form<'a> {
    pub(super) fn manifest(&self) -> &'a Manifest {
        self.project.manifest_for(self.path)
    }

    /// The nearest first.
    pub(super) fn params_in_scope(&self) -> impl Iterator<Item = &'a ParamDecl> + use<'a> {
        self.more_params.iter().chain(params_in(self.project, self.path))
    }

    pub(super) fn enums(&self) -> impl Iterator<Item = &'a EnumDecl> + use<'a> {
        let on_boards = self.project.boards_for(self.path).flat_map(|board| &board.enums);
        self.manifest().enums.iter().chain(on_boards)
    }

    pub(super) fn events(&self) -> impl Iterator<Item = &'a EventDecl> + use<'a> {
        let on_boards = self.project.boards_for(self.path).flat_map(|board| &board.events);
        self.manifest().events.iter().chain(on_boards)
    }

    pub(super) fn payload_of(&self, event: &str) -> Option<Type> {
        self.events().find(|declared| declared.name == event)?.payload.clone()
    }

    /// None unless the field takes a value of an enum.
    pub(super) fn enum_values(&self, field: &Field) -> &'a [String] {
        let Some(Type::Enum(name)) = field.ty.as_ref().filter(|_| !field.is_key) else {
            return &[];
        };
        self.enums().find(|decl| decl.name == *name).map_or(&[], |decl| &decl.values)
    }

    /// The type and unit of a parameter or key, written `mood`, `team.mood` or `partner.mood`.
    pub(super) fn declared(&self, written: &str) -> Option<(&'a Type, &'a str)> {
        let (owner, name) = written.trim().rsplit_once('.').unwrap_or(("", written.trim()));
        let prefix = match owner {
            "team" => "team.",
            "world" => "world.",
            _ => "",
        };
        let param = self.params_in_scope().find(|param| param.name == name && owner.is_empty());
        param.map(|param| (&param.ty, param.unit.as_str())).or_else(|| {
            keys_in(self.project, self.path)
                .find(|key| key.name == name && key.scope.prefix() == prefix)
                .map(|key| (&key.ty, key.unit.as_str()))
        })
    }
}
