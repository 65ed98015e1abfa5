//! Designing with no game: declaring an action, and running a brain alone with overrides.

use egui::{Key, Modifiers};
use wiles::shell::Control;
use wiles_runtime::tooling::{Id, ItemStatus};
use wiles_stealth::ShowsSim;

use crate::attach::village_project;
use crate::harness::Driver;

const ANGLER: &str = "graphs/angler.tree.ron";

/// Through the palette, under the node `parent`.
pub fn declare_fish(app: &mut Driver, path: &str, parent: &str) {
    app.with_cx(|cx| cx.reveal(path, Id::new(parent)));
    app.press(Modifiers::NONE, Key::Space);
    app.type_text("fish");
    app.click("Declare the action Fish");
}

fn doing(app: &Driver) -> String {
    app.live().activity(app.live().agent().unwrap()).join(" ")
}

fn try_it(app: &mut Driver) {
    app.run_command("Run this brain alone");
    app.with_cx(|cx| cx.control(Control::Pause));
    app.with_cx(|cx| cx.control(Control::Restart));
    assert_eq!(app.live().view().unwrap().now_secs, 0.0);
}

#[test]
fn an_action_is_declared_from_the_palette_and_ends_as_scripted() {
    let mut app = Driver::empty_with(&[
        (
            ANGLER,
            r#"(version: 1, id: "angler", root: "top", nodes: [(id: "top", kind: Sequence)])"#,
        ),
        ("graphs/broken.tree.ron", r#"(version: 1, id: "broken", root: "nothing")"#),
    ]);
    declare_fish(&mut app, ANGLER, "top");
    let fish = &app.project().manifest().actions[0];
    assert!(fish.name == "Fish" && fish.planned);
    assert!(app.project().diagnostics().iter().all(|it| it.file != ANGLER));
    assert_eq!(app.project().undo_labels().count(), 1);

    try_it(&mut app);
    let top = |app: &Driver| app.live().view().unwrap().calls[0].items[&Id::new("top")].status;
    app.ticks(60);
    assert_eq!((top(&app), doing(&app).as_str()), (ItemStatus::Running, "Fish"));
    app.ticks(1);
    assert_eq!(top(&app), ItemStatus::Success);

    app.click("Result of Fish");
    app.click("Fails");
    app.type_into("Duration of Fish", "0.1");
    app.ticks(7);
    assert_eq!(top(&app), ItemStatus::Failure);
    app.click("Leave");
    assert!(app.live().view().is_none() && app.shows("Run angler alone"));
}

#[test]
fn keys_and_events_that_a_board_declares_can_be_scripted_too() {
    const DOOR: &str = "graphs/door.fsm.ron";
    let board =
        r#"(version: 1, id: "b", keys: [(name: "force", type: Float)], events: [(name: "push")])"#;
    let door = r#"(version: 1, id: "door",
        states: [(id: "shut", name: "Shut"), (id: "open", name: "Open")],
        rows: [(id: "opens", from: ["shut"], to: "open", event: "push", when: "force > 2")])"#;
    let mut app = Driver::empty_with(&[("graphs/b.board.ron", board), (DOOR, door)]);
    app.open(DOOR);
    try_it(&mut app);
    app.type_into("Overridden force", "3");
    app.ticks(1);
    assert_eq!(doing(&app), "Shut");
    app.click("Send push");
    app.ticks(1);
    assert_eq!(doing(&app), "Open");
}

#[test]
fn sliders_answers_and_events_steer_a_villager_with_no_village() {
    let mut app = village_project();
    app.open("agents/villager.agent.ron");
    try_it(&mut app);
    let set = |app: &mut Driver, name: &str, value: &str| {
        app.type_into(&format!("Overridden {name}"), value);
        app.ticks(2);
    };
    set(&mut app, "world.hour", "12");
    assert!(doing(&app).starts_with("Day needs Idle"), "{}", doing(&app));
    app.click("Override ripe");
    set(&mut app, "ripe", "3");
    assert!(doing(&app).starts_with("Day needs Work"), "{}", doing(&app));

    set(&mut app, "world.loaves", "16");
    app.locate("Slider of hunger");
    let slider = app.find("Slider of hunger").rect().shrink(3.0);
    app.drag(slider.left_center(), slider.right_center());
    app.ticks(1);
    assert!(doing(&app).starts_with("Day needs Eat"), "{}", doing(&app));

    app.click("Send storm");
    app.ticks(1);
    assert!(doing(&app).starts_with("Shelter"), "{}", doing(&app));
}

#[test]
fn a_brain_of_an_example_runs_alone_in_place_of_the_simulation_until_it_is_left() {
    let mut app = Driver::examples();
    app.open("graphs/gallery/look_around.tree.ron");
    try_it(&mut app);
    assert!(app.live().sim().is_none() && app.live().agents().len() == 1);
    app.click("Leave");
    assert!(app.live().sim().is_some() && app.live().view().is_some());
}
