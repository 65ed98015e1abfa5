//! Tells which edits belong together: those of one press of the pointer, or one stay in a text field.

use egui::{Context, Event, Id, Key};

#[derive(Default)]
pub(super) struct Gestures {
    serial: u64,
    /// The text field that had the keyboard when this frame began.
    field: Option<Id>,
    pointer_is_busy: bool,
    typed: bool,
    edited: bool,
    cancelled: bool,
}

impl Gestures {
    /// Returns true if Escape has just cancelled a drag that had made edits.
    pub fn begin_frame(&mut self, ctx: &Context) -> bool {
        let field = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
        let (pressed, down, released, escape, typed) = ctx.input(|input| {
            let pointer = &input.pointer;
            let typed = input.events.iter().any(|e| matches!(e, Event::Text(_) | Event::Paste(_)));
            let escape = input.key_pressed(Key::Escape);
            (pointer.any_pressed(), pointer.any_down(), pointer.any_released(), escape, typed)
        });
        let pointer_was_busy = std::mem::replace(&mut self.pointer_is_busy, down || released);
        if pressed || !self.pointer_is_busy && (pointer_was_busy || field != self.field) {
            let typed = self.typed && field == self.field;
            *self = Self { serial: self.serial + 1, typed, ..Self::default() };
            self.pointer_is_busy = down || released;
        }
        self.field = field;
        self.typed |= typed && field.is_some();
        if !(escape && down) || self.cancelled {
            return false;
        }
        self.cancelled = true;
        ctx.stop_dragging();
        self.edited
    }

    /// Whether edits are to be dropped, because the pointer that Escape stopped is still down.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled
    }

    /// The key that an edit made in this frame merges by, if it is part of a gesture.
    pub fn key_for_edit(&mut self, label: &str) -> Option<u64> {
        self.edited = true;
        if self.pointer_is_busy {
            Some(Id::new(self.serial).value())
        } else {
            self.field.map(|_| Id::new((self.serial, label)).value())
        }
    }

    /// Whether the keyboard is in a field whose text is in no document, so that undo is the field's own.
    pub fn is_drafting(&self) -> bool {
        self.field.is_some() && self.typed && !self.edited
    }

    pub fn is_under_way(&self) -> bool {
        self.pointer_is_busy
    }
}
