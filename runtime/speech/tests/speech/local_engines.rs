//! Against stand-ins. `tests/speech.sh` at the repository's root runs the real programs.

use wiles_speech::{Clip, Emotion, EngineKind, Persona, Settings, Spoken, Synthesiser, Utterance};

pub fn program(name: &str) -> String {
    format!("{}/tests/programs/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// What the `echo` program was given.
pub fn echoed(clip: &Clip) -> String {
    let bytes = clip.samples.iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes());
    String::from_utf8(bytes.collect()).unwrap().trim().to_owned()
}

fn speak(
    espeak: &str,
    utterance: &Utterance,
    change: impl FnOnce(&mut Settings),
) -> (Spoken, Clip) {
    let (mut settings, mut clip) = (Settings::default(), Clip::default());
    settings.voice.espeak = program(espeak);
    change(&mut settings);
    (Synthesiser::new(&settings).speak(utterance, &mut clip), clip)
}

fn problem(spoken: &Spoken) -> String {
    spoken.problem.as_ref().unwrap().to_string()
}

#[test]
fn the_persona_and_the_emotion_shape_the_voice() {
    let mut persona = Persona::new("Ada");
    (persona.voice.espeak, persona.voice.pace) = ("en-gb+f2".into(), 0.8);
    let utterance = Utterance::new("Stop!").by("ada", Some(&persona));
    let said = |utterance| echoed(&speak("echo", &utterance, |_| ()).1);
    assert!(said(utterance.clone()).ends_with("-a 100 -v en-gb+f2 -s 132 -p 45|Stop!"));
    assert!(
        said(utterance.feeling(Emotion::Angry)).ends_with("-a 140 -v en-gb+f2 -s 156 -p 55|Stop!")
    );
}

#[test]
fn text_stays_text_and_a_project_cannot_name_a_path() {
    let mut persona = Persona::new("Ada");
    persona.voice.espeak = "../voices/mine".into();
    let utterance = Utterance::new("-w out $HOME\n[[h@l]] \u{1}9S").by("ada", Some(&persona));
    let said = echoed(&speak("echo", &utterance, |_| ()).1);
    assert!(said.ends_with("-v en-us -s 165 -p 45|-w out $HOME h@l 9S"), "{said}");
}

#[test]
fn a_missing_broken_or_hung_program_is_named() {
    let hello = Utterance::new("Hello.");
    assert!(
        problem(&speak("absent", &hello, |_| ()).0).contains("was not found. Install espeak-ng")
    );
    assert_eq!(
        problem(&speak("broken", &hello, |_| ()).0),
        "espeak-ng failed: Error: no such voice"
    );
    let (spoken, _) = speak("hung", &hello, |settings| settings.voice.timeout_secs = 0.1);
    assert_eq!((spoken.engine, &*problem(&spoken)), (None, "espeak-ng gave nothing for 0.1 s"));
    let off = speak("echo", &hello, |settings| settings.voice.engine = EngineKind::Off);
    assert_eq!(off, (Spoken::default(), Clip::default()));
}

#[test]
fn espeak_stands_in_for_a_piper_that_fails() {
    let voices = tempfile::tempdir().unwrap();
    let with_piper = |settings: &mut Settings| {
        (settings.voice.engine, settings.voice.piper) = (EngineKind::Piper, program("broken"));
        settings.voice.piper_voices = voices.path().display().to_string();
    };
    let (spoken, _) = speak("echo", &Utterance::new("Hello."), with_piper);
    assert!(problem(&spoken).starts_with("piper has no voice in "));
    std::fs::write(voices.path().join("any.onnx"), "").unwrap();
    let (spoken, clip) = speak("echo", &Utterance::new("Hello."), with_piper);
    assert_eq!(problem(&spoken), "piper failed: Error: no such voice");
    assert!(spoken.engine == Some("espeak-ng") && echoed(&clip).ends_with("|Hello."));
}
