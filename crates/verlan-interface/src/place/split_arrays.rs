//! Where each element of an array has its own binding, a use with a run-time index becomes a switch over the elements.

use rustc_hash::FxHashMap;
use verlan_base::{Code, Diagnostics};
use verlan_ir::function::Hint;
use verlan_ir::{Builder, ControlKind, Function, FunctionId, GlobalId, Module, Op, Type, TypeKind, Value};

use crate::binding::Bindings;
use crate::binding::tree::{NodeId, Nodes, Shape};
use crate::stage::uint;

/// The most copies of one use.
const MAX_CASES: usize = 1024;

struct Expander<'a> {
    nodes: &'a Nodes,
    roots: FxHashMap<GlobalId, NodeId>,
    diagnostics: &'a Diagnostics,
}

/// An `Element` whose index is not constant.
#[derive(Clone, Copy)]
struct Choice {
    element: Value,
    index: Value,
    count: usize,
}

pub fn expand(module: &mut Module, functions: &[FunctionId], bindings: &Bindings, diagnostics: &Diagnostics) {
    let nodes = &bindings.nodes;
    if !nodes.items().iter().any(|node| matches!(node.shape, Shape::Elements(_))) {
        return;
    }
    let parameters = bindings.scopes().flat_map(|scope| &scope.parameters);
    let expander = Expander { nodes, roots: parameters.map(|it| (it.global, it.node)).collect(), diagnostics };
    for &function in functions {
        module.rewrite(function, &mut |module, builder, inst, operands| {
            let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
            let is_use = !is_link(module, op, ty) && !op.is_terminator() && !matches!(op, Op::Control(_));
            let has_choice = is_use && expander.choice_in(module, &builder.function, operands).is_some();
            has_choice.then(|| expander.switch(module, builder, op, ty, operands, 1))
        });
        verlan_ir::remove_dead_code(module, function);
    }
}

/// Whether an operation is part of the way to a resource, rather than a use of one.
fn is_link(module: &Module, op: Op, ty: Type) -> bool {
    let gives_resource = matches!(
        module.types[ty],
        TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::Buffer(_) | TypeKind::AccelerationStructure
    );
    gives_resource
        || matches!(op, Op::Field(_) | Op::Element | Op::BufferContent | Op::BufferCounter | Op::TexelPointer)
}

fn link<'a>(module: &Module, function: &'a Function, value: Value) -> Option<(Op, &'a [Value])> {
    function.definition(value).filter(|&(op, _)| is_link(module, op, module.type_of(function, value)))
}

impl Expander<'_> {
    fn node_of(&self, module: &Module, function: &Function, value: Value) -> Option<NodeId> {
        let Some((op, operands)) = link(module, function, value) else {
            return self.roots.get(&module.as_global(value)?).copied();
        };
        let outer = self.node_of(module, function, *operands.first()?)?;
        match op {
            Op::Field(index) => self.nodes[outer].children().get(index as usize).copied(),
            Op::Element | Op::BufferContent => self.nodes[outer].children().first().copied(),
            _ => Some(outer),
        }
    }

    fn choice_in(&self, module: &Module, function: &Function, values: &[Value]) -> Option<Choice> {
        values.iter().find_map(|&element| {
            let (op, operands) = link(module, function, element)?;
            if let (Op::Element, &[array, index]) = (op, operands)
                && index.as_inst().is_some()
                && let Some(node) = self.node_of(module, function, array)
                && let Shape::Elements(elements) = &self.nodes[node].shape
            {
                return Some(Choice { element, index, count: elements.len() });
            }
            self.choice_in(module, function, operands)
        })
    }

    /// `copies` is how many cases the switches around this one have in all.
    fn switch(
        &self,
        module: &mut Module,
        builder: &mut Builder,
        op: Op,
        ty: Type,
        operands: &[Value],
        copies: usize,
    ) -> Value {
        let Some(choice) = self.choice_in(module, &builder.function, operands) else {
            return builder.push(op, ty, operands).into();
        };
        if !(1..=MAX_CASES).contains(&(copies * choice.count)) {
            let message = format!("this chooses among separately bound resources, and there must be 1 to {MAX_CASES}");
            self.diagnostics.error(Code::LIMIT, builder.span, message);
            return module.undefined(ty).into();
        }
        let outer = builder.region;
        let labels = (0..choice.count as u64 - 1).map(|label| vec![label]).collect();
        let switch = builder.control(ControlKind::Switch { labels }, &[choice.index], Hint::None);
        let result = (ty != Type::VOID).then(|| builder.add_result(switch, ty));
        for case in 0..choice.count {
            builder.enter(switch, case);
            let index = uint(module, case as u32);
            let operands: Vec<Value> =
                operands.iter().map(|&it| with_index(module, builder, it, choice.element, index)).collect();
            let value = self.switch(module, builder, op, ty, &operands, copies * choice.count);
            builder.terminate(Op::Exit(switch), result.map(|_| value).as_slice());
        }
        builder.region = outer;
        result.unwrap_or(choice.index)
    }
}

/// The chain that gives `value`, with another index in `element`.
fn with_index(module: &mut Module, builder: &mut Builder, value: Value, element: Value, index: Value) -> Value {
    let Some((op, before)) = link(module, &builder.function, value) else { return value };
    let before = before.to_vec();
    let mut after: Vec<Value> =
        before.iter().map(|&operand| with_index(module, builder, operand, element, index)).collect();
    if value == element {
        after[1] = index;
    }
    if after == before { value } else { builder.push(op, builder.type_of(module, value), &after).into() }
}
