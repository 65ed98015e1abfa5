//! Sending the keyboard to a field.

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, TextEdit};

/// The frame in which the first field is to take the keyboard.
#[derive(Clone, Copy, Default)]
struct FocusIn(u64);

/// Sends the keyboard to the first field of the next frame, such as a new node's.
pub fn focus_next_field(ctx: &Context) {
    let frame = FocusIn(ctx.cumulative_frame_nr() + 1);
    ctx.data_mut(|data| data.insert_temp(Id::NULL, frame));
    ctx.request_repaint();
}

/// Every field calls this before it is shown.
pub(super) fn focus_if_next(ctx: &Context, id: Id, text: &str) {
    let frame = ctx.cumulative_frame_nr();
    let is_next = ctx.data_mut(|data| {
        let due = data.get_temp::<FocusIn>(Id::NULL).is_some_and(|at| at.0 == frame);
        due && data.remove_temp::<FocusIn>(Id::NULL).is_some()
    });
    if is_next {
        focus(ctx, id, text, 0, text.len());
    }
}

/// Gives a field the keyboard, with the bytes `from..to` of its text selected.
pub(super) fn focus(ctx: &Context, id: Id, text: &str, from: usize, to: usize) {
    let cursor = |byte: usize| CCursor::new(text.char_indices().take_while(|c| c.0 < byte).count());
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor(from), cursor(to))));
    state.store(ctx, id);
    ctx.memory_mut(|memory| memory.request_focus(id));
    ctx.request_repaint();
}
