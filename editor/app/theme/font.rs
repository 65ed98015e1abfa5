//! Inter for text, JetBrains Mono for expressions and Phosphor for icons.
//!
//! The text fonts have had their private-use glyphs removed, as those would hide the icons.

use std::sync::Arc;

use egui::{FontData, FontDefinitions, FontFamily, FontId};

const STRONG: &str = "strong";

pub fn body() -> FontId {
    FontId::proportional(12.5)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong() -> FontId {
    FontId::new(12.5, FontFamily::Name(STRONG.into()))
}

pub fn heading() -> FontId {
    FontId { size: 15.0, ..strong() }
}

pub fn mono() -> FontId {
    FontId::monospace(12.0)
}

pub fn icon(size: f32) -> FontId {
    FontId::proportional(size)
}

pub(super) fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    let icons = egui_phosphor::Variant::Regular.font_data();
    fonts.font_data.insert("icons".to_owned(), Arc::new(icons));
    let faces: [(FontFamily, &str, &'static [u8]); 3] = [
        (FontFamily::Proportional, "text", include_bytes!("fonts/Inter-Regular.otf")),
        (FontFamily::Name(STRONG.into()), STRONG, include_bytes!("fonts/Inter-SemiBold.otf")),
        (FontFamily::Monospace, "mono", include_bytes!("fonts/JetBrainsMono-Regular.ttf")),
    ];
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        let first = [name.to_owned(), "icons".to_owned()];
        fonts.families.insert(family, first.into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}
