//! Declaring a name at the place where it is first used.
//!
//! A form changes only the value that it is given, so it leaves the declaration here, and the shell
//! makes it in the same undo step as the frame's edit.

use egui::Context;
use wiles_project::{Documents, HOST_FILE, Project, SANDBOX, blank_asset, folder_of};
use wiles_runtime::tooling::{Args, Asset, AssetKind, Board, NodeKind, asset_name, quote_name};
use wiles_runtime::{ActionDecl, EnumDecl, EventDecl, KeyDecl, Manifest, ParamDecl};

use crate::widgets::Picker;

#[derive(Clone)]
pub enum NewName {
    Action(String),
    Event(String),
    /// If the board has it already, it gains the values.
    Enum(EnumDecl),
    Key(KeyDecl),
    Param(ParamDecl),
}

#[derive(Clone)]
pub struct Declare {
    pub(super) name: NewName,
    /// The file that is to hold it. A board that does not exist is made.
    pub home: String,
    /// The enum that is its type, if that is new too.
    pub(super) with_enum: Option<Box<Self>>,
}

impl Declare {
    pub fn new(name: NewName, home: &str) -> Self {
        Self { name, home: home.to_owned(), with_enum: None }
    }

    pub fn request(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, Some(self)));
    }

    pub fn take_requested(ctx: &Context) -> Option<Self> {
        ctx.data_mut(|data| data.remove_temp::<Option<Self>>(egui::Id::NULL)).flatten()
    }

    /// The name of the undo step.
    pub fn label(&self) -> String {
        use NewName::{Action, Enum, Event, Key, Param};
        let (Action(name)
        | Enum(EnumDecl { name, .. })
        | Event(name)
        | Key(KeyDecl { name, .. })
        | Param(ParamDecl { name, .. })) = &self.name;
        format!("Declare {name}")
    }

    pub fn apply(self, documents: &mut Documents) {
        self.with_enum.into_iter().for_each(|declare| declare.apply(documents));
        if !documents.contains(&self.home) {
            documents.insert(&self.home, blank_asset(AssetKind::Board));
        }
        if let NewName::Action(name) = &self.name {
            let mut action = ActionDecl::new(name);
            action.planned = true;
            if let Some(host) = documents.get_mut::<Manifest>(&self.home) {
                host.actions.push(action);
            }
            return;
        }
        if let NewName::Enum(new) = self.name {
            let Some(board) = documents.get_mut::<Board>(&self.home) else { return };
            match board.enums.iter_mut().find(|known| known.name == new.name) {
                Some(known) => known.values.extend(new.values),
                None => board.enums.push(new),
            }
            return;
        }
        let (params, keys, events) = match documents.get_mut::<Asset>(&self.home) {
            Some(Asset::Board(it)) => (&mut it.params, Some(&mut it.keys), Some(&mut it.events)),
            Some(Asset::Tree(it)) => (&mut it.params, Some(&mut it.keys), None),
            Some(Asset::Utility(it)) => (&mut it.params, Some(&mut it.keys), None),
            Some(Asset::Fsm(it)) => (&mut it.params, Some(&mut it.keys), None),
            Some(Asset::Motive(it)) => (&mut it.params, None, None),
            Some(Asset::Agent(_)) | None => return,
        };
        match (self.name, keys, events) {
            (NewName::Event(name), _, Some(events)) => events.push(EventDecl::new(&name)),
            (NewName::Key(key), Some(keys), _) => keys.push(key),
            (NewName::Param(param), ..) => params.push(param),
            _ => {}
        }
    }
}

/// The path of each board that the file at `path` sees, and a phrase for it; or those of a new one.
pub fn boards(project: &Project, path: &str) -> Vec<(String, String)> {
    let named = |(path, _): (&str, _)| (path.to_owned(), format!("the board {}", asset_name(path)));
    let boards: Vec<_> = project.all_for::<Board>(path).map(named).collect();
    if !boards.is_empty() {
        return boards;
    }
    let (folder, suffix) = (folder_of(AssetKind::Board), AssetKind::Board.suffix());
    let new = match project.is_sandboxed(path) {
        true => format!("{SANDBOX}/values{suffix}"),
        false => format!("{folder}/shared{suffix}"),
    };
    vec![(project.free_path(&new), "a new board".to_owned())]
}

/// What is typed in the open picker as a name, `low health` as `low_health`, if it can be one.
pub fn typed_name(ctx: &Context) -> Option<String> {
    Some(Picker::typed(ctx).split_whitespace().collect::<Vec<_>>().join("_"))
        .filter(|name| is_plain_name(name))
}

pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && quote_name(name) == name
}

/// What is typed in the open picker as an action, `cast line` as `CastLine`, if it could be declared.
pub(super) fn typed_action(
    ctx: &Context,
    project: &Project,
    path: &str,
) -> Option<(String, NodeKind)> {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let name: String = Picker::typed(ctx).split_whitespace().map(capitalised).collect();
    (is_plain_name(&name) && host_lacks(project, path, &name))
        .then(|| (name.clone(), NodeKind::Action { name, args: Args::new() }))
}

fn host_lacks(project: &Project, path: &str, action: &str) -> bool {
    let host = project.get::<Manifest>(HOST_FILE).filter(|_| project.uses_host_file());
    let is_other = |known: &ActionDecl| known.name.to_lowercase() != action.to_lowercase();
    !project.is_sandboxed(path) && host.is_some_and(|host| host.actions.iter().all(is_other))
}

/// To be called with what was picked from [`super::kind_choices`].
pub fn declare_if_new(ctx: &Context, project: &Project, path: &str, kind: &NodeKind) {
    if let NodeKind::Action { name, .. } = kind
        && host_lacks(project, path, name)
    {
        Declare::new(NewName::Action(name.clone()), HOST_FILE).request(ctx);
    }
}
