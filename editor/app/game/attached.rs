//! A game at the other end of the live link.

use egui::Context;
use wiles_link::tooling::{Client, Event, RELEASE, Report, Target};
use wiles_project::Project;
use wiles_runtime::Manifest;

pub struct Attached {
    pub client: Client,
    pub name: String,
    /// Why there is no connection, if there is none.
    pub waiting: Option<String>,
    pub manifest: Option<Manifest>,
    /// The game's release of Wiles, if it is not the editor's.
    pub other_release: Option<String>,
}

pub enum Heard {
    /// The game knows nothing of any earlier connection.
    Connected,
    Report(Box<Report>, usize),
}

impl Attached {
    pub fn new(ctx: &Context, target: Target) -> Self {
        let name = match &target {
            Target::Announced { ticket, .. } => ticket.name.clone(),
            Target::Port { port, .. } => format!("the game on port {port}"),
        };
        let ctx = ctx.clone();
        let client = Client::start(target, move || ctx.request_repaint());
        let waiting = Some("it has not answered yet".to_owned());
        Self { client, name, waiting, manifest: None, other_release: None }
    }

    pub fn listen(&mut self) -> Vec<Heard> {
        let hear = |event| match event {
            Event::Connected(welcome) => {
                (self.name, self.waiting) = (welcome.name, None);
                self.manifest = Manifest::from_ron(&welcome.manifest).ok();
                self.other_release = Some(welcome.release).filter(|it| it != RELEASE);
                Some(Heard::Connected)
            }
            Event::Report(report, bytes) => Some(Heard::Report(report, bytes)),
            Event::Waiting(why) => {
                self.waiting = Some(why);
                None
            }
        };
        self.client.events().into_iter().filter_map(hear).collect()
    }

    /// What `host.ron` would be if the game exported it now, unless it is that already.
    pub fn newer_manifest(&self, project: &Project) -> Option<Manifest> {
        let own = project.manifest();
        Some(self.manifest.as_ref()?.with_plans_of(own)).filter(|merged| merged != own)
    }
}
