//! Gathers what each crate adds to the window.

use std::sync::LazyLock;

use wiles_ui::theme::icon;

use super::{PanelKind, Placement, Registry, Tool, guide};

pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(assemble);
    &REGISTRY
}

fn assemble() -> Registry {
    let mut registry = Registry::default();
    let placement = Placement::Beside(Tool::Blackboard);
    // The active editor fills it.
    let inspector = PanelKind::new(Tool::Inspector, "Inspector", icon::SLIDERS_HORIZONTAL);
    registry.panels.push(PanelKind { placement, ..inspector });
    wiles_authoring::register(&mut registry);
    wiles_debugger::register(&mut registry);
    wiles_stealth_ui::register(&mut registry);
    wiles_sandbox_ui::register(&mut registry);
    registry.panels.push(PanelKind {
        create: || Box::new(guide::Guide),
        placement,
        ..PanelKind::new(guide::ID, "Try this", icon::LIGHTBULB)
    });
    registry
}
