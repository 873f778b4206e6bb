//! Tells differentiation where an interface value keeps its tag, and how its members get into and out of its words.

use verlan_ir::autodiff::{Interface, PackedMember};

use super::{Existential, Helper};
use crate::Lowering;

impl Lowering<'_, '_> {
    /// The values are laid out, and their helpers have no code yet.
    pub(super) fn describe_interfaces_for_derivatives(&mut self) {
        for id in self.existentials.list.ids() {
            let existential @ &Existential { interface, ty, .. } = &self.existentials.list[id];
            if !self.differentiation.is_needed() || !self.checker.is_differentiable_type(interface) {
                continue;
            }
            let (tag_field, members) = (existential.header_fields() - 1, existential.members.clone());
            let packed = members.into_iter().filter(|member| member.field.is_none()).map(|member| PackedMember {
                ty: member.lowered,
                tag: member.tag.unwrap_or(0),
                wrap: self.helper(id, Helper::Wrap(member.ty), ty),
                unwrap: self.helper(id, Helper::Unwrap(member.ty), member.lowered),
            });
            let packed = packed.collect();
            self.differentiation.derivatives.interfaces.insert(ty, Interface { tag_field, packed });
        }
    }
}
