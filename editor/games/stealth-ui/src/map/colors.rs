//! The colours of a level and of those who walk in it.

use egui::{Color32, Context};
use wiles_stealth::{Floor, Role};
use wiles_ui::theme::rgb;

pub struct WorldColors {
    parquet: Color32,
    marble: Color32,
    carpet: Color32,
    tiles: Color32,
    concrete: Color32,
    flagstone: Color32,
    grass: Color32,
    earth: Color32,
    sand: Color32,
    pub wall: Color32,
    pub threshold: Color32,
    pub glass: Color32,
    /// Laid over a dark room.
    pub darkness: Color32,
    /// Added to what a lamp reaches.
    pub lamplight: Color32,
    pub shade: Color32,
    pub room_name: Color32,
    pub dark_room_name: Color32,

    pub wood: Color32,
    pub stone: Color32,
    pub metal: Color32,
    pub leaf: Color32,
    pub water: Color32,
    pub upholstery: Color32,
    pub gilt: Color32,
    pub bronze: Color32,
    pub paints: [Color32; 7],
    pub exit: Color32,

    guard: Color32,
    thief: Color32,
    camera: Color32,
    pub skin: Color32,
    /// Outlines, shoes and masks, and glyphs on a bright badge.
    pub ink: Color32,
    /// The cone of a guard who suspects nothing.
    pub calm: Color32,
    pub curious: Color32,
    pub alarmed: Color32,
    pub sound: Color32,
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

    pub fn floor(&self, floor: Floor) -> Color32 {
        match floor {
            Floor::Parquet => self.parquet,
            Floor::Marble => self.marble,
            Floor::Carpet => self.carpet,
            Floor::Tiles => self.tiles,
            Floor::Concrete => self.concrete,
            Floor::Stone => self.flagstone,
            Floor::Grass => self.grass,
            Floor::Earth => self.earth,
            Floor::Sand => self.sand,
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

/// The same material in more light, up to 1, or in less, down to -1.
pub fn toned(color: Color32, amount: f32) -> Color32 {
    color.lerp_to_gamma(if amount < 0.0 { Color32::BLACK } else { Color32::WHITE }, amount.abs())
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
    parquet: rgb(0x574130),
    marble: rgb(0x53555b),
    carpet: rgb(0x4f2d35),
    tiles: rgb(0x3b504a),
    concrete: rgb(0x404349),
    flagstone: rgb(0x36373c),
    grass: rgb(0x33472f),
    earth: rgb(0x47392c),
    sand: rgb(0x685c42),
    wall: rgb(0xd3cec3),
    threshold: rgb(0x6f6a62),
    glass: rgb(0x8fd3e8),
    darkness: Color32::from_rgba_premultiplied(2, 4, 14, 135),
    lamplight: Color32::from_rgba_premultiplied(92, 74, 38, 0),
    shade: Color32::from_black_alpha(95),
    room_name: rgb(0xc9c5bd),
    dark_room_name: rgb(0xa6a9b5),

    wood: rgb(0x97703f),
    stone: rgb(0xaeaaa2),
    metal: rgb(0x8e97a3),
    leaf: rgb(0x4c8c4f),
    water: rgb(0x3a7c9e),
    upholstery: rgb(0x8d3b41),
    gilt: rgb(0xe0b552),
    bronze: rgb(0x8a5a2e),
    paints: PAINTS,
    exit: rgb(0x46c97c),

    guard: rgb(0x5c9dff),
    thief: rgb(0xff6fae),
    camera: rgb(0xc4cbd6),
    skin: rgb(0xf0c9a4),
    ink: rgb(0x101216),
    calm: rgb(0xcfe3ff),
    curious: rgb(0xffc53d),
    alarmed: rgb(0xff5449),
    sound: rgb(0xe8ecf2),
};

static LIGHT: WorldColors = WorldColors {
    parquet: rgb(0xe0c49e),
    marble: rgb(0xebe8e2),
    carpet: rgb(0xdab0ad),
    tiles: rgb(0xc4d8cc),
    concrete: rgb(0xd3d5d9),
    flagstone: rgb(0xc2c1c0),
    grass: rgb(0xbbd3a2),
    earth: rgb(0xcdb599),
    sand: rgb(0xeddfb6),
    wall: rgb(0x3a3b42),
    threshold: rgb(0xb5ada0),
    glass: rgb(0x3f9fc0),
    darkness: Color32::from_rgba_premultiplied(10, 14, 36, 140),
    lamplight: Color32::from_rgba_premultiplied(140, 118, 62, 0),
    shade: Color32::from_black_alpha(55),
    room_name: rgb(0x4a453e),
    dark_room_name: rgb(0xf2f3f7),

    wood: rgb(0xb4884f),
    stone: rgb(0xcdc8be),
    metal: rgb(0x7c8693),
    leaf: rgb(0x55994f),
    water: rgb(0x7cbcd9),
    upholstery: rgb(0xa5474c),
    gilt: rgb(0xc29020),
    bronze: rgb(0x8a5a2e),
    paints: PAINTS,
    exit: rgb(0x1c9a52),

    guard: rgb(0x2a6fe0),
    thief: rgb(0xdd2f80),
    camera: rgb(0x6b7482),
    skin: rgb(0xf0c9a4),
    ink: rgb(0x101216),
    calm: rgb(0x2a6fe0),
    curious: rgb(0xf5a300),
    alarmed: rgb(0xf2402f),
    sound: rgb(0x30343c),
};
