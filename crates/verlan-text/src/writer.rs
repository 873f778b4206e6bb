//! The state shared by all text languages, and the order in which a file is written.

use std::fmt::{Display, Write};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Diagnostics, IdVec, Options, Scalar, Span, Stage};
use verlan_ir::layout::Layouts;
use verlan_ir::types::{Length, StructId};
use verlan_ir::{FunctionId, GlobalId, Module, NonUniformity, Type, TypeKind};

use crate::body::Body;
use crate::codes;
use crate::dialect::Dialect;
use crate::expr::Expr;
use crate::names::Names;

pub struct Writer<'a, D> {
    pub module: &'a Module,
    pub diagnostics: &'a Diagnostics,
    pub non_uniform: NonUniformity,
    pub layouts: Layouts,
    pub dialect: D,
    pub stage: Stage,
    pub names: Names,
    /// Types, variables and helpers, each after all that it uses.
    pub declarations: String,
    pub functions: String,
    pub function_names: FxHashMap<FunctionId, String>,
    pub body: Body,
    /// The user's text that is being written.
    pub span: Span,
    globals: IdVec<GlobalId, Option<Expr>>,
    field_names: FxHashMap<StructId, Rc<[Option<String>]>>,
    has_data: FxHashMap<Type, bool>,
    /// By element type, and then by length.
    vectors: [[Type; 4]; Scalar::ALL.len()],
    reported: FxHashSet<(Span, String)>,
}

pub fn write<D: Dialect>(module: &mut Module, options: &Options, diagnostics: &Diagnostics) -> String {
    let vectors = Scalar::ALL.map(|scalar| [1, 2, 3, 4].map(|count| module.types.vector(scalar, count)));
    let module = &*module;
    let [entry] = &module.entry_points[..] else {
        let span = module.entry_points.get(1).map_or(Span::NONE, |second| second.span);
        let message =
            format!("a {} file has exactly one entry point, and there are {}", D::NAME, module.entry_points.len());
        diagnostics.error(codes::ONE_ENTRY_POINT, span, message);
        return String::new();
    };
    let mut writer = Writer {
        module,
        diagnostics,
        non_uniform: NonUniformity::of(module),
        layouts: Layouts::new(options.convention),
        dialect: D::default(),
        stage: entry.stage,
        names: Names::default(),
        declarations: String::new(),
        functions: String::new(),
        function_names: FxHashMap::default(),
        body: Body::default(),
        span: entry.span,
        globals: IdVec::filled(None, module.globals.len()),
        field_names: FxHashMap::default(),
        has_data: FxHashMap::default(),
        vectors,
        reported: FxHashSet::default(),
    };
    writer.function_names.insert(entry.function, "main".into());
    for function in module.reachable_from(&[entry.function]) {
        writer.write_function(function);
    }
    for &global in &entry.kept {
        writer.global(global);
    }
    D::file(&mut writer, entry)
}

impl<D: Dialect> Writer<'_, D> {
    /// Reports that the language has no form for `what`, and gives something to go on with.
    pub fn inexpressible(&mut self, what: impl Display, ty: Type) -> Expr {
        let message = format!("{} cannot express {what}", D::NAME);
        if self.reported.insert((self.span, message.clone())) {
            self.diagnostics.error(codes::NOT_IN_TARGET, self.span, message);
        }
        Expr::atom("error", ty)
    }

    pub fn declare(&mut self, text: impl Display) {
        _ = writeln!(self.declarations, "{text}");
    }

    pub fn global_name(&mut self, wanted: &str) -> String {
        self.names.global(wanted, D::is_reserved)
    }

    pub fn global(&mut self, global: GlobalId) -> Expr {
        if let Some(known) = &self.globals[global] {
            return known.clone();
        }
        let outer = self.span;
        self.span = self.module.globals[global].span.or(outer);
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

    /// What is under any number of arrays.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array(element, _) = self.module.types[ty] {
            ty = element;
        }
        ty
    }

    /// Whether values of a type take room. Fields of other types are left out.
    pub fn has_data(&mut self, ty: Type) -> bool {
        match self.module.types[ty] {
            TypeKind::Array(_, Length::Fixed(0)) => false,
            TypeKind::Array(element, _) => self.has_data(element),
            TypeKind::Struct(id) => {
                if !self.has_data.contains_key(&ty) {
                    let has_data = self.module.types.structs[id].fields.iter().any(|field| self.has_data(field.ty));
                    self.has_data.insert(ty, has_data);
                }
                self.has_data[&ty]
            }
            TypeKind::Scalar(_) | TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Pointer(_) => true,
            TypeKind::RayQuery | TypeKind::Spirv(_) => true,
            _ => false,
        }
    }

    /// The name of each field that is not left out.
    pub fn field_names(&mut self, id: StructId) -> Rc<[Option<String>]> {
        if let Some(known) = self.field_names.get(&id) {
            return known.clone();
        }
        let mut names = Names::default();
        let fields = self.module.types.structs[id].fields.iter();
        let all: Rc<[_]> =
            fields.map(|field| self.has_data(field.ty).then(|| names.local(&field.name, D::is_reserved))).collect();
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
        let (scalar, count) = self.shape(value.ty);
        if range == (0..count) {
            value.clone()
        } else {
            value.swizzle(range.clone(), self.vector(scalar, range.end - range.start))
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
        let mut parts = vec![value];
        parts.resize(usize::from(count - given) + 1, D::zero(self, Type::scalar(scalar)));
        D::construct(self, self.vector(scalar, count), parts)
    }
}
