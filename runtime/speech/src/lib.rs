//! Generated dialogue, streaming voices and a mixer for game characters.
//!
//! | Job | Type |
//! |---|---|
//! | The `Say` and `Chat` actions of a brain | [`Cue`] |
//! | Personas, prepared phrases and the world's prompt | [`Script`] |
//! | Lines from a language model, without waiting for them | [`Dialogue`] |
//! | Text into samples | [`Synthesiser`]; [`Playback`] runs one on a thread |
//! | Priorities, fades and positions | [`Mixer`] |
//! | The sound device, for a game that has no audio of its own | [`Output`] |
//!
//! Each is of use without the others. A [`Script`] is a project's data, and can name no endpoint or
//! program: those come from the player's [`Settings`].
//!
//! ```no_run
#![doc = include_str!("../examples/gossip.rs")]
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod audio;
mod chat;
mod cue;
mod error;
mod net;
mod script;
mod settings;
mod store;
mod text;
mod threads;
mod voice;

pub use audio::{Clip, Mixer, MixerSettings, Output, Source};
pub use chat::{Dialogue, Line, Origin, Reply};
pub use cue::{Cue, Emotion};
pub use error::{Error, ErrorKind};
pub use script::{Persona, Prompt, Script, Voice};
pub use settings::{
    ApiKey, ChatSettings, CosyVoiceSettings, EngineKind, Settings, SoundSettings, VoiceSettings,
};
pub use voice::{Engine, Playback, Sink, Spoken, Synthesiser, Utterance};

/// What only the editor needs. It may change in any release; games must not use it.
#[doc(hidden)]
pub mod tooling {
    pub use crate::audio::{Feed, SoundEffect};
    pub use crate::chat::MOST_WORDS;
    pub use crate::script::{PhraseSet, Phrases, World};
    pub use crate::voice::{CosyVoice, Enrolment, VoiceIds, VoiceOrder};
}
