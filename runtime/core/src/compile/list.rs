//! The built-in functions of lists.

use super::expr::Lowering;
use super::typed::Typed;
use crate::limits;
use crate::program::{Arithmetic, Binary, Code, Loop, Order, register};
use crate::raw::{Raw, Scalar, Ty};
use crate::syntax::{Ast, Checked, mistake};

impl Lowering<'_, '_> {
    pub fn contains(&mut self, list: &Ast, value: &Ast) -> Checked<Typed> {
        let list = self.list(list)?;
        let value = self.expect(value, list.ty.item)?;
        let code = Code::Contains { list: list.code, value: value.code, item: list.ty.item };
        Ok(self.compiler.emit(code, Scalar::Bool, "contains", &[list, value]))
    }

    pub fn first(&mut self, list: &Ast) -> Checked<Typed> {
        let list = self.list(list)?;
        let (index, item) = (self.compiler.zero(Scalar::Int.into()).code, list.ty.item);
        // It has no site, so an empty list is not warned of.
        let code = Code::Index { list: list.code, index, item, site: u32::MAX };
        Ok(self.compiler.emit(code, item, "first", &[list]))
    }

    /// A function that visits each item. Without `item => …`, an item's value is itself.
    pub fn over_list(
        &mut self,
        name: &str,
        list_ast: &Ast,
        lambda: Option<(&str, &Ast)>,
    ) -> Checked<Typed> {
        let list = self.list(list_ast)?;
        if self.lambdas.len() == limits::LAMBDAS {
            return mistake(
                &list_ast.span,
                format!("loops over lists nest at most {} deep", limits::LAMBDAS),
                "Move the inner one to a derived key.",
            );
        }
        let register = register::FIRST_ITEM + self.lambdas.len() as u8;
        let mut body = self.compiler.register(register, list.ty.item);
        if let Some((item, ast)) = lambda {
            self.lambdas.push((item.to_owned(), body));
            body = self.lower(ast, None)?;
            self.lambdas.pop();
        }
        let each = Loop {
            list: list.code,
            item: list.ty.item,
            register,
            body: body.code,
            site: self.site,
        };
        let (code, result) = match loop_code(name, each, list.ty, body.ty) {
            Ok(compiled) => compiled,
            Err(wanted) => {
                return self.wrong_type(
                    lambda.map_or(list_ast, |(_, ast)| ast),
                    body,
                    wanted.into(),
                );
            }
        };
        let most = if list.is_metered || body.is_metered { limits::METERED_COST } else { u64::MAX };
        let cost = body.cost.saturating_mul(list.ty.capacity.map_or(1, u64::from)).min(most);
        Ok(self.compiler.emit(code, result, name, &[list, Typed { cost, ..body }]))
    }
}

/// With the type that it gives; or else a type that the body should have had.
fn loop_code(name: &str, each: Loop, list: Ty, body: Ty) -> Result<(Code, Ty), Scalar> {
    let wants_bools = matches!(name, "filter" | "any" | "all" | "count");
    let wanted = if wants_bools { Scalar::Bool } else { Scalar::Float };
    let value = body.scalar().filter(|&value| !wants_bools || value == wanted);
    let value = value.ok_or(if name == "map" { body.item } else { wanted })?;
    // Bools are the ints 0 and 1, so "any" is their maximum and "all" their minimum.
    let op = match name {
        "filter" => return Ok((Code::Filter(each), list)),
        "map" => return Ok((Code::Map(each, value), Ty { item: value, ..list })),
        "min_by" | "max_by" => {
            let order = if name == "min_by" { Order::Less } else { Order::Greater };
            let beats = match value {
                Scalar::Int | Scalar::Enum(_) => Binary::OrderInts(order),
                Scalar::Float => Binary::OrderFloats(order),
                _ => return Err(wanted),
            };
            return Ok((Code::Best(each, beats), list.item.into()));
        }
        "min" | "all" => Arithmetic::Min,
        "max" | "any" => Arithmetic::Max,
        _ => Arithmetic::Add,
    };
    let with = if wants_bools { Binary::Int(op) } else { op.on(value).ok_or(wanted)? };
    let result = if name == "count" { Scalar::Int } else { value };
    Ok((Code::Fold(each, with, Raw::of(name == "all")), result.into()))
}
