//! Tuning a project's numbers.

use wiles_project::{Documents, Project};
use wiles_runtime::tooling::{Asset, suggest};
use wiles_runtime::{Diagnostic, Diagnostics};
use wiles_sim::Scenario;
use wiles_sim::experiment::{self, Batch, Effort, Knob, Plan, Progress, Stop, Target, Tuned};

use crate::examples;
use crate::recording::Sources;

/// Every number that can be tuned for the scenario at this path.
pub fn knobs(documents: &Documents, scenario: &str) -> Vec<Knob> {
    let figures = documents.get(scenario).map(|it| Knob::of_scenario(scenario, it));
    let mut knobs = Knob::of_assets(&documents.all::<Asset>().collect::<Vec<_>>());
    knobs.extend(figures.into_iter().flatten());
    knobs
}

/// The asset's name may be left out if only one knob has the rest. The error says what to do.
pub fn find_knob<'a>(knobs: &'a [Knob], name: &str) -> Result<&'a Knob, String> {
    let bare = |knob: &'a Knob| knob.name.split_once('.').map_or(&*knob.name, |(_, rest)| rest);
    let exact = knobs.iter().find(|knob| knob.name == name);
    match (exact, &knobs.iter().filter(|&knob| bare(knob) == name).collect::<Vec<_>>()[..]) {
        (Some(knob), _) | (_, &[knob]) => Ok(knob),
        (_, []) => {
            let known = knobs.iter().flat_map(|knob| [bare(knob), &knob.name]);
            let remedy = suggest(name, known, "See `wiles tune --list`.");
            Err(format!("there is no number `{name}` to tune. {remedy}"))
        }
        (_, several) => {
            let names: Vec<&str> = several.iter().map(|knob| &*knob.name).collect();
            Err(format!("several files have `{name}`. Choose one of: {}.", names.join(", ")))
        }
    }
}

pub fn set_knobs<'a>(
    documents: &mut Documents,
    values: impl IntoIterator<Item = (&'a Knob, f32)>,
) -> Result<(), Diagnostics> {
    for (knob, value) in values {
        let set = match documents.get_mut::<Scenario>(&knob.path) {
            Some(scenario) => {
                knob.set_in_scenario(scenario, value);
                Some(())
            }
            None => documents.get_mut(&knob.path).and_then(|it| knob.set_in_asset(it, value)),
        };
        let gone = || format!("`{}` is no longer there", knob.name);
        set.ok_or_else(|| Diagnostic::error(&knob.path, gone(), "Tune again."))?;
    }
    Ok(())
}

/// Each trial edits a copy of the documents just as applying the answer will, so what is confirmed
/// is what the project gets.
pub fn tune(
    sources: &Sources,
    knobs: &[Knob],
    (target, effort, ticks): (Target, Effort, u64),
    progress: &Progress,
) -> Result<Tuned, Stop> {
    let variant = |values: &[f32]| {
        let mut documents = sources.documents.clone();
        let values = knobs.iter().zip(values.iter().copied());
        set_knobs(&mut documents, values.filter(|(knob, value)| knob.value != *value))?;
        let project = Project::holding(&documents, examples::setup());
        super::variant(&project, &sources.scenario, &sources.settings)
    };
    // A bound that cannot be used is better found now than after minutes of runs.
    variant(&knobs.iter().map(|knob| knob.round(knob.bounds.0)).collect::<Vec<_>>())?;
    variant(&knobs.iter().map(|knob| knob.round(knob.bounds.1)).collect::<Vec<_>>())?;
    experiment::tune(knobs, target, effort, progress, |values, seeds| {
        let batch = Batch::play(&variant(values)?, &Plan { seeds, ticks }, progress)?;
        Ok(batch.estimate(target.measure))
    })
}
