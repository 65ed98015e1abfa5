use wiles_runtime::{Entity, FunctionDecl, KeyDecl, ParamDecl, Program, Type, Value};

use crate::rig::*;

fn files(expression: &str) -> [File; 2] {
    let board = "enums: [(name: 'Mode', values: ['Idle', 'Chase'])], params: [(name: 'reach', type: Float, default: 1.5)],
        keys: [(name: 'mode', type: Enum('Mode'), default: 'Chase'), (name: 'вид', type: Int, default: 2), (name: 'odd name', type: Int, default: 9)]";
    [asset("keys.board", board), tree("main", &format!("Log(text: '=', values: ['{expression}'])"))]
}

fn evaluate(expression: &str) -> (String, String) {
    let mut rig = Rig::new(&files(expression));
    rig.set("n", 7).set("x", 0.5).set("nums", [3, 1, 2].map(Value::Int).to_vec()).set("line", "hi");
    rig.set("doors", [4, 9].map(|door| Value::from(Entity::Object(door))).to_vec());
    (rig.tick()[2..].to_owned(), rig.warnings())
}

#[test]
fn expressions_have_these_values() {
    let cases = [
        ("1 + 2 * 3 - 4", "3"),
        ("10 - n - 1", "2"),
        ("n / 2", "3"),
        ("n / 2.0", "3.5"),
        ("-n % 4", "-3"),
        ("n * x + reach", "5"),
        ("2147483647 + n", "2147483647"),
        ("-2147483648 / (n - 8)", "2147483647"),
        ("abs(-2147483648 - n)", "2147483647"),
        ("x / 0", "inf"),
        ("y / y == y / y", "false"),
        ("1e2 + 2.5e-1", "100.25"),
        ("n > 6 && !flag || 1 / (n - 7) > 0", "true"),
        ("flag ? 1 : n != 7 ? 2 : x", "0.5"),
        ("min(n, 3, 5) + max(x, 1) + clamp(n, 0, 2)", "6"),
        ("floor(-x) + ceil(x) + round(2.5) + int(1.9) + int(true)", "5"),
        ("distance(vec2(3, x * 8), vec2(0, 0))", "5"),
        ("dot(vec3(1, 2, 3), vec3(n, 0, 1))", "10"),
        ("(2 * -vec2(n, 1) / 4).x", "-3.5"),
        ("normalize(vec2(0, n)) + normalize(vec2(y, y))", "(0, 1)"),
        ("sqrt(length(vec3(0, 0, 16)))", "4"),
        ("len(nums) * 10 + nums[1]", "31"),
        ("contains(nums, 2) && !contains(nums, n)", "true"),
        ("sum(nums) + min(nums) * 10 + max(nums, i => i * 100)", "316"),
        ("count(nums, a => any(nums, b => b > a))", "2"),
        ("all(team.posts, p => false) && !any(team.posts, p => true)", "true"),
        ("max(doors, door => door.risk)", "0.9"),
        ("other.risk", "0"),
        ("flag ? nums : [8]", "[8]"),
        ("scaled(3) + scaled(by: 10, x: 1)", "16"),
        ("Safe && Safe()", "true"),
        ("mode == Chase && Idle < mode && mode != Mode.Idle", "true"),
        ("mode", "Chase"),
        ("line == ~hi~ ? ~it\\\\~s~ : ~~", "it's"),
        ("line + ~ ~ + to_text(n) + to_text(x)", "hi 70.5"),
        ("line + ~~ == line && ~h~ + ~i~ == line", "true"),
        ("~h~ < line && line <= ~hi~ && !(line > ~i~) && ~Z~ < ~a~", "true"),
        ("float(~2.50~) * 2", "5"),
        ("float(line) == float(line)", "false"),
        ("other == none && exists(me) && !exists(other) && me.n == 7", "true"),
        ("pow(2, n) + pow(x * 8, 0.5) + exp(y) + ln(1 + y)", "131"),
        ("round(1000 * exp(1)) + round(1000 * ln(n + 3))", "5021"),
        ("sign(-n) / 2 + sign(n) + sign(0)", "1"),
        ("vec3(sign(-x), sign(-y), sign(x))", "(-1, 0, 1)"),
        ("lerp(1, n, x) + lerp(0, 10, 2)", "24"),
        ("lerp(1e9, 0.1, x * 2)", "0.1"),
        ("lerp(vec2(0, 2), vec2(n, 4), x)", "(3.5, 3)"),
        ("lerp(vec3(0, 2, 4), vec3(2, 2, 0), 0.25)", "(0.5, 2, 3)"),
        (
            "vec3(round(100 * sin(radians(30))), round(100 * cos(x)), round(100 * tan(x)))",
            "(50, 88, 55)",
        ),
        ("vec3(round(degrees(asin(x))), round(degrees(acos(x))), acos(1.0001))", "(30, 60, 0)"),
        ("degrees(atan2(-x, y)) + degrees(angle(vec2(n, n)))", "-45"),
        ("vec2(angle(-vec2(y, y)), angle_between(vec2(y, y), -vec2(1, 1)))", "(0, 0)"),
        ("degrees(angle_between(vec2(n, 0), vec2(0, -1)))", "90"),
        ("degrees(angle_between(vec3(0, 0, n), vec3(0, 0, -1)))", "180"),
        ("direction(y) + 2 * direction(0)", "(3, 0)"),
        ("distance(rotate(vec2(n, 1), radians(90)), vec2(-1, 7)) < 1e-5", "true"),
        ("cross(vec2(n, 1), vec2(2, 3))", "19"),
        ("cross(vec3(1, 2, 3), vec3(4, 5, n))", "(-1, 5, -3)"),
        ("filter(nums, i => i > 1)", "[3, 2]"),
        ("map(doors, door => door.risk)", "[0.4, 0.9]"),
        ("map(filter(map(upto(n), i => i * i), i => i % 2 == 1), i => vec2(i, 0))[3]", "(49, 0)"),
        ("filter(upto(6), a => len(filter(upto(a), b => a % b == 0)) == 2)", "[2, 3, 5]"),
        ("sum(upto(3), i => vec2(i, 1))", "(6, 3)"),
        ("min_by(doors, door => -door.risk)", "object 9"),
        ("max_by(upto(n), i => i % 3) * 10 + min_by(upto(n), i => i % 3)", "23"),
        (
            "min_by(nums, i => i == 3 ? y / y : i) * 10 + max_by(nums, i => i == 1 ? y / y : i)",
            "13",
        ),
        ("max_by(doors, door => y / y) == none && min_by(team.posts, p => 1) == none", "true"),
        ("first(nums) * 10 + first(upto(0))", "30"),
        ("flag ? nums : upto(2)", "[1, 2]"),
        ("contains(upto(n), len(upto(7))) && !contains(upto(2), 3)", "true"),
        ("upto(n)[len(upto(2))]", "3"),
        ("вид + `odd name`", "11"),
    ];
    for (expression, value) in cases {
        assert_eq!(evaluate(expression), (value.to_owned(), String::new()), "{expression}");
    }
}

#[test]
fn a_text_that_doubles_for_ever_stops_at_its_limit() {
    let doubling =
        "Sequence\n Set(key: 'line', value: 'line + line')\n Log(text: '=', values: ['line'])";
    let mut rig = Rig::new(&[tree("main", doubling)]);
    rig.set("line", "€");
    let lines: Vec<String> = (0..40).map(|_| rig.tick()).collect();
    assert_eq!(lines[39].matches('€').count(), 4096 / 3);
}

#[test]
fn what_has_no_value_gives_the_default_with_a_warning() {
    for (expression, warning) in [
        ("n / (n - 7)", "divided by zero"),
        ("1 % 0", "divided by zero"),
        ("nums[3]", "outside its list"),
        ("nums[-1]", "outside its list"),
        ("me.risk", "does not match"),
        ("len(upto(-1))", "does not match"),
        ("len(upto(1025)) - 1024", "more than its capacity of 1024 items"),
        ("count(upto(1000), a => any(upto(1000), b => a > 100))", "stopped after 100000 steps"),
    ] {
        let (value, warnings) = evaluate(expression);
        assert!(value == "0" && warnings.contains(warning), "{expression}: {value}, {warnings}");
    }
}

#[test]
fn mistakes_are_named_with_a_remedy() {
    let too_deep = format!("{}1{}", "(".repeat(65), ")".repeat(65));
    let too_long = format!("n{}", "+n".repeat(100_000));
    let cases = [
        ("flga", "`flga` is not known here. Did you mean `flag`?"),
        ("count", "Did you mean `team.count`?"),
        ("line == hello", "Put text in single quotes"),
        ("Mode.Chace", "Did you mean `Chase`?"),
        ("distanse(1, 2)", "Did you mean `distance`?"),
        ("other.rsk", "Did you mean `risk`?"),
        ("n = 1", "Compare with `==`"),
        ("flag and flag", "Write `&&`"),
        ("n && flag", "of type int, but bool is needed"),
        ("nums[x]", "use `round(…)` or `int(…)`"),
        ("flag + 1", "no such arithmetic between bool and int"),
        ("clamp(1)", "Write clamp(x, low, high)."),
        ("angle(vec3(1, 2, 3))", "Write angle(vec2)."),
        ("lerp(vec2(1, 2), 3, x)", "of type int, but vec2 is needed"),
        ("filter(nums)", "Write filter(list, item => …)."),
        ("filter(nums, i => i)", "of type int, but bool is needed"),
        ("min_by(nums, i => line)", "of type text, but float is needed"),
        ("map(nums, i => nums)", "of type list of int, but int is needed"),
        ("age(1)", "Write age(key)."),
        ("scaled()", "needs its argument `x`"),
        ("2s", "`2s` is not a usable number"),
        ("(1 +", "the expression ends where a value should be"),
        ("~open", "Check that each quote is closed"),
        ("3000000000", "does not fit an int"),
        (&too_deep, "nests more than 64 deep"),
        (&too_long, "chains more than 256"),
    ];
    for (expression, expected) in cases {
        let errors =
            Program::compile(&assets(&files(expression)), &manifest()).unwrap_err().to_string();
        assert!(errors.contains(expected), "{expected}: {errors}");
    }
    assert_eq!(evaluate(&too_deep[1..too_deep.len() - 1]).0, "1");
}

proptest::proptest! {
    #![proptest_config(crate::laws::seeded(400))]

    #[test]
    fn any_run_of_tokens_is_refused_or_evaluates(tokens in proptest::collection::vec(proptest::sample::select(
        "n x nums doors me other mode 0 2.5 ~ ` é ( ) ( ) [ ] , . => ? : + / % ! == < && sum( min( age( len( vec2( scaled( upto( filter( map( min_by( first( lerp( i risk team.posts".split(' ').collect::<Vec<_>>()
    ), 1..9)) {
        match Program::compile(&assets(&files(&tokens.join(" "))), &manifest()) {
            Ok(program) => assert!(Rig::of(program, 0).tick().starts_with('=')),
            Err(errors) => assert!(errors.iter().all(|error| error.line > 0 && !error.remedy.is_empty())),
        }
    }
}

#[test]
fn lists_within_lists_cost_no_more_than_their_length() {
    let nested = format!("{}true{}", "[false && ".repeat(60), "][0]".repeat(60));
    assert_eq!(evaluate(&nested).0, "false");
}

#[test]
fn the_projects_own_names_keep_their_meaning_beside_built_in_ones() {
    let manifest = manifest().key(KeyDecl::new("angle", Type::Float).defaults_to("2")).function(
        FunctionDecl::new("pow")
            .param(ParamDecl::new("x", Type::Float))
            .param(ParamDecl::new("by", Type::Float))
            .returns(Type::Float),
    );
    let params = "params: [(name: 'first', type: Int, default: 5)],";
    let main = tree_with(
        "main",
        params,
        "Log(text: '=', values: ['pow(angle, first)', 'first(upto(first))'])",
    );
    let program = Program::compile(&assets(&[main]), &manifest).unwrap();
    assert_eq!(Rig::of(program, 0).tick(), "= 10 1");
}

#[test]
fn maths_on_constants_is_a_constant() {
    let keys = "keys: [(name: 'v', type: Vec2, default: 'lerp(direction(0), rotate(vec2(pow(2, 3), sin(0)), 0), 1.0)')],";
    assert_eq!(Rig::new(&[tree_with("main", keys, "@C")]).get("v"), "(8, 0)");
}

#[test]
fn a_written_list_takes_the_widest_type_of_its_items() {
    assert_eq!(evaluate("[1, 2.5, 3][0] / 2").0, "0.5");
    assert_eq!(evaluate("[1, 3][0] / 2").0, "0");
}
