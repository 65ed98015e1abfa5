//! What a game tells the editor of its level file.

use std::sync::Arc;

use egui::Ui;
use glam::Vec2;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wiles_debugger::scene::camera::Camera;
use wiles_debugger::scene::tags::Tags;
use wiles_project::{Documents, Project};
use wiles_runtime::tooling::Id;
use wiles_space::{Layout, Room, Space};
use wiles_ui::pane::Command;

use super::{Doc, Gesture, Item, Kind, OnWall, Tool};

pub type RoomKind<F> = <<F as Format>::Own as OwnItem>::RoomKind;

/// A kind of level file. A value holds what its tools and its painters keep between frames.
pub trait Format: Sized + 'static {
    type File: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static;
    type Own: OwnItem;
    /// The file made ready to run.
    type Built;

    /// In the toolbar's groups, after the tool that selects.
    const TOOLS: &'static [&'static [Tool]];
    /// What refers to an item by its id.
    const ID_HELP: &'static str;

    /// [`super::commands_with`] its tools.
    fn commands() -> &'static [Command];

    fn layout(file: &Self::File) -> Layout<'_, RoomKind<Self>>;
    fn description_mut(file: &mut Self::File) -> &mut String;
    /// Those of one kind are together, in the file's order.
    fn items(&mut self, project: &Project, file: &Self::File) -> Vec<Item<Self::Own>>;
    /// `file` with these items in place of its own.
    fn with_items(file: &Self::File, items: Vec<Item<Self::Own>>) -> Self::File;
    fn build(path: &str, file: &Self::File) -> Option<Arc<Self::Built>>;
    fn space(built: &Self::Built) -> &Space;

    /// The toolbar's choice of what the next item of this kind will be like.
    fn tool_options(&mut self, ui: &mut Ui, kind: Kind);
    /// What a click or a drag makes with one of its own tools. It has no id yet.
    fn draw(&self, kind: Kind, gesture: &Gesture<Self::Own>) -> Option<Self::Own>;
    /// Ends a run of clicks with one of its own tools. Returns the item that it made or changed, or
    /// why it could not.
    fn finish(
        &self,
        items: &mut Vec<Item<Self::Own>>,
        points: Vec<Vec2>,
    ) -> Result<Id, &'static str>;

    fn paint_scenery(&mut self, ui: &Ui, camera: &Camera, doc: &Doc<Self>);
    fn paint_agents(&self, ui: &Ui, camera: &Camera, doc: &Doc<Self>);
    /// Those of its own items that the scenery does not show.
    fn paint_items(&self, ui: &Ui, tags: &mut Tags, camera: &Camera, doc: &Doc<Self>);

    /// The inspector's rows for any item: its own, and [`super::common_fields`] among them.
    fn fields(&self, ui: &mut Ui, doc: &Doc<Self>, item: &mut Item<Self::Own>);
    /// What follows for this game from where an item lies.
    fn findings(_ui: &mut Ui, _doc: &mut Doc<Self>, _item: &Item<Self::Own>) {}
    /// What the inspector adds about the whole level.
    fn summary(_ui: &mut Ui, _doc: &mut Doc<Self>) {}

    fn room_name(room: &Room<RoomKind<Self>>) -> String {
        if room.name.is_empty() { room.id.to_string() } else { room.name.clone() }
    }

    fn is_reserved(_id: &Id) -> bool {
        false
    }

    /// Has other files follow an item's new id.
    fn follow_id(_documents: &mut Documents, _file: &Self::File, _old: &Id, _new: &Id) {}
}

/// An item of a kind that only one game's levels have.
pub trait OwnItem: Clone + PartialEq + 'static {
    type RoomKind: Clone + Default + PartialEq;

    /// What [`Room::patrol`] is called, if the game has a use for it.
    const ROOM_PATH: Option<Kind> = None;
    /// The label of [`Self::degrees_mut`].
    const ANGLE: &'static str = "Angle";

    fn kind(&self) -> Kind;
    fn id(&self) -> &Id;
    fn id_mut(&mut self) -> &mut Id;
    fn name_mut(&mut self) -> Option<&mut String>;
    fn degrees_mut(&mut self) -> Option<&mut f32>;
    fn shape(&self) -> Shape<'_>;
    /// Those of its shape.
    fn points_mut(&mut self) -> Vec<&mut Vec2>;

    /// Its corners, if it is a [`Shape::Polygon`].
    fn outline_mut(&mut self) -> Option<&mut Vec<Vec2>> {
        None
    }

    fn icon(&self) -> &'static str {
        self.kind().icon
    }

    /// How much farther out than usual the handle that turns it must be, in metres.
    fn turn_clearance(&self) -> f32 {
        0.0
    }

    /// Fits it to the wall that it was put by, if it belongs on one.
    fn hang(&mut self, _wall: OnWall) {}

    /// The name of an item that joins `others`, if the game names such items in its own way.
    fn name_for(_item: &Item<Self>, _others: &[Item<Self>]) -> Option<String> {
        None
    }
}

pub enum Shape<'a> {
    /// With its radius.
    Disc(Vec2, f32),
    Line(Vec2, Vec2),
    Polygon(&'a [Vec2]),
}
