//! Expressions that belong to no brain.

use wiles_runtime::tooling::Formula;
use wiles_runtime::*;

use crate::rig::*;

fn with_formula(ty: Type, text: &str) -> Result<Program, Diagnostics> {
    let board = "enums: [(name: 'Mode', values: ['Idle', 'Chase'])], params: [(name: 'reach', type: Float, default: 1.5)]";
    let mut assets = assets(&[asset("keys.board", board), tree("main", "@C")]);
    assets.override_param("reach", "100");
    let params = vec![
        ParamDecl::new("x", Type::Float),
        ParamDecl::new("mode", Type::Enum("Mode".into())),
        ParamDecl::new("count", Type::Int).defaults_to("3"),
    ];
    let (file, item, field) = ("world.ron".into(), "slam".into(), "damage".into());
    assert_eq!(assets.add_formula(Formula { file, item, field, params, ty, text: text.into() }), 0);
    Program::compile(&assets, &manifest())
}

fn rig(ty: Type, text: &str) -> Rig {
    Rig::of(with_formula(ty, text).unwrap(), 1)
}

fn evaluate(rig: &mut Rig, args: &[Value], random: u64) -> Value {
    rig.brains.evaluate(0, rig.agent, args, random, &mut rig.game)
}

#[test]
fn a_formula_sees_its_arguments_and_the_projects_names() {
    let mut rig =
        rig(Type::Float, "reach + scaled(x) + n + other.n + len(upto(count)) + int(mode) / 2.0");
    let other = rig.brains.spawn("main").unwrap();
    rig.brains.set_value(other, "n", 1000).unwrap();
    rig.set("n", 10).set("x", 9.0).set("other", other);
    let args = [Value::Int(2), Value::Enum("Chase".into()), Value::Int(1)];
    assert_eq!(evaluate(&mut rig, &args, 0), Value::Float(115.5));
    rig.tick();
    assert_eq!(evaluate(&mut rig, &args, 0), Value::Float(1115.5));
    assert_eq!(evaluate(&mut rig, &[true.into(), "Nap".into()], 0), Value::Float(1113.0));
    rig.brains.despawn(rig.agent, &mut rig.game);
    assert_eq!(evaluate(&mut rig, &args, 0), Value::Float(0.0));
}

#[test]
fn a_list_is_cut_to_the_formulas_capacity_in_silence() {
    for text in ["upto(count)", "[1, 2, 3]"] {
        let mut rig = rig(Type::list(Type::Int, 2), text);
        assert_eq!(
            (evaluate(&mut rig, &[], 0).to_string(), rig.warnings()),
            ("[1, 2]".into(), String::new())
        );
    }
}

#[test]
fn evaluating_changes_nothing_and_does_not_allocate() {
    let mut rig = rig(Type::Float, "random() + x + len(filter([1, 2], i => i > n))");
    rig.tick();
    let (before, rolled) = (rig.brains.state_hash(), evaluate(&mut rig, &[], 7));
    let allocated = allocation_counter::measure(|| {
        assert_ne!(evaluate(&mut rig, &[], 8), rolled);
        assert_eq!(evaluate(&mut rig, &[], 7), rolled);
    });
    assert_eq!((rig.brains.state_hash(), allocated.count_total), (before, 0));
}

#[test]
fn a_formulas_diagnostics_point_to_its_field() {
    let place = |it: &Diagnostic| format!("{} {:?} {:?}", it.file, it.item, it.field);
    let expected = r#"world.ron Some("slam") Some("damage")"#;
    let errors = with_formula(Type::Int, "1 + raech").unwrap_err();
    let error = errors.iter().next().unwrap();
    assert_eq!((place(error), error.span_in_field.clone()), (expected.into(), Some(4..9)));
    let errors = with_formula(Type::Enum("Mood".into()), "1").unwrap_err();
    assert_eq!(errors.iter().map(place).collect::<Vec<_>>(), [expected]);

    let mut rig = rig(Type::Int, "1 / n");
    evaluate(&mut rig, &[], 0);
    let warning = &rig.brains.warnings()[0];
    assert_eq!((place(warning), warning.expression.as_deref()), (expected.into(), Some("1 / n")));
}
