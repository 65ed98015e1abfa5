//! Cooldowns that are shared by name.

use crate::rig::*;

const HEAVY: &str = "options: [
    (id: 'a', name: 'A', commit: (cooldown_secs: 0.5, cooldown_name: 'heavy'), run: Action(name: 'A')),
    (id: 'b', name: 'B', commit: (cooldown_name: 'heavy'), run: Action(name: 'B'))]";

#[test]
fn options_in_any_call_and_cooldown_nodes_share_a_timer_by_name() {
    let outline = "Selector\n Utility(asset: 'set')\n Utility(asset: 'set')\n Cooldown(secs: 9, name: 'heavy')\n  @C";
    let mut rig = Rig::new(&[tree("main", outline), asset("set.utility", HEAVY)]).results("A=S");
    let ran = "start A, finish A";
    assert_eq!(rig.ticks(6), [ran, "", "", "", "", ran]);
}

#[test]
fn a_reset_wakes_a_branch_that_was_waiting_for_the_end() {
    let outline = "ReactiveSelector
         Cooldown(secs: 9, name: 'dash', starts_cooling: true)
          @A
         Sequence
          Wait(secs: 0.2)
          SetCooldown(name: 'dash')
          @B";
    assert_eq!(Rig::tree(outline).ticks(4), ["", "", "start B", "abort B, start A"]);
}

#[test]
fn the_time_left_can_be_read_whatever_started_it() {
    let outline = "Sequence
         Log(text: 'left', values: ['round(100 * cooldown_left(~dash~))'])
         Selector
          Cooldown(secs: 'x + 0.5 + cooldown_left(~dash~)', name: 'dash', starts_cooling: true)
           @A
          SetCooldown(name: 'dash', secs: 0.35)";
    assert_eq!(Rig::tree(outline).ticks(2), ["left 50", "left 25"]);
}

#[test]
fn a_misspelt_name_is_a_warning_with_a_suggestion() {
    for leaf in ["Condition(test: 'cooldown_left(~dsah~) > 0')", "SetCooldown(name: 'dsah')"] {
        let program =
            compile(&[tree("main", &format!("Cooldown(secs: 1, name: 'dash')\n {leaf}"))]);
        let [warning] = program.warnings() else { panic!("{:?}", program.warnings()) };
        assert!(
            warning.message.contains("`dsah`") && warning.remedy.contains("`dash`"),
            "{warning}"
        );
    }
}
