//! `wiles level`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};
use wiles_runtime::tooling::asset_name;
use wiles_runtime::{Diagnostic, Diagnostics};
use wiles_sim::generator::{BLUEPRINT, Blueprint, Facility, IVec2};
use wiles_sim::{Level, Map};

use super::{Failure, Outcome, count};
use crate::facility::plan;
use crate::theme::WorldColors;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Generate a facility level
    Generate(Generate),
}

#[derive(clap::Args)]
pub struct Generate {
    /// The same seed and parameters give the same level
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Search from the seed for a level of this difficulty, 0 to 1
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    difficulty: Option<f32>,
    /// Print the level as JSON
    #[arg(long)]
    json: bool,
    /// Write a picture of the level with its threat map
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Write it as a *.level.ron file; never overwrites
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    parameters: Parameters,
}

/// A flag for each of the generator's parameters.
struct Parameters(Blueprint);

impl clap::Args for Parameters {
    fn augment_args(command: Command) -> Command {
        command.args(BLUEPRINT.iter().map(|figure| {
            let default = format!("{} {}", figure.default, figure.unit);
            Arg::new(figure.name)
                .long(figure.name.replace('_', "-"))
                .value_name("N")
                .allow_negative_numbers(true)
                .value_parser(clap::value_parser!(f32))
                .help(format!("{} [default: {}]", figure.description, default.trim_end()))
                .help_heading(figure.category)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Parameters {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut parameters = Self(Blueprint::default());
        parameters.update_from_arg_matches(matches).map(|()| parameters)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for figure in BLUEPRINT {
            if let Some((slot, value)) =
                self.0.by_name(figure.name).zip(matches.get_one(figure.name))
            {
                *slot = *value;
            }
        }
        Ok(())
    }
}

pub fn run(Args::Generate(args): Args) -> Outcome {
    if args.out.as_ref().is_some_and(|path| !path.to_string_lossy().ends_with(Level::SUFFIX)) {
        return Err(Failure::Usage(format!("the file for --out must end in {}", Level::SUFFIX)));
    }
    let blueprint = args.parameters.0;
    let facility = match args.difficulty {
        Some(difficulty) => blueprint.find(args.seed, difficulty),
        None => blueprint.generate(args.seed),
    };
    let facility = facility.map_err(|why| Diagnostics::from(why.in_file("")))?;
    if let Some(path) = &args.out {
        write_level(path, &facility)?;
    }
    if let Some(path) = &args.png {
        write_png(path, &facility).map_err(|error| cannot_write(path, &error))?;
    }
    let text = if args.json { to_json(&facility).to_string() } else { to_text(&facility) };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostics {
    let message = format!("the file cannot be written: {error}");
    Diagnostic::error(&path.to_string_lossy(), message, "Choose another path.").into()
}

fn write_level(path: &Path, facility: &Facility) -> Result<(), Diagnostics> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let level = facility.to_level(format!("{}_floor", asset_name(&name)).as_str().into());
    Map::build(&path.to_string_lossy(), &level)?;
    let mut project = wiles_project::Project::in_memory([("", ""); 0], crate::examples::setup());
    let inside = format!("levels/new{}", Level::SUFFIX);
    project.create(&inside, level)?;
    let text = project.text(&inside).unwrap_or_default();
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| cannot_write(path, &error))
}

fn write_png(path: &Path, facility: &Facility) -> io::Result<()> {
    let picture = plan::picture(facility, WorldColors::in_theme(egui::Theme::Dark), true);
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, picture.width() as u32, picture.height() as u32);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> = picture.pixels.iter().flat_map(|pixel| pixel.to_array()).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    std::fs::write(path, bytes)
}

fn to_json(facility: &Facility) -> Value {
    let size = facility.tiles.area().size();
    let patrols =
        facility.patrols.iter().map(|it| json!({"channel": it.channel, "route": it.route}));
    let cameras = facility.cameras.iter().map(|it| {
        let whole = |number: f32| number as i32;
        json!({
            "at": it.at,
            "fov": whole(it.lens.fov_deg),
            "range": whole(it.lens.range),
            "facing": whole(it.facing_deg),
            "sweep": whole(it.lens.sweep_deg),
        })
    });
    let rooms = facility.rooms.iter().map(|room| json!({"at": room.min, "size": room.size()}));
    json!({
        "seed": facility.seed,
        "width": size.x,
        "height": size.y,
        "tiles": facility.tiles.rows(),
        "rooms": Value::from_iter(rooms),
        "spawn": facility.spawn,
        "exit": facility.exit,
        "patrols": Value::from_iter(patrols),
        "posts": Value::from_iter(facility.posts.iter().map(|it| json!(it.at))),
        "cameras": Value::from_iter(cameras),
        "hiding_spots": Value::from_iter(facility.hiding_spots.iter().map(|it| json!(it.at))),
        // Rounded again, or widening it would print a tail of noise.
        "difficulty": (f64::from(facility.difficulty) * 1000.0).round() / 1000.0,
    })
}

fn to_text(facility: &Facility) -> String {
    let mut rows = facility.tiles.rows();
    let mut mark = |tile: IVec2, letter: &str| {
        rows[tile.y as usize].replace_range(tile.x as usize..=tile.x as usize, letter);
    };
    facility.patrols.iter().for_each(|it| mark(it.route[0], &format!("{:?}", it.channel)));
    facility.posts.iter().for_each(|it| mark(it.at, "P"));
    facility.cameras.iter().for_each(|it| mark(it.at, "C"));
    facility.hiding_spots.iter().for_each(|it| mark(it.at, "H"));
    mark(facility.spawn, "S");
    mark(facility.exit, "X");
    let counts = [
        (facility.rooms.len(), "room"),
        (facility.corridors.len(), "corridor"),
        (facility.patrols.len(), "patrol"),
        (facility.posts.len(), "post"),
        (facility.cameras.len(), "camera"),
        (facility.hiding_spots.len(), "hiding spot"),
    ];
    format!(
        "{}\nS spawn, X exit, A and B patrols, P post, C camera, H hiding spot, o obstacle\n\
         seed {}: difficulty {:.2}; {}",
        rows.join("\n"),
        facility.seed,
        facility.difficulty,
        counts.map(|(number, noun)| count(number, noun)).join(", ")
    )
}
