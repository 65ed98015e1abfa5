//! What the sandbox's own assets may use.

use std::collections::BTreeSet;

use wiles_project::{Documents, HOST_FILE, Project};
use wiles_runtime::tooling::asset_name;
use wiles_runtime::{
    ActionDecl, Direction, EnumDecl, FunctionDecl, KeyDecl, Manifest, ParamDecl, Type,
};

use crate::files::Kind;

pub const KINDS: &str = "Kinds";
pub const TEAMS: &str = "Teams";
/// The kind of a marker or an area that has none, and of the world.
pub const PLACE: &str = "Place";
/// The team of a kind that has none.
pub const NEUTRAL: &str = "Neutral";
/// The keys that the sandbox writes, and that a kind therefore cannot give.
pub const KEPT_KEYS: [&str; 7] =
    ["pos", "facing", "velocity", "kind", "side", "owner", "is_played"];
pub const USUAL_SIZE: f32 = 0.4;
/// Those that change a value in others.
pub(crate) const HITS: [&str; 3] = ["Hit", "Strike", "Launch"];
/// What `threat` gives for a safe place.
pub(crate) const NO_THREAT_SECS: f32 = 99.0;
/// The action that stands for a decorator's child.
pub(crate) const RUN_CHILD: &str = "RunChild";
pub(crate) const MOST_LISTED: u32 = 1024;

/// [`NEUTRAL`] first. A team's number is its place here.
pub(crate) fn teams(documents: &Documents) -> Vec<String> {
    let named = documents.all::<Kind>().map(|(_, kind)| kind.team.trim());
    let named: BTreeSet<&str> = named.filter(|it| !it.is_empty() && *it != NEUTRAL).collect();
    [NEUTRAL].into_iter().chain(named).map(str::to_owned).collect()
}

pub(crate) fn manifest(project: &Project) -> Manifest {
    let named = project.all::<Kind>().map(|(path, _)| asset_name(path));
    let named: BTreeSet<&str> = named.filter(|&name| name != PLACE).collect();
    let enumeration = |name: &str, values: Vec<String>, about: &str| {
        let mut decl = EnumDecl::new(name, &[]).describe(about);
        decl.values = values;
        decl
    };
    let kinds = [PLACE].into_iter().chain(named).map(str::to_owned).collect();
    let whom = ["Enemies", "Allies", "Everybody"].map(str::to_owned).into();
    let mut manifest = Manifest::new()
        .enumeration(enumeration(KINDS, kinds, "A kind of the sandbox."))
        .enumeration(enumeration(TEAMS, teams(project), "A team of the sandbox."))
        .enumeration(enumeration("Whom", whom, "Whom a hit reaches."));
    // Stand-ins take the game's enums as arguments, and send its events to the brains.
    let game = project.manifest();
    let boards = || project.boards_for(HOST_FILE);
    manifest.enums.extend(game.enums.iter().chain(boards().flat_map(|it| &it.enums)).cloned());
    manifest.events.extend(game.events.iter().chain(boards().flat_map(|it| &it.events)).cloned());
    manifest.keys.extend(keys());
    manifest.actions.extend(moves().into_iter().chain(hits()).chain(others()));
    let about = "In the stand-in of a decorator: runs its child, and ends as that does.";
    manifest.actions.push(action(RUN_CHILD, "Run the child", about, Vec::new()).memory(1));
    manifest.conditions.extend(conditions());
    manifest.functions.extend(functions());
    manifest
}

fn keys() -> [KeyDecl; 11] {
    let key = |name, ty, about| KeyDecl::new(name, ty).describe(about);
    let number = |name, default: f32, unit, about| {
        key(name, Type::Float, about).defaults_to(&default.to_string()).unit(unit)
    };
    [
        key("pos", Type::Vec2, "Where it is. Setting it moves the body there at once.").unit("m"),
        key("facing", Type::Vec2, "Where it looks, as a unit vector. It can be set."),
        key("velocity", Type::Vec2, "How it moved in the last tick.").unit("m/s"),
        key("kind", Type::Enum(KINDS.into()), "Its kind."),
        key("side", Type::Enum(TEAMS.into()), "Its team."),
        key("owner", Type::Entity, "Who spawned it."),
        key("is_played", Type::Bool, "A person has the keys."),
        number("speed", 3.0, "m/s", "How fast it walks."),
        number("size", USUAL_SIZE, "m", "The radius of its body."),
        number("sight", 15.0, "m", "How far it sees."),
        number("fov_deg", 360.0, "°", "How widely it sees."),
    ]
}

fn given(name: &str, ty: Type, about: &str) -> ParamDecl {
    ParamDecl::new(name, ty).describe(about)
}

fn number(name: &str, default: &str, unit: &str, about: &str) -> ParamDecl {
    given(name, Type::Float, about).defaults_to(default).unit(unit)
}

fn action(name: &str, caption: &str, about: &str, params: Vec<ParamDecl>) -> ActionDecl {
    params
        .into_iter()
        .fold(ActionDecl::new(name).caption(caption).describe(about), ActionDecl::param)
}

fn moves() -> [ActionDecl; 7] {
    let pace = || number("pace", "1.0", "×", "Multiplies its speed.").live();
    let point = |name, about| given(name, Type::Vec2, about);
    [
        action(
            "MoveTo",
            "Move to {to}",
            "Finds a way to a point. Fails if there is none.",
            vec![
                point("to", "Read once, at the start."),
                number("within", "0.1", "m", "How near is near enough."),
                pace(),
            ],
        ),
        action(
            "Follow",
            "Go up to {target}",
            "Succeeds once beside it, wherever it goes. Fails if it is gone.",
            vec![
                given("target", Type::Entity, "").live(),
                number("within", "0.2", "m", "The gap between the two bodies."),
                pace(),
            ],
        ),
        action(
            "Flee",
            "Flee from {from}",
            "Runs, round walls, until it is far enough away.",
            vec![
                point("from", "").live(),
                number("distance", "8.0", "m", "How far is far enough."),
                pace(),
            ],
        ),
        action(
            "Steer",
            "Steer {direction}",
            "Walks in a direction until it is aborted. A vector shorter than 1 is slower.",
            vec![point("direction", "").live(), pace()],
        ),
        action(
            "Dash",
            "Dash {direction}",
            "Goes straight and fast, and through other bodies.",
            vec![
                point("direction", "").defaults_to("me.facing"),
                number("distance", "3.0", "m", ""),
                number("secs", "0.25", "s", ""),
            ],
        )
        .memory(1),
        action("Face", "Face {point}", "Turns on the spot.", vec![point("point", "").live()]),
        action(
            "Push",
            "Push {target}",
            "Knocks a body back.",
            vec![given("target", Type::Entity, ""), point("by", "How far, and which way.")],
        )
        .instant(),
    ]
    .map(|it| it.category("Moving"))
}

fn hits() -> [ActionDecl; 3] {
    let result = || {
        vec![
            given("value", Type::Float, "The key to change in each body that it reaches.")
                .direction(Direction::InOut),
            number("by", "-10.0", "", "What to add to that key."),
            given("whom", Type::Enum("Whom".into()), "Never itself.").defaults_to("Whom.Enemies"),
            number("push", "0.0", "m", "How far it knocks them back."),
        ]
    };
    let towards =
        || given("towards", Type::Vec2, "A point to aim at.").defaults_to("me.pos + me.facing");
    let area = || {
        vec![
            given("at", Type::Vec2, "The centre of a circle, or where a cone or a lane starts.")
                .defaults_to("me.pos"),
            number("reach", "2.0", "m", "Its radius or its length."),
            number("arc_deg", "360.0", "°", "Below 360 it is a cone."),
            number("width", "0.0", "m", "Above 0 it is a straight lane."),
            towards(),
        ]
    };
    let wind_up = vec![number("secs", "0.8", "s", "How long the area is shown first.")];
    let flight = vec![
        towards(),
        number("flight_speed", "10.0", "m/s", ""),
        number("reach", "15.0", "m", "How far it flies."),
        number("radius", "0.15", "m", ""),
    ];
    [
        action(
            "Hit",
            "Hit for {by}",
            "Changes a value in everybody in an area, at once. Walls shield them.",
            [result(), area()].concat(),
        )
        .instant(),
        action(
            "Strike",
            "Wind up {secs} s, hit for {by}",
            "Shows the area filling up, and then hits it. Others can sense it with `threat`.",
            [wind_up, result(), area()].concat(),
        )
        .memory(1),
        action(
            "Launch",
            "Launch for {by}",
            "Fires a projectile, which hits the first body or wall in its way.",
            [result(), flight].concat(),
        )
        .instant(),
    ]
    .map(|it| it.category("Hitting"))
}

fn others() -> [ActionDecl; 4] {
    let here = || given("at", Type::Vec2, "").defaults_to("me.pos");
    [
        action(
            "Spawn",
            "Spawn {of}",
            "Adds a body at the end of the tick, at the nearest free place.",
            vec![
                given("of", Type::Enum(KINDS.into()), "Its kind."),
                here(),
                given("count", Type::Int, "").defaults_to("1"),
            ],
        ),
        action(
            "Remove",
            "Remove {target}",
            "Takes a body away at the end of the tick.",
            vec![given("target", Type::Entity, "Write `me` for itself.")],
        ),
        action(
            "Say",
            "Say {text}",
            "Shows a line above it, and puts it in the log.",
            vec![given("text", Type::Text, "")],
        ),
        action(
            "Show",
            "Show a ring",
            "A ring that spreads and fades. It changes nothing.",
            vec![here(), number("radius", "1.0", "m", "")],
        ),
    ]
    .map(|it| it.instant().category("The world"))
}

fn question(name: &str, about: &str, params: Vec<ParamDecl>) -> FunctionDecl {
    params.into_iter().fold(FunctionDecl::new(name).describe(about), FunctionDecl::param)
}

fn entity(name: &str) -> ParamDecl {
    ParamDecl::new(name, Type::Entity)
}

fn point(name: &str) -> ParamDecl {
    ParamDecl::new(name, Type::Vec2)
}

fn text(name: &str) -> ParamDecl {
    ParamDecl::new(name, Type::Text)
}

fn conditions() -> [FunctionDecl; 7] {
    let radius = ParamDecl::new("radius", Type::Float);
    [
        question(
            "can_see",
            "It is within `sight` and `fov_deg`, with nothing between.",
            vec![entity("other")],
        ),
        question(
            "can_hear",
            "A sound that it makes, which carries this far in the open, gets here. Each wall halves that.",
            vec![entity("other"), radius],
        ),
        question(
            "is_clear",
            "A body can walk straight from one point to the other.",
            vec![point("from"), point("to")],
        ),
        question(
            "is_inside",
            "The point is within an area, or within a body.",
            vec![entity("place"), point("point")],
        ),
        question(
            "is_dark",
            "The point is in a dark room, and no light reaches it.",
            vec![point("point")],
        ),
        question(
            "is_doing",
            "Its brain is running this action of the game.",
            vec![entity("other"), text("action")],
        ),
        question("is_pressed", "A person plays this body, and holds this key.", vec![text("key")]),
    ]
}

fn functions() -> [FunctionDecl; 19] {
    let kind = || ParamDecl::new("kind", Type::Enum(KINDS.into()));
    let team = || ParamDecl::new("team_name", Type::Enum(TEAMS.into()));
    let list = |name, about, params| {
        question(name, about, params).returns(Type::list(Type::Entity, MOST_LISTED))
    };
    let of = |ty, name, about, params| question(name, about, params).returns(ty);
    [
        list("of_kind", "The others of a kind, nearest first.", vec![kind()]),
        list("of_team", "The others of a team, nearest first.", vec![team()]),
        list("allies", "The others of its team, nearest first.", vec![]),
        list("enemies", "Those of every other team, nearest first.", vec![]),
        list(
            "nearby",
            "The others within a distance, nearest first.",
            vec![ParamDecl::new("radius", Type::Float)],
        ),
        of(Type::Entity, "nearest", "The nearest other of a kind, or `none`.", vec![kind()]),
        of(Type::Entity, "nearest_enemy", "The nearest of any other team, or `none`.", vec![]),
        of(
            Type::Entity,
            "named",
            "The marker, area or body of this name, or `none`.",
            vec![text("name")],
        ),
        of(Type::Int, "number_of", "How many there are of a kind, itself included.", vec![kind()]),
        of(
            Type::Float,
            "gap",
            "The distance between the two bodies: 0 if they touch, and huge if it is gone.",
            vec![entity("other")],
        )
        .unit("m"),
        of(
            Type::Float,
            "path_length",
            "How far it would walk to a point; huge if there is no way.",
            vec![point("to")],
        )
        .unit("m"),
        of(
            Type::list(Type::Vec2, MOST_LISTED),
            "route",
            "The points of the map's route of this name.",
            vec![text("name")],
        ),
        of(
            Type::Vec2,
            "free_point",
            "The nearest point to this one at which a body fits.",
            vec![point("near")],
        ),
        of(
            Type::Vec2,
            "random_point",
            "A free point in an area or at a body, or with `none` anywhere.",
            vec![entity("place").defaults_to("none")],
        ),
        of(
            Type::Float,
            "threat",
            "The time until a Strike or a projectile would hit it at this point, or 99.",
            vec![point("point")],
        )
        .unit("s"),
        of(Type::Vec2, "way_out", "The nearest point that nothing threatens.", vec![]),
        of(Type::Vec2, "aim", "Where the player's pointer is.", vec![]),
        of(Type::Float, "time", "The time since the run began.", vec![]).unit("s"),
        of(
            Type::Float,
            "dt",
            "The length of a tick, for a change in each second: `2 * dt`.",
            vec![],
        )
        .unit("s"),
    ]
}
