//! What a built-in game may add to the Game panel, short of making its own.

use egui::{Response, Ui};
use glam::Vec2;
use wiles_ui::pane::{Command, Cx};

use super::camera::Camera;
use super::canvas::{FIT, FOLLOW, ZOOM_IN, ZOOM_OUT};

#[allow(unused_variables)]
pub trait Extension {
    /// With those of the camera.
    const COMMANDS: &'static [Command] = &[FIT, ZOOM_IN, ZOOM_OUT, FOLLOW];

    /// For the right end of the bar.
    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx) {}

    /// What to fit the view to, in metres, in place of all that has been drawn.
    fn bounds(&self, cx: &Cx) -> Option<(Vec2, Vec2)> {
        None
    }

    /// Returns whether it takes the primary button, which then neither pans nor selects.
    fn interact(&mut self, ui: &Ui, cx: &mut Cx, camera: &Camera, canvas: &Response) -> bool {
        false
    }

    fn paint_below(&mut self, ui: &Ui, cx: &Cx, camera: &Camera) {}

    fn paint_above(&mut self, ui: &mut Ui, cx: &mut Cx, camera: &Camera) {}
}

impl Extension for () {}
