//! Global variables, and the layout of buffers.

use verlan_base::Stage;
use verlan_base::options::MatrixOrder;
use verlan_ir::module::Decoration;
use verlan_ir::types::{Access, LayoutRules, Length, MemoryLayout, Pointer, StructId, TextureShape};
use verlan_ir::{Global, GlobalId, Space, Type, TypeKind};

use super::{Glsl, Writer};
use crate::dialect::Types;
use crate::expr::{Expr, joined};
use crate::resources::{builtin_name, format_name};

impl Writer<'_> {
    pub(super) fn declare_global(&mut self, id: GlobalId) -> Expr {
        let global = &self.module.globals[id];
        let pointer = self.pointer_to(id);
        let ty = pointer.pointee;
        if let Some(builtin) = self.declare_builtin(global, ty) {
            return builtin;
        }
        if let Some(function) = global.derivation {
            return self.derived_constant(function, |declaration, value| format!("const {declaration} = {value};"));
        }
        let name = self.global_name(&global.name);
        let (mut layout, mut qualifiers) = self.decorations(global, pointer);
        let storage = match pointer.space {
            Space::Private => "",
            Space::Workgroup => "shared ",
            Space::Specialization => "const ",
            Space::Handle | Space::Uniform | Space::PushConstant => "uniform ",
            Space::Storage | Space::ShaderRecord => "buffer ",
            Space::Input => "in ",
            Space::Output => "out ",
            Space::TaskPayload => "taskPayloadSharedEXT ",
            Space::RayPayload => "rayPayloadEXT ",
            Space::IncomingRayPayload => "rayPayloadInEXT ",
            Space::CallableData => "callableDataEXT ",
            Space::IncomingCallableData => "callableDataInEXT ",
            Space::HitAttribute => "hitAttributeEXT ",
            _ => return self.inexpressible("this storage class", ty),
        };
        qualifiers.push_str(storage);
        match pointer.space {
            Space::PushConstant => layout.push("push_constant".into()),
            Space::ShaderRecord => layout.push("shaderRecordEXT".into()),
            Space::RayPayload | Space::CallableData => {
                layout.retain(|item| !item.starts_with("location"));
                layout.push(format!("location = {}", self.dialect.locations.len()));
                self.dialect.locations.push(id);
            }
            _ => {}
        }
        if matches!(self.module.types[ty], TypeKind::Array(_, Length::Unbounded)) {
            self.enable("GL_EXT_nonuniform_qualifier");
        }
        let declaration = match (self.module.types[self.module.types.innermost(ty)], pointer.layout) {
            (TypeKind::Struct(block), Some(memory)) => {
                let packing = self.block_packing(block, memory.rules);
                if packing == "scalar" || (packing == "std430" && pointer.space == Space::Uniform) {
                    self.enable("GL_EXT_scalar_block_layout");
                }
                layout.push(packing.into());
                self.block(&name, ty, block, memory.rules)
            }
            // The length of a patch is not the shader's to say.
            _ if self.stage != Stage::Geometry && self.is_per_vertex_input(id) => {
                Glsl::declaration(self, &format!("{name}[]"), self.part_type(ty, 0))
            }
            _ => Glsl::declaration(self, &name, ty),
        };
        let initial = match self.initial(id) {
            Some(value) if self.dialect.zeros.get(&ty).is_some_and(|zero| value.text.starts_with(zero)) => {
                " = {}".into()
            }
            Some(value) => format!(" = {value}"),
            None if pointer.space == Space::Specialization => format!(" = {}", self.zero(ty)),
            None => String::new(),
        };
        let layout = if layout.is_empty() { String::new() } else { format!("layout({}) ", joined(layout)) };

        self.declare(format!("{layout}{qualifiers}{declaration}{initial};"));
        Expr::atom(name, ty)
    }

    /// What goes in `layout(..)`, and the qualifiers that follow it.
    fn decorations(&mut self, global: &Global, pointer: Pointer) -> (Vec<String>, String) {
        let (mut layout, mut qualifiers) = (Vec::new(), String::new());
        let texture = match self.module.types[self.module.types.innermost(pointer.pointee)] {
            TypeKind::Texture(texture) if texture.access != Access::Read && texture.shape != TextureShape::Subpass => {
                Some(texture)
            }
            _ => None,
        };
        let is_memory = texture.is_some() || pointer.space == Space::Storage;
        let is_interpolated =
            matches!((self.stage, pointer.space), (Stage::Fragment, Space::Input) | (_, Space::Output));
        for decoration in &global.decorations {
            match *decoration {
                Decoration::Binding(slot) => layout.push(format!("set = {}, binding = {}", slot.set, slot.binding)),
                Decoration::InputAttachment(index) => layout.push(format!("input_attachment_index = {index}")),
                Decoration::SpecializationId(number) => layout.push(format!("constant_id = {number}")),
                Decoration::Location(location) => layout.push(format!("location = {location}")),
                Decoration::Component(component) => layout.push(format!("component = {component}")),
                Decoration::Index(index) => layout.push(format!("index = {index}")),
                Decoration::Stream(stream) => layout.push(format!("stream = {stream}")),
                Decoration::Flat if is_interpolated => qualifiers.push_str("flat "),
                Decoration::NoPerspective if is_interpolated && !global.decorations.contains(&Decoration::Flat) => {
                    qualifiers.push_str("noperspective ");
                }
                Decoration::Centroid if is_interpolated => qualifiers.push_str("centroid "),
                Decoration::Sample if is_interpolated => qualifiers.push_str("sample "),
                Decoration::Patch => qualifiers.push_str("patch "),
                Decoration::Invariant => qualifiers.push_str("invariant "),
                Decoration::PerVertex => {
                    self.enable("GL_EXT_fragment_shader_barycentric");
                    qualifiers.push_str("pervertexEXT ");
                }
                Decoration::PerPrimitive => {
                    self.enable("GL_EXT_mesh_shader");
                    qualifiers.push_str("perprimitiveEXT ");
                }
                Decoration::ReadOnly if is_memory => qualifiers.push_str("readonly "),
                Decoration::WriteOnly if is_memory => qualifiers.push_str("writeonly "),
                Decoration::Coherent if is_memory => qualifiers.push_str("coherent "),
                Decoration::Volatile if is_memory => qualifiers.push_str("volatile "),
                Decoration::RasterizerOrdered if self.stage == Stage::Fragment => {
                    self.inexpressible("a rasteriser-ordered view", Type::VOID);
                }
                _ => {}
            }
        }
        match texture.map(|texture| format_name(texture.format)) {
            Some(None) => self.enable("GL_EXT_shader_image_load_formatted"),
            Some(Some(format)) => layout.push(format),
            None => {}
        }
        (layout, qualifiers)
    }

    /// Whether a global has an element for each vertex of the incoming patch or primitive.
    pub(super) fn is_per_vertex_input(&self, id: GlobalId) -> bool {
        let (global, pointer) = (&self.module.globals[id], self.pointer_to(id));
        matches!((self.stage, pointer.space), (Stage::Hull | Stage::Domain | Stage::Geometry, Space::Input))
            && matches!(self.module.types[pointer.pointee], TypeKind::Array(..))
            && !global.decorations.contains(&Decoration::Patch)
            && builtin_name(global).is_none_or(|name| !name.starts_with("TessLevel"))
    }

    /// The fields of a block that hold data, in the order of their offsets, each with its offset and name.
    fn members(&mut self, id: StructId, rules: LayoutRules) -> Vec<(u32, String, Type, MatrixOrder)> {
        let (names, layout) = (self.field_names(id), self.layouts.of_struct(self.module, id, rules));
        let fields = self.module.types.structs[id].fields.iter().zip(names.iter()).zip(&layout.offsets);
        let mut members: Vec<_> = fields
            .filter_map(|((field, name), &offset)| Some((offset, name.clone()?, field.ty, field.order)))
            .collect();
        members.sort_by_key(|member| member.0);
        members
    }

    fn block_packing(&mut self, id: StructId, rules: LayoutRules) -> &'static str {
        let members = self.members(id, rules);
        self.packing(&members.iter().map(|&(offset, _, ty, order)| (offset, ty, order)).collect::<Vec<_>>(), rules)
    }

    fn block(&mut self, name: &str, ty: Type, id: StructId, rules: LayoutRules) -> String {
        let mut members = String::new();
        for (offset, name, ty, order) in self.members(id, rules) {
            let offset = (offset > 0).then(|| format!("offset = {offset}"));
            let items = joined(offset.into_iter().chain(self.order_qualifier(ty, order).map(String::from)));
            let prefix = if items.is_empty() { items } else { format!("layout({items}) ") };
            members.push_str(&format!("    {prefix}{};\n", Glsl::declaration(self, &name, ty)));
        }
        if members.is_empty() {
            members.push_str("    int unused;\n");
        }
        let lengths = self.array_parts(ty).1;
        format!("{}\n{{\n{members}}} {name}{lengths}", self.global_name(&format!("{name}_Block")))
    }

    /// The one of GLSL's packings that can put these types at these offsets, and lays them out as `rules` does.
    pub(super) fn packing(&mut self, contents: &[(u32, Type, MatrixOrder)], rules: LayoutRules) -> &'static str {
        use LayoutRules::{RelaxedStd430, Scalar, Std140, Std430};
        let mut candidates = [(Std140, "std140"), (Std430, "std430"), (Scalar, "scalar")];
        candidates.sort_by_key(|candidate| candidate.0 != if rules == RelaxedStd430 { Std430 } else { rules });
        let suitable = candidates.into_iter().find(|&(candidate, _)| {
            contents.iter().all(|&(offset, ty, order)| {
                let natural = self.layouts.extent(self.module, ty, MemoryLayout { rules: candidate, order });
                offset.is_multiple_of(natural.alignment) && self.layouts_agree(ty, order, [rules, candidate])
            })
        });
        suitable.map(|candidate| candidate.1).unwrap_or_else(|| {
            self.inexpressible("the layout of this buffer", Type::VOID);
            ""
        })
    }

    fn layouts_agree(&mut self, ty: Type, order: MatrixOrder, rules: [LayoutRules; 2]) -> bool {
        let [wanted, natural] = rules.map(|rules| self.layouts.extent(self.module, ty, MemoryLayout { rules, order }));
        match self.module.types[ty] {
            TypeKind::Array(element, _) => wanted.stride == natural.stride && self.layouts_agree(element, order, rules),
            TypeKind::Struct(id) => {
                let [wanted, natural] = rules.map(|rules| self.layouts.of_struct(self.module, id, rules));
                let is_placed = |field: &verlan_ir::types::Field| field.annotations.has(verlan_base::Attr::VkOffset);
                let fields = &self.module.types.structs[id].fields;
                wanted.offsets == natural.offsets
                    && fields.iter().all(|field| !is_placed(field) && self.layouts_agree(field.ty, field.order, rules))
            }
            TypeKind::Matrix { .. } => wanted.stride == natural.stride,
            _ => wanted.size == natural.size,
        }
    }

    /// GLSL gives one order to all the matrices in a member of a block.
    pub(super) fn order_qualifier(&self, ty: Type, order: MatrixOrder) -> Option<&'static str> {
        match self.module.types[self.module.types.innermost(ty)] {
            TypeKind::Matrix { scalar, .. } if scalar.is_float() => {
                Some(if order == MatrixOrder::RowMajor { "column_major" } else { "row_major" })
            }
            TypeKind::Struct(id) => self.module.types.structs[id]
                .fields
                .iter()
                .find_map(|field| self.order_qualifier(field.ty, field.order)),
            _ => None,
        }
    }
}
