//! Global variables.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use verlan_base::Diagnostic;
use verlan_base::options::Slot;
use verlan_ir::module::Decoration;
use verlan_ir::types::Texture;
use verlan_ir::{EntryPoint, GlobalId, Space, TypeKind};

use super::Writer;
use crate::codes;
use crate::expr::Expr;
use crate::resources::{builtin_name, decoration};

impl Writer<'_> {
    pub(super) fn declare_global(&mut self, id: GlobalId) -> Expr {
        let (global, pointer) = (&self.module.globals[id], self.pointer_to(id));
        let ty = pointer.pointee;
        if let Some(function) = global.derivation {
            return self.derived_constant(function, |declaration, value| format!("override {declaration} = {value};"));
        }
        let builtin = builtin_name(global).and_then(|name| self.builtin_form(name));
        let name = self.global_name(builtin.map_or(&*global.name, |builtin| builtin.0));
        let slot = decoration!(global, Binding).copied();
        if slot.is_some() && matches!(self.module.types[ty], TypeKind::Array(..)) {
            return self.inexpressible("an array of textures, samplers or buffers", ty);
        }
        let keyword = match pointer.space {
            // The entry point declares these.
            Space::Input | Space::Output => return Expr::atom(name, ty),
            Space::Private => "var<private>",
            Space::Workgroup => "var<workgroup>",
            Space::Handle => "var",
            Space::Uniform => "var<uniform>",
            Space::Storage if global.decorations.contains(&Decoration::RasterizerOrdered) => {
                return self.inexpressible("a rasteriser-ordered view", ty);
            }
            Space::Storage if global.decorations.contains(&Decoration::ReadOnly) => "var<storage>",
            Space::Storage => "var<storage, read_write>",
            Space::Specialization => &format!("@id({}) override", decoration!(global, SpecializationId).unwrap_or(&0)),
            _ => return self.inexpressible("this storage class", ty),
        };
        let type_name = match self.module.types[ty] {
            TypeKind::Texture(texture) => {
                let is_compared = self.is_compared(id);
                if let Some((sampler, slot)) = self.split_sampler(id, &name) {
                    let kind = if is_compared { "sampler_comparison" } else { "sampler" };
                    self.declare(format!("{}var {sampler}: {kind};", attributes(slot)));
                }
                self.texture_name(Texture { is_shadow: texture.is_shadow || is_compared, ..texture })
            }
            TypeKind::Array(element, length) if pointer.space == Space::Workgroup => {
                format!("array<{}, {}>", self.type_name(element), self.length(length))
            }
            _ => self.type_name(ty),
        };
        let initializer = self.initializer(id);
        self.declare(format!(
            "{}{keyword} {name}: {type_name}{initializer};",
            slot.map(attributes).unwrap_or_default()
        ));
        Expr::atom(name, ty)
    }

    /// Vulkan lets a texture and a sampler share a binding, and a combined texture takes only one there.
    pub(super) fn refuse_shared_bindings(&mut self, entry: &EntryPoint) {
        let module = self.module;
        let functions = module.reachable_from(&[entry.function]).into_iter().map(|id| &module.functions[id]);
        let operands = functions.flat_map(|function| function.walk().flat_map(|inst| function.operands(inst)));
        let mut owners = FxHashMap::default();
        for id in operands.filter_map(|&operand| module.as_global(operand)).collect::<BTreeSet<_>>() {
            let global = &module.globals[id];
            for decoration in &global.decorations {
                let (slot, owner) = match *decoration {
                    Decoration::Binding(slot) => (slot, format!("`{}`", global.name)),
                    Decoration::SamplerBinding(slot) => (slot, format!("the sampler of `{}`", global.name)),
                    _ => continue,
                };
                let Some(earlier) = owners.insert(slot, owner.clone()) else { continue };
                let Slot { set, binding } = slot;
                let both =
                    if earlier == owner { format!("{owner} as two types,") } else { format!("{earlier} and {owner}") };
                let message = format!("WGSL cannot express {both} both at binding {binding} of group {set}");
                let error = Diagnostic::error(codes::NOT_IN_TARGET, global.span.or(entry.span), message);
                self.diagnostics.report(error.help("each texture and each sampler needs a binding of its own"));
            }
        }
    }
}

fn attributes(slot: Slot) -> String {
    format!("@group({}) @binding({}) ", slot.set, slot.binding)
}
