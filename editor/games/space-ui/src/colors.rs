//! The colours of floors, walls and what stands on them.

use egui::{Color32, Context};
use wiles_space::Floor;
use wiles_ui::theme::rgb;

pub struct SceneryColors {
    /// What a map has where there is no floor.
    pub bare_ground: Color32,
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
    pub leaf: Color32,
    pub water: Color32,
    pub upholstery: Color32,
    pub gilt: Color32,
    /// Outlines, and glyphs on a bright badge.
    pub ink: Color32,
    /// The badge that stands for a light.
    pub lamp: Color32,
}

impl SceneryColors {
    pub fn of(ctx: &Context) -> &'static Self {
        match ctx.theme() {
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
}

/// The same material in more light, up to 1, or in less, down to -1.
pub fn toned(color: Color32, amount: f32) -> Color32 {
    color.lerp_to_gamma(if amount < 0.0 { Color32::BLACK } else { Color32::WHITE }, amount.abs())
}

pub static DARK: SceneryColors = SceneryColors {
    bare_ground: rgb(0x1f2123),
    parquet: rgb(0x574130),
    marble: rgb(0x53555b),
    carpet: rgb(0x4f2d35),
    tiles: rgb(0x3b504a),
    concrete: rgb(0x404349),
    flagstone: rgb(0x3a3b40),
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
    leaf: rgb(0x4c8c4f),
    water: rgb(0x3a7c9e),
    upholstery: rgb(0x8d3b41),
    gilt: rgb(0xe0b552),
    ink: rgb(0x101216),
    lamp: rgb(0xffc53d),
};

pub static LIGHT: SceneryColors = SceneryColors {
    bare_ground: rgb(0xe3e4e6),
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
    leaf: rgb(0x55994f),
    water: rgb(0x7cbcd9),
    upholstery: rgb(0xa5474c),
    gilt: rgb(0xc29020),
    ink: rgb(0x101216),
    lamp: rgb(0xf5a300),
};
