//! Generates rings, grids and cones of points.

use std::f32::consts::TAU;

use super::Run;
use super::list::List;
use crate::limits;
use crate::program::{Pattern, Points};
use crate::raw::{Raw, Scalar};

impl Run<'_> {
    #[inline(never)]
    pub(super) fn points(&mut self, points: &Points) -> List {
        let across = if points.vector == Scalar::Vec3 { 2 } else { 1 };
        let origin: [f32; 3] = self.eval(points.origin).get();
        let count = self.int(points.count).max(0) as u32;
        let is_grid = matches!(points.pattern, Pattern::Grid { .. });
        let rows = if is_grid { count } else { self.int(points.rows).max(0) as u32 };
        let middle = (count as f32 - 1.0) / 2.0;
        // From the origin to the middle of the last row; the angle of the first point, and between points.
        let (reach, first, step) = match points.pattern {
            Pattern::Grid { spacing } => ([self.float(spacing), 0.0], 0.0, 0.0),
            Pattern::Ring { radius } => ([self.float(radius), 0.0], 0.0, TAU / count as f32),
            Pattern::Cone { reach, radians } => {
                let reach: [f32; 3] = self.eval(reach).get();
                let step = self.float(radians) / (count as f32 - 1.0).max(1.0);
                ([reach[0], reach[across]], -middle * step, step)
            }
        };
        let list = self.new_list();
        let total = count.saturating_mul(rows).min(limits::LIST_CAPACITY);
        self.work = self.work.wrapping_add(total);
        for nth in 0..total {
            let (row, column) = ((nth / count) as f32, (nth % count) as f32);
            let offset = if is_grid {
                [column - middle, row - middle].map(|steps| steps * reach[0])
            } else {
                let (sin, cos) = libm::sincosf(first + column * step);
                [reach[0] * cos - reach[1] * sin, reach[0] * sin + reach[1] * cos]
                    .map(|part| part * (row + 1.0) / rows as f32)
            };
            let mut point = origin;
            point[0] += offset[0];
            point[across] += offset[1];
            // Processors differ in the bits of a NaN that they make.
            let point = point.map(|part| if part.is_nan() { f32::NAN } else { part });
            self.push(list, points.vector, Raw::of(point));
        }
        list
    }
}
