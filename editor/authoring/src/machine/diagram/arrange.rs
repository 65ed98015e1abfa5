//! Automatic layout: states on a wide grid, swapped about until the arrows are short and clear.

use std::collections::HashMap;

use egui::{Pos2, Vec2, pos2, vec2};
use wiles_runtime::tooling::{Fsm, Id};

use crate::machine::edits;

/// From one state's corner to the next: room for a card and for the labels between cards.
const PITCH: Vec2 = vec2(320.0, 170.0);
/// Past this many states or arrows the search would be felt, and states stay in the order they are reached.
const MOST_SEARCHED: (usize, usize) = (16, 48);

/// Each state's top left corner: where the file says, or else somewhere free.
pub fn positions(fsm: &Fsm) -> Vec<Pos2> {
    let saved = |id| fsm.layout.positions.get(id).map(|&(x, y)| pos2(x as f32, y as f32));
    let given: Vec<Option<Pos2>> = fsm.states.iter().map(|state| saved(&state.id)).collect();
    if given.iter().all(Option::is_some) {
        return given.into_iter().flatten().collect();
    }
    let lowest = given.iter().flatten().map(|at| at.y).reduce(f32::max);
    let mut spare = (0..).map(|n| vec2((n % 3) as f32, (1 + n / 3) as f32) * PITCH);
    match lowest {
        None => arranged(fsm),
        Some(y) => {
            let mut below = || pos2(0.0, y) + spare.next().unwrap_or_default();
            given.into_iter().map(|at| at.unwrap_or_else(&mut below)).collect()
        }
    }
}

/// Writes `corners` to the layout, so that later edits move no state.
pub fn pin(fsm: &mut Fsm, corners: &[Pos2]) {
    for (state, at) in fsm.states.iter().zip(corners) {
        fsm.layout.positions.insert(state.id.clone(), whole(*at));
    }
}

pub fn whole(at: Pos2) -> (i32, i32) {
    (at.x.round() as i32, at.y.round() as i32)
}

pub fn arranged(fsm: &Fsm) -> Vec<Pos2> {
    let index: HashMap<&Id, usize> = fsm.states.iter().map(|state| &state.id).zip(0..).collect();
    let mut links = Vec::new();
    for row in fsm.rows.iter().filter(|row| row.from_any || !edits::has_many_sources(row)) {
        let ends =
            row.from.iter().filter_map(|from| Some((*index.get(from)?, *index.get(&row.to)?)));
        links.extend(ends.filter(|(from, to)| from != to));
    }
    let start = edits::initial(fsm).and_then(|id| index.get(id).copied()).unwrap_or(0);
    let count = fsm.states.len();
    let columns = if count <= 3 { 3 } else { count.div_ceil(count.isqrt()) };
    let lines = if count == 3 { 2 } else { count.div_ceil(columns) };
    // Back and forth, so that neighbours in the order are neighbours on the grid.
    let cell = |place: usize| {
        let (line, column) = (place / columns, place % columns);
        pos2(if line % 2 == 0 { column } else { columns - 1 - column } as f32, line as f32)
    };
    // The states' cells, and after them the empty ones.
    let mut cells: Vec<Pos2> = (0..columns * lines).map(cell).collect();
    for (place, state) in in_order_reached(count, start, &links).into_iter().enumerate() {
        cells[state] = cell(place);
    }
    links.iter_mut().for_each(|link| *link = (link.0.min(link.1), link.0.max(link.1)));
    links.sort_unstable();
    links.dedup();
    if count > 0 && count <= MOST_SEARCHED.0 && links.len() <= MOST_SEARCHED.1 {
        let cost = |cells: &[Pos2]| untidiness(&cells[..count], start, &links);
        improve(&mut cells, cost);
        // No single swap turns a good layout round so that it starts at the top left.
        let far = pos2(columns as f32 - 1.0, lines as f32 - 1.0);
        for flip in [
            |at: Pos2, far: Pos2| pos2(far.x - at.x, at.y),
            |at: Pos2, far: Pos2| pos2(at.x, far.y - at.y),
        ] {
            let flipped: Vec<Pos2> = cells.iter().map(|&at| flip(at, far)).collect();
            if cost(&flipped) < cost(&cells) {
                cells = flipped;
            }
        }
    }
    cells[..count].iter().map(|cell| (cell.to_vec2() * PITCH).to_pos2()).collect()
}

/// Depth first from `start`, and then whatever that does not reach.
fn in_order_reached(count: usize, start: usize, links: &[(usize, usize)]) -> Vec<usize> {
    let mut waiting: Vec<usize> =
        (0..count).rev().chain((start < count).then_some(start)).collect();
    let (mut order, mut reached) = (Vec::new(), vec![false; count]);
    while let Some(state) = waiting.pop() {
        if !std::mem::replace(&mut reached[state], true) {
            order.push(state);
            waiting.extend(links.iter().rev().filter(|link| link.0 == state).map(|link| link.1));
        }
    }
    order
}

/// Swaps cells for as long as some swap lowers the cost.
fn improve(cells: &mut [Pos2], cost: impl Fn(&[Pos2]) -> f32) {
    let (mut best, mut before) = (cost(cells), f32::INFINITY);
    while best < before {
        before = best;
        for a in 0..cells.len() {
            for b in 0..a {
                cells.swap(a, b);
                match cost(cells) {
                    lower if lower < best => best = lower,
                    _ => cells.swap(a, b),
                }
            }
        }
    }
}

/// Grows with long arrows, arrows through states or across each other, and a start far from the top left.
fn untidiness(cells: &[Pos2], start: usize, links: &[(usize, usize)]) -> f32 {
    let side = |from: Pos2, to: Pos2, at: Pos2| (to - from).rot90().dot(at - from);
    let mut cost = 0.6 * cells[start].x + 0.3 * cells[start].y;
    for (index, link) in links.iter().enumerate() {
        let (a, b) = (cells[link.0], cells[link.1]);
        let in_the_way =
            cells.iter().filter(|&&at| side(a, b, at) == 0.0 && (at - a).dot(at - b) < 0.0);
        let others = links[..index].iter().map(|other| (cells[other.0], cells[other.1]));
        let crossed = others.filter(|&(c, d)| {
            side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
        });
        cost += a.distance(b) + 3.0 * in_the_way.count() as f32 + 2.0 * crossed.count() as f32;
    }
    cost
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::edits::tests::machine;

    fn assert_apart(corners: &[Pos2]) {
        for (index, a) in corners.iter().enumerate() {
            for b in &corners[..index] {
                let gap = (*a - *b).abs();
                assert!(gap.x >= PITCH.x || gap.y >= PITCH.y, "{a} and {b} in {corners:?}");
            }
        }
    }

    #[test]
    fn no_states_overlap_whatever_the_rows() {
        for rows in
            [&[][..], &["a>b", "b>c", "c>d", "d>e", "e>a"], &["a>b", "a>c", "*>d", "x>y", "e>e"]]
        {
            assert_apart(&positions(&machine("abcde", rows)));
        }
    }

    #[test]
    fn a_ring_listed_out_of_order_becomes_a_ring_that_starts_at_the_top_left() {
        let mut fsm = machine("abcdef", &["c>a", "a>e", "e>b", "b>f", "f>d", "d>c"]);
        fsm.initial = "c".into();
        let corners = positions(&fsm);
        assert_eq!(corners[2], Pos2::ZERO);
        for (from, to) in [(2, 0), (0, 4), (4, 1), (1, 5), (5, 3), (3, 2)] {
            assert_eq!(((corners[from] - corners[to]) / PITCH).length(), 1.0, "{corners:?}");
        }
    }

    #[test]
    fn three_states_in_a_cycle_are_not_put_in_a_line() {
        let corners = positions(&machine("abc", &["a>b", "b>c", "c>a"]));
        assert!(corners.iter().any(|corner| corner.y != corners[0].y));
    }

    #[test]
    fn a_state_added_by_hand_to_a_laid_out_file_moves_no_other() {
        let mut fsm = machine("abc", &["a>b"]);
        fsm.layout.positions.insert("b".into(), (7, 9));
        let corners = positions(&fsm);
        assert_eq!(corners[1], pos2(7.0, 9.0));
        assert_apart(&corners);
    }
}
