//! Decides what feeds each parameter of an entry point, and where its value goes.

use verlan_base::options::Convention;
use verlan_base::{Attr, Stage};
use verlan_ir::module::{ParamRole, StageParam};
use verlan_ir::types::Length;
use verlan_ir::{Global, GlobalId, Module, Space, Type, TypeKind};

use super::signature::{Rate, Side, Source, Splitter, Varying, scalar_count};
use super::system::SystemValue;
use crate::binding::{pointee_of, space_of};
use crate::codes;

#[derive(Clone, Debug)]
pub enum Port {
    Varying {
        input: Option<Varying>,
        output: Option<Varying>,
    },
    /// An array over the vertices of a patch or a primitive.
    Vertices(Varying),
    /// A shader parameter.
    Uniform(GlobalId),
    /// A payload, or the attributes of a hit.
    Memory(GlobalId),
    /// One of several payloads, as a field of the struct that holds them all.
    Field(GlobalId, u32),
    /// The code uses `stand_in` until the parameters are placed.
    Stream {
        stand_in: GlobalId,
        number: u32,
        vertex: Varying,
    },
    MeshArray {
        stand_in: GlobalId,
        element: Varying,
    },
    /// An error is reported.
    Invalid,
}

impl Port {
    /// The one global that feeds the parameter, if it is not split into stage variables.
    pub fn global(&self) -> Option<GlobalId> {
        match *self {
            Port::Uniform(global) | Port::Memory(global) => Some(global),
            Port::Stream { stand_in, .. } | Port::MeshArray { stand_in, .. } => Some(stand_in),
            Port::Varying { .. } | Port::Vertices(_) | Port::Field(..) | Port::Invalid => None,
        }
    }
}

/// The most vertices in a patch or a primitive that is read.
const MAX_VERTICES: u32 = 1024;

impl Splitter<'_> {
    /// `outputs` are a hull shader's control points, which its patch constant function may read.
    pub fn port(&mut self, module: &mut Module, param: &StageParam, outputs: Option<&Varying>) -> Port {
        let StageParam { name, ty, order, annotations, span, .. } = param.clone();
        let source = Source { name, ty, order, annotations, span };
        let param = &StageParam { role: self.role_of(module, param), ..param.clone() };
        if param.role == ParamRole::Uniform {
            let global = global(module, param, Space::Parameter);
            // Plain data is in the push constants anyway.
            if !matches!(module.types[ty], TypeKind::Buffer(_)) {
                module.globals[global].annotations.0.retain(|annotation| annotation.attr != Attr::VkPushConstant);
            }
            return Port::Uniform(global);
        }
        if let TypeKind::Stream { vertex, .. } = module.types[ty] {
            if self.stage != Stage::Geometry {
                return self.invalid(param, "only a geometry shader has an output stream");
            }
            let vertex = self.split(module, Source { ty: vertex, ..source }, Side::Output, Rate::Invocation);
            self.stream += 1;
            return Port::Stream { stand_in: global(module, param, Space::Parameter), number: self.stream - 1, vertex };
        }
        if let Some(space) = self.memory_space(param) {
            if param.role == ParamRole::In && space == Space::IncomingCallableData {
                return self.invalid(param, "its data must be `inout`");
            }
            if module.types.holds_handle(ty) {
                return self.invalid(param, "a resource cannot pass between stages");
            }
            return Port::Memory(global(module, param, space));
        }

        let is_primitive = self.stage == Stage::Geometry && input_primitive(module, param).is_some();
        match param.role {
            ParamRole::In if is_primitive => self.vertices(module, param, source, None),
            ParamRole::InputPatch | ParamRole::OutputPatch => match self.stage {
                Stage::Hull if param.role == ParamRole::OutputPatch && outputs.is_none() => {
                    self.invalid(param, "only the patch constant function can read the output patch")
                }
                Stage::Hull if param.role == ParamRole::OutputPatch => self.vertices(module, param, source, outputs),
                Stage::Hull | Stage::Domain | Stage::Geometry => self.vertices(module, param, source, None),
                _ => self.invalid(param, "this stage has no patches"),
            },
            ParamRole::MeshVertices | ParamRole::MeshIndices | ParamRole::MeshPrimitives => {
                self.mesh_array(module, param, source)
            }
            role => {
                let input_rate = if self.stage == Stage::Domain { Rate::Patch } else { Rate::Invocation };
                let output_rate = if self.stage == Stage::Hull { Rate::Patch } else { Rate::Invocation };
                let input =
                    (role != ParamRole::Out).then(|| self.split(module, source.clone(), Side::Input, input_rate));
                let output = (role != ParamRole::In).then(|| self.split(module, source, Side::Output, output_rate));
                Port::Varying { input, output }
            }
        }
    }

    fn memory_space(&self, param: &StageParam) -> Option<Space> {
        let semantic = param.annotations.find(Attr::Semantic).and_then(|semantic| semantic.text(0));
        let is_system_value = ["SV_PrimitiveID", "SV_DeviceIndex"]
            .iter()
            .any(|known| semantic.is_some_and(|semantic| semantic.eq_ignore_ascii_case(known)));
        match (self.stage, param.role) {
            (Stage::Mesh | Stage::Amplification, _) if param.annotations.has(Attr::Payload) => Some(Space::TaskPayload),
            _ if is_system_value => None,
            (Stage::AnyHit | Stage::ClosestHit, ParamRole::In) => Some(Space::HitAttribute),
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, _) => Some(Space::IncomingRayPayload),
            (Stage::Callable, _) => Some(Space::IncomingCallableData),
            _ => None,
        }
    }

    fn vertices(&mut self, module: &mut Module, param: &StageParam, source: Source, known: Option<&Varying>) -> Port {
        let TypeKind::Array(ty, Length::Fixed(count @ 1..=MAX_VERTICES)) = module.types[source.ty] else {
            return self.invalid(param, "it must be an array with an element for each vertex");
        };
        match known {
            Some(known) if known.ty == ty => Port::Vertices(known.clone()),
            Some(_) => self.invalid(param, "its elements must have the type that the hull shader returns"),
            None => Port::Vertices(self.split(module, Source { ty, ..source }, Side::Input, Rate::Vertices(count))),
        }
    }

    fn mesh_array(&mut self, module: &mut Module, param: &StageParam, source: Source) -> Port {
        let (Stage::Mesh, TypeKind::Array(ty, Length::Fixed(count @ 1..))) = (self.stage, module.types[source.ty])
        else {
            return self.invalid(param, "it must be an array of a fixed, positive length, and the stage must be mesh");
        };
        let source = Source { ty, ..source };
        let element = match param.role {
            ParamRole::MeshVertices => self.split(module, source, Side::Output, Rate::Vertices(count)),
            ParamRole::MeshPrimitives => self.split(module, source, Side::Output, Rate::Primitives(count)),
            _ => {
                let system = SystemValue::mesh_indices(scalar_count(module, ty).min(3) as u8);
                self.fixed(module, source, Side::Output, Rate::Primitives(count), system)
            }
        };
        Port::MeshArray { stand_in: global(module, param, Space::Output), element }
    }

    pub fn invalid(&self, param: &StageParam, reason: &str) -> Port {
        let message = format!("`{}` cannot be a parameter of this {} shader: {reason}", param.name, self.stage.name());
        self.diagnostics.error(codes::BAD_STAGE_PARAMETER, param.span, message);
        Port::Invalid
    }

    /// slangc takes a parameter to be uniform where it could be nothing else. DXC ignores `uniform` before a semantic.
    fn role_of(&self, module: &Module, param: &StageParam) -> ParamRole {
        use Stage::*;
        let is_resource = matches!(
            module.types[module.types.innermost(param.ty)],
            TypeKind::Texture(_) | TypeKind::Sampler { .. } | TypeKind::Buffer(_) | TypeKind::AccelerationStructure
        );
        let has_semantic = || param.annotations.has(Attr::Semantic) || has_semantic_field(module, param.ty);
        let is_stray = || {
            matches!(self.stage, Compute | Mesh | Amplification | RayGeneration | Intersection)
                && !param.annotations.has(Attr::Payload)
                && !has_semantic()
        };
        match (self.options.convention, param.role) {
            (Convention::Slangc, ParamRole::In) if is_resource || is_stray() => ParamRole::Uniform,
            (Convention::Dxc, ParamRole::Uniform) if !is_resource && has_semantic() => ParamRole::In,
            (_, role) => role,
        }
    }
}

/// The globals that are marked `in` or `out`, each as a parameter.
pub fn global_varyings(module: &Module, declared: &[GlobalId]) -> Vec<(GlobalId, StageParam)> {
    let as_param = |&id: &GlobalId| {
        let Global { name, order, annotations, span, .. } = &module.globals[id];
        let roles = [(Attr::In, ParamRole::In), (Attr::Out, ParamRole::Out)];
        let (_, role) =
            roles.into_iter().find(|&(attr, _)| annotations.has(attr) && space_of(module, id) == Space::Private)?;
        let (name, annotations) = (name.clone(), annotations.clone());
        Some((id, StageParam { name, ty: pointee_of(module, id), role, order: *order, annotations, span: *span }))
    };
    declared.iter().filter_map(as_param).collect()
}

fn has_semantic_field(module: &Module, ty: Type) -> bool {
    let fields = module.types.as_struct(ty).map_or(&[][..], |definition| &definition.fields);
    fields.iter().any(|field| field.annotations.has(Attr::Semantic) || has_semantic_field(module, field.ty))
}

/// The execution mode and the number of vertices of a geometry shader's input.
pub fn input_primitive(module: &Module, param: &StageParam) -> Option<(&'static str, u32)> {
    const PRIMITIVES: [(Attr, &str, u32); 5] = [
        (Attr::Point, "InputPoints", 1),
        (Attr::Line, "InputLines", 2),
        (Attr::Triangle, "Triangles", 3),
        (Attr::LineAdj, "InputLinesAdjacency", 4),
        (Attr::TriangleAdj, "InputTrianglesAdjacency", 6),
    ];
    let is_patch = param.role == ParamRole::InputPatch;
    let length = module.types.part_count(param.ty).filter(|_| is_patch);
    let found = PRIMITIVES.iter().find(|&&(attr, _, count)| param.annotations.has(attr) || length == Some(count));
    found.map(|&(_, mode, count)| (mode, count))
}

pub fn global(module: &mut Module, param: &StageParam, space: Space) -> GlobalId {
    let global = Global::new(param.name.clone(), module.types.pointer(param.ty, space), param.span);
    module.globals.push(Global { order: param.order, annotations: param.annotations.clone(), ..global })
}
