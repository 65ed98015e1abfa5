use std::path::Path;

use wiles_speech::{ApiKey, Emotion, EngineKind, Settings};

fn version_1() -> Settings {
    Settings::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version_1")).unwrap()
}

#[test]
fn version_1_files_open() {
    let Settings { chat, voice, cosyvoice, sound, .. } = version_1();
    assert_eq!((&*chat.model, chat.temperature, chat.request_budget), ("small", Some(0.5), 50));
    assert_eq!((voice.engine, &*voice.piper_voices), (EngineKind::Piper, "voices"));
    assert_eq!(cosyvoice.instructions[&Emotion::Angry], "你说话的情感是angry。");
    assert_eq!(cosyvoice.voices.get("cosyvoice-v3-flash", "ada"), Some(("ada-1f3c", true)));
    assert_eq!((sound.volume, sound.muted), (0.5, true));
}

#[test]
fn the_defaults_name_no_server() {
    let settings = Settings::load(tempfile::tempdir().unwrap().path()).unwrap();
    assert_eq!([settings.chat.url, settings.cosyvoice.url], ["", ""]);
}

#[test]
fn a_key_is_neither_serialised_nor_printed_nor_taken_in_an_address() {
    let mut settings = version_1();
    (settings.chat.key, settings.cosyvoice.key) = (ApiKey::new("sesame"), ApiKey::new("sesame"));
    let text = serde_json::to_string(&settings).unwrap();
    assert!(!format!("{text}{settings:?}").contains("sesame"));

    for url in ["http://me:sesame@127.0.0.1/v1", "http://127.0.0.1/v1?key=sesame", "sesame"] {
        settings.chat.url = url.into();
        let refusal = settings.check("").unwrap_err().to_string();
        assert!(refusal.contains("`chat.url`") && !refusal.contains("sesame"), "{refusal}");
    }
}

#[test]
fn bad_files_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    let error_of = |text: &str| {
        std::fs::write(folder.path().join(Settings::FILE), text).unwrap();
        Settings::load(folder.path()).unwrap_err().to_string()
    };
    assert!(error_of("(version: 1, sound: (volum: 1))").contains("`volume`"));
    assert!(error_of("(version: 1, sound: (volume: 7))").contains("`sound.volume` cannot be 7"));
    assert!(!error_of(r#"(version: 1, chat: (key: "sesame"))"#).contains("sesame"));
    assert!(error_of("(version: 2)").contains("version 2"));
}
