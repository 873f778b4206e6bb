//! Sizes and casts of types that hold an interface value. Its layout is known last, so each is a helper until then.

use verlan_ir::{FunctionId, Type, TypeKind, Value};
use verlan_sema::ty::Ty;

use crate::Lowering;
use crate::report::Lowered;

#[derive(Clone, Copy)]
pub(crate) enum OfBytes {
    Extent { of: Ty, layout: Option<Ty>, is_alignment: bool },
    BitCast(Type),
    Reinterpret(Type),
}

impl Lowering<'_, '_> {
    /// `sizeof` or `alignof`, as a `uint`.
    pub(crate) fn extent_value(&mut self, of: Ty, layout: Option<Ty>, is_alignment: bool) -> Lowered<Value> {
        let (of, layout) = (self.concrete(of), layout.map(|layout| self.concrete(layout)));
        let ty = self.lower_type(of)?;
        self.of_bytes(OfBytes::Extent { of, layout, is_alignment }, ty, Type::U32, &[])
    }

    /// Does it now, unless `seen` or `result` waits for an interface value. That then has the layout that a host sees.
    pub(crate) fn of_bytes(&mut self, work: OfBytes, seen: Type, result: Type, args: &[Value]) -> Lowered<Value> {
        if !self.awaits_definition(seen) && !self.awaits_definition(result) {
            return self.do_with_bytes(work, result, args);
        }
        if matches!(work, OfBytes::BitCast(_)) && self.awaits_definition(result) {
            let message = "`bit_cast` cannot make an interface value; `createDynamicObject` and `reinterpret` can";
            return self.fail(crate::codes::BAD_BIT_CAST, message);
        }
        self.existentials.from_bytes.extend([seen, result]);
        let function = self.declare_helper("bytes", result);
        self.existentials.of_bytes.push((function, work, self.user_span()));
        Ok(self.call_helper(function, args))
    }

    fn awaits_definition(&self, ty: Type) -> bool {
        let parts = || match self.module.types[ty] {
            TypeKind::Array(element, _) => self.awaits_definition(element),
            TypeKind::Struct(id) => self.module.types.structs[id].fields.iter().any(|it| self.awaits_definition(it.ty)),
            _ => false,
        };
        !self.existentials.list.is_empty() && !self.is_plain_data(ty) && (self.existentials.is_undefined(ty) || parts())
    }

    fn do_with_bytes(&mut self, work: OfBytes, result: Type, args: &[Value]) -> Lowered<Value> {
        match work {
            OfBytes::Extent { of, layout, is_alignment } => {
                self.extent(of, layout, is_alignment).map(|it| self.uint(it))
            }
            OfBytes::BitCast(_) => self.bit_cast(args[0], result),
            OfBytes::Reinterpret(_) => self.reinterpret(args[0], result),
        }
    }

    pub(super) fn define_with_bytes(
        &mut self,
        function: FunctionId,
        work: OfBytes,
        span: verlan_base::Span,
    ) -> Lowered<()> {
        self.build(function, |this| {
            let args = match work {
                OfBytes::Extent { .. } => Vec::new(),
                OfBytes::BitCast(from) | OfBytes::Reinterpret(from) => vec![this.frame.builder.add_param(from)],
            };
            let result = this.frame.builder.function.result;
            this.at(span, |this| this.do_with_bytes(work, result, &args)).map(|value| this.return_value(value))
        })
    }
}
