//! `wiles say`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use wiles_speech::{Clip, Cue, Emotion, EngineKind, Settings, Synthesiser, Utterance};

use super::flags::parse_output;
use super::speech::{
    Loudspeaker, Warnings, check_phrase_set, failure, find_persona, open_script, parse_emotion,
};
use super::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The words, or #name for one of a set of phrases
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Whose voice to use
    #[arg(long, value_name = "NAME")]
    persona: Option<String>,
    /// How it is delivered
    #[arg(long, value_name = "NAME", default_value = "neutral", value_parser = parse_emotion)]
    emotion: Emotion,
    /// espeak-ng, piper or cosyvoice [default: as set up, or else espeak-ng]
    #[arg(long, value_name = "NAME", value_parser = parse_engine)]
    engine: Option<EngineKind>,
    /// Write 16-bit PCM here, and play nothing
    #[arg(long, value_name = "FILE.wav", value_parser = parse_output)]
    out: Option<PathBuf>,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
    /// The project [default: this folder, ./assets, or the built-in examples]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

fn parse_engine(name: &str) -> Result<EngineKind, String> {
    EngineKind::named(name).ok_or_else(|| {
        let known: Vec<_> = EngineKind::ALL.iter().map(|kind| kind.name()).collect();
        format!("choose one of: {}", known.join(", "))
    })
}

pub fn run(args: Args) -> Outcome {
    let mut settings = Settings::of_user()?;
    settings.voice.engine = args.engine.unwrap_or(settings.voice.engine);
    let (script, _) = open_script(args.project.as_deref())?;
    let persona = args.persona.as_deref().map(|name| find_persona(&script, name)).transpose()?;
    let (name, persona) = persona.unzip();
    let cue = Cue::say(&args.text);
    check_phrase_set(&script, &cue)?;
    let text = script.line(persona, &cue, 0);
    if !text.chars().any(char::is_alphanumeric) {
        return Err(Failure::Usage("the text has no words to say".into()));
    }
    let utterance =
        Utterance::new(&text).by(name.unwrap_or_default(), persona).feeling(args.emotion);

    let mut clip = Clip::default();
    let spoken = match &args.out {
        Some(_) => Synthesiser::new(&settings).speak(&utterance, &mut clip),
        None => Loudspeaker::new(&settings).say(&utterance),
    };
    if let Some(file) = &args.out {
        if spoken.engine.is_none() {
            let off = || io::Error::other("voices are off. Choose one with --engine").into();
            return Err(spoken.problem.map_or_else(off, failure));
        }
        let unwritable = |error| format!("{} cannot be written: {error}", file.display());
        write_wav(file, &clip).map_err(|error| io::Error::other(unwritable(error)))?;
    }
    Warnings::default().warn_of_voice(&spoken);
    let line = match (args.json, &args.out) {
        (true, out) => {
            let secs = out.is_some().then(|| (f64::from(clip.secs()) * 1000.0).round() / 1000.0);
            json!({"text": text, "engine": spoken.engine, "secs": secs}).to_string()
        }
        // The file may be standard output itself.
        (false, Some(_)) => return Ok(()),
        (false, None) => text,
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// A folder that is missing is taken for a slip: a plain write reports it, and does not make it.
fn write_wav(file: &Path, clip: &Clip) -> io::Result<()> {
    let lacks_folder = std::path::absolute(file)?.parent().is_some_and(|it| !it.is_dir());
    if lacks_folder {
        return std::fs::write(file, clip.to_wav()?);
    }
    wiles_project::write_atomically(file, &clip.to_wav()?)
}
