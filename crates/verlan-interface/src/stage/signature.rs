//! Splits an entry point's parameters and result into the separate values that pass between stages.

use verlan_base::options::{Convention, MatrixOrder};
use verlan_base::{Attr, Code, Diagnostic, Diagnostics, IdVec, Options, Scalar, Span, Stage, define_id};
use verlan_ir::types::Length;
use verlan_ir::{Annotations, GlobalId, Module, Type, TypeKind};

use super::system::{Form, Meaning, Place, SystemValue};
use super::transfer::ADDRESS;
use crate::codes;
use crate::ranges::number_argument;

define_id!(pub struct LeafId);

pub type Leaves = IdVec<LeafId, Leaf>;

/// The most values that one entry point may pass, and the most locations that one of them may take.
const MAX_VALUES: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Input,
    Output,
}

/// How often a value occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rate {
    Invocation,
    Patch,
    /// Its variable is an array over this many vertices.
    Vertices(u32),
    Primitives(u32),
}

/// A parameter or a result, or a part of one. Under an array over vertices or primitives, it is one element.
#[derive(Clone, Debug)]
pub struct Varying {
    pub ty: Type,
    pub semantic: Option<Semantic>,
    pub parts: Parts,
}

#[derive(Clone, Debug)]
pub enum Parts {
    Leaf(LeafId),
    /// The fields of a struct, or the elements of an array of structs.
    Many(Vec<Varying>),
    /// It has no variable in this stage, and reads as zero.
    Absent,
}

#[derive(Clone, Debug)]
pub struct Semantic {
    /// In upper case, without the index.
    pub name: Box<str>,
    pub index: u32,
    pub spelling: Box<str>,
    pub span: Span,
}

/// A scalar, vector or matrix, or an array of them.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub source: Source,
    pub side: Side,
    pub rate: Rate,
    pub semantic: Option<Semantic>,
    pub system: Option<SystemValue>,
    /// The type in its variable.
    pub stored: Type,
    /// Its variable holds columns rather than rows.
    pub is_transposed: bool,
    /// The locations that are set aside for it, which may be more than it fills.
    pub width: u32,
    pub location: Option<u32>,
    /// The first leaf of its parameter.
    pub root: LeafId,
    /// By slangc's rules, the location of its parameter, from which the locations on fields count.
    pub origin: Option<u32>,
    /// Where it starts in its location, or in the array of clip or cull distances.
    pub component: u32,
    /// The geometry shader's stream that it goes to.
    pub stream: u32,
    pub variable: Option<GlobalId>,
    /// The built-in to subtract, for an index that counts from the start of the draw.
    pub base: Option<GlobalId>,
}

/// What the source says of a varying.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: Box<str>,
    pub ty: Type,
    pub order: MatrixOrder,
    /// Its own, and then those of the parts around it.
    pub annotations: Annotations,
    pub span: Span,
}

impl Side {
    pub fn name(self) -> &'static str {
        if self == Side::Input { "input" } else { "output" }
    }
}

impl Rate {
    pub fn count(self) -> Option<u32> {
        match self {
            Rate::Vertices(count) | Rate::Primitives(count) => Some(count),
            Rate::Invocation | Rate::Patch => None,
        }
    }
}

impl Semantic {
    pub fn of(annotations: &Annotations) -> Option<Semantic> {
        let annotation = annotations.find(Attr::Semantic)?;
        let spelling = annotation.text(0)?;
        let name = spelling.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let index = spelling[name.len()..].parse().unwrap_or(0);
        Some(Semantic {
            name: name.to_ascii_uppercase().into(),
            index,
            spelling: spelling.into(),
            span: annotation.span,
        })
    }
}

impl Leaf {
    pub fn builtin(&self) -> Option<&'static str> {
        self.system.map(|system| system.builtin)
    }

    pub fn has_semantic(&self, name: &str) -> bool {
        self.semantic.as_ref().is_some_and(|semantic| &*semantic.name == name)
    }

    pub fn blend_index(&self) -> u32 {
        self.source.annotations.find(Attr::VkIndex).and_then(|index| u32::try_from(index.int(0)?).ok()).unwrap_or(0)
    }

    pub fn is_distance(&self) -> bool {
        self.system.is_some_and(|system| system.form == Form::Distances)
    }
}

pub fn location_count(module: &Module, ty: Type) -> u32 {
    let of_vector = |scalar: Scalar, count: u8| if scalar.bits() == 64 && count > 2 { 2 } else { 1 };
    match module.types[ty] {
        TypeKind::Vector(scalar, count) => of_vector(scalar, count),
        TypeKind::Matrix { scalar, rows, columns } => u32::from(rows) * of_vector(scalar, columns),
        TypeKind::Array(element, Length::Fixed(count)) => count.saturating_mul(location_count(module, element)),
        _ => 1,
    }
}

pub fn scalar_count(module: &Module, ty: Type) -> u32 {
    match module.types[ty] {
        TypeKind::Vector(_, count) => count.into(),
        TypeKind::Matrix { rows, columns, .. } => u32::from(rows * columns),
        TypeKind::Array(element, Length::Fixed(count)) => count.saturating_mul(scalar_count(module, element)),
        _ => 1,
    }
}

/// What a part takes over from the parts around it.
#[derive(Clone, Default)]
struct Inherited {
    /// The outermost semantic wins, and its index counts up through the parts.
    semantic: Option<Semantic>,
    location: Option<u32>,
}

pub struct Splitter<'a> {
    pub leaves: Leaves,
    pub stage: Stage,
    pub stream: u32,
    pub options: &'a Options,
    pub diagnostics: &'a Diagnostics,
}

impl Splitter<'_> {
    pub fn split(&mut self, module: &mut Module, mut source: Source, side: Side, rate: Rate) -> Varying {
        let root = LeafId(self.leaves.len() as u32);
        let mut origin = None;
        if self.options.convention == Convention::Slangc {
            origin = self.location_of(&source);
            source.annotations.0.retain(|annotation| annotation.attr != Attr::VkLocation);
        }
        let varying = self.part(module, source, side, rate, &mut Inherited::default());
        self.leaves.items_mut()[root.0 as usize..]
            .iter_mut()
            .for_each(|leaf| (leaf.root, leaf.origin) = (root, origin));
        varying
    }

    fn location_of(&self, source: &Source) -> Option<u32> {
        number_argument(source.annotations.find(Attr::VkLocation)?, 0, self.diagnostics)
    }

    /// A varying that is a built-in whatever the source says.
    pub fn fixed(
        &mut self,
        module: &mut Module,
        source: Source,
        side: Side,
        rate: Rate,
        system: SystemValue,
    ) -> Varying {
        let ty = source.ty;
        let leaf = self.add_leaf(module, source, side, rate, Some(system), Inherited::default());
        Varying { ty, semantic: None, parts: Parts::Leaf(leaf) }
    }

    fn part(&mut self, module: &mut Module, source: Source, side: Side, rate: Rate, outer: &mut Inherited) -> Varying {
        let location = self.location_of(&source);
        let mut inner = Inherited {
            semantic: outer.semantic.clone().or_else(|| Semantic::of(&source.annotations)),
            location: location.or(outer.location),
        };
        let (ty, semantic) = (source.ty, inner.semantic.clone());
        if module
            .types
            .as_struct(ty)
            .is_some_and(|it| matches!(&*it.name, "DifferentialPair" | "DifferentialPtrPair") && !it.span.is_user())
        {
            let message = format!(
                "the {} `{}` is a differential pair, which cannot pass between stages",
                side.name(),
                source.name
            );
            self.diagnostics.error(codes::BAD_VARYING_TYPE, source.span, message);
        }
        let parts = if let Some(parts) = self.sources_of_parts(module, &source) {
            Parts::Many(parts.into_iter().map(|part| self.part(module, part, side, rate, &mut inner)).collect())
        } else if self.is_absent(&source, side, semantic.as_ref()) {
            Parts::Absent
        } else {
            let system = self.classify(&source, side, rate, semantic.as_ref());
            let leaf = self.add_leaf(module, source, side, rate, system, inner.clone());
            let count = self.leaves[leaf].width;
            if let Some(semantic) = &mut inner.semantic {
                semantic.index = semantic.index.saturating_add(count);
                semantic.spelling = format!("{}{}", &semantic.spelling[..semantic.name.len()], semantic.index).into();
            }
            inner.location = inner.location.map(|at| at.saturating_add(if system.is_some() { 0 } else { count }));
            Parts::Leaf(leaf)
        };
        if outer.semantic.is_some() {
            outer.semantic = inner.semantic;
        }
        if outer.location.is_some() && location.is_none() {
            outer.location = inner.location;
        }
        Varying { ty, semantic, parts }
    }

    fn sources_of_parts(&self, module: &Module, source: &Source) -> Option<Vec<Source>> {
        let count = module.types.part_count(source.ty)?;
        if count > 0 {
            module.types.as_struct(module.types.innermost(source.ty))?;
        }
        if count.saturating_add(self.leaves.len() as u32) > MAX_VALUES {
            return None;
        }
        let is_inherited = |attr| !matches!(attr, Attr::Semantic | Attr::VkLocation | Attr::VkBuiltin | Attr::User);
        let inherited = || source.annotations.0.iter().filter(|annotation| is_inherited(annotation.attr)).cloned();
        let part = |index: u32| match module.types[source.ty] {
            TypeKind::Struct(id) => {
                let field = &module.types.structs[id].fields[index as usize];
                Source {
                    name: format!("{}.{}", source.name, field.name).into(),
                    ty: field.ty,
                    order: field.order,
                    annotations: Annotations(field.annotations.0.iter().cloned().chain(inherited()).collect()),
                    span: field.span.or(source.span),
                }
            }
            TypeKind::Array(ty, _) => {
                let name = format!("{}[{index}]", source.name).into();
                Source { name, ty, annotations: Annotations(inherited().collect()), ..*source }
            }
            _ => unreachable!("only structs and arrays have a struct innermost"),
        };
        Some((0..count).map(part).collect())
    }

    /// A fragment shader often takes the struct of the stage before, but cannot read what only the rasteriser does.
    fn is_absent(&self, source: &Source, side: Side, semantic: Option<&Semantic>) -> bool {
        let builtin = source.annotations.find(Attr::VkBuiltin).and_then(|attribute| attribute.text(0));
        let is_consumed = builtin == Some("PointSize")
            || semantic.is_some_and(|it| matches!(&*it.name, "SV_POINTSIZE" | "SV_CULLPRIMITIVE"));
        is_consumed && (self.stage, side) == (Stage::Fragment, Side::Input)
    }

    fn classify(&self, source: &Source, side: Side, rate: Rate, semantic: Option<&Semantic>) -> Option<SystemValue> {
        let place = Place::new(self.stage, side, rate);
        let builtin = source.annotations.find(Attr::VkBuiltin).and_then(|attribute| attribute.text(0));
        let (name, meaning) = match (builtin, semantic) {
            (Some(builtin), _) => (builtin, place.builtin(builtin)),
            (None, Some(semantic)) => (&*semantic.spelling, place.semantic(&semantic.name)),
            (None, None) => ("", Meaning::Ordinary),
        };
        let (side, stage, shown) = (side.name(), self.stage.name(), &source.name);
        let error = |code, message: String| Diagnostic::error(code, source.span, message);
        self.diagnostics.report(match meaning {
            Meaning::Builtin(mut system) => {
                if system.builtin == "BaryCoordKHR" && source.annotations.has(Attr::NoPerspective) {
                    system.builtin = "BaryCoordNoPerspKHR";
                }
                return Some(system);
            }
            Meaning::Unknown => error(codes::UNKNOWN_SYSTEM_VALUE, format!("`{name}` is not a system value")),
            Meaning::Misplaced if self.options.source.ignore_capabilities && place.has_locations() => return None,
            Meaning::Misplaced => {
                error(codes::MISPLACED_SYSTEM_VALUE, format!("`{name}` cannot be this {side} of a {stage} shader"))
            }
            Meaning::Ordinary if !place.has_locations() => {
                error(codes::BAD_STAGE_PARAMETER, format!("this {side} of a {stage} shader must be a system value"))
            }
            Meaning::Ordinary if semantic.is_none() && self.options.convention == Convention::Dxc => {
                error(codes::MISSING_SEMANTIC, format!("the {side} `{shown}` has no semantic"))
                    .help("add one after its name, such as `: TEXCOORD0`")
            }
            Meaning::Ordinary => return None,
        });
        None
    }

    fn add_leaf(
        &mut self,
        module: &mut Module,
        mut source: Source,
        side: Side,
        rate: Rate,
        system: Option<SystemValue>,
        Inherited { semantic, location }: Inherited,
    ) -> LeafId {
        if let Some((code, fault)) = type_fault(module, source.ty, system, self.options.convention) {
            let span = semantic.as_ref().map_or(source.span, |semantic| semantic.span);
            self.diagnostics.error(code, span, format!("the {} `{}` {fault}", side.name(), source.name));
            source.ty = Type::F32;
        }
        let is_transposed = self.options.convention == Convention::Slangc
            && source.order == MatrixOrder::ColumnMajor
            && matches!(module.types[module.types.innermost(source.ty)], TypeKind::Matrix { .. });
        let stored = match system.map(|system| system.form) {
            Some(Form::Vector(scalar, count)) => module.types.vector(scalar, count),
            Some(Form::Array(scalar, count)) => module.types.array(Type::scalar(scalar), Length::Fixed(count)),
            Some(Form::Distances) => module.types.array(Type::F32, Length::Fixed(scalar_count(module, source.ty))),
            None if self.options.convention == Convention::Slangc
                && semantic.as_ref().is_some_and(|it| &*it.name == "SV_INSTANCEID") =>
            {
                Type::I32
            }
            None => self.stored_type(module, source.ty, is_transposed),
        };
        let mut width = location_count(module, stored);
        // slangc counts a matrix's locations in the default order, whichever order it declares.
        if let TypeKind::Matrix { rows, columns, .. } = module.types[module.types.innermost(source.ty)]
            && self.options.convention == Convention::Slangc
            && self.options.layout.matrix_order == MatrixOrder::ColumnMajor
            && !is_transposed
        {
            width = width.max((width / u32::from(rows)).saturating_mul(columns.into()));
        }
        let is_location = |it: &&verlan_ir::Annotation| it.int(0) == Some(spirv::Decoration::Location as i64);
        let decorated = source.annotations.all(Attr::VkExtDecorate).find(is_location);
        let location =
            decorated.and_then(|it| number_argument(it, 1, self.diagnostics)).or(location).filter(|_| system.is_none());
        let (stream, component, variable, base) = (self.stream, 0, None, None);
        let leaf = Leaf {
            source,
            side,
            rate,
            semantic,
            system,
            stored,
            is_transposed,
            width,
            location,
            root: LeafId(self.leaves.len() as u32),
            origin: None,
            component,
            stream,
            variable,
            base,
        };
        self.leaves.push(leaf)
    }

    /// Stage variables cannot hold a `bool`, a pointer, or a matrix of anything but floats; nor can a matrix share a location.
    fn stored_type(&self, module: &mut Module, ty: Type, is_transposed: bool) -> Type {
        let for_bool = if self.options.convention == Convention::Dxc { Scalar::U32 } else { Scalar::I32 };
        match module.types[ty] {
            TypeKind::Scalar(Scalar::Bool) | TypeKind::Vector(Scalar::Bool, _) => {
                module.types.with_scalar(ty, for_bool)
            }
            TypeKind::Matrix { scalar, rows, columns }
                if is_transposed || !scalar.is_float() || self.options.stages.pack_signature =>
            {
                let (count, length) = if is_transposed { (columns, rows) } else { (rows, columns) };
                let vector = module.types.vector(if scalar == Scalar::Bool { for_bool } else { scalar }, length);
                module.types.array(vector, Length::Fixed(count.into()))
            }
            TypeKind::Pointer(_) => ADDRESS,
            TypeKind::Array(element, length) => {
                let element = self.stored_type(module, element, is_transposed);
                module.types.array(element, length)
            }
            _ => ty,
        }
    }
}

fn type_fault(
    module: &Module,
    ty: Type,
    system: Option<SystemValue>,
    convention: Convention,
) -> Option<(Code, String)> {
    let bad = |fault: &str| Some((codes::BAD_VARYING_TYPE, fault.to_owned()));
    let mut element = ty;
    while let TypeKind::Array(inner, Length::Fixed(_)) = module.types[element] {
        element = inner;
    }
    let scalar = match module.types[element] {
        TypeKind::Array(..) => return bad("is an array of no fixed length"),
        TypeKind::Pointer(_) if system.is_none() => return None,
        TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Matrix { scalar, .. } => Some(scalar),
        TypeKind::Struct(_) => None,
        _ => return bad("is not plain data, so it cannot pass between stages"),
    };
    let Some(scalar) = scalar.filter(|_| location_count(module, ty) <= MAX_VALUES) else {
        return Some((Code::LIMIT, format!("has more than {MAX_VALUES} parts")));
    };
    let SystemValue { builtin, form, .. } = system?;
    let (wanted, room) = match form {
        Form::Vector(wanted, count) => (wanted, count.into()),
        Form::Array(wanted, count) => (wanted, count),
        Form::Distances => (Scalar::F32, MAX_VALUES),
    };
    let is_slangc = convention == Convention::Slangc;
    let mixes_bool = (wanted == Scalar::Bool) != (scalar == Scalar::Bool) && builtin != "FullyCoveredEXT";
    if scalar_count(module, ty) > room {
        bad(&format!("is too large for `{builtin}`, which holds {room} of `{}`", wanted.name()))
    } else if is_slangc && matches!(builtin, "Position" | "FragCoord") && scalar_count(module, ty) == 1 {
        bad("must be a vector")
    } else if !is_slangc && builtin == "Position" && module.types[ty] != TypeKind::Vector(Scalar::F32, 4) {
        bad("must be a `float4`")
    } else if wanted.is_float() != scalar.is_float() || (is_slangc && mixes_bool) {
        bad(&format!("holds `{}`, but `{builtin}` holds `{}`", scalar.name(), wanted.name()))
    } else {
        None
    }
}
