//! Global variables. Each is declared when something first uses it.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};
use verlan_base::{Attr, Code, Stage};
use verlan_ir::module::{self, Global};
use verlan_ir::types::{Length, Pointer};
use verlan_ir::{GlobalId, Space, Type, TypeKind};

use crate::codes;
use crate::decorations::Target;
use crate::emitter::Emitter;
use crate::grammar::Kind;
use crate::stages::Stages;
use crate::writer::Id;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable {
    pub id: Id,
    pub class: u32,
}

/// An entry point may have only one input for each built-in, so all that read one share a variable where they can.
#[derive(Clone, Copy)]
pub struct BuiltinInput {
    pub variable: Variable,
    pub ty: Type,
    is_flat: bool,
}

impl Emitter<'_> {
    /// The id of a global, which the current function is noted as using.
    pub fn use_global(&mut self, global: GlobalId) -> Id {
        let variable = self.global(global);
        self.body.usage.variables.push(variable);
        if variable.class == StorageClass::Workgroup as u32 {
            self.restrict(Stages::COMPUTE, "a `groupshared` variable");
        }
        if let Some(builtin) = written_builtin(&self.module.globals[global]) {
            self.restrict_to_builtin(builtin, variable.class == StorageClass::Input as u32);
        }
        variable.id
    }

    pub fn global(&mut self, global: GlobalId) -> Variable {
        if let Some(known) = self.globals[global] {
            return known;
        }
        let data = &self.module.globals[global];
        let pointer = self.module.types.as_pointer(data.pointer).expect("a global's type is a pointer");
        let builtin = builtin_of(data).filter(|_| pointer.space == Space::Input);
        let is_flat = self.needs_flat(pointer.pointee);
        let is_same = |known: &BuiltinInput| known.ty == pointer.pointee && known.is_flat == is_flat;
        let shared = self.builtins.iter().find(|(number, known)| Some(*number) == builtin && is_same(known));
        let variable = match shared {
            Some((_, known)) => known.variable,
            None => {
                let variable = self.at(data.span, |emitter| emitter.declare_global(data, pointer));
                self.builtins
                    .extend(builtin.map(|number| (number, BuiltinInput { variable, ty: pointer.pointee, is_flat })));
                variable
            }
        };
        self.globals[global] = Some(variable);
        variable
    }

    /// The types of the storage buffers that can be written.
    pub fn find_writable_blocks(&mut self) {
        let module = self.module;
        for global in module.globals.items().iter().filter(|it| !it.decorations.contains(&module::Decoration::ReadOnly))
        {
            let storage = module.types.as_pointer(global.pointer).filter(|pointer| pointer.space == Space::Storage);
            self.writable_blocks.extend(storage.map(|pointer| self.module.types.innermost(pointer.pointee)));
        }
    }

    fn declare_global(&mut self, global: &Global, pointer: Pointer) -> Variable {
        let types = &self.module.types;
        if matches!(pointer.space, Space::Parameter | Space::Specialization) {
            self.error(Code::UNSUPPORTED, format!("`{}` has no address that can be taken", global.name));
        }
        let ty = self.ty(global.pointer);
        let contents = self.contents(pointer.pointee);
        self.check_held_type(global, pointer);
        let initial = global.initial.filter(|_| pointer.space != Space::Workgroup);
        if initial.is_some() && contents.pointers {
            self.error(Code::UNSUPPORTED, "a constant that holds pointers cannot be indexed at run time");
        }
        let initial = initial.filter(|_| !contents.pointers).map(|initial| self.constant(initial));
        // A decoration can name only what is declared before its target.
        for decoration in global.decorations.iter().filter(|_| self.options.spirv.reflection_decorations) {
            if let &module::Decoration::Counter(counter) = decoration {
                self.global(counter);
            }
        }
        let (id, class) = (self.out.id(), self.storage_class(pointer.space));
        self.out.declarations.push_parts(Op::Variable as u32, &[ty, id, class], initial.as_slice());
        self.out.name(id, &global.name);
        self.record_global(global, pointer.pointee, id);
        self.require_narrow_storage(pointer);

        let inner = self.module.types.innermost(pointer.pointee);
        if let TypeKind::Struct(definition) = types[inner]
            && types.structs[definition].is_block
        {
            let block = self.type_in(inner, pointer.layout);
            let is_legacy = pointer.space == Space::Storage && self.version < (1, 3);
            self.decorate(block, if is_legacy { Decoration::BufferBlock } else { Decoration::Block }, &[]);
            // Reflection libraries look for this on the members.
            if pointer.space == Space::Storage && !self.writable_blocks.contains(&inner) {
                for member in 0..self.members(definition).iter().flatten().count() as u32 {
                    self.decorate_target(Target::Member(block, member), Decoration::NonWritable as u32, &[]);
                }
            }
        }
        let is_descriptor = matches!(pointer.space, Space::Handle | Space::Uniform | Space::Storage);
        if is_descriptor && matches!(types[pointer.pointee], TypeKind::Array(_, Length::Unbounded)) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        let holds_unbounded = contents.unbounded && inner != pointer.pointee && self.contents(inner).unbounded;
        let is_unbounded_data = holds_unbounded || (contents.unbounded && !(is_descriptor && inner != pointer.pointee));
        if is_unbounded_data && !matches!(pointer.space, Space::Storage | Space::ShaderRecord | Space::Spirv(_)) {
            let message = format!("`{}` holds an array with no size, which only a storage buffer can", global.name);
            self.error(codes::NOT_REPRESENTABLE, message);
        }
        self.decorate_aliasing(id, pointer.pointee);
        let is_written = |decoration: Decoration| {
            global.annotations.all(Attr::VkExtDecorate).any(|it| it.int(0) == Some(decoration as i64))
        };
        for decoration in &global.decorations {
            match *decoration {
                module::Decoration::Location(_)
                    if is_written(Decoration::Location) || is_written(Decoration::BuiltIn) => {}
                module::Decoration::Binding(slot) => {
                    for (decoration, number) in
                        [(Decoration::DescriptorSet, slot.set), (Decoration::Binding, slot.binding)]
                    {
                        if !is_written(decoration) {
                            self.decorate(id, decoration, &[number]);
                        }
                    }
                }
                _ => self.apply_decoration(id, decoration),
            }
        }
        if let Some(builtin) = written_builtin(global) {
            self.decorate_builtin(id, builtin);
            self.check_written_builtin(builtin, pointer.pointee, pointer.space);
            if pointer.space == Space::Input && self.needs_flat(pointer.pointee) {
                self.decorate(id, Decoration::Flat, &[]);
            }
        }
        self.apply_annotations(Target::Id(id), &global.annotations);
        Variable { id, class }
    }

    fn check_held_type(&mut self, global: &Global, pointer: Pointer) {
        let is_resource = matches!(
            self.module.types[self.module.types.innermost(pointer.pointee)],
            TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::AccelerationStructure
        );
        let problem = match pointer.space {
            Space::Workgroup if is_resource => "a resource, which group-shared memory cannot",
            Space::Private => return,
            _ if pointer.layout.is_none() && self.contents(pointer.pointee).private => {
                "a type that only a local or `static` variable can"
            }
            _ => return,
        };
        self.error(codes::NOT_REPRESENTABLE, format!("`{}` holds {problem}", global.name));
    }

    /// A variable that holds device pointers must say whether they can alias.
    pub fn decorate_aliasing(&mut self, variable: Id, content: Type) {
        if self.module.types.as_pointer(self.module.types.innermost(content)).is_some() {
            self.decorate(variable, Decoration::AliasedPointer, &[]);
        }
    }

    fn apply_decoration(&mut self, id: Id, decoration: &module::Decoration) {
        use module::Decoration as Ir;
        let reflects = self.options.spirv.reflection_decorations;
        let plain = match *decoration {
            Ir::InputAttachment(index) => return self.decorate(id, Decoration::InputAttachmentIndex, &[index]),
            Ir::Location(location) => return self.decorate(id, Decoration::Location, &[location]),
            Ir::Component(component) => return self.decorate(id, Decoration::Component, &[component]),
            Ir::Index(index) => return self.decorate(id, Decoration::Index, &[index]),
            Ir::Stream(stream) => return self.decorate(id, Decoration::Stream, &[stream]),
            Ir::Builtin(ref name) => {
                return match builtin_number(name) {
                    Some(builtin) => self.decorate_builtin(id, builtin),
                    None => self.error(codes::UNKNOWN_SPIRV_NAME, format!("SPIR-V has no built-in `{name}`")),
                };
            }
            Ir::Semantic(ref name) if reflects => return self.decorate_with_text(id, Decoration::UserSemantic, name),
            Ir::Counter(counter) if reflects => {
                let counter = self.global(counter).id;
                self.require_for(Kind::Decoration, Decoration::CounterBuffer as u32);
                return self.write_decoration(Op::DecorateId as u32, &[id, Decoration::CounterBuffer as u32, counter]);
            }
            Ir::UserType(ref name) if reflects && self.is_allowed("SPV_GOOGLE_user_type") => {
                return self.decorate_with_text(id, Decoration::UserTypeGOOGLE, name);
            }
            Ir::Binding(_) | Ir::SamplerBinding(_) | Ir::Declared(_) => return,
            Ir::Semantic(_) | Ir::UserType(_) | Ir::Counter(_) | Ir::SpecializationId(_) | Ir::RasterizerOrdered => {
                return;
            }
            // The Vulkan memory model marks each access instead.
            Ir::Coherent | Ir::Volatile if self.uses_vulkan_memory_model() => return,
            Ir::Flat => Decoration::Flat,
            Ir::NoPerspective => Decoration::NoPerspective,
            Ir::Centroid => Decoration::Centroid,
            Ir::Sample => Decoration::Sample,
            Ir::Patch => Decoration::Patch,
            Ir::PerVertex => Decoration::PerVertexKHR,
            Ir::PerPrimitive => Decoration::PerPrimitiveEXT,
            Ir::Invariant => Decoration::Invariant,
            Ir::ReadOnly => Decoration::NonWritable,
            Ir::WriteOnly => Decoration::NonReadable,
            Ir::Coherent => Decoration::Coherent,
            Ir::Volatile => Decoration::Volatile,
            Ir::Aliased => Decoration::Aliased,
        };
        self.decorate(id, plain, &[]);
    }

    pub fn uses_vulkan_memory_model(&self) -> bool {
        self.requirements.has(Capability::VulkanMemoryModel)
    }

    fn decorate_builtin(&mut self, id: Id, builtin: u32) {
        self.decorate(id, Decoration::BuiltIn, &[builtin]);
        self.builtin_variables.push((id, builtin, self.span));
        let stages = self.body.stages;
        let known = BuiltIn::from_u32(builtin);
        if self.is_volatile_builtin(builtin) && !self.uses_vulkan_memory_model() {
            self.decorate(id, Decoration::Volatile, &[]);
        }
        let before_geometry = stages.intersects(Stages::of(&[Stage::Vertex, Stage::Domain]));
        match known {
            Some(BuiltIn::Layer) if before_geometry && self.version >= (1, 5) => self.require(Capability::ShaderLayer),
            Some(BuiltIn::ViewportIndex) if before_geometry && self.version >= (1, 5) => {
                self.require(Capability::ShaderViewportIndex);
            }
            Some(BuiltIn::Layer | BuiltIn::ViewportIndex) if before_geometry => {
                self.require(Capability::ShaderViewportIndexLayerEXT);
            }
            Some(BuiltIn::ViewportIndex) if stages.contains(Stage::Geometry) => self.require(Capability::MultiViewport),
            Some(BuiltIn::PrimitiveId) if stages.contains(Stage::Fragment) => self.require(Capability::Geometry),
            Some(BuiltIn::ClipDistance) => self.require(Capability::ClipDistance),
            Some(BuiltIn::CullDistance) => self.require(Capability::CullDistance),
            _ => self.require_for(Kind::BuiltIn, builtin),
        }
    }

    /// Whether a built-in can change while an invocation of the current stages runs.
    pub fn is_volatile_builtin(&self, builtin: u32) -> bool {
        use BuiltIn::*;
        match BuiltIn::from_u32(builtin) {
            Some(HelperInvocation) => self.version >= (1, 6),
            Some(RayTmaxKHR) => self.body.stages.contains(Stage::Intersection),
            Some(
                SubgroupSize
                | SubgroupLocalInvocationId
                | SubgroupEqMask
                | SubgroupGeMask
                | SubgroupGtMask
                | SubgroupLeMask
                | SubgroupLtMask
                | WarpIDNV
                | SMIDNV,
            ) => self.body.stages.intersects(Stages::RAY_TRACING),
            _ => false,
        }
    }

    /// Whether an input of this type cannot be interpolated in the current stages.
    fn needs_flat(&self, ty: Type) -> bool {
        self.module
            .types
            .scalar_of(self.module.types.innermost(ty))
            .is_some_and(|scalar| scalar.is_integer() || scalar == verlan_base::Scalar::F64)
            && self.body.stages.contains(Stage::Fragment)
    }

    /// The input variable that inline SPIR-V names. Its type may differ from `ty` in sign.
    pub fn builtin_input(&mut self, builtin: u32, ty: Type) -> BuiltinInput {
        self.restrict_to_builtin(builtin, true);
        let is_flat = self.needs_flat(ty);
        let suits = |(number, known): &&(u32, BuiltinInput)| *number == builtin && known.is_flat == is_flat;
        let input = match self.builtins.iter().rfind(suits) {
            Some(&(_, known)) => known,
            None => {
                self.check_written_builtin(builtin, ty, Space::Input);
                let (class, pointee) = (StorageClass::Input as u32, self.ty(ty));
                let (pointer, id) = (self.pointer_to(class, pointee), self.out.id());
                self.out.declarations.push(Op::Variable, &[pointer, id, class]);
                self.decorate_builtin(id, builtin);
                if is_flat {
                    self.decorate(id, Decoration::Flat, &[]);
                }
                let input = BuiltinInput { variable: Variable { id, class }, ty, is_flat };
                self.builtins.push((builtin, input));
                input
            }
        };
        self.body.usage.variables.push(input.variable);
        input
    }
}

/// A built-in by its name, or by its number in decimal.
pub fn builtin_number(name: &str) -> Option<u32> {
    Kind::BuiltIn.by_name(name).map(|entry| entry.value).or_else(|| name.parse().ok())
}

pub fn builtin_of(global: &Global) -> Option<u32> {
    let decided = global.decorations.iter().find_map(|decoration| match decoration {
        module::Decoration::Builtin(name) => builtin_number(name),
        _ => None,
    });
    decided.or_else(|| written_builtin(global))
}

/// The built-in that an attribute gives by number.
fn written_builtin(global: &Global) -> Option<u32> {
    let number = |annotation: &verlan_ir::Annotation| match annotation.attr {
        Attr::VkExtBuiltinInput | Attr::VkExtBuiltinOutput => annotation.int(0),
        Attr::VkExtDecorate if annotation.int(0) == Some(Decoration::BuiltIn as i64) => annotation.int(1),
        _ => None,
    };
    global.annotations.0.iter().find_map(number).map(|number| number as u32)
}
