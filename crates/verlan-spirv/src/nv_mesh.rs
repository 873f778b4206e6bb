//! Rewrites mesh and amplification shaders for `SPV_NV_mesh_shader`, which DXC uses before SPIR-V 1.4.
//!
//! There the counts are output variables, the indices are one flat array, and the payload is an output block.

use rustc_hash::FxHashMap;
use spirv::{Decoration as SpvDecoration, Op as Spv};
use verlan_base::options::{Convention, MatrixOrder};
use verlan_base::{Attr, BinaryOp, Options, Scalar, Span, Stage};
use verlan_ir::asm::AsmOperandKind;
use verlan_ir::module::Decoration;
use verlan_ir::types::{Field, LayoutRules, Length, MemoryLayout, Pointer, Struct};
use verlan_ir::{
    Annotation, AnnotationArg, Annotations, Builder, Global, GlobalId, Inst, Module, Op, Space, Type, TypeKind, Value,
};

use crate::requirements::is_requested;

pub fn uses_nv_mesh(options: &Options) -> bool {
    let is_too_early = options.convention == Convention::Dxc && options.spirv.version < (1, 4);
    !is_requested(options, "SPV_EXT_mesh_shader") && (is_too_early || is_requested(options, "SPV_NV_mesh_shader"))
}

pub fn rewrite_for_nv_mesh(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        if !matches!(entry.stage, Stage::Mesh | Stage::Amplification) {
            continue;
        }
        let mut rewriter = Rewriter { stage: entry.stage, replaced: FxHashMap::default(), count: None };
        for function in module.reachable_from(&[entry.function]) {
            module.rewrite(function, &mut |module, builder, inst, operands| {
                rewriter.rewrite(module, builder, inst, operands)
            });
            verlan_ir::remove_dead_code(module, function);
        }
        for position in 0..module.entry_points[index].kept.len() {
            let kept = module.entry_points[index].kept[position];
            module.entry_points[index].kept[position] = rewriter.replacement(module, kept).unwrap_or(kept);
        }
    }
}

struct Rewriter {
    stage: Stage,
    replaced: FxHashMap<GlobalId, GlobalId>,
    count: Option<GlobalId>,
}

impl Rewriter {
    fn rewrite(
        &mut self,
        module: &mut Module,
        builder: &mut Builder,
        inst: Inst,
        operands: &mut [Value],
    ) -> Option<Value> {
        let op = builder.function.insts[inst].op;
        if let Op::Load | Op::Store = op
            && let Some(global) =
                module.as_global(builder.function.root_of(operands[0])).filter(|&it| corners(module, it).is_some())
        {
            return Some(self.access_indices(module, builder, global, operands));
        }
        for operand in operands.iter_mut() {
            let Some(global) =
                module.as_global(*operand).filter(|&global| pointer_of(module, global).space == Space::TaskPayload)
            else {
                continue;
            };
            let replacement = self.replacement(module, global)?;
            *operand = module.address_of(replacement);
            if self.stage == Stage::Mesh {
                *operand = builder.field(module, *operand, 0);
            }
        }
        let Op::Asm(block) = op else { return None };
        let has = |op: Spv| {
            module.asm_blocks[block]
                .insts
                .iter()
                .any(|inst| matches!(inst.opcode.kind, AsmOperandKind::Literal(it) if it == op as u32))
        };
        let count = match *operands {
            [_, primitives] if has(Spv::SetMeshOutputsEXT) => primitives,
            [x, y, z, payload] if has(Spv::EmitMeshTasksEXT) => {
                let value = builder.load(module, payload);
                let block = payload_block(module, builder.type_of(module, value), Space::Output);
                let block = module.address_of(block);
                let content = builder.field(module, block, 0);
                builder.store(content, value);
                let area = builder.binary(module, BinaryOp::Mul, x, y);
                builder.binary(module, BinaryOp::Mul, area, z)
            }
            _ => return None,
        };
        let name = if self.stage == Stage::Mesh { "PrimitiveCountNV" } else { "TaskCountNV" };
        let variable = *self.count.get_or_insert_with(|| builtin_output(module, name, Type::U32));
        builder.store(module.address_of(variable), count);
        Some(module.undefined(Type::VOID).into())
    }

    /// What stands for the indices or the payload. An amplification shader builds its payload in workgroup memory.
    fn replacement(&mut self, module: &mut Module, global: GlobalId) -> Option<GlobalId> {
        if let Some(&known) = self.replaced.get(&global) {
            return Some(known);
        }
        let Pointer { pointee, space, .. } = pointer_of(module, global);
        let replacement = match (corners(module, global), space, self.stage) {
            (Some(corners), ..) => {
                let flat = module.types.array(Type::U32, Length::Fixed(corners * module.types.part_count(pointee)?));
                builtin_output(module, "PrimitiveIndicesNV", flat)
            }
            (_, Space::TaskPayload, Stage::Mesh) => payload_block(module, pointee, Space::Input),
            (_, Space::TaskPayload, _) => {
                let pointer = module.types.pointer(pointee, Space::Workgroup);
                module.globals.push(Global { pointer, ..module.globals[global].clone() })
            }
            _ => return None,
        };
        self.replaced.insert(global, replacement);
        Some(replacement)
    }

    /// A load or a store of the indices of all primitives, of one primitive, or of one corner.
    fn access_indices(
        &mut self,
        module: &mut Module,
        builder: &mut Builder,
        global: GlobalId,
        operands: &[Value],
    ) -> Value {
        let corners = corners(module, global).unwrap_or(1);
        let flat = self.replacement(module, global).map(|flat| module.address_of(flat)).expect("these are indices");
        let (mut start, mut pointer) = (module.int(Scalar::U32, 0), operands[0]);
        while let Some((Op::Element, &[parent, index])) = builder.function.definition(pointer) {
            let stride = module.int(Scalar::U32, if parent.as_constant().is_some() { corners.into() } else { 1 });
            let index = builder.convert(module, index, Scalar::U32);
            let offset = builder.binary(module, BinaryOp::Mul, index, stride);
            (start, pointer) = (builder.binary(module, BinaryOp::Add, start, offset), parent);
        }
        let ty = module.types.as_pointer(builder.type_of(module, operands[0])).expect("a pointer").pointee;
        copy_flat(module, builder, (flat, start, &mut 0), ty, operands.get(1).copied())
    }
}

/// Stores the scalars of `value` in a flat array, from `start + next` on. With no value, loads them.
fn copy_flat(
    module: &mut Module,
    builder: &mut Builder,
    at: (Value, Value, &mut i64),
    ty: Type,
    value: Option<Value>,
) -> Value {
    let (flat, start, next) = at;
    let Some(count) = module.types.part_count(ty) else {
        let offset = module.int(Scalar::U32, std::mem::replace(next, *next + 1));
        let index = builder.binary(module, BinaryOp::Add, start, offset);
        let address = builder.element(module, flat, index);
        let Some(value) = value else {
            let loaded = builder.load(module, address);
            return builder.convert(module, loaded, module.types.scalar_of(ty).unwrap_or(Scalar::U32));
        };
        let index = builder.convert(module, value, Scalar::U32);
        builder.store(address, index);
        return value;
    };
    let part_type = module.types.part(ty, 0);
    let part = |index| {
        let part = value.map(|value| builder.extract(module, value, index));
        copy_flat(module, builder, (flat, start, next), part_type, part)
    };
    let parts: Vec<Value> = (0..count).map(part).collect();
    value.unwrap_or_else(|| builder.emit(module, Op::Construct, ty, &parts))
}

fn pointer_of(module: &Module, global: GlobalId) -> Pointer {
    module.types.as_pointer(module.globals[global].pointer).expect("a global's type is a pointer")
}

/// For an array of primitives' indices, how many each primitive has.
fn corners(module: &Module, global: GlobalId) -> Option<u32> {
    let position = |name: &str| {
        ["PrimitivePointIndicesEXT", "PrimitiveLineIndicesEXT", "PrimitiveTriangleIndicesEXT"]
            .iter()
            .position(|it| *it == name)
    };
    module.globals[global].decorations.iter().find_map(|decoration| match decoration {
        Decoration::Builtin(name) => Some(position(name)? as u32 + 1),
        _ => None,
    })
}

fn builtin_output(module: &mut Module, name: &str, ty: Type) -> GlobalId {
    let global = Global::new(name, module.types.pointer(ty, Space::Output), Span::NONE);
    module.globals.push(Global { decorations: vec![Decoration::Builtin(name.into())], ..global })
}

fn payload_block(module: &mut Module, content: Type, space: Space) -> GlobalId {
    let (span, order) = (Span::NONE, MatrixOrder::default());
    let per_task =
        Annotation { attr: Attr::VkExtDecorate, args: vec![AnnotationArg::Int(SpvDecoration::PerTaskNV as i64)], span };
    let annotations = Annotations(vec![per_task]);
    let field = Field { name: "payload".into(), ty: content, order, is_base: false, annotations, span };
    let pointee = module.types.add_struct(Struct {
        name: "Task".into(),
        fields: vec![field],
        is_block: true,
        ..Struct::default()
    });
    let layout = Some(MemoryLayout { rules: LayoutRules::Std430, order });
    let pointer = module.types.intern(TypeKind::Pointer(Pointer { pointee, space, layout }));
    module.globals.push(Global::new("task", pointer, span))
}
