//! GLSL for Vulkan. A source row is a GLSL column, and a device pointer is its address as a `uint64_t`.

mod builtins;
mod globals;
mod images;
mod intrinsics;
mod memory;
mod operators;
mod stage;
mod types;
mod words;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use verlan_ir::function::Hint;
use verlan_ir::types::Pointer;
use verlan_ir::{EntryPoint, GlobalId, Op, Space, Type, Value};

use crate::asm::Instruction;
use crate::codes;
use crate::dialect::{Dialect, Types};
use crate::expr::Expr;
use crate::storage::Memory;

type Writer<'a> = crate::writer::Writer<'a, Glsl>;

#[derive(Default)]
pub struct Glsl {
    extensions: BTreeSet<&'static str>,
    /// The layout qualifiers of the stage.
    modes: String,
    /// The functions that give a struct or an array of zeros.
    zeros: FxHashMap<Type, String>,
    /// The buffer references through which device pointers are used.
    references: FxHashMap<Pointer, String>,
    /// Of ray payloads and callable data, in order.
    locations: Vec<GlobalId>,
    /// The clip and cull distances of a mesh shader's vertices, whose block must be declared again to size them.
    mesh_distances: String,
}

impl Writer<'_> {
    fn enable(&mut self, extension: &'static str) {
        self.dialect.extensions.insert(extension);
    }
}

impl Dialect for Glsl {
    const MEMORY: Memory = Memory::Glsl;
    const PRECISE: &'static str = "precise ";

    fn is_reserved(name: &str) -> bool {
        words::is_reserved(name)
    }

    fn reference(w: &mut Writer<'_>, name: &str, ty: Type, _: Space) -> (String, Expr) {
        let passing = if w.module.types[ty] == verlan_ir::TypeKind::RayQuery { "" } else { "inout " };
        (format!("{passing}{}", Self::declaration(w, name, ty)), Expr::atom(name, ty))
    }

    fn hint(w: &mut Writer<'_>, hint: Hint) -> Option<&'static str> {
        let attribute = match hint {
            Hint::None => return None,
            Hint::Unroll | Hint::ForceUnroll => "[[unroll]]",
            Hint::DontUnroll => "[[dont_unroll]]",
            Hint::Flatten => "[[flatten]]",
            Hint::DontFlatten => "[[dont_flatten]]",
        };
        w.enable("GL_EXT_control_flow_attributes");
        Some(attribute)
    }

    fn entry(w: &mut Writer<'_>, entry: &EntryPoint, _: &str) {
        w.write_callees(entry.function);
        w.begin_function(entry.function);
        w.end_function("void main()");
        w.dialect.modes = w.stage_layout(entry);
        if !w.dialect.mesh_distances.is_empty() {
            let members = format!("    vec4 gl_Position;\n    float gl_PointSize;\n{}", w.dialect.mesh_distances);
            w.declare(format!("out gl_MeshPerVertexEXT\n{{\n{members}}} gl_MeshVerticesEXT[];"));
        }
    }

    fn exported_name<'n>(_: &'n str, _: &'n str) -> &'n str {
        "main"
    }

    fn file(w: &mut Writer<'_>) -> String {
        if let [_, second, ..] = &w.module.entry_points[..] {
            let message = "a GLSL file has one entry point, and this is a second: choose one";
            w.diagnostics.error(codes::ONE_ENTRY_POINT, second.span, message);
        }
        let mut extensions = w.dialect.extensions.clone();
        extensions.extend(w.locate.map(|_| "GL_GOOGLE_cpp_style_line_directive"));
        extensions.extend(w.module.extensions.iter().map(|name| &**name));
        let extensions: String = extensions.iter().map(|name| format!("#extension {name} : require\n")).collect();
        format!("#version 460\n{extensions}{}\n{}{}{}", w.preludes(), w.dialect.modes, w.declarations, w.functions)
    }

    fn global(w: &mut Writer<'_>, global: GlobalId) -> Expr {
        w.declare_global(global)
    }

    fn step(w: &mut Writer<'_>, whole: &Expr, pointer: Value) -> Option<Expr> {
        let (Op::Element, &[_, index]) = w.function().definition(pointer)? else { return None };
        let vertex = w.own_vertex(index).filter(|_| w.pointer_type(pointer).space == Space::Output)?;
        Some(whole.index(vertex, w.part_type(whole.ty, 0)))
    }

    fn load(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.load(pointer)
    }

    fn store(w: &mut Writer<'_>, pointer: Value, value: Expr) {
        w.store(pointer, value);
    }

    fn dereference(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.dereference(pointer)
    }

    fn address(w: &mut Writer<'_>, pointer: Value) -> Expr {
        w.address(pointer)
    }

    fn array_length(w: &mut Writer<'_>, array: Value) -> Option<Expr> {
        Some(w.place(array)?.member("length()", Type::I32))
    }

    fn non_uniform(w: &mut Writer<'_>, index: Expr) -> Expr {
        w.enable("GL_EXT_nonuniform_qualifier");
        Expr::call("nonuniformEXT", [&index], index.ty)
    }

    fn builtin(w: &mut Writer<'_>, name: &str) -> Option<Expr> {
        Some(w.builtin(name, false))
    }

    fn instruction(w: &mut Writer<'_>, instruction: &Instruction<'_>) -> Option<Expr> {
        w.instruction(instruction)
    }
}
