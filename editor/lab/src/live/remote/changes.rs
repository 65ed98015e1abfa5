//! What a timeline can learn from a report, beyond the changes that it names.

use wiles_debug::tooling::{Changes, Detail, MOST_WATCHED, Report};

use crate::timeline::Timeline;

/// For a game of the first release, which reports only how things stand.
pub(super) fn inferred(report: &Report, timeline: &Timeline) -> Changes {
    let mut changes = Changes { now_secs: report.now_secs, ..Changes::default() };
    let selected = report.detail.as_ref().map(|detail| detail.agent);
    if let Some(roster) = &report.roster {
        let all = roster.agents.iter().enumerate();
        for (_, listed) in all.filter(|&(nth, it)| nth < MOST_WATCHED || Some(it.id) == selected) {
            changes.joined.extend(timeline.lane_of(listed.id).is_none().then(|| listed.clone()));
            changes.activities.push((listed.id, listed.activity.clone()));
        }
        let is_whole = roster.count == roster.agents.len();
        let living = timeline.lanes().iter().filter(|lane| is_whole && lane.died_at.is_none());
        for lane in living.filter(|lane| roster.agents.iter().all(|it| it.id != lane.agent)) {
            changes.died.push(lane.agent);
            changes.activities.push((lane.agent, Vec::new()));
        }
    }
    changes.activities.extend(report.detail.iter().map(|it| (it.agent, it.activity.clone())));
    changes
}

/// Every scoring that the report holds, in order of time.
pub(super) fn scorings(report: &Report) -> Changes {
    let mut scores = Vec::new();
    for listed in report.roster.iter().flat_map(|roster| &roster.agents) {
        scores.extend(listed.scores.iter().cloned().map(|(set, it)| (listed.id, set, it)));
    }
    if let Some(Detail { agent, view, item_evidence, .. }) = &report.detail {
        // A switch mostly falls between two reports, but the option keeps the scoring that it won.
        let wins = item_evidence.iter().filter_map(|(call, _, evidence)| {
            Some((view.calls.get(*call)?, evidence.won.as_deref()?))
        });
        let running = view.calls.iter().filter(|call| call.running);
        let latest = running.filter_map(|call| Some((call, call.scores.as_ref()?)));
        scores
            .extend(wins.chain(latest).map(|(call, it)| (*agent, call.asset.clone(), it.clone())));
    }
    scores.sort_by(|a, b| a.2.at_secs.total_cmp(&b.2.at_secs));
    Changes { scores, ..Changes::default() }
}
