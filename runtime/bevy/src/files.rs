//! Loads a project through Bevy's asset server, and compiles it whenever a file changes.

use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetEvent, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext, LoadState,
    LoadedFolder,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use wiles_runtime::tooling::is_hidden;
use wiles_runtime::{Assets as Sources, Diagnostic, Diagnostics, Manifest, Program};

const PACK: &str = "wiles";

/// Files are only read here. They refer to each other, so they are compiled together.
#[derive(Asset, TypePath)]
pub struct BrainFile(Vec<u8>);

#[derive(TypePath)]
pub struct BrainFileLoader;

impl AssetLoader for BrainFileLoader {
    type Asset = BrainFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<BrainFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(BrainFile(bytes))
    }

    fn extensions(&self) -> &[&str] {
        &["tree.ron", "utility.ron", "motive.ron", "fsm.ron", "board.ron", "agent.ron", PACK]
    }
}

#[derive(Resource)]
pub struct Library {
    path: AssetPath<'static>,
    manifest: Manifest,
    /// Asked for in the first frame, by when the game has registered its own loaders.
    root: Option<Root>,
    is_stale: bool,
    /// False after a failure too, when any event may mean that the path has appeared.
    has_loaded: bool,
}

enum Root {
    Folder(Handle<LoadedFolder>),
    Pack(Handle<BrainFile>),
}

impl Library {
    pub fn new(path: AssetPath<'static>, manifest: Manifest) -> Self {
        Self { path, manifest, root: None, is_stale: true, has_loaded: false }
    }
}

/// Gives a result once the files have loaded, and again after each change.
pub fn compile(
    mut library: ResMut<Library>,
    server: Res<AssetServer>,
    (files, mut file_events): (Res<Assets<BrainFile>>, MessageReader<AssetEvent<BrainFile>>),
    (folders, mut folder_events): (
        Res<Assets<LoadedFolder>>,
        MessageReader<AssetEvent<LoadedFolder>>,
    ),
) -> Option<Result<Program, Diagnostics>> {
    let Library { path, manifest, root, is_stale, has_loaded } = &mut *library;
    let root =
        root.get_or_insert_with(|| match path.path().extension().is_some_and(|it| it == PACK) {
            true => Root::Pack(server.load(path.clone())),
            false => Root::Folder(server.load_folder(path.clone())),
        });
    // Not the events of first loading, which come a frame after the files are there and compiled.
    let file_changes =
        file_events.read().filter(|it| !*has_loaded || matches!(it, AssetEvent::Modified { .. }));
    let is_ours = |event: &&AssetEvent<LoadedFolder>| {
        !*has_loaded || matches!(root, Root::Folder(it) if event.is_modified(it.id()))
    };
    *is_stale |= file_changes.count() + folder_events.read().filter(is_ours).count() > 0;
    if !*is_stale {
        return None;
    }
    let (id, sources) = match root {
        Root::Pack(pack) => (
            pack.id().untyped(),
            files.get(pack).map(|file| Sources::from_pack(&path.to_string(), &file.0)),
        ),
        Root::Folder(folder) => (
            folder.id().untyped(),
            folders.get(folder).and_then(|it| gather(path, it, &files)).map(Ok),
        ),
    };
    let sources = sources.or_else(|| match server.load_state(id) {
        LoadState::Failed(error) => {
            let remedy = "Give a project's folder or a pack, as a path among the game's assets.";
            Some(Err(Diagnostic::error(&path.to_string(), error.to_string(), remedy).into()))
        }
        _ => None,
    })?;
    (*is_stale, *has_loaded) = (false, !server.load_state(id).is_failed());
    Some(sources.and_then(|sources| Program::compile(&sources, manifest)))
}

/// `None` while any file is still on its way.
fn gather(
    root: &AssetPath<'_>,
    folder: &LoadedFolder,
    files: &Assets<BrainFile>,
) -> Option<Sources> {
    let mut sources = Sources::new();
    for handle in &folder.handles {
        let (Ok(id), Some(path)) = (handle.id().try_typed::<BrainFile>(), handle.path()) else {
            continue;
        };
        let inside = path.path().strip_prefix(root.path()).unwrap_or(path.path());
        let inside = inside.to_string_lossy().replace('\\', "/");
        if !inside.split('/').any(is_hidden) {
            sources.add(&inside, &files.get(id)?.0);
        }
    }
    Some(sources)
}
