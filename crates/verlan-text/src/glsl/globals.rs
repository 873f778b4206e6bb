//! Global variables, and the layout of buffers.

use verlan_base::Stage;
use verlan_base::options::MatrixOrder;
use verlan_ir::module::Decoration;
use verlan_ir::types::{Access, LayoutRules, Length, MemoryLayout, Pointer, StructId, TextureShape};
use verlan_ir::{Global, GlobalId, Space, Type, TypeKind};

use super::{Glsl, Writer};
use crate::dialect::Dialect;
use crate::expr::{Expr, joined};
use crate::resources::format_name;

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
        let declaration = match (self.module.types[self.innermost(ty)], pointer.layout) {
            (TypeKind::Struct(block), Some(memory)) => self.block(&name, ty, block, memory.rules, &mut layout),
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
        let gap = if declaration.contains('\n') { "\n" } else { "" };
        self.declare(format!("{layout}{qualifiers}{declaration}{initial};{gap}"));
        Expr::atom(name, ty)
    }

    /// What goes in `layout(..)`, and the qualifiers that follow it.
    fn decorations(&mut self, global: &Global, pointer: Pointer) -> (Vec<String>, String) {
        let (mut layout, mut qualifiers) = (Vec::new(), String::new());
        let texture = match self.module.types[self.innermost(pointer.pointee)] {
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

    fn block(&mut self, name: &str, ty: Type, id: StructId, rules: LayoutRules, layout: &mut Vec<String>) -> String {
        let (definition, names) = (&self.module.types.structs[id], self.field_names(id));
        let offsets = &self.layouts.of_struct(self.module, id, rules).offsets;
        let mut fields: Vec<_> = (0..names.len()).filter(|&index| names[index].is_some()).collect();
        fields.sort_by_key(|&index| offsets[index]);
        let contents: Vec<_> =
            fields.iter().map(|&index| (definition.fields[index].ty, definition.fields[index].order)).collect();
        let packing = self.packing_where(&contents, rules, &|w, candidate| {
            let mut placed = fields.iter().zip(&contents);
            placed.all(|(&index, &(ty, order))| {
                offsets[index]
                    .is_multiple_of(w.layouts.extent(w.module, ty, MemoryLayout { rules: candidate, order }).alignment)
            })
        });
        layout.push(packing.into());

        let mut members = String::new();
        for (&index, &(ty, order)) in fields.iter().zip(&contents) {
            let offset = (offsets[index] > 0).then(|| format!("offset = {}", offsets[index]));
            let items = joined(offset.into_iter().chain(self.order_qualifier(ty, order).map(String::from)));
            let prefix = if items.is_empty() { items } else { format!("layout({items}) ") };
            let declaration = Glsl::declaration(self, names[index].as_deref().unwrap_or_default(), ty);
            members.push_str(&format!("    {prefix}{declaration};\n"));
        }
        if members.is_empty() {
            members.push_str("    int unused;\n");
        }
        let lengths = self.array_parts(ty).1;
        format!("{}\n{{\n{members}}} {name}{lengths}", self.global_name(&format!("{name}_Block")))
    }

    /// The one of GLSL's packings that lays these types out as `rules` does.
    pub(super) fn packing(&mut self, contents: &[(Type, MatrixOrder)], rules: LayoutRules) -> &'static str {
        self.packing_where(contents, rules, &|_, _| true)
    }

    fn packing_where(
        &mut self,
        contents: &[(Type, MatrixOrder)],
        rules: LayoutRules,
        suits: &dyn Fn(&mut Self, LayoutRules) -> bool,
    ) -> &'static str {
        let mut candidates =
            [(LayoutRules::Std140, "std140"), (LayoutRules::Std430, "std430"), (LayoutRules::Scalar, "scalar")];
        candidates.sort_by_key(|candidate| candidate.0 != rules);
        for (candidate, name) in candidates {
            let agrees =
                |w: &mut Self| contents.iter().all(|&(ty, order)| w.layouts_agree(ty, order, [rules, candidate]));
            if agrees(self) && suits(self, candidate) {
                if candidate != LayoutRules::Std140 {
                    self.enable("GL_EXT_scalar_block_layout");
                }
                return name;
            }
        }
        self.inexpressible("the layout of this buffer", Type::VOID);
        ""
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
        match self.module.types[self.innermost(ty)] {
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
