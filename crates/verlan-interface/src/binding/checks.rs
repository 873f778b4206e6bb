//! Finds attributes and registers that do not suit their parameter, and buffers that memory cannot hold.

use rustc_hash::FxHashSet;
use verlan_base::options::Convention;
use verlan_base::{Attr, Diagnostic, Diagnostics, Options, Span};
use verlan_ir::types::{BufferKind, Length};
use verlan_ir::{Module, Space, Type, TypeKind};

use super::tree::{Node, Nodes, Shape, special_space};
use super::usage::Kind;
use super::{Bindings, format, registers};
use crate::codes;
use crate::target::has_descriptors;

pub fn check(module: &Module, bindings: &Bindings, options: &Options, diagnostics: &Diagnostics) {
    let is_dxc = options.convention == Convention::Dxc;
    let mut seen = FxHashSet::default();
    for node in bindings.nodes.items() {
        let Some(descriptor) = node.descriptor() else { continue };
        if let TypeKind::Texture(texture) = module.types[node.declared.ty] {
            format::check(module, texture, &node.declared.annotations, options, diagnostics);
            if is_dxc && matches!(module.types[texture.texel], TypeKind::Vector(scalar, 3..) if scalar.bits() == 64) {
                let message = format!("a texel of `{}` must fit in four 32-bit words", node.declared.name);
                diagnostics.error(codes::BAD_BUFFER_CONTENT, node.declared.span, message);
            }
        }
        let content = descriptor.content.map(|content| &bindings.nodes[content]);
        if let Some(content) = content.filter(|_| {
            has_descriptors(options.target) && matches!(descriptor.space, Space::Uniform | Space::PushConstant)
        }) && let Some(span) = unbounded_data(module, content.declared.ty, content.declared.span, &mut seen)
        {
            let error =
                Diagnostic::error(codes::BAD_BUFFER_CONTENT, span, "an array in a constant buffer needs a length");
            diagnostics.report(error.help("use a structured buffer for data of any length"));
        }
    }

    let mut push_constants = None;
    for parameter in bindings.scopes().flat_map(|scope| &scope.parameters) {
        let node = &bindings.nodes[parameter.node];
        if is_dxc {
            check_dxc_attributes(module, node, diagnostics);
        } else {
            check_slangc_registers(module, &bindings.nodes, node, diagnostics);
        }
        if is_dxc
            && node.size[Kind::PushConstant] > 0
            && let Some(first) = push_constants.replace(node.declared.span)
        {
            let error = Diagnostic::error(
                codes::SEVERAL_PUSH_CONSTANTS,
                node.declared.span,
                "there can be only one block of push constants",
            );
            diagnostics.report(error.note(first, "this is the other"));
        }
    }
}

/// Where plain data has an array of no length.
fn unbounded_data(module: &Module, ty: Type, span: Span, seen: &mut FxHashSet<Type>) -> Option<Span> {
    match module.types[ty] {
        TypeKind::Array(_, Length::Unbounded) => has_data(module, module.types.innermost(ty)).then_some(span),
        TypeKind::Array(element, _) => unbounded_data(module, element, span, seen),
        TypeKind::Struct(id) if seen.insert(ty) => module.types.structs[id]
            .fields
            .iter()
            .find_map(|field| unbounded_data(module, field.ty, field.span.or(span), seen)),
        _ => None,
    }
}

fn has_data(module: &Module, ty: Type) -> bool {
    match module.types[module.types.innermost(ty)] {
        TypeKind::Struct(id) => module.types.structs[id].fields.iter().any(|field| has_data(module, field.ty)),
        TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Pointer(_) => true,
        _ => false,
    }
}

fn check_dxc_attributes(module: &Module, node: &Node, diagnostics: &Diagnostics) {
    let annotations = &node.declared.annotations;
    if node.is_wrapped(module) && module.types.as_struct(node.declared.ty).is_none() {
        let message = format!("`{}` must be a struct to have this attribute", node.declared.name);
        diagnostics.error(codes::MISPLACED_ATTRIBUTE, node.declared.span, message);
    }
    let Some(binding) = annotations.find(Attr::VkBinding) else { return };
    let reason = match node.shape {
        _ if special_space(annotations).is_some() => "it is not in a descriptor set",
        Shape::Data => "it goes in `$Globals`, which `-fvk-bind-globals` binds",
        _ => return,
    };
    let message = format!("`{}` cannot have a binding: {reason}", node.declared.name);
    diagnostics.error(codes::MISPLACED_ATTRIBUTE, binding.span, message);
}

fn check_slangc_registers<'a>(module: &Module, nodes: &'a Nodes, mut node: &'a Node, diagnostics: &Diagnostics) {
    let declared = &node.declared;
    if let Some(binding) =
        declared.annotations.find(Attr::VkBinding).filter(|it| node.size.is_only_sets() && it.int(0) != Some(0))
    {
        let message = format!("`{}` takes whole sets, so its binding must be 0", declared.name);
        diagnostics.error(codes::BAD_NUMBER, binding.span, message);
    }
    while let Shape::Array(element) = node.shape {
        node = &nodes[element];
    }
    let expected = match (module.types[node.declared.ty], node.descriptor()) {
        (TypeKind::Texture(texture), _) if texture.is_combined => return,
        (TypeKind::Spirv(_), _) => return,
        (TypeKind::Buffer(buffer), _) if buffer.kind == BufferKind::ParameterBlock => return,
        (_, Some(descriptor))
            if descriptor.content.is_none_or(|content| matches!(nodes[content].shape, Shape::Data)) =>
        {
            descriptor.class
        }
        _ => return,
    };
    if let Some(class) =
        registers(&declared.annotations).filter_map(|register| register.class).find(|&class| class != expected)
    {
        let message = format!("`{}` needs a `{expected}` register, not `{class}`", declared.name);
        diagnostics.error(codes::WRONG_REGISTER_CLASS, declared.span, message);
    }
}
