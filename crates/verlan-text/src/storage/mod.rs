//! Gives memory types whose own layout in the target language is the one that the host expects.
//!
//! Values keep their source types. A load or store of a type that is stored otherwise is made part by part.

mod access;
mod shapes;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::Span;
use verlan_base::options::Convention;
use verlan_ir::asm::AsmOperandKind;
use verlan_ir::layout::Layouts;
use verlan_ir::types::StructId;
use verlan_ir::{GlobalId, Module, Op, TypeKind};

/// What a language can say about memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// All that is needed, but for a matrix of one row or column, which is a vector here.
    Hlsl,
    /// Layouts, but only one order for all the matrices in a member of a block, and none for those of integers.
    Glsl,
    /// One layout, with no booleans, where atomics are a type.
    Wgsl,
    /// C's layout, where a matrix is an array of rows and resources are data.
    Native,
}

/// What the stored types need besides their IR.
#[derive(Default)]
pub struct Storage {
    /// The bytes that a field takes, where that is more than its type does.
    pub sizes: FxHashMap<(StructId, usize), u32>,
    /// Structs that stand for the atomic form of their one field.
    pub atomics: FxHashSet<StructId>,
    /// What cannot be stored, and where.
    pub faults: Vec<(Span, &'static str)>,
}

/// The last field on the way to something that is used atomically, if there is one.
type AtomicField = Option<(StructId, u32)>;

struct Planner {
    memory: Memory,
    layouts: Layouts,
    atomic_uses: FxHashMap<GlobalId, FxHashSet<AtomicField>>,
    shapes: FxHashMap<shapes::Request, shapes::Stored>,
    storage: Storage,
    span: Span,
}

pub fn plan(module: &mut Module, memory: Memory, convention: Convention) -> Storage {
    let atomic_uses = if memory == Memory::Wgsl { atomic_uses(module) } else { FxHashMap::default() };
    let (shapes, storage, span) = Default::default();
    let mut planner = Planner { memory, layouts: Layouts::new(convention), atomic_uses, shapes, storage, span };
    access::redirect(module, &mut planner);
    planner.storage
}

fn atomic_uses(module: &Module) -> FxHashMap<GlobalId, FxHashSet<AtomicField>> {
    let atomics = spirv::Op::AtomicLoad as u32..=spirv::Op::AtomicXor as u32;
    let mut uses: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for function in module.reachable().into_iter().map(|id| &module.functions[id]) {
        for inst in function.walk() {
            let Op::Asm(block) = function.insts[inst].op else { continue };
            let mut opcodes = module.asm_blocks[block].insts.iter().map(|inst| &inst.opcode.kind);
            if !opcodes.any(|opcode| matches!(opcode, AsmOperandKind::Literal(number) if atomics.contains(number))) {
                continue;
            }
            for mut pointer in function.operands(inst).iter().copied() {
                let Some(global) = module.as_global(function.root_of(pointer)) else { continue };
                while let Some((Op::Element, &[parent, _])) = function.definition(pointer) {
                    pointer = parent;
                }
                let field = function.definition(pointer).and_then(|(op, operands)| {
                    let whole = module.types.as_pointer(module.type_of(function, operands[0]))?.pointee;
                    match (op, module.types[whole]) {
                        (Op::Field(index), TypeKind::Struct(id)) => Some((id, index)),
                        _ => None,
                    }
                });
                uses.entry(global).or_default().insert(field);
            }
        }
    }
    uses
}
