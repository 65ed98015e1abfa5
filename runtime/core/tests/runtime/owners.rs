//! Agents that act for an owner, and agents whose id is given.

use wiles_runtime::*;

use crate::rig::*;

const GUARDED: &str = "Scope(on_enter: [Set(key: 'n', op: Add, value: 1)], on_exit: [Set(key: 'n', op: Add, value: 10)])\n Claim(key: 'team.posts')\n  @A";

/// `main` runs, as the owner of an agent of `act`.
fn owned(files: &[File]) -> (Rig, AgentId) {
    let mut rig = Rig::new(files);
    let acting = another(&mut rig);
    (rig, acting)
}

fn another(rig: &mut Rig) -> AgentId {
    let acting = rig.brains.spawn("act").unwrap();
    rig.brains.set_owner(acting, rig.agent);
    acting
}

fn frame(rig: &mut Rig, acting: &[AgentId]) -> String {
    rig.brains.tick_all(&mut rig.game);
    for &agent in acting {
        rig.status = rig.brains.tick_as(agent, rig.agent, &mut rig.game);
    }
    rig.brains.commit(&mut rig.game, DT);
    rig.events()
}

#[test]
fn an_agent_uses_its_owners_name_team_and_keys_and_the_owner_notices() {
    let outline = "
        Sequence
          Set(key: 'n', op: Add, value: 1)
          Set(key: 'team.count', value: 'me.n')
          Lock(key: 'x', secs: 9)
          Send(event: 'hit', to: Me)
          Log(text: 'as', values: ['me'])";
    let main =
        "Sequence\n WaitFor(test: 'n == 5')\n WaitFor(event: 'hit', sender_to: 'other')\n @C";
    let (mut rig, acting) = owned(&[tree("main", main), tree("act", outline)]);
    rig.brains.set_team(rig.agent, 3);
    rig.set("n", 4);
    assert_eq!(frame(&mut rig, &[acting]), "as agent 0");
    assert_eq!(frame(&mut rig, &[]), "start C");
    rig.set("x", 1.0);
    assert_eq!(["team.count", "other", "x"].map(|key| rig.get(key)), ["5", "agent 0", "0"]);
}

#[test]
fn each_sees_what_the_other_wrote_while_it_was_waiting() {
    let act = "Sequence\n WaitFor(test: 'flag')\n Set(key: 'n', value: 1)";
    let (mut rig, acting) =
        owned(&[tree("main", "Monitor(test: 'n == 0')\n @C"), tree("act", act)]);
    assert_eq!([(); 2].map(|()| frame(&mut rig, &[acting])), ["start C", ""]);
    rig.set("flag", true);
    assert_eq!([(); 2].map(|()| frame(&mut rig, &[acting])), ["", "abort C"]);
}

#[test]
fn the_projects_derived_keys_advance_once_a_frame() {
    let board = asset("keys.board", "keys: [(name: 'ticks', type: Int, derived: 'ticks + 1')]");
    let locals = "keys: [(name: 'twice', type: Int, derived: 'ticks * 2')],";
    let act = tree_with("act", locals, "Log(text: '=', values: ['ticks', 'twice'])");
    let (mut rig, acting) = owned(&[board, tree("main", "WaitFor(test: 'flag')"), act]);
    assert_eq!([(); 2].map(|()| frame(&mut rig, &[acting])), ["= 1 2", "= 2 4"]);
}

#[test]
fn handles_and_claims_of_siblings_stay_apart_and_an_abort_lands_on_the_owner() {
    let (mut rig, first) = owned(&[tree("main", "@C"), tree("act", GUARDED)]);
    let second = another(&mut rig);
    frame(&mut rig, &[first, second]);
    assert_eq!(frame(&mut rig, &[first, second]), "start A, start A");
    assert_eq!(rig.get("team.posts"), "[agent 0, agent 0]");
    rig.brains.abort_as(first, rig.agent, &mut rig.game);
    assert_eq!(rig.get("n"), "12");
    assert_eq!(frame(&mut rig, &[second]), "abort A");
    assert_eq!((rig.get("team.posts"), rig.status), ("[agent 0]".into(), Status::Running));
    frame(&mut rig, &[first]);
    assert_eq!(rig.get("n"), "13");
}

#[test]
fn a_reload_or_a_despawn_aborts_as_the_owner() {
    let ends: [fn(&mut Rig, AgentId); 3] = [
        |rig, _| _ = rig.reload(&[tree("main", "@C"), tree("act", "@B")]),
        |rig, acting| rig.brains.despawn(acting, &mut rig.game),
        |rig, _| rig.brains.despawn(rig.agent, &mut rig.game),
    ];
    for (end, n) in ends.into_iter().zip(["11", "11", "0"]) {
        let (mut rig, acting) = owned(&[tree("main", "@C"), tree("act", GUARDED)]);
        frame(&mut rig, &[acting]);
        frame(&mut rig, &[acting]);
        end(&mut rig, acting);
        assert!(frame(&mut rig, &[]).starts_with("abort A"));
        assert_eq!(rig.get("n"), n);
        assert_eq!(rig.brains.value(Holder::Team(0), "team.posts"), Some(Value::List(vec![])));
    }
}

#[test]
fn the_first_tick_after_a_long_rest_is_one_frame_long() {
    struct Timed(f32);
    impl Host for Timed {
        fn step(&mut self, action: &mut Action<'_>) -> Status {
            self.0 = action.dt_secs();
            Status::Success
        }
    }
    let (mut rig, acting) = owned(&[tree("main", "@C"), tree("act", "@A")]);
    (0..50).for_each(|_| _ = frame(&mut rig, &[]));
    let mut timed = Timed(0.0);
    rig.brains.tick_as(acting, rig.agent, &mut timed);
    assert_eq!(timed.0, DT.as_secs_f32());
}

#[test]
fn an_id_can_be_given_and_given_again_in_the_frame_of_its_despawn() {
    let mut rig = Rig::tree(GUARDED);
    let id = AgentId::from_bits(7 << 32 | 5);
    rig.brains.spawn_as("main", id).unwrap();
    assert!(rig.brains.spawn_as("main", id).unwrap_err().to_string().contains("is taken"));
    assert!(rig.brains.spawn_as("main", AgentId::from_bits(u64::MAX)).is_err());
    rig.ticks(2);
    assert_eq!(rig.get("team.posts"), "[agent 0, agent 5]");

    rig.brains.despawn(id, &mut rig.game);
    rig.brains.spawn_as("main", id).unwrap();
    rig.brains.commit(&mut rig.game, DT);
    assert_eq!(rig.brains.agents().collect::<Vec<_>>(), [rig.agent, id]);
    assert_eq!(rig.get("team.posts"), "[agent 0]");
    let indices = [(); 5].map(|()| rig.brains.spawn("main").unwrap().index());
    assert_eq!(indices, [1, 2, 3, 4, 6]);
}
