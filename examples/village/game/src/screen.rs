//! The village in a terminal.

use crate::world::{Kind, Village};

const COLUMNS: usize = 54;
const ROWS: usize = 13;

/// A whole frame, which replaces the one before.
pub fn draw(village: &Village, remark: &str) -> String {
    let mut map = [[if village.is_stormy { '\'' } else { ' ' }; COLUMNS]; ROWS];
    let mut put = |at: [f32; 2], shift: f32, text: &str| {
        let row = &mut map[(at[1].round() as usize).min(ROWS - 1)];
        let cells = row.iter_mut().skip((at[0] + shift).round() as usize);
        cells.zip(text.chars()).for_each(|(cell, glyph)| *cell = glyph);
    };
    for place in &village.places {
        let sign = match place.kind {
            Kind::Bakery => "[bakery]".to_owned(),
            Kind::Inn => "[inn]".to_owned(),
            Kind::Home => "/\\".to_owned(),
            Kind::Field => format!("{:.<4}", "Y".repeat(place.ripe as usize)),
        };
        put(place.at, 1.0, &sign);
    }
    village
        .villagers
        .iter()
        .for_each(|villager| put(villager.at, 0.0, villager.name.get(..1).unwrap_or("@")));

    let bar = |need: f32| format!("{:.<10}", "#".repeat((need * 10.0).round() as usize));
    let mut lines = vec![format!("{}   {} loaves", village.clock(), village.loaves)];
    lines.extend(map.map(String::from_iter));
    lines.push("      hunger     tiredness  loneliness".to_owned());
    lines.extend(village.villagers.iter().map(|it| {
        let needs = [it.hunger, it.tiredness, it.loneliness].map(bar).join(" ");
        format!("{:5} {needs} {}", it.name, it.doing)
    }));
    format!("\x1b[H{}\x1b[K\n\n{remark}\x1b[J\n", lines.join("\x1b[K\n"))
}
