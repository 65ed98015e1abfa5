//! The colours of a level and of those who walk in it.

use std::ops::Deref;

use egui::{Color32, Context};
pub use wiles_space_ui::colors::toned;
use wiles_space_ui::colors::{self, SceneryColors};
use wiles_stealth::Role;
use wiles_ui::theme::rgb;

pub struct WorldColors {
    scenery: &'static SceneryColors,
    pub metal: Color32,
    pub bronze: Color32,
    pub paints: [Color32; 7],
    pub exit: Color32,

    guard: Color32,
    thief: Color32,
    camera: Color32,
    pub skin: Color32,
    /// The cone of a guard who suspects nothing.
    pub calm: Color32,
    pub curious: Color32,
    pub alarmed: Color32,
    pub sound: Color32,
}

impl Deref for WorldColors {
    type Target = SceneryColors;

    fn deref(&self) -> &SceneryColors {
        self.scenery
    }
}

impl WorldColors {
    pub fn of(ctx: &Context) -> &'static Self {
        Self::in_theme(ctx.theme())
    }

    pub fn in_theme(theme: egui::Theme) -> &'static Self {
        match theme {
            egui::Theme::Dark => &DARK,
            egui::Theme::Light => &LIGHT,
        }
    }

    pub fn hiding_spot(&self) -> Color32 {
        self.paints[5]
    }

    /// Laid over what the player cannot see.
    pub fn unseen(&self) -> Color32 {
        self.ink.gamma_multiply(0.72)
    }

    pub fn role(&self, role: Role) -> Color32 {
        match role {
            Role::Guard => self.guard,
            Role::Thief => self.thief,
            Role::Camera | Role::Visitor => self.camera,
        }
    }
}

const PAINTS: [Color32; 7] = [
    rgb(0x3d6fb4),
    rgb(0xc8503c),
    rgb(0xe8c560),
    rgb(0x4e8f62),
    rgb(0x9cc7dd),
    rgb(0x7b4f93),
    rgb(0xefe3c8),
];

static DARK: WorldColors = WorldColors {
    scenery: &colors::DARK,
    metal: rgb(0x8e97a3),
    bronze: rgb(0x8a5a2e),
    paints: PAINTS,
    exit: rgb(0x46c97c),

    guard: rgb(0x5c9dff),
    thief: rgb(0xff6fae),
    camera: rgb(0xc4cbd6),
    skin: rgb(0xf0c9a4),
    calm: rgb(0xcfe3ff),
    curious: rgb(0xffc53d),
    alarmed: rgb(0xff5449),
    sound: rgb(0xe8ecf2),
};

static LIGHT: WorldColors = WorldColors {
    scenery: &colors::LIGHT,
    metal: rgb(0x7c8693),
    bronze: rgb(0x8a5a2e),
    paints: PAINTS,
    exit: rgb(0x1c9a52),

    guard: rgb(0x2a6fe0),
    thief: rgb(0xdd2f80),
    camera: rgb(0x6b7482),
    skin: rgb(0xf0c9a4),
    calm: rgb(0x2a6fe0),
    curious: rgb(0xf5a300),
    alarmed: rgb(0xf2402f),
    sound: rgb(0x30343c),
};
