//! What games may rely on, besides the signatures.

use wiles_runtime::*;

use crate::rig::*;

#[test]
fn a_boxed_host_is_given_every_call() {
    let outline = "Sequence\n Log(text: 'hi', values: ['scaled(2)', 'Safe', 'other.risk'])\n Timeout(secs: 0.1)\n  @C";
    let mut rig = Rig::tree(outline);
    rig.set("other", Entity::Object(5));
    let mut host: Box<dyn Host> = Box::new(&mut rig.game);
    for _ in 0..2 {
        rig.brains.tick_all(&mut host);
        rig.brains.commit(&mut host, DT);
    }
    drop(host);
    assert_eq!(rig.events(), "hi 4 true 0.5, start C, abort C");
}

#[test]
fn worlds_and_their_parts_go_to_other_threads() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let mut brains = shared(Rig::tree("@C").brains);
    shared((brains.program(), brains.snapshot(), assets(&[]), brains.key::<f32>("x").unwrap()));
    assert_eq!(shared(brains.agents_mut()).count(), 1);
    assert_eq!(shared(brains.batches(8)).len(), 1);
}
