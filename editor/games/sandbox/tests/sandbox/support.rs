//! Small games written out in a test, and ways to play them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wiles_debug::tooling::{Order, Play, Played};
use wiles_lab::{Build, Games, Run, Sources};
use wiles_project::Project;
use wiles_runtime::tooling::{AgentView, Args};
use wiles_runtime::{AgentId, Diagnostic, Diagnostics, Value};

pub const MAIN: &str = "sandbox/main.play.ron";
pub const STAND_INS: &str = "sandbox/stand_ins.ron";

pub fn games() -> Games {
    wiles_sandbox::register(Games::default())
}

pub fn example_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../examples").join(name)
}

pub fn example(name: &str) -> Project {
    Project::open(&example_folder(name), games().setup).unwrap()
}

/// Each file is given by its fields, less `version` and an `id`, which is its name.
#[derive(Clone)]
pub struct Files(Vec<(String, String)>);

impl Files {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let usual = [
            ("project.ron", ""),
            ("host.ron", ""),
            ("sandbox/project.ron", r#"host: "sandbox""#),
            (MAIN, ""),
        ];
        usual
            .iter()
            .chain(files)
            .fold(Self(Vec::new()), |all, (path, fields)| all.with(path, fields))
    }

    pub fn with(self, path: &str, fields: &str) -> Self {
        let mut all = self.without(path);
        let id = match path.rsplit('/').next().unwrap().split('.').collect::<Vec<_>>()[..] {
            [name, _, _] => format!("id: {name:?}, "),
            _ => String::new(),
        };
        all.0.push((path.to_owned(), format!("(version: 1, {id}\n{fields})")));
        all
    }

    pub fn without(mut self, path: &str) -> Self {
        self.0.retain(|(other, _)| other != path);
        self
    }

    #[track_caller]
    pub fn replacing(mut self, path: &str, old: &str, new: &str) -> Self {
        let (_, text) = self.0.iter_mut().find(|(other, _)| other == path).unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        *text = text.replace(old, new);
        self
    }

    pub fn project(&self) -> Project {
        Project::in_memory(self.0.clone(), games().setup)
    }

    #[track_caller]
    pub fn build(&self) -> Arc<dyn Build> {
        let project = self.project();
        let errors = project.diagnostics().iter().filter(|it| it.is_error());
        assert_eq!(Vec::from_iter(errors.map(ToString::to_string)), [""; 0]);
        build(&project, MAIN, &[]).unwrap()
    }

    #[track_caller]
    pub fn start(&self) -> Watched {
        Watched(self.build().start(0, true).unwrap())
    }

    #[track_caller]
    pub fn play(&self, seed: u64) -> Played {
        play(&*self.build(), seed).unwrap()
    }
}

pub fn build(
    project: &Project,
    scenario: &str,
    set: &[(&str, &str)],
) -> Result<Arc<dyn Build>, Diagnostics> {
    let settings: Args = set.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
    Ok(Sources::new(games().of(project), project, scenario, &settings).build_in(project)?.build)
}

pub fn play(build: &dyn Build, seed: u64) -> Result<Played, Diagnostics> {
    let whole = Play { ticks: u64::MAX, keeps_log: true, ..Play::default() };
    Ok(build.start(seed, false)?.play(&whole, &mut || true)?.unwrap())
}

pub fn measure(played: &Played, name: &str) -> f64 {
    played.measures.get(name).unwrap()
}

pub struct Watched(pub Box<dyn Run>);

impl Watched {
    pub fn ticks(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| _ = self.0.step().unwrap());
        self
    }

    pub fn names(&mut self) -> Vec<String> {
        self.0.report().unwrap().roster.unwrap().agents.into_iter().map(|it| it.name).collect()
    }

    #[track_caller]
    pub fn agent(&mut self, name: &str) -> AgentId {
        let all = self.0.report().unwrap().roster.unwrap().agents;
        all.iter().find(|it| it.name == name).unwrap_or_else(|| panic!("no {name}")).id
    }

    #[track_caller]
    pub fn view(&mut self, name: &str) -> AgentView {
        let agent = self.agent(name);
        self.0.obey(Order::Select(Some(agent))).unwrap();
        let report = self.0.report().unwrap();
        assert!(report.is_sound());
        report.detail.unwrap().view
    }

    /// The body's value if it has one of this name, and otherwise the brain's key.
    #[track_caller]
    pub fn value(&mut self, name: &str, key: &str) -> Value {
        self.view(name).keys.into_iter().rfind(|it| it.name == key).unwrap().value
    }

    #[track_caller]
    pub fn number(&mut self, name: &str, key: &str) -> f32 {
        self.value(name, key).to_string().parse().unwrap()
    }

    pub fn doing(&mut self, name: &str) -> String {
        let all = self.0.report().unwrap().roster.unwrap().agents;
        all.iter().find(|it| it.name == name).unwrap().activity.join(" ")
    }

    pub fn warnings(&mut self) -> Vec<Diagnostic> {
        self.0.report().unwrap().roster.unwrap().warnings.iter().map(Diagnostic::from).collect()
    }

    #[track_caller]
    pub fn reload(&mut self, files: &Files) -> &mut Self {
        self.0.reload(&*files.build()).unwrap();
        self
    }

    #[track_caller]
    pub fn input(&mut self, input: &wiles_sandbox::Input) -> &mut Self {
        self.0.apply(&serde_json::to_value(input).unwrap()).unwrap();
        self
    }
}

/// A knight who walks up to a dummy ten metres away, and strikes it once a second.
pub fn duel() -> Files {
    Files::new(&[
        (
            "host.ron",
            r#"keys: [(name: "foe", type: Entity), (name: "hp", type: Float)],
            actions: [(name: "Attack", params: [(name: "target", type: Entity), (name: "damage", type: Float)])]"#,
        ),
        (
            "graphs/knight.tree.ron",
            r#"root: "attack",
            nodes: [(id: "attack", kind: Action(name: "Attack", args: {"target": "foe", "damage": 10}))]"#,
        ),
        (
            "sandbox/values.board.ron",
            r#"params: [(name: "toughness", type: Float, default: 50)],
            keys: [(name: "hp", type: Float), (name: "max_hp", type: Float)]"#,
        ),
        (
            "sandbox/knight.kind.ron",
            r#"brain: "knight", team: "Red", values: {"speed": 5, "hp": 30}"#,
        ),
        (
            "sandbox/dummy.kind.ron",
            r#"team: "Blue", values: {"hp": "max_hp", "max_hp": "toughness", "speed": 0},
            rules: [(id: "breaks", when: "hp <= 0", effects: [Action(name: "Remove", args: {"target": "me"})])]"#,
        ),
        (
            "sandbox/yard.map.ron",
            r#"markers: [(id: "west", name: "West", at: (0.0, 0.0)), (id: "east", name: "East", at: (10.0, 0.0))]"#,
        ),
        (
            STAND_INS,
            r#"senses: [(name: "foe", value: "nearest(dummy)")],
            actions: [(name: "Attack", go_to: "target", secs: 1, effects: [Set(key: "target.hp", op: Add, value: "-damage")])]"#,
        ),
        (
            MAIN,
            r#"map: "yard", spawns: [(id: "knight", kind: "knight", at: "West"), (id: "dummy", kind: "dummy", at: "East")],
            outcomes: [(name: "broken", when: "number_of(dummy) == 0")], measures: [(name: "secs", value: "time")]"#,
        ),
    ])
}
