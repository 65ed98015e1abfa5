//! Whose statuses the canvas shows, and the way to someone who runs the tree if the selected agent does not.

use egui::{Label, RichText, Ui};
use wiles_project::fresh_id;
use wiles_runtime::AgentId;
use wiles_runtime::tooling::{Id, asset_name};
use wiles_sim::{Scenario, Spawn};

use super::doc::Doc;
use crate::shell::Control;
use crate::theme::{Theme, icon};
use crate::widgets::button;

#[derive(Default)]
pub(super) struct Audience {
    /// The agents whose brains hold the tree, with the logic revision and the run that this is of.
    users: Option<((u64, u64), Vec<AgentId>)>,
    /// The spawn that was just added, to be selected when it appears.
    awaited: Option<Id>,
}

impl Audience {
    pub fn show(&mut self, ui: &mut Ui, doc: &mut Doc) {
        let (live, theme) = (doc.cx.live, Theme::of(ui));
        let Some(sim) = live.sim() else { return };
        if let Some(actor) =
            sim.actors().iter().find(|actor| Some(&actor.spawn) == self.awaited.as_ref())
        {
            self.awaited = None;
            doc.cx.control(Control::Agent(Some(actor.id)));
        }
        let call = live.view().and_then(|view| view.call_of(&doc.tree.id));
        if let Some((agent, call)) = live.agent().zip(call) {
            let name = live.agent_name(agent);
            let (text, color) = match call.running {
                true => (format!("{} {name}", icon::EYE), theme.running),
                false => (format!("{} {name} is not in this tree now", icon::EYE), theme.subdued),
            };
            ui.add_space(6.0);
            ui.add(Label::new(RichText::new(text).color(color)).truncate());
        } else if let Some(&user) = self.users(doc).first() {
            if button(ui, icon::EYE, &format!("Watch {}", live.agent_name(user))).clicked() {
                doc.cx.control(Control::Agent(Some(user)));
            }
        } else {
            self.offer_spawn(ui, doc);
        }
    }

    fn users(&mut self, doc: &Doc) -> &[AgentId] {
        let live = doc.cx.live;
        let key = (doc.cx.project.logic_revision(), live.restarts());
        self.users.take_if(|(found_for, _)| *found_for != key);
        let (_, users) = self.users.get_or_insert_with(|| {
            let view = |agent| live.sim()?.brains().inspect(agent);
            let mut agents = live.agents();
            agents.retain(|&agent| {
                view(agent).is_some_and(|view| view.call_of(&doc.tree.id).is_some())
            });
            (key, agents)
        });
        users
    }

    fn offer_spawn(&mut self, ui: &mut Ui, doc: &mut Doc) {
        let project = doc.cx.project;
        let scenario =
            doc.cx.live.scenario().and_then(|path| Some((path, project.get::<Scenario>(path)?)));
        let can_spawn = project
            .program()
            .is_some_and(|program| program.spawnable().any(|name| name == asset_name(doc.path)));
        let Some((path, scenario)) = scenario.filter(|_| can_spawn && doc.diagram.root.is_some())
        else {
            return;
        };
        let help = format!("Adds a guard with this brain to the scenario {}.", asset_name(path));
        if button(ui, icon::USER_PLUS, "Try it on a new guard").on_hover_text(help).clicked() {
            let mut scenario = scenario.clone();
            let (id, name) = (fresh_id(), asset_name(doc.path).to_owned());
            self.awaited = Some(id.clone());
            scenario.spawns.push(Spawn {
                id,
                name,
                agent: doc.tree.id.clone(),
                ..Spawn::default()
            });
            doc.cx.edit("Add spawn", path, scenario);
        }
    }
}
