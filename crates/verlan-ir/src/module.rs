//! A whole program.

use verlan_base::options::{MatrixOrder, Slot};
use verlan_base::{IdVec, Number, Span, Stage, define_id};

use crate::asm::{AsmBlock, AsmId, Template, TemplateId};
use crate::{Annotations, Constant, ConstantKind, Constants, Function, Type, TypeKind, Types, Value};

define_id!(pub struct FunctionId);
define_id!(pub struct GlobalId);

#[derive(Debug, Default)]
pub struct Module {
    pub types: Types,
    pub constants: Constants,
    /// Every shader parameter is here, used or not, in the order of declaration.
    pub globals: IdVec<GlobalId, Global>,
    pub functions: IdVec<FunctionId, Function>,
    pub entry_points: Vec<EntryPoint>,
    /// Functions that a library keeps for others to link to.
    pub exports: Vec<FunctionId>,
    pub asm_blocks: IdVec<AsmId, AsmBlock>,
    pub templates: IdVec<TemplateId, Template>,
    /// For text targets, in order of use and with repeats: text that goes first, and the extensions to ask for.
    pub preludes: Vec<Box<str>>,
    pub extensions: Vec<Box<str>>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Box<str>,
    /// The type of its address.
    pub pointer: Type,
    /// The first value of a private variable, or the default of a specialisation constant.
    pub initial: Option<Constant>,
    /// For a specialisation constant derived from others: a function of no parameters that computes it.
    pub derivation: Option<FunctionId>,
    pub order: MatrixOrder,
    /// A `cbuffer` or `tbuffer` declaration, whose members the source names directly.
    pub is_transparent: bool,
    /// What the source says.
    pub annotations: Annotations,
    /// What binding and stage assignment have decided. Back ends read these.
    pub decorations: Vec<Decoration>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decoration {
    Binding(Slot),
    InputAttachment(u32),
    SpecializationId(u32),
    Location(u32),
    Component(u32),
    Index(u32),
    /// A geometry shader's output stream, other than the first.
    Stream(u32),
    /// By its SPIR-V name.
    Builtin(Box<str>),
    Flat,
    NoPerspective,
    Centroid,
    Sample,
    Patch,
    PerVertex,
    PerPrimitive,
    Invariant,
    ReadOnly,
    WriteOnly,
    Coherent,
    Volatile,
    Aliased,
    /// Fragments use it in the order of their primitives.
    RasterizerOrdered,
    Semantic(Box<str>),
    /// The HLSL type of a resource, for reflection: `texture2d:<float4>`.
    UserType(Box<str>),
    Counter(GlobalId),
    /// Of a combined texture, on a target where its sampler is bound apart.
    SamplerBinding(Slot),
    /// For HLSL: the type of a bound global's resource in the source.
    Declared(Type),
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: Box<str>,
    pub stage: Stage,
    /// At first the source's function. Connecting the stage replaces it with one of no parameters and no result.
    pub function: FunctionId,
    /// Gives the global variables their first values; it runs before `function`.
    pub prologue: Option<FunctionId>,
    pub signature: StageSignature,
    /// The patch constant function of a hull shader.
    pub patch_constants: Option<(FunctionId, StageSignature)>,
    /// The source function's attributes, which hold the semantic of its result too.
    pub annotations: Annotations,
    /// Filled in when the stage is connected.
    pub modes: Vec<ExecutionMode>,
    /// Globals that belong to its interface even if nothing uses them.
    pub kept: Vec<GlobalId>,
    /// For HLSL: the signature of `function`, and then that of a hull shader's patch constant function.
    pub whole: Vec<WholeSignature>,
    pub span: Span,
}

/// A wrapper with no parameters, and the globals that stand for those of the source's function.
#[derive(Clone, Debug)]
pub struct WholeSignature {
    pub function: FunctionId,
    /// All but the uniform ones.
    pub params: Vec<(StageParam, GlobalId)>,
    pub result: Option<GlobalId>,
    pub annotations: Annotations,
}

#[derive(Clone, Debug, Default)]
pub struct StageSignature {
    /// One for each parameter of the function.
    pub params: Vec<StageParam>,
}

#[derive(Clone, Debug)]
pub struct StageParam {
    pub name: Box<str>,
    /// The type of the value. Unless the role is `In`, `Uniform` or a patch, the function takes a pointer to it.
    pub ty: Type,
    pub role: ParamRole,
    pub order: MatrixOrder,
    pub annotations: Annotations,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamRole {
    In,
    Out,
    InOut,
    Uniform,
    /// An array of control points.
    InputPatch,
    OutputPatch,
    /// An array of a mesh shader's, behind a pointer into [`Space::Output`](crate::Space::Output).
    MeshVertices,
    MeshIndices,
    MeshPrimitives,
}

/// By its SPIR-V name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExecutionMode {
    pub name: &'static str,
    pub operands: Vec<ModeOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeOperand {
    Literal(u32),
    Specialized(GlobalId),
}

impl Global {
    pub fn new(name: impl Into<Box<str>>, pointer: Type, span: Span) -> Global {
        Global {
            name: name.into(),
            pointer,
            initial: None,
            derivation: None,
            order: MatrixOrder::default(),
            is_transparent: false,
            annotations: Annotations::default(),
            decorations: Vec::new(),
            span,
        }
    }
}

impl Module {
    #[inline]
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match (value.as_inst(), value.as_constant()) {
            (Some(inst), _) => function.insts[inst].ty,
            (_, constant) => constant.map_or(Type::VOID, |constant| self.constants.ty(constant)),
        }
    }

    pub fn as_number(&self, value: Value) -> Option<Number> {
        match *self.constants.kind(value.as_constant()?) {
            ConstantKind::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The global whose address this value is.
    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        match *self.constants.kind(value.as_constant()?) {
            ConstantKind::Global(global) => Some(global),
            _ => None,
        }
    }

    pub fn address_of(&mut self, global: GlobalId) -> Value {
        self.constants.intern(self.globals[global].pointer, ConstantKind::Global(global)).into()
    }

    pub fn zero(&mut self, ty: Type) -> Constant {
        match self.types[ty] {
            TypeKind::Scalar(scalar) => self.constants.number(Number { scalar, bits: 0 }),
            _ => self.constants.intern(ty, ConstantKind::Zero),
        }
    }

    pub fn undefined(&mut self, ty: Type) -> Constant {
        self.constants.intern(ty, ConstantKind::Undefined)
    }
}
