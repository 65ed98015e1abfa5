//! Claims on objects, agents and places.

use wiles_runtime::{Brains, Entity, Value};

use crate::rig::*;

/// Three agents that all want object 7.
fn three(outline: &str) -> Rig {
    let mut rig = Rig::tree(outline);
    (0..2).for_each(|_| _ = rig.brains.spawn("main"));
    for agent in rig.brains.agents().collect::<Vec<_>>() {
        rig.brains.set_value(agent, "other", Entity::Object(7)).unwrap();
    }
    rig
}

#[test]
fn a_thing_has_one_slot_unless_told_otherwise_and_a_despawn_frees_it() {
    for on in ["other", "vec2(1, 2)", "~bench~"] {
        let mut rig = three(&format!("Claim(on: '{on}')\n @A"));
        assert_eq!(rig.ticks(4), ["", "start A", "", ""]);
        rig.brains.despawn(rig.agent, &mut rig.game);
        assert_eq!(rig.ticks(3).concat(), "abort Astart A");
    }
    let mut rig = three("Claim(on: 'other', slots: 2)\n @A");
    assert_eq!(rig.ticks(4), ["", "start A, start A", "", ""]);
}

#[test]
fn different_things_and_different_names_do_not_compete() {
    let mut rig = three("Claim(on: 'other')\n @A");
    assert_eq!(rig.set("other", Entity::Object(8)).ticks(2)[1], "start A, start A");
    let mut rig =
        three("Selector\n Claim(on: 'other')\n  @A\n Claim(on: 'other', name: 'heal')\n  @B");
    assert_eq!(rig.ticks(3), ["", "start A", "start B"]);
}

#[test]
fn an_agents_own_claim_neither_counts_nor_stands_in_its_way() {
    let outline = "Selector
         Claim(on: 'other')
          Claim(on: 'other')
           Monitor(test: 'is_free(other)')
            @A
         Log(text: 'taken', values: ['claims(other)', 'is_free(other)', 'is_free(other, ~heal~)'])";
    let told = "taken 1 false true";
    assert_eq!(three(outline).ticks(3), ["", &format!("{told}, {told}"), "start A"]);
}

#[test]
fn nothing_and_an_agent_that_is_gone_cannot_be_claimed() {
    let mut rig = Rig::tree("Claim(on: 'other')\n @A");
    assert_eq!(rig.statuses(2), "RF");
    let gone = rig.brains.spawn("main").unwrap();
    rig.brains.despawn(gone, &mut rig.game);
    assert_eq!(rig.set("other", Value::from(Entity::Agent(gone))).statuses(2), "RF");
}

#[test]
fn a_claim_follows_its_object_to_a_new_number_in_a_loaded_game() {
    let mut rig = three("Claim(on: 'other')\n @A");
    rig.ticks(2);
    let (program, saved) = (rig.brains.program().clone(), rig.brains.snapshot());
    let remap = |object| Entity::Object(object + 10);
    rig.brains = Brains::restore_remapping(program, &saved, &mut rig.game, remap).unwrap().0;
    assert_eq!(rig.ticks(4), ["resume A", "", "", ""]);
}
