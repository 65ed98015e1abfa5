//! Compiles a Query, and the functions that generate points for one.

use super::expr::Lowering;
use super::node::{Built, OpenNode, code};
use super::report::Location;
use super::typed::Typed;
use super::{Compiler, Env};
use crate::asset::{AssetKind, NodeKind};
use crate::limits;
use crate::program::{Code, Op, Pattern, Points, QueryOutput};
use crate::raw::{Raw, Scalar, Ty};
use crate::status::Status;
use crate::syntax::{Ast, Checked, mistake};

/// A Query, as the set that it calls sees it.
#[derive(Clone, Copy)]
pub struct QueryCall<'a> {
    pub output: QueryOutput,
    pub location: Location<'a>,
}

impl<'a> Compiler<'a> {
    pub fn query_node(&mut self, env: &Env<'a>, kind: &'a NodeKind, open: OpenNode<'a>) -> Built {
        let (failed, location) =
            ((Op::Fixed(Status::Failure), 0, self.memory_of(open)), open.location);
        let NodeKind::Query { asset, args, key, budget } = kind else { return failed };
        let budget = code(self.optional(env, location, "budget", budget, Scalar::Int));
        let Some(place) = self.destination(env, location, "key", key, None) else { return failed };
        self.draft.query = Some(QueryCall { output: QueryOutput { place, budget }, location });
        let built = self.call_asset(env, AssetKind::Utility, "asset", asset, args, open);
        if self.draft.query.take().is_some() && !matches!(built.0, Op::Fixed(_)) {
            let message = "an agent swaps this Query's set for something that is not a utility set";
            self.report.error(location, "asset", message, "Swap it for another set.");
        }
        built
    }

    /// Reports an option that a Query can make nothing of. `item` is the type of its targets.
    pub fn check_queried(&mut self, query: QueryCall<'a>, option: &str, item: Option<Scalar>) {
        let wanted = query.output.place.slot.ty.item;
        let (field, message, remedy) = match item {
            Some(item) if item == wanted => return,
            Some(item) => (
                "key",
                format!(
                    "the option `{option}` has targets of type {}, but this key takes {}",
                    self.type_name(item),
                    self.type_name(wanted)
                ),
                "Write to a key of that type, or to a list of it.",
            ),
            None => (
                "asset",
                format!(
                    "the option `{option}` has no targets, so a Query cannot choose among them"
                ),
                "Give it targets, such as `ring(pos, 5, 12)`.",
            ),
        };
        self.report.error(query.location, field, message, remedy);
    }
}

impl Lowering<'_, '_> {
    /// `ring`, `grid` or `cone`. `sizes` are the arguments between the origin and the count.
    pub fn points(
        &mut self,
        name: &str,
        origin: &Ast,
        sizes: &[&Ast],
        count: &Ast,
        rows: Option<&Ast>,
    ) -> Checked<Typed> {
        let center = self.lower(origin, None)?;
        let Some(vector) = center.ty.scalar().filter(|scalar| scalar.is_vector()) else {
            return self.wrong_type(origin, center, Scalar::Vec2.into());
        };
        let size = self.expect(sizes[0], if name == "cone" { vector } else { Scalar::Float })?;
        let mut operands = vec![center, size];
        let pattern = match name {
            "ring" => Pattern::Ring { radius: size.code },
            "grid" => Pattern::Grid { spacing: size.code },
            _ => {
                let radians = self.expect(sizes[1], Scalar::Float)?;
                operands.push(radians);
                Pattern::Cone { reach: size.code, radians: radians.code }
            }
        };
        let across = self.expect(count, Scalar::Int)?;
        let rows = match rows {
            Some(rows) => self.expect(rows, Scalar::Int)?,
            None if name == "grid" => across,
            None => self.compiler.constant(Scalar::Int, Raw::word(1)),
        };
        operands.extend([across, rows]);
        let known = |it: Typed| self.compiler.value_of(it).map(|it| it.get::<i32>().max(0) as u64);
        let total = known(across).zip(known(rows)).map(|(across, rows)| across * rows);
        let most = limits::LIST_CAPACITY;
        if let Some(total) = total.filter(|&total| total > most.into()) {
            let message = format!("this makes {total} points, and a list holds at most {most}");
            return mistake(&count.span, message, "Ask for fewer.");
        }
        let capacity = total.map_or(most, |total| total.max(1) as u32);
        let points =
            Points { pattern, origin: center.code, vector, count: across.code, rows: rows.code };
        let ty = Ty { item: vector, capacity: Some(capacity) };
        let list = self.compiler.emit(Code::Points(points.into()), ty, name, &operands);
        Ok(Typed {
            cost: list.cost.saturating_add(capacity.into()),
            is_metered: list.is_metered || total.is_none(),
            ..list
        })
    }
}
