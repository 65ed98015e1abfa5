//! The game's own reads and writes of keys.

use wiles_runtime::*;

use crate::rig::*;

#[test]
fn a_borrowed_agent_writes_its_own_keys_at_once_and_shared_ones_at_the_commit() {
    let mut brains = Brains::new(compile(&[tree("main", "@C")]), 0);
    let agent = brains.spawn("main").unwrap();
    let [own, shared]: [Key<i32>; 2] = ["n", "team.count"].map(|name| brains.key(name).unwrap());
    let mut borrowed = brains.agents_mut().next().unwrap();
    borrowed.set(own, 4);
    borrowed.set(shared, 7);
    assert_eq!([borrowed.get(own), borrowed.get(shared)], [4, 0]);
    brains.commit(&mut Game::default(), DT);
    assert_eq!(brains.get(agent, shared), 7);
}

#[test]
fn a_key_from_another_manifest_cannot_write_over_something_else() {
    let files = [tree("main", "Wait(secs: 1)")];
    let other = Manifest::new().key(KeyDecl::new("place", Type::Vec3));
    let stale = Brains::new(Program::compile(&assets(&files), &other).unwrap(), 0);
    let mut brains = Brains::new(compile(&files), 0);
    let (agent, before) = (brains.spawn("main").unwrap(), brains.state_hash());
    brains.set(agent, stale.key("place").unwrap(), [1.0, 2.0, 3.0]);
    assert_eq!(brains.state_hash(), before);
}

#[test]
fn teams_and_the_world_are_written_before_there_is_any_agent() {
    let mut brains = Brains::new(compile(&[tree("main", "@C")]), 0);
    let [own, count]: [Key<i32>; 2] = ["n", "team.count"].map(|name| brains.key(name).unwrap());
    brains.set(Holder::Team(4), count, 7);
    brains.set_value(Holder::World, "world.alarm", 0.5).unwrap();
    let before = brains.state_hash();
    brains.set(Holder::World, count, 9);
    brains.set(Holder::Team(4), own, 9);
    assert_eq!(brains.state_hash(), before, "those are out of the holders' reach");
    assert_eq!([4, 0, 5].map(|team| brains.get(Holder::Team(team), count)), [7, 0, 0]);

    let agent = brains.spawn("main").unwrap();
    brains.set_team(agent, 4);
    assert_eq!(brains.get(agent, count), 7);
    assert_eq!(brains.value(agent, "world.alarm"), Some(Value::Float(0.5)));
}

#[test]
fn writing_a_group_is_writing_each_of_its_keys() {
    let lockers = ["@D", "Lock(key: 'y', secs: 0.35)", "Lock(key: 'other.x', secs: 0.35)"];
    let groups = [["x", "y"], ["y", "x"], ["y", "world.alarm"], ["x", "x"]];
    for (locker, names) in lockers.iter().flat_map(|locker| groups.map(|names| (locker, names))) {
        let outline = format!(
            "ReactiveSelector\n Monitor(test: 'y > 2.5')\n  @B\n Sequence\n  {locker}\n  @C"
        );
        let files = [tree("main", &outline)];
        let mut singly = Rig::new(&files);
        let partner = singly.brains.spawn("main").unwrap();
        singly.brains.set_value(partner, "other", singly.agent).unwrap();
        singly.set("other", partner);
        let (mut grouped, mut borrowed) = (singly.clone(), singly.clone());
        let group = singly.brains.key_group::<f32, 2>(names).unwrap();
        for tick in 0..8 {
            let values = [(tick / 2) as f32, (tick / 2) as f32 + 0.25];
            for (name, value) in names.iter().zip(values) {
                singly.set(name, value);
            }
            grouped.brains.set_group(grouped.agent, &group, values);
            borrowed.brains.agents_mut().next().unwrap().set_group(&group, values);
            let [expected, rest @ ..] = [&mut singly, &mut grouped, &mut borrowed].map(|rig| {
                let events = rig.tick();
                // A lock must be known of after a reload too.
                if tick == 1 {
                    rig.reload(&files);
                }
                (events, rig.brains.state_hash())
            });
            assert_eq!(
                rest,
                [expected.clone(), expected],
                "{names:?} at tick {tick} with {locker}"
            );
        }
    }
}

#[test]
fn a_group_names_the_key_that_does_not_fit_it() {
    let brains = Rig::tree("@C").brains;
    let error = brains.key_group::<f32, 2>(["x", "n"]).unwrap_err();
    assert!(error.to_string().contains("the key `n` is of type int"), "{error}");
}
