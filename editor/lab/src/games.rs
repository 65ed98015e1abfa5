//! Which game a project runs on.

use std::sync::Arc;

use wiles_debug::Scenario;
use wiles_project::{Documents, PROJECT_FILE, Project, Settings, Setup};
use wiles_runtime::tooling::{Args, Expr, Id, asset_name};
use wiles_runtime::{AgentId, Diagnostic, Diagnostics};

use crate::game::find_among;
use crate::{Build, Game, InputMark};

/// The games that this program can run, with the formats and checks that their projects need.
#[derive(Clone, Default)]
pub struct Games {
    pub setup: Setup,
    /// By the name of their host in `project.ron`. The first also runs a project that has no such file.
    pub built_in: Vec<(&'static str, Arc<dyn Game>)>,
    /// The user's own, which runs whatever the project names.
    pub driven: Option<Arc<dyn Game>>,
    /// It runs beside any other.
    pub sandbox: Option<Arc<dyn Game>>,
}

impl Games {
    /// The project's game and its sandbox, as one.
    pub fn of(&self, documents: &Documents) -> Arc<dyn Game> {
        let own = self.driven.as_ref().or(self.built_in_of(documents));
        Arc::new(Combined(own.into_iter().chain(&self.sandbox).cloned().collect(), own.is_some()))
    }

    pub fn built_in_of(&self, documents: &Documents) -> Option<&Arc<dyn Game>> {
        let settings = documents.get::<Settings>(PROJECT_FILE);
        let mut all = self.built_in.iter();
        all.find(|(host, _)| settings.is_none_or(|it| it.host == *host)).map(|(_, game)| game)
    }
}

/// Each scenario is played by the first game that has it. The flag says that the first is not the sandbox.
struct Combined(Vec<Arc<dyn Game>>, bool);

impl Combined {
    fn player_of(&self, documents: &Documents, scenario: &str) -> Option<&Arc<dyn Game>> {
        let found = self.0.iter().find(|game| game.describe(documents, scenario).is_some());
        found.or(self.0.first().filter(|_| self.1))
    }

    fn refusal(&self) -> Diagnostics {
        let message =
            "this project is for your own game, and Wiles has not been told how to start it";
        Diagnostic::error("", message, self.remedy()).into()
    }
}

impl Game for Combined {
    fn scenarios(&self, documents: &Documents) -> Vec<String> {
        let mut all: Vec<String> = Vec::new();
        for key in self.0.iter().flat_map(|game| game.scenarios(documents)) {
            all.extend((!all.contains(&key)).then_some(key));
        }
        all
    }

    fn describe(&self, documents: &Documents, scenario: &str) -> Option<Scenario> {
        self.0.iter().find_map(|game| game.describe(documents, scenario))
    }

    fn build(
        &self,
        project: &Project,
        scenario: &str,
        params: &Args,
        overrides: &Args,
    ) -> Result<Arc<dyn Build>, Diagnostics> {
        let game = self.player_of(project, scenario).ok_or_else(|| self.refusal())?;
        game.build(project, scenario, params, overrides)
    }

    fn remedy(&self) -> &str {
        match self.0.first().filter(|_| self.1) {
            Some(own) => own.remedy(),
            None => {
                "Name your game's program with --game, or in the editor's Game panel, where you can \
                 also sketch it in the sandbox. The manual's page “Your own game” shows how a game \
                 lets itself be driven."
            }
        }
    }

    fn find(&self, documents: &Documents, name: &str) -> Result<String, Diagnostics> {
        let is_sandboxed = |key: &String| documents.is_sandboxed(key);
        let all = self.scenarios(documents);
        let of_own = self.0.first().filter(|_| self.1).map(|own| own.find(documents, name));
        match of_own {
            None if all.is_empty() => Err(self.refusal()),
            Some(Ok(key)) => Ok(key),
            Some(refusal) if !all.iter().any(is_sandboxed) => refusal,
            _ => find_among(&all, asset_name(name), self.remedy()),
        }
    }

    fn param_names(&self, documents: &Documents, scenario: &str) -> Vec<String> {
        let game = self.player_of(documents, scenario);
        game.map(|game| game.param_names(documents, scenario)).unwrap_or_default()
    }

    fn store_param(
        &self,
        documents: &mut Documents,
        scenario: &str,
        name: &str,
        value: Expr,
    ) -> bool {
        let game = self.player_of(documents, scenario);
        game.is_some_and(|game| game.store_param(documents, scenario, name, value))
    }

    fn reloads_params(&self, documents: &Documents, scenario: &str) -> bool {
        self.player_of(documents, scenario).is_some_and(|it| it.reloads_params(documents, scenario))
    }

    fn spawns(&self, documents: &Documents, scenario: &str) -> Option<Vec<(Id, Id)>> {
        self.player_of(documents, scenario)?.spawns(documents, scenario)
    }

    fn first_group(&self) -> &str {
        self.0.first().map_or("", |game| game.first_group())
    }

    fn mark(
        &self,
        input: &serde_json::Value,
        name: &dyn Fn(AgentId) -> String,
    ) -> Option<InputMark> {
        self.0.iter().find_map(|game| game.mark(input, name))
    }
}
