//! `wiles chat`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use wiles_runtime::tooling::suggest;
use wiles_runtime::{Diagnostic, Diagnostics};
use wiles_speech::tooling::World;
use wiles_speech::{Cue, Dialogue, Emotion, Line, Persona, Script, Settings, Utterance};

use super::report::{aside, plain};
use super::speech::{
    Loudspeaker, Warnings, check_phrase_set, find_persona, open_script, parse_emotion,
};
use super::{Failure, Outcome};

const USUAL_SPEAKERS: u64 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// How many lines to print
    #[arg(long, value_name = "N", default_value_t = 6)]
    lines: u64,
    /// An OpenAI-compatible endpoint, ending in /v1. The key comes from OPENAI_API_KEY
    #[arg(long, value_name = "BASE")]
    url: Option<String>,
    /// The model's name at that endpoint
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Who takes part, in turn; give it once for each [default: three, chosen by the seed]
    #[arg(long, value_name = "NAME")]
    persona: Vec<String>,
    /// The world prompt [default: that of the project's first scenario]
    #[arg(long, value_name = "NAME")]
    world: Option<String>,
    /// What to talk about, or #name for a set of phrases
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    topic: String,
    /// How the lines are delivered
    #[arg(long, value_name = "NAME", default_value = "neutral", value_parser = parse_emotion)]
    emotion: Emotion,
    /// Chooses the speakers and the authored lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Say each line aloud too
    #[arg(long)]
    speak: bool,
    /// Print each exact prompt to standard error
    #[arg(long)]
    prompts: bool,
    /// Print a line of JSON for each
    #[arg(long)]
    json: bool,
    /// The project [default: this folder, ./assets, or the built-in examples]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

#[derive(Serialize)]
struct Printed<'a> {
    speaker: &'a str,
    text: &'a str,
    source: &'a str,
    persona: &'a str,
}

pub fn run(args: Args) -> Outcome {
    let mut settings = Settings::of_user()?;
    settings.chat.url = args.url.clone().unwrap_or(settings.chat.url);
    settings.chat.model = args.model.clone().unwrap_or(settings.chat.model);
    if let Some(wrong) = settings.check("").err().and_then(|all| all.into_iter().next()) {
        let message = wrong.message.replace("`chat.url`", "the endpoint");
        return Err(Failure::Usage(format!("{message}. {}", wrong.remedy)));
    }
    let (script, scenario) = open_script(args.project.as_deref())?;
    let world = args.world.as_ref().map_or(Ok(&scenario), |name| known_world(&script, name))?;
    let speakers = speakers(&script, &args)?;
    let mut cue = Cue::chat(&args.topic);
    cue.emotion = args.emotion;
    check_phrase_set(&script, &cue)?;

    let (mut dialogue, mut warnings) = (Dialogue::new(&settings.chat), Warnings::default());
    if !dialogue.is_set_up() {
        aside("note: these lines are authored. Give --url for a model's.");
    }
    let mut loudspeaker = args.speak.then(|| Loudspeaker::new(&settings));
    let mut history: Vec<Line> = Vec::new();
    for (index, &(name, persona)) in (0..args.lines).zip(speakers.iter().cycle()) {
        let prompt = script.prompt(world, Some(persona), &cue, &history);
        if args.prompts {
            aside(format!("{prompt}\n"));
        }
        let delay = dialogue.delay(Instant::now());
        if !delay.is_zero() {
            aside(format!("note: waiting {delay:.0?} for `requests_per_minute`."));
            std::thread::sleep(delay);
        }
        // Each speaker has small talk of its own, but a set is shared.
        let turn = if cue.phrase_set().is_some() { index } else { index / speakers.len() as u64 };
        let authored = script.line(Some(persona), &cue, args.seed.wrapping_add(turn));
        let authored = if authored.is_empty() { "…".into() } else { authored };
        dialogue.ask(prompt, authored, Instant::now());
        let Some(reply) = dialogue.wait() else { break };
        reply.problem.iter().for_each(|it| warnings.warn(it, "Using authored lines."));

        let (speaker, text, source) = (&*persona.name, &*reply.text, reply.origin.name());
        let line = match args.json {
            true => serde_json::to_string(&Printed { speaker, text, source, persona: name }),
            false => Ok(format!("{}: {text}", plain(speaker))),
        };
        writeln!(io::stdout(), "{}", line.map_err(io::Error::other)?)?;
        if let Some(loudspeaker) = &mut loudspeaker {
            let utterance = Utterance::new(text).by(name, Some(persona)).feeling(cue.emotion);
            warnings.warn_of_voice(&loudspeaker.say(&utterance));
        }
        history.push(Line::new(speaker, text));
        history.drain(..history.len().saturating_sub(World::MOST_HISTORY));
    }
    Ok(())
}

fn refusal(message: String, remedy: String) -> Diagnostics {
    Diagnostic::error("", message, remedy).into()
}

fn known_world<'a>(script: &Script, name: &'a String) -> Result<&'a String, Diagnostics> {
    let known = || script.worlds().map(|(name, _)| name);
    known().any(|it| it == name).then_some(name).ok_or_else(|| {
        let remedy = suggest(name, known(), "Add a `.world.ron` file to personas/.");
        refusal(format!("the project has no world prompt `{name}`"), remedy)
    })
}

fn speakers<'a>(
    script: &'a Script,
    args: &Args,
) -> Result<Vec<(&'a str, &'a Persona)>, Diagnostics> {
    let count = script.personas().count() as u64;
    if !args.persona.is_empty() {
        args.persona.iter().map(|name| find_persona(script, name)).collect()
    } else if count == 0 {
        let remedy = "Add a `.persona.ron` file to personas/.";
        Err(refusal("the project has no personas".into(), remedy.into()))
    } else {
        let first = args.seed % count * USUAL_SPEAKERS;
        Ok(script
            .personas()
            .cycle()
            .skip(first as usize)
            .take(USUAL_SPEAKERS.min(count) as usize)
            .collect())
    }
}
