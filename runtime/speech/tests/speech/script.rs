use std::time::Duration;

use wiles_runtime::{Action, Assets, Brains, Host, Manifest, Program, Status};
use wiles_speech::{Cue, Emotion, Line, Persona, Script};

/// The frozen samples of version 1, which every release must read.
pub fn depot() -> Script {
    let mut script = Script::new();
    script.add("ada.persona.ron", include_str!("../version_1/ada.persona.ron")).unwrap();
    script.add("depot.world.ron", include_str!("../version_1/depot.world.ron")).unwrap();
    script.add("common.phrases.ron", include_str!("../version_1/common.phrases.ron")).unwrap();
    script
}

#[test]
fn version_1_files_open() {
    let script = depot();
    assert_eq!(script.check(), []);
    let (name, ada) = script.cast("depot", "gate").unwrap();
    assert_eq!((name, &*ada.name, ada.voice.pace, ada.voice.pitch), ("ada", "Ada", 0.9, 1.1));
    assert_eq!([&ada.voice.espeak, &ada.voice.piper], ["en-gb+f2", "en_GB-cori-high"]);
    assert_eq!(ada.voice.description, "A low, level voice.");
}

#[test]
fn a_folder_gives_its_script_or_every_fault_in_it() {
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version_1");
    assert_eq!(Script::from_folder(frozen).unwrap(), depot());

    let folder = tempfile::tempdir().unwrap();
    for name in ["cast", "other"] {
        std::fs::create_dir(folder.path().join(name)).unwrap();
    }
    let passed_over = [".draft.persona.ron", "other/project.ron", "other/cy.persona.ron"];
    for name in ["cast/bo.persona.ron", "inn.world.ron"].into_iter().chain(passed_over) {
        std::fs::write(folder.path().join(name), "(version: 1, nmae: 3)").unwrap();
    }
    let problems = Script::from_folder(folder.path()).unwrap_err();
    let files: std::collections::BTreeSet<_> = problems.iter().map(|it| &*it.file).collect();
    assert_eq!(files, ["cast/bo.persona.ron", "inn.world.ron"].into());
    assert!(Script::from_folder(folder.path().join("absent")).is_err());
}

#[test]
fn a_cue_finds_its_authored_line() {
    let script = depot();
    let ada = script.persona("ada");
    assert_eq!(script.line(ada, &Cue::say("#halt"), 1), "That will do.");
    assert_eq!(
        [0, 1, 2].map(|turn| script.line(None, &Cue::say("#halt"), turn)),
        ["Stop!", "Hold it!", "Stop!"]
    );
    assert_eq!(script.line(ada, &Cue::say("#1 guard,\nme"), 0), "#1 guard, me");
    assert_eq!(script.line(ada, &Cue::chat("the rota"), 1), "Somebody has had my biscuits.");
    assert_eq!(script.line(None, &Cue::chat("the rota"), 0), "");
}

#[test]
fn the_prompt_has_two_layers_and_the_end_of_the_history() {
    let (script, mut cue) = (depot(), Cue::chat("#halt"));
    cue.emotion = Emotion::Angry;
    let history =
        [Line::new("Bo", "Old."), Line::new("Ada", "Hm?"), Line::new("Bo", "Look,\nthere.")];
    let expected = "[system]\nYou guard a depot.\n\nYou are Ada. Dry, and always right.\n\n\
        Answer with one spoken line of at most 30 words: no name before it, no quotation marks, no stage directions.\n\n\
        [user]\nWhat was said lately:\nAda: Hm?\nBo: Look, there.\n\n\
        You have seen an intruder.\nYou feel angry.\nWhat do you say?";
    assert_eq!(script.prompt("depot", script.persona("ada"), &cue, &history).to_string(), expected);
}

#[test]
fn dealing_passes_over_the_cast() {
    let mut script = depot();
    assert_eq!(script.deal("depot", 7).unwrap().0, "ada");
    script.insert_persona("bo.persona.ron", Persona::new("Bo"));
    script.insert_persona("cy.persona.ron", Persona::new("Cy"));
    assert_eq!([0, 1, 2].map(|number| script.deal("depot", number).unwrap().0), ["bo", "cy", "bo"]);
    assert!(Script::new().deal("depot", 0).is_none());
}

#[test]
fn mistakes_are_named_and_a_broken_file_leaves_the_last_good_one() {
    let mut script = depot();
    let misspelt = script.add("ada.persona.ron", r#"(version: 1, name: "A", personalty: "")"#);
    assert!(misspelt.unwrap_err().to_string().contains("`personality`"));
    assert!(script.add("ada.persona.ron", r#"(version: 2, name: "A")"#).is_err());
    assert!(script.add("ada.persona.ron", r#"(version: 1, name: "A", url: "")"#).is_err());
    assert_eq!(script, depot());

    let bo = r#"(version: 1, name: "Bo", voice: (piper: "../x", pace: 9), phrases: {"hatl": []})"#;
    script.add("bo.persona.ron", bo).unwrap();
    script.add("w.world.ron", r#"(version: 1, history: 99, cast: {"gate": "adda"})"#).unwrap();
    script.add("more.phrases.ron", r#"(version: 1, sets: [(name: "halt")])"#).unwrap();
    let messages: Vec<String> = script.check().into_iter().map(|it| it.message).collect();
    let expected = [
        "no `.phrases.ron` file has a set `hatl`",
        "`../x` is not the name of a voice",
        "`pace` cannot be 9",
        "`history` cannot be 99",
        "there is no persona `adda`",
        "common.phrases.ron has a set `halt` already",
        "the set has no lines",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn any_host_gets_cues_from_the_declared_actions() {
    struct Game(Vec<Cue>);
    impl Host for Game {
        fn step(&mut self, action: &mut Action<'_>) -> Status {
            self.0.extend(Cue::of(action));
            Status::Success
        }
    }
    let tree = r#"(version: 1, id: "talker", root: "all", nodes: [
        (id: "all", kind: Sequence, children: ["a", "b", "c"]),
        (id: "a", kind: Action(name: "Chat")),
        (id: "b", kind: Action(name: "Say", args: {"line": "'Hm?'"})),
        (id: "c", kind: Action(name: "Say", args: {"line": "'#halt'", "emotion": "Angry", "priority": 5})),
    ])"#;
    let manifest = Manifest::new().enumeration(Emotion::declaration());
    let manifest = manifest.action(Cue::say_action()).action(Cue::chat_action());
    let program = Program::compile(Assets::new().add("talker.tree.ron", tree), &manifest).unwrap();
    let (mut brains, mut game) = (Brains::new(program, 0), Game(Vec::new()));
    brains.spawn("talker").unwrap();
    brains.tick_all(&mut game);
    brains.commit(&mut game, Duration::from_millis(10));
    let mut shout = Cue::say("#halt");
    (shout.emotion, shout.priority) = (Emotion::Angry, 5);
    assert_eq!(game.0, [Cue::chat(""), Cue::say("Hm?"), shout]);
}
