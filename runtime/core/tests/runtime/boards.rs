use wiles_runtime::tooling::{DropReason, Recorded};
use wiles_runtime::{AgentId, Entity, Status, Value};

use crate::rig::*;

fn with_partner(main: &str, partner: &str) -> (Rig, AgentId) {
    let mut rig = Rig::new(&[tree("main", main), tree("partner", partner)]);
    let partner = rig.brains.spawn("partner").unwrap();
    rig.set("other", partner);
    rig.brains.set_value(partner, "other", rig.agent).unwrap();
    (rig, partner)
}

#[test]
fn own_writes_show_at_once_and_shared_ones_at_the_commit() {
    let (mut rig, _) = with_partner(
        "Sequence\n Set(key: 'n', op: Add, value: 1)\n Set(key: 'team.count', op: Add, value: 1)\n Log(text: 'me', values: ['n', 'team.count'])",
        "Sequence\n Set(key: 'team.count', op: Add, value: 10)\n Log(text: 'it', values: ['other.n', 'team.count'])",
    );
    assert_eq!(rig.ticks(2), ["me 1 0, it 0 0", "me 2 11, it 1 11"]);
}

#[test]
fn shared_writes_land_in_order_of_id_whatever_the_order_of_ticks() {
    let (mut rig, partner) =
        with_partner("Set(key: 'world.alarm', value: 1)", "Set(key: 'world.alarm', value: 2)");
    for agent in [partner, rig.agent] {
        rig.brains.tick(agent, &mut rig.game);
    }
    rig.brains.commit(&mut rig.game, DT);
    assert_eq!(rig.get("world.alarm"), "2");
}

#[test]
fn agents_on_many_threads_give_the_state_of_one() {
    let mut serial = Rig::tree(
        "Sequence\n Set(key: 'world.alarm', op: Max, value: 'random()')\n Set(key: 'team.count', op: Add, value: 1)\n Wait(secs: 0, up_to: 0.3)",
    );
    (0..15).for_each(|_| _ = serial.brains.spawn("main"));
    let mut threaded = serial.clone();
    for _ in 0..20 {
        serial.tick();
        std::thread::scope(|scope| {
            threaded
                .brains
                .agents_mut()
                .for_each(|mut agent| _ = scope.spawn(move || agent.tick(&mut Game::default())))
        });
        threaded.brains.commit(&mut threaded.game, DT);
    }
    assert_eq!(serial.brains.state_hash(), threaded.brains.state_hash());
}

#[test]
fn teams_have_boards_of_their_own() {
    let (mut rig, partner) = with_partner(
        "Set(key: 'team.count', op: Add, value: 1)",
        "Set(key: 'team.count', op: Min, value: -4)",
    );
    rig.brains.set_team(partner, 7);
    rig.ticks(2);
    assert_eq!(
        (rig.get("team.count").as_str(), rig.brains.value(partner, "team.count")),
        ("2", Some(Value::Int(-4)))
    );
}

#[test]
fn a_write_to_another_agent_wakes_its_monitor() {
    let (mut rig, _) = with_partner(
        "Monitor(test: '!flag')\n Wait(secs: 9)",
        "Sequence\n Wait(secs: 0.1)\n Set(key: 'other.flag', value: true)",
    );
    assert_eq!(rig.statuses(3), "RRF");
}

#[test]
fn a_dead_agent_reads_as_defaults_fails_writes_and_is_not_its_successor() {
    let (mut rig, partner) = with_partner(
        "Sequence\n Log(text: 'is', values: ['exists(other)', 'other.n'])\n Set(key: 'other.x', value: 1)",
        "Set(key: 'n', value: 3)",
    );
    assert_eq!(rig.ticks(2)[1], "is true 3");
    rig.brains.despawn(partner, &mut rig.game);
    rig.tick();
    let successor = rig.brains.spawn("partner").unwrap();
    assert_eq!((successor.index(), successor == partner), (partner.index(), false));
    assert_eq!((rig.ticks(2)[1].as_str(), rig.status), ("is false 0", Status::Failure));
    assert_eq!(rig.brains.tick(partner, &mut rig.game), Status::Failure);
}

#[test]
fn age_counts_from_the_last_write_even_of_the_same_value() {
    let mut rig = Rig::tree("Set(key: 'y', value: 'age(n)')");
    rig.tick();
    assert_eq!(rig.brains.value(rig.agent, "y"), Some(Value::Float(f32::MAX)));
    rig.set("n", 0).ticks(4);
    assert_eq!(rig.get("y"), "0.3");
    rig.set("n", 0).tick();
    assert_eq!(rig.get("y"), "0");
}

#[test]
fn derived_keys_come_in_order_and_keep_to_their_rates() {
    let keys = "keys: [(name: 'twice', type: Float, derived: 'danger * 2'), (name: 'danger', type: Float, derived: 'x', fall: 2.5)]";
    let mut rig =
        Rig::new(&[asset("keys.board", keys), tree("main", "Log(text: 'at', values: ['twice'])")]);
    assert_eq!(rig.set("x", 1.0).tick(), "at 2");
    assert_eq!(rig.set("x", 0.4).ticks(4), ["at 1.5", "at 1", "at 0.8", "at 0.8"]);
}

#[test]
fn a_locked_key_ignores_writes_for_a_time() {
    let mut rig =
        Rig::tree("Sequence\n Lock(key: 'n', secs: 0.2)\n Lock(key: 'team.count', secs: 0.2)\n @A");
    for expected in ["0", "1"] {
        rig.tick();
        rig.set("n", 1).set("team.count", 1);
        assert_eq!([rig.get("n"), rig.get("team.count")], [expected; 2]);
    }
}

#[test]
fn lists_push_keeping_the_last_remove_clear_and_copy() {
    let log = " Log(text: 'now', values: ['nums'])\n";
    let outline = format!(
        "Sequence\n ForEach(list: '[1, 2, 3, 2, 5]', item: 'i')\n  Set(key: 'nums', op: Push, value: 'i')\n{log} Set(key: 'nums', op: Remove, value: 2)\n{log} \
         Set(key: 'nums', value: 'nums')\n Set(key: 'other.nums', value: 'nums')\n Set(key: 'nums', op: Clear)\n{log}"
    );
    let (mut rig, partner) = with_partner(&outline, "Wait(secs: 1)");
    assert_eq!(rig.tick(), "now [2, 3, 2, 5], now [3, 5], now []");
    assert_eq!(
        rig.brains
            .get_list(partner, rig.brains.list_key::<i32>("nums").unwrap())
            .collect::<Vec<_>>(),
        [3, 5]
    );
}

#[test]
fn text_survives_a_flood_of_other_text() {
    let mut rig = Rig::tree("Action(name: 'Say', args: {'line': 'line'})");
    rig.set("line", "héllo").tick();
    for nth in 0..3000 {
        rig.set("line", nth.to_string()).tick();
    }
    assert_eq!((rig.get("line").as_str(), rig.game.ran), ("2999", vec!["Say(héllo)".to_owned()]));
}

const LISTENER: &str = "Sequence\n WaitFor(event: 'noise', test: 'payload > 1', payload_to: 'x', sender_to: 'other')\n Log(text: 'heard', values: ['me', 'x', 'other'])";

#[test]
fn events_reach_one_agent_the_team_or_a_radius() {
    for (to, heard) in [
        ("Agent('other')", "heard agent 1 2 agent 0"),
        ("Team", "heard agent 1 2 agent 0, heard agent 2 2 agent 0"),
        ("Radius(5)", "heard agent 3 2 agent 0"),
    ] {
        let (mut rig, _) = with_partner(
            &format!(
                "Sequence\n Send(event: 'noise', to: {to}, payload: 1)\n Send(event: 'noise', to: {to}, payload: 2)\n Wait(secs: 9)"
            ),
            LISTENER,
        );
        let [_, stranger] = [(); 2].map(|()| rig.brains.spawn("partner").unwrap());
        rig.brains.set_team(stranger, 1);
        rig.game.near = vec![rig.agent, stranger];
        assert_eq!(rig.ticks(3), ["", heard, ""], "{to}");
    }
}

#[test]
fn a_delayed_event_outlives_its_sender() {
    let (mut rig, _) =
        with_partner("Send(event: 'noise', to: Team, payload: 2, delay_secs: 0.3)", LISTENER);
    rig.brains.tick(rig.agent, &mut rig.game);
    rig.brains.despawn(rig.agent, &mut rig.game);
    assert_eq!(rig.ticks(4), ["", "", "", "heard agent 1 2 agent 0"]);
}

#[test]
fn events_wait_until_consumed_and_every_drop_is_traced() {
    let mut rig =
        Rig::tree("Sequence\n Condition(test: 'flag')\n WaitFor(event: 'hit', or_fail: true)");
    rig.brains.watch(rig.agent, true);
    rig.send("hit").ticks(9);
    assert_eq!(rig.set("flag", true).statuses(2), "SF");
    rig.set("flag", false).send("land");
    (0..17).for_each(|_| _ = rig.send("hit"));
    rig.ticks(10);
    assert_eq!(rig.set("flag", true).statuses(1), "F");
    let drops: Vec<_> = rig
        .brains
        .take_trace(rig.agent)
        .into_iter()
        .filter_map(
            |record| if let Recorded::Dropped(_, why) = record.what { Some(why) } else { None },
        )
        .collect();
    assert_eq!(
        drops,
        [&[DropReason::NothingListens, DropReason::InboxFull][..], &[DropReason::Expired; 16]]
            .concat()
    );
    assert!(rig.warnings().contains("dropped from an inbox"));
}

#[test]
fn the_games_mistakes_are_named() {
    let mut rig = Rig::tree("@A");
    let errors = [
        rig.brains.spawn("mian").unwrap_err(),
        rig.brains.key::<f32>("flg").unwrap_err(),
        rig.brains.key::<f32>("flag").unwrap_err(),
        rig.brains.set_value(rig.agent, "n", 0.5).unwrap_err(),
        rig.brains.send(rig.agent, "noise", Entity::None, Some(true.into())).unwrap_err(),
    ];
    for (error, expected) in errors.iter().zip([
        "Did you mean `main`?",
        "Did you mean `flag`?",
        "of type bool",
        "cannot hold `0.5`",
        "carries float",
    ]) {
        assert!(error.to_string().contains(expected), "{error}");
    }
}
