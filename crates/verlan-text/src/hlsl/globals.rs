//! Global variables, and the ways into buffers.

use verlan_base::Attr;
use verlan_base::options::Slot;
use verlan_ir::module::Decoration;
use verlan_ir::types::{Access, Buffer, BufferKind, LayoutRules, StructId};
use verlan_ir::{GlobalId, Op, Space, Type, TypeKind, Value};

use super::types::{access_prefix, sampler_name};
use super::{Hlsl, Writer};
use crate::dialect::Types;
use crate::expr::Expr;
use crate::resources::decoration;

const REGISTER_BYTES: u32 = 16;

impl Writer<'_> {
    pub(super) fn declare_global(&mut self, id: GlobalId) -> Expr {
        let (global, pointer) = (&self.module.globals[id], self.pointer_to(id));
        let ty = pointer.pointee;
        if let Some(function) = global.derivation {
            return self
                .derived_constant(function, |declaration, value| format!("static const {declaration} = {value};"));
        }
        if let Some(buffer) = self.counted_by(id) {
            return Expr { ty, ..self.global(buffer) };
        }
        let keyword = match pointer.space {
            Space::Handle | Space::Uniform | Space::Storage | Space::ShaderRecord => {
                return Expr::atom(self.resource(id), ty);
            }
            _ if self.is_stage_variable(id) => return Expr::atom(self.global_name(&global.name), ty),
            Space::Private | Space::RayPayload | Space::CallableData | Space::HitAttribute => "static",
            Space::Workgroup | Space::TaskPayload => "groupshared",
            Space::Specialization => "static const",
            _ => return self.inexpressible("this storage class", ty),
        };
        let name = self.global_name(&global.name);
        let (declaration, initializer) = (Hlsl::declaration(self, &name, ty), self.initializer(id));
        self.declare(format!("{keyword} {declaration}{initializer};"));
        Expr::atom(name, ty)
    }

    /// The buffer whose counter a global is.
    pub(super) fn counted_by(&self, counter: GlobalId) -> Option<GlobalId> {
        let globals = &self.module.globals;
        if self.pointer_to(counter).space != Space::Storage || decoration!(globals[counter], Binding).is_some() {
            return None;
        }
        globals.ids().find(|&buffer| globals[buffer].decorations.contains(&Decoration::Counter(counter)))
    }

    fn declared_buffer(&self, id: GlobalId) -> Option<Buffer> {
        match self.module.types[self.module.types.innermost(*decoration!(self.module.globals[id], Declared)?)] {
            TypeKind::Buffer(buffer) => Some(buffer),
            _ => None,
        }
    }

    fn is_byte_buffer(&self, id: GlobalId) -> bool {
        self.declared_buffer(id).is_some_and(|buffer| buffer.kind == BufferKind::ByteAddress)
    }

    /// Declares a bound variable, and gives its name.
    fn resource(&mut self, id: GlobalId) -> String {
        let (global, pointer) = (&self.module.globals[id], self.pointer_to(id));
        let (element, lengths) = self.array_parts(pointer.pointee);
        let access = match self.module.types[element] {
            TypeKind::Texture(texture) => texture.access,
            _ => self.declared_buffer(id).map_or(Access::Read, |buffer| buffer.access),
        };
        let class = match self.module.types[element] {
            TypeKind::Sampler { .. } => 's',
            _ if matches!(pointer.space, Space::Uniform | Space::ShaderRecord) => 'b',
            _ if access == Access::Read => 't',
            _ => 'u',
        };
        let slot = decoration!(global, Binding).copied();
        let byte_key = slot.filter(|_| self.is_byte_buffer(id)).map(|slot| (class, slot));
        if let Some(known) = byte_key.and_then(|key| self.dialect.byte_buffers.get(&key)) {
            return known.clone();
        }
        let name = self.global_name(&global.name);
        self.dialect.byte_buffers.extend(byte_key.map(|key| (key, name.clone())));
        let place = slot.map(|slot| register(class, slot)).unwrap_or_default();
        let prefix = access_prefix(access);
        let type_name = match self.module.types[element] {
            _ if self.is_byte_buffer(id) => format!("{prefix}ByteAddressBuffer"),
            TypeKind::Struct(block) => match self.buffer_array(element) {
                Some(array) => format!("{prefix}StructuredBuffer<{}>", self.element_name(block, array)),
                None if class == 'u' => self.inexpressible("a writable buffer that is not an array", element).text,
                None if self.has_offsets(block) && lengths.is_empty() => {
                    self.loose_block(
                        id,
                        block,
                        &format!("{}buffer {name}{place}", if class == 'b' { 'c' } else { 't' }),
                    );
                    return name;
                }
                None => {
                    format!("{}Buffer<{}>", if class == 'b' { "Constant" } else { "Texture" }, self.type_name(element))
                }
            },
            _ => self.type_name(element),
        };
        let attachment =
            decoration!(global, InputAttachment).map(|index| format!("[[vk::input_attachment_index({index})]] "));
        let coherent =
            if global.decorations.contains(&Decoration::Coherent) && class == 'u' { "globallycoherent " } else { "" };
        self.declare(format!("{}{coherent}{type_name} {name}{lengths}{place};", attachment.unwrap_or_default()));
        if let Some((sampler, slot)) = self.split_sampler(id, &name) {
            let kind = sampler_name(self.is_compared(id));
            self.declare(format!("{kind} {sampler}{lengths}{};", register('s', slot)));
        }
        name
    }

    /// A matrix or an array is an element only inside a struct, where it can say its order.
    fn is_wrapped(&self, element: Type) -> bool {
        matches!(self.module.types[element], TypeKind::Matrix { .. } | TypeKind::Array(..))
    }

    fn element_name(&mut self, block: StructId, array: Type) -> String {
        let element = self.part_type(array, 0);
        if !self.is_wrapped(element) {
            return self.type_name(element);
        }
        let field = verlan_ir::types::Field { ty: element, ..self.module.types.structs[block].fields[0].clone() };
        let (member, name) = (self.member(&field, "value"), self.global_name("Element"));
        self.declare(format!("struct {name} {{ {member}; }};"));
        name
    }

    fn has_offsets(&self, block: StructId) -> bool {
        let mut annotations = self.module.types.structs[block].fields.iter().flat_map(|field| &field.annotations.0);
        annotations.any(|it| {
            matches!(it.attr, Attr::PackOffset | Attr::VkOffset)
                || (it.attr == Attr::Register && it.text(0) == Some("c"))
        })
    }

    fn loose_block(&mut self, id: GlobalId, block: StructId, head: &str) {
        let layout = self.layouts.of_struct(self.module, block, LayoutRules::DxConstantBuffer);
        let mut members = String::new();
        for ((field, &offset), index) in self.module.types.structs[block].fields.iter().zip(&layout.offsets).zip(0..) {
            if self.has_data(field.ty) {
                let name = self.global_name(&field.name);
                let component = ["", ".y", ".z", ".w"][(offset % REGISTER_BYTES / 4) as usize];
                members += &format!(
                    "    {} : packoffset(c{}{component});\n",
                    self.member(field, &name),
                    offset / REGISTER_BYTES
                );
                self.dialect.loose_members.insert((id, index), Expr::atom(name, field.ty));
            }
        }
        self.declare(format!("{head}\n{{\n{members}}};\n"));
    }

    pub(super) fn step_into_buffer(&mut self, whole: &Expr, pointer: Value) -> Option<Expr> {
        let (op, operands) = self.function().definition(pointer)?;
        let ty = self.pointer_type(pointer).pointee;
        match (op, self.function().definition(operands[0])) {
            (Op::Field(_), _) if self.buffer_array(whole.ty).is_some() => Some(Expr { ty, ..whole.clone() }),
            (Op::Field(index), _) => {
                self.dialect.loose_members.get(&(self.module.as_global(operands[0])?, index)).cloned()
            }
            (_, Some((Op::Field(_), &[block]))) if self.is_wrapped(ty) => {
                self.buffer_array(self.pointer_type(block).pointee)?;
                Some(whole.index(self.index(operands[1]), ty).member("value", ty))
            }
            _ => None,
        }
    }

    /// The buffer and the offset in it, if `pointer` is into a byte address buffer.
    pub(super) fn byte_access(&mut self, pointer: Value) -> Option<(Expr, Expr)> {
        let (Op::Element, &[array, index]) = self.function().definition(pointer)? else { return None };
        self.root_global(pointer).filter(|&global| self.is_byte_buffer(global))?;
        let bytes = self.module.types.scalar_of(self.pointer_type(pointer).pointee)?.bits() / 8;
        let offset = match self.module.as_number(index) {
            Some(index) => self.splat(Type::U32, index.to_int() * i128::from(bytes)),
            None => Expr::infix(&self.index(index), "*", &self.splat(Type::U32, bytes.into()), Type::U32),
        };
        Some((self.place(array)?, offset))
    }

    pub(super) fn byte_method(&mut self, name: &str, ty: Type) -> String {
        if ty == Type::U32 { name.into() } else { format!("{name}<{}>", self.type_name(ty)) }
    }

    pub(super) fn buffer_length(&mut self, array: Value) -> Option<Expr> {
        let (buffer, count) = (self.place(array)?, self.temporary(Type::U32));
        if self.is_byte_buffer(self.root_global(array)?) {
            self.line(format!("{buffer}.GetDimensions({count});"));
            let bytes = self.shape(self.part_type(buffer.ty, 0)).0.bits() / 8;
            return Some(Expr::infix(&count, "/", &self.splat(Type::U32, bytes.into()), Type::U32));
        }
        let stride = self.temporary(Type::U32);
        self.line(format!("{buffer}.GetDimensions({count}, {stride});"));
        Some(count)
    }
}

fn register(class: char, Slot { set, binding }: Slot) -> String {
    if set == 0 {
        format!(" : register({class}{binding})")
    } else {
        format!(" : register({class}{binding}, space{set})")
    }
}
