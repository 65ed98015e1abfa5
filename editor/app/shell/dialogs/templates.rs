//! The choice, by picture, of what a new project starts as.

use egui::{
    Align2, Color32, ColorImage, Rect, Sense, StrokeKind, TextureHandle, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use wiles_ui::theme::{Theme, font, icon, size};

use crate::examples::Example;

const COLUMNS: usize = 3;

struct Template {
    example: Option<Example>,
    about: &'static str,
    png: &'static [u8],
}

const TEMPLATES: [Template; 5] = [
    Template {
        example: Some(Example::Starter),
        about: "The least that runs in the sandbox: a few agents that move, and one outcome. Make your own game of it.",
        png: include_bytes!("../../pictures/starter.png"),
    },
    Template {
        example: Some(Example::Arena),
        about: "A boss in three phases, minions that take turns, a healer and a player, all in the sandbox.",
        png: include_bytes!("../../pictures/arena.png"),
    },
    Template {
        example: Some(Example::Village),
        about: "Villagers with needs and a job, in the sandbox.",
        png: include_bytes!("../../pictures/village.png"),
    },
    Template {
        example: Some(Example::Stealth),
        about: "A gallery, a facility and a crowd, on the built-in stealth game.",
        png: include_bytes!("../../pictures/stealth.png"),
    },
    Template {
        example: None,
        about: "Nothing but a manifest, for your own game to fill.",
        png: &[],
    },
];

pub(super) fn show(ui: &mut Ui, chosen: &mut Option<Example>) {
    let width = ((ui.available_width() + size::GAP) / COLUMNS as f32 - size::GAP).floor();
    for row in TEMPLATES.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = size::GAP;
            for template in row {
                if tile(ui, template, width, template.example == *chosen) {
                    *chosen = template.example;
                }
            }
        });
    }
    let about = TEMPLATES.iter().find(|it| it.example == *chosen).map_or("", |it| it.about);
    // As high for each, so that the buttons below stay put.
    ui.allocate_ui(vec2(ui.available_width(), size::ROW * 1.5), |ui| {
        ui.set_min_height(size::ROW * 1.5);
        ui.weak(about);
    });
}

fn tile(ui: &mut Ui, template: &Template, width: f32, is_chosen: bool) -> bool {
    let (theme, title) = (Theme::of(ui), template.example.map_or("Empty", Example::title));
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, width * 0.6 + size::ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::RadioButton, true, is_chosen, title));
    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - size::ROW);
    ui.painter().rect_filled(rect, size::RADIUS, theme.field);
    match texture(ui, title, template.png) {
        Some(texture) => {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(texture.id(), picture.shrink(2.0), whole, Color32::WHITE);
        }
        None => {
            _ = ui.painter().text(
                picture.center(),
                Align2::CENTER_CENTER,
                icon::FILE_DASHED,
                font::icon(32.0),
                theme.subdued,
            )
        }
    }
    let ink = if is_chosen || response.hovered() { theme.strong } else { theme.text };
    ui.painter().text(caption.center(), Align2::CENTER_CENTER, title, font::body(), ink);
    let outline =
        if is_chosen || response.has_focus() { (2.0, theme.accent) } else { (1.0, theme.divider) };
    ui.painter().rect_stroke(rect, size::RADIUS, outline, StrokeKind::Inside);
    response.clicked()
}

/// The pictures are 8-bit RGB.
fn texture(ui: &Ui, name: &str, png: &[u8]) -> Option<TextureHandle> {
    let id = egui::Id::new(("template", name));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().ok()?;
        let mut bytes = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut bytes).ok()?;
        let image = ColorImage::from_rgb([frame.width as usize, frame.height as usize], &bytes);
        let texture = ui.load_texture(name, image, egui::TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}
