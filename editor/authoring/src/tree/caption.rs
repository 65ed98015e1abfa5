//! Typing a node's caption on its card.

use egui::{LayerId, Order, Rect, Ui, UiBuilder, vec2};
use wiles_ui::forms;
use wiles_ui::theme::size;

use super::TreeEditor;
use super::doc::Doc;

const LEAST_WIDTH: f32 = 140.0;

impl TreeEditor {
    pub(super) fn caption_field(&mut self, ui: &mut Ui, doc: &mut Doc) {
        let id = self.captioning.key();
        let Some(node) = id.and_then(|id| doc.diagram.outline.find(id)) else { return };
        let card = self.camera.to_screen() * doc.diagram.card(node);
        let field =
            Rect::from_center_size(card.center(), vec2(card.width().max(LEAST_WIDTH), size::ROW));
        // Above egui_graph's layers, which would take the field's clicks.
        let layer = LayerId::new(Order::Foreground, ui.id().with("caption"));
        let mut above = ui.new_child(UiBuilder::new().id(layer.id).layer_id(layer).max_rect(field));
        above.shrink_clip_rect(self.camera.screen);
        let typed = self.captioning.show(&mut above, field, "Node caption", &doc.caption(node));
        // A caption that only repeats the settings would stop following them.
        let own_words = forms::caption(doc.cx.project, doc.path, &doc.tree.nodes[node].kind);
        if let Some(caption) =
            typed.map(|text| if text == own_words { String::new() } else { text })
        {
            doc.edit("Rename node", |tree| tree.nodes[node].caption = caption);
        }
    }
}
