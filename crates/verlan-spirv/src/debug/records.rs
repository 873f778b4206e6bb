//! `NonSemantic.Shader.DebugInfo.100`: the functions, types and variables that a source-level debugger shows.

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Record, Op as Spv};
use verlan_base::options::MatrixOrder;
use verlan_base::{Number, Scalar, Span};
use verlan_ir::types::{LayoutRules, Length, MemoryLayout, StructId};
use verlan_ir::{FunctionId, Global, Inst, Op, Space, Type, TypeKind};

use super::pieces;
use crate::emitter::Emitter;
use crate::writer::{Id, Words};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const VERSION: u32 = 100;
const DWARF_VERSION: u32 = 5;
const STRUCTURE_TAG: u32 = 1;
const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;
const NATURAL: MemoryLayout = MemoryLayout { rules: LayoutRules::Scalar, order: MatrixOrder::RowMajor };

#[derive(Default)]
pub struct Records {
    /// The compilation unit, or zero if no records are wanted.
    unit: Id,
    /// The record of each file, by the id of its name. That of the main file is also under zero.
    sources: FxHashMap<Id, Id>,
    types: FxHashMap<Type, Id>,
    /// Of the function being written, as are the next two.
    function: Id,
    names: FxHashMap<Inst, Box<str>>,
    variables: FxHashMap<(Box<str>, Type), Id>,
}

impl Emitter<'_> {
    pub(super) fn has_records(&self) -> bool {
        self.lines.records.unit != 0
    }

    /// A record outside any function. Equal ones are shared.
    fn record(&mut self, kind: Record, operands: &[Id]) -> Id {
        let words: Words = [self.import(SET), kind as u32].into_iter().chain(operands.iter().copied()).collect();
        let void = self.ty(Type::VOID);
        self.declare_constant(Spv::ExtInst, void, &words)
    }

    fn record_in_code(&mut self, kind: Record, operands: &[Id]) {
        let head = [self.ty(Type::VOID), self.out.id(), self.import(SET), kind as u32];
        self.body.code.push_parts(Spv::ExtInst as u32, &head, operands);
    }

    pub(super) fn record_sources(&mut self, language: u32) {
        for source in self.lines.sources {
            let (name, mut text) = (self.out.string(source.path), pieces(source.text));
            let first = self.out.string(text.next().unwrap_or_default());
            let id = self.record(Record::DebugSource, &[name, first]);
            for piece in text {
                let piece = self.out.string(piece);
                self.record(Record::DebugSourceContinued, &[piece]);
            }
            self.lines.records.sources.insert(name, id);
            self.lines.records.sources.entry(0).or_insert(id);
        }
        let operands =
            [self.uint(VERSION), self.uint(DWARF_VERSION), self.lines.records.sources[&0], self.uint(language)];
        self.lines.records.unit = self.record(Record::DebugCompilationUnit, &operands);
    }

    /// A source, a line and a column.
    fn record_place(&mut self, span: Span) -> [Id; 3] {
        let (file, line) =
            self.lines.find(span).map_or((0, 1), |index| (self.lines.starts[index].1, self.lines.starts[index].2));
        [self.lines.records.sources[&file], self.uint(line), self.uint(0)]
    }

    pub(super) fn record_line(&mut self, span: Span, is_first_in_block: bool) {
        if is_first_in_block {
            self.record_in_code(Record::DebugScope, &[self.lines.records.function]);
        }
        let [source, line, column] = self.record_place(span);
        self.record_in_code(Record::DebugLine, &[source, line, line, column, column]);
    }

    /// Describes the function whose first block has just begun.
    pub fn record_function(&mut self, id: FunctionId) {
        if !self.has_records() {
            return;
        }
        let (function, unit) = (self.function(), self.lines.records.unit);
        let (name, flags) = (self.out.string(&function.name), self.uint(IS_PUBLIC | IS_DEFINITION));
        let types =
            [function.result].into_iter().chain(function.params().iter().map(|&param| function.insts[param].ty));
        let signature: Words = [flags].into_iter().chain(types.map(|ty| self.record_type(ty))).collect();
        let ty = self.record(Record::DebugTypeFunction, &signature);
        let [source, line, column] = self.record_place(function.span);
        // Instances of one generic differ only in this name.
        let linkage = self.out.string(&format!("{}.{}", function.name, id.0));
        let record = self.record(Record::DebugFunction, &[name, ty, source, line, column, unit, linkage, flags, line]);
        if self.module.entry_points.iter().any(|entry| entry.function == id) {
            let operands = [record, unit, self.out.string("verlan"), self.out.string("")];
            self.record(Record::DebugEntryPoint, &operands);
        }
        let records = &mut self.lines.records;
        (records.function, records.names) = (record, function.names.iter().cloned().collect());
        records.variables.clear();
        self.record_in_code(Record::DebugScope, &[record]);
        self.record_in_code(Record::DebugFunctionDefinition, &[record, self.function_ids[id]]);
        function.params().iter().for_each(|&param| self.record_value(param));
    }

    /// If the source has a name for a value or a variable, says where it is from here on.
    pub fn record_value(&mut self, inst: Inst) {
        let Some(name) = self.lines.records.names.get(&inst).filter(|_| self.has_records()).cloned() else { return };
        let (data, id) = (&self.function().insts[inst], self.body.values[inst]);
        let variable = self.module.types.as_pointer(data.ty).filter(|pointer| pointer.space != Space::Device);
        let ty = variable.map_or(data.ty, |pointer| pointer.pointee);
        let is_declared = matches!(data.op, Op::Local | Op::Placeholder);
        if id == 0 || self.body.block.is_none() || !self.contents(ty).data || (variable.is_some() && !is_declared) {
            return;
        }
        let key = (name, ty);
        if !self.lines.records.variables.contains_key(&key) {
            let [source, line, column] = self.record_place(data.span.or(self.span));
            let (name, ty, flags) = (self.out.string(&key.0), self.record_type(ty), self.uint(IS_LOCAL));
            let operands = [name, ty, source, line, column, self.lines.records.function, flags];
            let record = self.record(Record::DebugLocalVariable, &operands);
            self.lines.records.variables.insert(key.clone(), record);
        }
        self.mark_line(self.span);
        let operands = [self.lines.records.variables[&key], id, self.record(Record::DebugExpression, &[])];
        self.record_in_code(if variable.is_some() { Record::DebugDeclare } else { Record::DebugValue }, &operands);
    }

    pub fn record_global(&mut self, global: &Global, content: Type, id: Id) {
        if self.has_records() && global.span.is_user() {
            let (name, ty, flags) =
                (self.out.string(&global.name), self.record_type(content), self.uint(IS_DEFINITION));
            let [source, line, column] = self.record_place(global.span);
            let unit = self.lines.records.unit;
            self.record(Record::DebugGlobalVariable, &[name, ty, source, line, column, unit, name, id, flags]);
        }
    }

    fn record_type(&mut self, ty: Type) -> Id {
        if let Some(&known) = self.lines.records.types.get(&ty) {
            return known;
        }
        let record = match self.module.types[ty] {
            TypeKind::Void => self.ty(ty),
            TypeKind::Scalar(scalar) => self.record_vector(scalar, 1),
            TypeKind::Vector(scalar, count) => self.record_vector(scalar, count),
            TypeKind::Matrix { scalar, rows, columns } => {
                let operands =
                    [self.record_vector(scalar, columns), self.uint(rows.into()), self.number(Number::from_bool(true))];
                if scalar.is_float() {
                    self.record(Record::DebugTypeMatrix, &operands)
                } else {
                    self.record(Record::DebugTypeArray, &operands[..2])
                }
            }
            TypeKind::Array(element, length) => {
                let operands =
                    [self.record_type(element), self.uint(if let Length::Fixed(count) = length { count } else { 0 })];
                self.record(Record::DebugTypeArray, &operands)
            }
            TypeKind::Struct(id) => self.record_struct(id),
            TypeKind::Pointer(pointer) if pointer.space == Space::Device => self.record_vector(Scalar::U64, 1),
            TypeKind::Pointer(pointer) => self.record_type(pointer.pointee),
            _ => {
                let size = self.record(Record::DebugInfoNone, &[]);
                self.record_composite("@resource", Span::NONE, size, &[])
            }
        };
        self.lines.records.types.insert(ty, record);
        record
    }

    fn record_vector(&mut self, scalar: Scalar, count: u8) -> Id {
        const BOOLEAN: u32 = 2;
        let encoding = if scalar == Scalar::Bool { BOOLEAN } else { crate::arithmetic::by_kind(scalar, 3, 4, 6) };
        let operands = [self.out.string(scalar.name()), self.uint(scalar.bits()), self.uint(encoding), self.uint(0)];
        let element = self.record(Record::DebugTypeBasic, &operands);
        if count == 1 {
            return element;
        }
        let count = self.uint(count.into());
        self.record(Record::DebugTypeVector, &[element, count])
    }

    fn record_struct(&mut self, id: StructId) -> Id {
        let (definition, kept) = (&self.module.types.structs[id], self.members(id));
        let layout = self.layouts.of_struct(self.module, id, NATURAL.rules);
        let mut members = Words::new();
        for (index, field) in definition.fields.iter().enumerate().filter(|(index, _)| kept[*index].is_some()) {
            let size = self.layouts.extent(self.module, field.ty, NATURAL).size;
            let [offset, size] = [layout.offsets[index], size].map(|bytes| self.uint(bytes.saturating_mul(8)));
            let [source, line, column] = self.record_place(field.span);
            let (name, ty, flags) = (self.out.string(&field.name), self.record_type(field.ty), self.uint(IS_PUBLIC));
            members.push(self.record(Record::DebugTypeMember, &[name, ty, source, line, column, offset, size, flags]));
        }
        let size = self.uint(layout.extent.size.saturating_mul(8));
        self.record_composite(&definition.name, definition.span, size, &members)
    }

    fn record_composite(&mut self, name: &str, span: Span, size: Id, members: &[Id]) -> Id {
        let (name, tag, flags) = (self.out.string(name), self.uint(STRUCTURE_TAG), self.uint(IS_PUBLIC));
        let [source, line, column] = self.record_place(span);
        let head = [name, tag, source, line, column, self.lines.records.unit, name, size, flags];
        self.record(Record::DebugTypeComposite, &[&head, members].concat())
    }
}
