//! Values of variadic packs, which are stored as tuples.

use verlan_ir::{Op, Type, Value};
use verlan_sema::tree::Expr;
use verlan_sema::ty::{PackQuery, Ty, TyKind};

use crate::place::{Access, Place, Step};
use crate::report::Lowered;
use crate::{Lowering, codes};

/// What stands in a tuple for an item of type `void`.
pub(crate) const NO_ITEM: Type = Type::U32;

impl<'a> Lowering<'a, '_> {
    /// The values of a list of expressions, in which a pack gives its items.
    pub(crate) fn items(&mut self, exprs: &'a [Expr<'a>]) -> Lowered<Vec<Value>> {
        let mut items = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let (value, ty) = (self.item(expr)?, self.concrete(expr.ty));
            match self.checker.kind(ty) {
                TyKind::Pack(_) => items.extend(self.fields_of(value).into_iter().flatten()),
                _ => items.push(value),
            }
        }
        Ok(items)
    }

    fn item(&mut self, expr: &'a Expr<'a>) -> Lowered<Value> {
        let value = self.value(expr)?;
        Ok(if self.type_of(value) == Type::VOID { self.undefined(NO_ITEM) } else { value })
    }

    pub(crate) fn fields_of(&mut self, value: Value) -> Option<Vec<Value>> {
        let count = self.module.types.as_struct(self.type_of(value))?.fields.len() as u32;
        Some((0..count).map(|index| self.extract(value, index)).collect())
    }

    pub(crate) fn expansion(&mut self, pattern: &'a Expr<'a>, packs: &[Ty]) -> Lowered<Vec<Value>> {
        let mut length = None;
        for &pack in packs {
            let pack = self.concrete(pack);
            let TyKind::Pack(items) = self.checker.kind(pack) else { return self.fail_again() };
            if *length.get_or_insert(items.len()) != items.len() {
                return self.fail(codes::BAD_OPERAND, "these packs have different lengths");
            }
        }
        let outer = self.frame.scope.item;
        let items = (0..length.unwrap_or(0)).map(|item| {
            self.frame.scope.item = Some(item);
            self.item(pattern)
        });
        let items = items.collect();
        self.frame.scope.item = outer;
        items
    }

    pub(crate) fn current_item(&mut self, pack: &'a Expr<'a>, access: Access) -> Lowered<Place<'a>> {
        let Some(item) = self.frame.scope.item else { return self.fail_again() };
        let pack = self.place(pack, access)?;
        self.part(pack, Step::Fixed(item as u32))
    }

    pub(crate) fn pack_part(&mut self, query: PackQuery, pack: &'a Expr<'a>, ty: Type) -> Lowered<Value> {
        let pack = self.value(pack)?;
        match (query, &self.fields_of(pack).unwrap_or_default()[..]) {
            (PackQuery::First, &[item, ..]) | (PackQuery::Last, &[.., item]) => Ok(item),
            (PackQuery::WithoutFirst, [_, rest @ ..]) | (PackQuery::WithoutLast, [rest @ .., _]) => {
                Ok(self.emit(Op::Construct, ty, rest))
            }
            _ => Ok(pack),
        }
    }
}
