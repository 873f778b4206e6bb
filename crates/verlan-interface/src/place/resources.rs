//! Follows each access chain down its parameter's tree, to a descriptor or into a buffer.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use verlan_base::{BinaryOp, Diagnostic, Diagnostics, Options, Scalar};
use verlan_ir::types::{BufferKind, Length, Texture};
use verlan_ir::{Builder, Effects, FunctionId, GlobalId, Inst, Module, Op, Space, Type, TypeKind, Value};

use super::used_globals;
use super::variables::{Variables, View};
use crate::binding::tree::{NodeId, Shape, is_untyped};
use crate::binding::{Bindings, space_of};
use crate::stage::uint;
use crate::{asm, codes};

/// What a pointer into a parameter, or a buffer handle, stands for.
#[derive(Clone)]
struct Access {
    node: NodeId,
    /// Into the arrays of descriptors passed so far.
    indices: SmallVec<[Value; 2]>,
    /// The address of the node's plain data.
    data: Option<Value>,
    /// The `__DynamicResource` that was cast to this node's type.
    host: Option<NodeId>,
}

struct Root {
    node: NodeId,
    /// The buffer and the field that hold its plain data.
    data: Option<(NodeId, u32)>,
}

struct Placer<'a> {
    bindings: &'a Bindings,
    roots: FxHashMap<GlobalId, Root>,
    variables: Variables<'a>,
    /// For the instructions of the current function that have no counterpart, and die when their uses are replaced.
    accesses: FxHashMap<Inst, Access>,
    diagnostics: &'a Diagnostics,
}

pub fn place(
    module: &mut Module,
    functions: &[FunctionId],
    bindings: &Bindings,
    options: &Options,
    diagnostics: &Diagnostics,
) {
    let mut roots = FxHashMap::default();
    for scope in bindings.scopes() {
        let root = |node, field| Root { node, data: scope.block.zip(field) };
        roots
            .extend(scope.parameters.iter().map(|parameter| (parameter.global, root(parameter.node, parameter.field))));
    }
    let variables = Variables::new(module, bindings, options);
    let mut placer = Placer { bindings, roots, variables, accesses: FxHashMap::default(), diagnostics };
    for &function in functions {
        placer.accesses.clear();
        module
            .rewrite(function, &mut |module, builder, inst, operands| placer.rewrite(module, builder, inst, operands));
        verlan_ir::remove_dead_code(module, function);
    }
    if options.bindings.preserve_unused {
        placer.variables.preserve_all(module);
    }
    placer.variables.finish(module);
    check_push_constants(module, diagnostics);
}

fn check_push_constants(module: &Module, diagnostics: &Diagnostics) {
    let is_push_constant = |&global: &GlobalId| space_of(module, global) == Space::PushConstant;
    if module.globals.ids().filter(is_push_constant).count() < 2 {
        return;
    }
    for entry in &module.entry_points {
        let mut used = used_globals(module, entry.function);
        used.retain(is_push_constant);
        used.sort();
        used.dedup();
        if let [first, second, ..] = used[..] {
            let message = format!("`{}` uses two blocks of push constants, and Vulkan allows one", entry.name);
            let error = Diagnostic::error(codes::SEVERAL_PUSH_CONSTANTS, module.globals[second].span, message);
            diagnostics.report(error.note(module.globals[first].span, "this is the other"));
        }
    }
}

impl Placer<'_> {
    fn rewrite(
        &mut self,
        module: &mut Module,
        builder: &mut Builder,
        inst: Inst,
        operands: &mut [Value],
    ) -> Option<Value> {
        let (mut op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
        let is_step = matches!(
            op,
            Op::Field(_)
                | Op::Element
                | Op::Load
                | Op::NonUniform
                | Op::BufferContent
                | Op::BufferCounter
                | Op::HeapResource
        );
        if !is_step {
            operands.iter_mut().for_each(|operand| self.replace_operand(module, builder, operand));
            return None;
        }
        let Some(mut access) = self.access(module, builder, operands[0]) else {
            return match op {
                Op::Load => load_block(module, builder, operands[0], ty),
                Op::BufferContent | Op::BufferCounter | Op::HeapResource => Some(self.unbound(module, builder, ty)),
                _ => None,
            };
        };
        if op == Op::HeapResource {
            (op, access) = (Op::Load, Access { node: self.bindings.casts[&ty], host: Some(access.node), ..access });
        }
        let node = &self.bindings.nodes[access.node];
        let next = match (op, &node.shape) {
            (_, Shape::Data) => {
                // Only data of no size has no address.
                let Some(data) = access.data else { return self.step_in_nothing(module, inst, op, ty, access) };
                operands[0] = data;
                return if op == Op::Load { load_block(module, builder, data, ty) } else { None };
            }
            (Op::Field(index), Shape::Struct(fields)) => {
                let node = fields[index as usize];
                let data = access.data.filter(|_| self.bindings.nodes[node].has_data);
                Access { node, data: data.map(|data| builder.field(module, data, index)), ..access }
            }
            (Op::Element, Shape::Array(_) | Shape::Elements(_)) => self.element(module, builder, access, operands[1]),
            (Op::NonUniform, _) => {
                let mut mark = |index| builder.push(Op::NonUniform, builder.type_of(module, index), &[index]).into();
                Access { indices: access.indices.iter().map(|&index| mark(index)).collect(), ..access }
            }
            (Op::Load, Shape::Descriptor(descriptor))
                if descriptor.space == Space::Handle && !is_untyped(module, ty) =>
            {
                let address = self.address(module, builder, &access, View::Whole);
                let loaded = builder.load(module, address);
                // The marked sampler is another variable at the same binding, as Vulkan allows.

                return Some(match module.types[builder.type_of(module, loaded)] {
                    TypeKind::Texture(texture)
                        if texture.is_combined
                            && matches!(module.types[ty], TypeKind::Texture(it) if !it.is_combined) =>
                    {
                        let image = module.types.intern(TypeKind::Texture(Texture { is_combined: false, ..texture }));
                        asm::push(module, builder, spirv::Op::Image, image, &[loaded], Effects::default())
                    }
                    _ => loaded,
                });
            }
            (Op::Load, Shape::Descriptor(_)) => access,
            (Op::BufferContent, Shape::Descriptor(descriptor)) if descriptor.content.is_some() => {
                self.enter(module, builder, access)
            }
            (Op::BufferContent | Op::BufferCounter, Shape::Descriptor(_)) => {
                let view = match module.types[node.declared.ty] {
                    _ if op == Op::BufferCounter => View::Counter,
                    TypeKind::Buffer(buffer) if buffer.kind == BufferKind::ByteAddress => {
                        let array = module.types.as_pointer(ty)?.pointee;
                        View::Elements(module.types.part(array, 0))
                    }
                    _ => View::Whole,
                };
                let block = self.address(module, builder, &access, view);
                let content = builder.field(module, block, 0);
                let pointee = module.types.as_pointer(builder.type_of(module, content))?.pointee;
                // slangc declares a counter as an array.
                let is_counter_array = view == View::Counter && pointee != Type::I32;
                return Some(if is_counter_array { builder.part_address(module, content, 0) } else { content });
            }
            _ => return Some(self.unbound(module, builder, ty)),
        };
        if let (Shape::Data, Some(data)) = (&self.bindings.nodes[next.node].shape, next.data) {
            return Some(data);
        }
        self.accesses.insert(inst, next);
        None
    }

    fn step_in_nothing(&mut self, module: &mut Module, inst: Inst, op: Op, ty: Type, access: Access) -> Option<Value> {
        if op == Op::Load {
            return Some(module.zero(ty).into());
        }
        self.accesses.insert(inst, access);
        None
    }

    /// An operand of what is not a step, such as inline SPIR-V, becomes the address of what is bound.
    fn replace_operand(&mut self, module: &mut Module, builder: &mut Builder, operand: &mut Value) {
        let Some(access) = self.access(module, builder, *operand) else { return };
        *operand = match (&self.bindings.nodes[access.node].shape, access.data) {
            (Shape::Descriptor(_), _) => self.address(module, builder, &access, View::Whole),
            (_, Some(data)) => data,
            _ => {
                let ty = builder.type_of(module, *operand);
                self.unbound(module, builder, ty)
            }
        };
    }

    fn access(&mut self, module: &mut Module, builder: &mut Builder, value: Value) -> Option<Access> {
        if let Some(inst) = value.as_inst() {
            return self.accesses.get(&inst).cloned();
        }
        let &Root { node, data } = self.roots.get(&module.as_global(value)?)?;
        let at = |node| Access { node, indices: SmallVec::new(), data: None, host: None };
        if let Some((block, field)) = data {
            let block = self.address(module, builder, &at(block), View::Whole);
            return Some(Access { data: Some(builder.field(module, block, field)), ..at(node) });
        }
        let is_wrapped = self.bindings.nodes[node].is_wrapped(module);
        Some(if is_wrapped { self.enter(module, builder, at(node)) } else { at(node) })
    }

    fn element(&mut self, module: &mut Module, builder: &mut Builder, mut access: Access, index: Value) -> Access {
        access.data = access.data.map(|data| builder.element(module, data, index));
        let array = &self.bindings.nodes[access.node];
        let elements = array.children();
        let mut chosen = 0;
        if matches!(array.shape, Shape::Array(_)) {
            access.indices.push(index);
        } else if let Some(known) = module.as_number(index).filter(|known| (known.bits as usize) < elements.len()) {
            chosen = known.bits as usize;
        } else {
            let name = &array.declared.name;
            let message = format!("this index is outside `{name}`, so it names no binding");
            self.diagnostics.error(codes::BAD_RESOURCE_ARRAY, builder.span, message);
        }
        Access { node: elements.get(chosen).copied().unwrap_or(access.node), ..access }
    }

    /// From a constant buffer or a parameter block to its content.
    fn enter(&mut self, module: &mut Module, builder: &mut Builder, access: Access) -> Access {
        let node = self.bindings.nodes[access.node].children()[0];
        let content = &self.bindings.nodes[node];
        let data = content.has_data.then(|| {
            let block = self.address(module, builder, &access, View::Whole);
            if module.types.as_struct(content.declared.ty).is_some() { block } else { builder.field(module, block, 0) }
        });
        Access { node, data, ..access }
    }

    /// The address of one descriptor.
    fn address(&mut self, module: &mut Module, builder: &mut Builder, access: &Access, view: View) -> Value {
        let node = &self.bindings.nodes[access.node];
        let descriptor = node.descriptor().expect("only descriptors have variables");
        let variable = self.variables.get(module, access.node, access.host, descriptor, view);
        let variable = module.address_of(variable);
        let Some((&first, rest)) = access.indices.split_first() else { return variable };
        let mut flat = first;
        for (&index, &length) in
            rest.iter().zip(&self.bindings.nodes[access.host.unwrap_or(access.node)].declared.lengths[1..])
        {
            let length = uint(module, if let Length::Fixed(length) = length { length } else { 1 });
            let [outer, inner] = [flat, index].map(|index| builder.convert(module, index, Scalar::U32));
            let outer = builder.binary(module, BinaryOp::Mul, outer, length);
            flat = builder.binary(module, BinaryOp::Add, outer, inner);
        }
        builder.element(module, variable, flat)
    }

    fn unbound(&self, module: &mut Module, builder: &Builder, ty: Type) -> Value {
        let message = "this resource does not come from one shader parameter, so it has no binding";
        self.diagnostics.error(codes::UNBOUND_RESOURCE, builder.span, message);
        module.undefined(ty).into()
    }
}

/// A block is a copy of its struct, so a load of it all is made field by field.
fn load_block(module: &mut Module, builder: &mut Builder, pointer: Value, ty: Type) -> Option<Value> {
    let pointee = module.types.as_pointer(builder.type_of(module, pointer))?.pointee;
    let count = module.types.as_struct(pointee).filter(|block| block.is_block && pointee != ty)?.fields.len();
    let load = |index| {
        let field = builder.field(module, pointer, index);
        builder.load(module, field)
    };
    let fields: Vec<Value> = (0..count as u32).map(load).collect();
    Some(builder.emit(module, Op::Construct, ty, &fields))
}
