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

pub use audio::{Clip, Feed, Mixer, MixerSettings, Output, SoundEffect, Source};
pub use chat::{Dialogue, Line, MOST_WORDS, Origin, Reply};
pub use cue::{Cue, Emotion};
pub use error::{Error, ErrorKind};
pub use script::{Persona, PhraseSet, Phrases, Prompt, Script, Voice, World};
pub use settings::{
    ApiKey, ChatSettings, CosyVoiceSettings, EngineKind, Settings, SoundSettings, VoiceSettings,
};
pub use voice::{
    CosyVoice, Engine, Enrolment, Playback, Sink, Spoken, Synthesiser, Utterance, VoiceIds,
    VoiceOrder,
};
