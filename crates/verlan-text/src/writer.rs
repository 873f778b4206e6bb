//! The state shared by all text languages, and the order in which a file is written.

use std::fmt::{Display, Write};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::options::Target;
use verlan_base::{Attr, Diagnostics, IdVec, Options, Scalar, Span, Stage};
use verlan_ir::layout::Layouts;
use verlan_ir::types::{Field, Length, StructId};
use verlan_ir::{Annotations, FunctionId, GlobalId, Module, NonUniformity, Type, TypeKind};

use crate::Locate;
use crate::body::Body;
use crate::codes;
use crate::dialect::Dialect;
use crate::expr::{Expr, Level};
use crate::function::Callee;
use crate::helpers;
use crate::names::Names;
use crate::storage::{self, Memory, Storage};

pub struct Writer<'a, D> {
    pub module: &'a Module,
    pub options: &'a Options,
    /// Set if the text has `#line` directives.
    pub locate: Option<Locate<'a>>,
    pub diagnostics: &'a Diagnostics,
    pub non_uniform: NonUniformity,
    pub layouts: Layouts,
    pub dialect: D,
    pub stage: Stage,
    pub names: Names,
    /// Types, variables and helpers, each after all that it uses.
    pub declarations: String,
    pub functions: String,
    pub callees: FxHashMap<FunctionId, Rc<Callee>>,
    pub storage: Storage,
    /// The samplers of the combined textures that are split in two.
    pub samplers: FxHashMap<GlobalId, String>,
    /// The textures that are sampled with a depth to compare, once someone has asked.
    pub compared: Option<FxHashSet<GlobalId>>,
    pub body: Body,
    /// The user's text that is being written.
    pub span: Span,
    globals: IdVec<GlobalId, Option<Expr>>,
    field_names: FxHashMap<StructId, Rc<[Option<String>]>>,
    struct_names: FxHashMap<StructId, String>,
    declared_structs: FxHashSet<StructId>,
    /// A field may not hide one of these.
    type_words: FxHashSet<&'a str>,
    has_data: FxHashMap<Type, bool>,
    /// By element type, and then by length.
    vectors: [[Type; 4]; Scalar::ALL.len()],
    /// The messages so far, each with the length that `functions` had: one of a kind is enough for a function.
    reported: FxHashSet<(usize, String)>,
}

pub fn write<D: Dialect>(
    module: &mut Module,
    options: &Options,
    locate: Locate<'_>,
    diagnostics: &Diagnostics,
) -> String {
    let vectors = Scalar::ALL.map(|scalar| [1, 2, 3, 4].map(|count| module.types.vector(scalar, count)));
    let mut storage = storage::plan(module, D::MEMORY, options.convention);
    let (owned, faults) = (module, std::mem::take(&mut storage.faults));
    let module = &*owned;
    let mut type_words: FxHashSet<&str> =
        helpers::names(D::helpers(options.target)).filter(|name| name.starts_with(char::is_uppercase)).collect();
    type_words.extend(module.types.structs.items().iter().map(|definition| &*definition.name));
    let mut writer = Writer {
        module,
        options,
        locate: (options.line_directives && D::MEMORY != Memory::Wgsl).then_some(locate),
        storage,
        samplers: FxHashMap::default(),
        compared: None,
        diagnostics,
        non_uniform: NonUniformity::of(module),
        layouts: Layouts::new(options.convention),
        dialect: D::default(),
        stage: Stage::Compute,
        names: Names::with_taken(helpers::names(D::helpers(options.target))),
        declarations: String::new(),
        functions: String::new(),
        callees: FxHashMap::default(),
        body: Body::default(),
        span: Span::NONE,
        globals: IdVec::filled(None, module.globals.len()),
        field_names: FxHashMap::default(),
        struct_names: FxHashMap::default(),
        declared_structs: FxHashSet::default(),
        type_words,
        has_data: FxHashMap::default(),
        vectors,
        reported: FxHashSet::default(),
    };
    if module.entry_points.is_empty() {
        diagnostics.error(
            codes::ONE_ENTRY_POINT,
            Span::NONE,
            format!("a {} file needs an entry point", language(options.target)),
        );
    }
    for (span, what) in faults {
        writer.span = span;
        writer.inexpressible(what, Type::VOID);
    }
    let names: Vec<String> = module.entry_points.iter().map(|entry| writer.global_name(&entry.name)).collect();
    for (entry, name) in module.entry_points.iter().zip(&names) {
        (writer.stage, writer.span) = (entry.stage, entry.span);
        D::entry(&mut writer, entry, name);
        entry.kept.iter().for_each(|&global| _ = writer.global(global));
    }
    if writer.declarations.ends_with("\n\n") {
        writer.declarations.pop();
    }
    let text = D::file(&mut writer);
    drop(writer);
    for (entry, name) in owned.entry_points.iter_mut().zip(&names) {
        entry.name = D::exported_name(&entry.name, name).into();
    }
    text
}

fn language(target: Target) -> String {
    if target == Target::Cpp { "C++".into() } else { target.name().to_ascii_uppercase() }
}

impl<'a, D: Dialect> Writer<'a, D> {
    pub fn type_name(&mut self, ty: Type) -> String {
        D::type_name(self, ty)
    }

    pub fn zero(&mut self, ty: Type) -> Expr {
        D::zero(self, ty)
    }

    /// The definitions from the dialect's library that the file uses.
    pub fn helpers(&self, more: &str) -> String {
        helpers::used(D::helpers(self.options.target), &[&self.declarations, &self.functions, more])
    }

    /// The text that the source asks to have at the top of the file.
    pub fn preludes(&self) -> String {
        let mut seen = FxHashSet::default();
        self.module.preludes.iter().filter(|text| seen.insert(*text)).map(|text| format!("{text}\n")).collect()
    }

    /// The name of a struct, which is declared at its first use. `member` spells one, from its position and name.
    pub fn struct_name(&mut self, id: StructId, member: impl Fn(&mut Self, usize, &Field, &str) -> String) -> String {
        if let Some(given) = self.intrinsic_name(id) {
            return given.into();
        }
        let name = self.name_of_struct(id);
        if !self.declared_structs.insert(id) {
            return name;
        }
        let (definition, names) = (&self.module.types.structs[id], self.field_names(id));
        let fields = definition.fields.iter().zip(names.iter()).enumerate();
        let mut members: Vec<String> =
            fields.filter_map(|(index, (field, name))| Some(member(self, index, field, name.as_ref()?))).collect();
        if members.is_empty() {
            members.push(D::declaration(self, "unused", Type::I32));
        }
        let (separator, end) = if D::MEMORY == Memory::Wgsl { (",", "") } else { (";", ";") };
        let members: String = members.iter().map(|member| format!("    {member}{separator}\n")).collect();
        self.declare(format!("struct {name}\n{{\n{members}}}{end}\n"));
        name
    }

    /// Does not declare the struct.
    pub fn name_of_struct(&mut self, id: StructId) -> String {
        let name = || self.names.global(&self.module.types.structs[id].name, D::is_reserved);
        self.struct_names.entry(id).or_insert_with(name).clone()
    }

    /// What `__target_intrinsic` calls a struct in this language.
    pub fn intrinsic_name(&self, id: StructId) -> Option<&'a str> {
        let definition = &self.module.types.structs[id];
        let mut marks = definition.annotations.all(Attr::TargetIntrinsic);
        let mark = marks.find(|mark| mark.text(0).is_none_or(|target| target == self.options.target.name()))?;
        Some(mark.text(1).unwrap_or(&definition.name))
    }

    /// A global's first value, if it has one.
    pub fn initial(&mut self, global: GlobalId) -> Option<Expr> {
        let initial = self.module.globals[global].initial.filter(|&initial| !self.module.is_undefined(initial.into()));
        initial.map(|initial| self.constant(initial))
    }

    /// The innermost type, and the lengths that follow a declared name in C.
    pub fn array_parts(&mut self, mut ty: Type) -> (Type, String) {
        let mut lengths = String::new();
        while let TypeKind::Array(element, length) = self.module.types[ty] {
            lengths += &format!("[{}]", self.length(length));
            ty = element;
        }
        (ty, lengths)
    }

    /// Empty for an unbounded array.
    pub fn length(&mut self, length: Length) -> String {
        match length {
            Length::Fixed(count) => count.max(1).to_string(),
            Length::Unbounded => String::new(),
            Length::Specialized(global) => match self.global(global) {
                name if name.level == Level::Atom => name.text,
                _ => {
                    self.inexpressible("a length that is derived from constants by more than operators", Type::I32).text
                }
            },
        }
    }

    /// Reports that the language has no form for `what`, and gives something to go on with.
    pub fn inexpressible(&mut self, what: impl Display, ty: Type) -> Expr {
        let message = format!("{} cannot express {what}", language(self.options.target));
        if self.reported.insert((self.functions.len(), message.clone())) {
            self.diagnostics.error(codes::NOT_IN_TARGET, self.span, message);
        }
        Expr::atom("error", ty)
    }

    /// A declaration of several lines is set apart.
    pub fn declare(&mut self, text: impl Display) {
        let text = text.to_string();
        let (text, is_apart) = (text.trim_matches('\n'), text.contains('\n'));
        if is_apart && !self.declarations.is_empty() && !self.declarations.ends_with("\n\n") {
            self.declarations.push('\n');
        }
        _ = writeln!(self.declarations, "{text}{}", if is_apart { "\n" } else { "" });
    }

    pub fn refuse_spirv_attributes(&mut self, annotations: &Annotations) {
        use Attr::*;
        let is_for_spirv = |attr| {
            matches!(attr, VkExtDecorate | VkExtDecorateId | VkExtDecorateString | VkSpvExecutionMode)
                || matches!(attr, VkExtBuiltinInput | VkExtBuiltinOutput)
        };
        if annotations.0.iter().any(|annotation| is_for_spirv(annotation.attr)) {
            self.inexpressible("an attribute that names a SPIR-V decoration, built-in or mode", Type::VOID);
        }
    }

    pub fn global_name(&mut self, wanted: &str) -> String {
        self.names.global(&wanted.replace(".var.", "_"), D::is_reserved)
    }

    pub fn global(&mut self, global: GlobalId) -> Expr {
        if let Some(known) = &self.globals[global] {
            return known.clone();
        }
        let outer = self.span;
        self.span = self.module.globals[global].span.or(outer);
        self.refuse_spirv_attributes(&self.module.globals[global].annotations);
        let named = D::global(self, global);
        self.span = outer;
        self.globals[global].insert(named).clone()
    }

    /// A scalar if `count` is one.
    pub fn vector(&self, scalar: Scalar, count: u8) -> Type {
        self.vectors[scalar as usize][usize::from(count) - 1]
    }

    /// The element type and length of a scalar or vector. A device pointer counts as its address.
    pub fn shape(&self, ty: Type) -> (Scalar, u8) {
        match self.module.types[ty] {
            TypeKind::Scalar(scalar) => (scalar, 1),
            TypeKind::Vector(scalar, count) | TypeKind::Matrix { scalar, columns: count, .. } => (scalar, count),
            _ => (Scalar::U64, 1),
        }
    }

    pub fn part_type(&self, whole: Type, index: u32) -> Type {
        match self.module.types[whole] {
            TypeKind::Vector(scalar, _) => Type::scalar(scalar),
            TypeKind::Matrix { scalar, columns, .. } => self.vector(scalar, columns),
            TypeKind::Array(element, _) => element,
            TypeKind::Struct(id) => self.module.types.structs[id].fields[index as usize].ty,
            _ => whole,
        }
    }

    /// Whether values of a type take room. Fields of other types are left out.
    pub fn has_data(&mut self, ty: Type) -> bool {
        match self.module.types[ty] {
            TypeKind::Array(_, Length::Fixed(0)) => false,
            TypeKind::Array(element, _) => self.has_data(element),
            TypeKind::Struct(id) if self.intrinsic_name(id).is_some() => true,
            TypeKind::Struct(id) => {
                if !self.has_data.contains_key(&ty) {
                    let has_data = self.module.types.structs[id].fields.iter().any(|field| self.has_data(field.ty));
                    self.has_data.insert(ty, has_data);
                }
                self.has_data[&ty]
            }
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Pointer(_) => true,
            TypeKind::RayQuery | TypeKind::Spirv(_) => true,
            TypeKind::Void => false,
            _ => D::MEMORY == Memory::Native,
        }
    }

    /// The name of each field that is not left out.
    pub fn field_names(&mut self, id: StructId) -> Rc<[Option<String>]> {
        if let Some(known) = self.field_names.get(&id) {
            return known.clone();
        }
        let mut names = Names::default();
        let fields = self.module.types.structs[id].fields.iter();
        let name = |field: &Field| {
            let suffix =
                if D::MEMORY == Memory::Native && self.type_words.contains(&*field.name) { "_field" } else { "" };
            self.has_data(field.ty).then(|| names.local(&format!("{}{suffix}", field.name), D::is_reserved))
        };
        let all: Rc<[_]> = fields.map(name).collect();
        self.field_names.insert(id, all.clone());
        all
    }

    /// A field, element or row, unless it is left out.
    pub fn part(&mut self, whole: &Expr, index: u32) -> Option<Expr> {
        let ty = self.part_type(whole.ty, index);
        match self.module.types[whole.ty] {
            TypeKind::Struct(id) => Some(whole.member(self.field_names(id)[index as usize].as_deref()?, ty)),
            TypeKind::Vector(..) => Some(whole.swizzle([index as u8], ty)),
            TypeKind::Scalar(_) => Some(whole.clone()),
            _ => Some(whole.index(index, ty)),
        }
    }

    /// Elements of a scalar or vector.
    pub fn elements(&mut self, value: &Expr, range: std::ops::Range<u8>) -> Expr {
        if range == (0..self.shape(value.ty).1) {
            value.clone()
        } else {
            self.swizzle(value, &range.collect::<Vec<_>>())
        }
    }

    /// The same shape with another element type.
    pub fn cast(&mut self, value: Expr, scalar: Scalar) -> Expr {
        let (from, count) = self.shape(value.ty);
        if from == scalar { value } else { D::convert(self, value, self.vector(scalar, count)) }
    }

    /// A scalar or vector with another number of elements; those added are zero.
    pub fn resize(&mut self, value: Expr, count: u8) -> Expr {
        let (scalar, given) = self.shape(value.ty);
        if count <= given {
            return self.elements(&value, 0..count);
        }
        let mut parts = if D::HAS_SWIZZLES { vec![value] } else { self.scalars(value) };
        parts.resize(parts.len() + usize::from(count - given), D::zero(self, Type::scalar(scalar)));
        D::construct(self, self.vector(scalar, count), parts)
    }
}
