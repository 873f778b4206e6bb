//! Reads the parts of structs and arrays from memory, rather than copy the whole to take it apart.
//!
//! A target indexes only memory. An indexed value is read where it came from if that has not changed since; a constant
//! goes in one table for the whole module; anything else is stored once, where it is computed.

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::IdVec;

use crate::{
    Builder, Constant, ControlKind, Function, FunctionId, Global, Inst, Module, Op, RegionId, Space, TypeKind, Value,
    dead_code,
};

/// The address of the variable that holds each indexed constant.
pub(super) type Tables = FxHashMap<Constant, Value>;

pub(super) fn access_in_place(module: &mut Module, id: FunctionId, tables: &mut Tables) {
    module.edit(id, |module, builder| {
        let function = &builder.function;
        let needs_work = |inst: Inst| match function.insts[inst].op {
            Op::Extract(_) | Op::ExtractDynamic => is_addressable(module, function, inst),
            _ => false,
        };
        if !function.walk().any(needs_work) {
            return;
        }
        let mut survey = Survey::new(function);
        survey.region(module, function, function.body);
        let body = function.body;
        Rewriter { module, builder, tables, survey, addresses: FxHashMap::default() }.region(body);
        dead_code::sweep(module, &mut builder.function, &|_| true);
    });
}

/// Whether an `Extract` or an `ExtractDynamic` may be better, or has to be, a load.
fn is_addressable(module: &Module, function: &Function, inst: Inst) -> bool {
    let whole = function.operands(inst)[0];
    match (module.types[module.type_of(function, whole)], function.insts[inst].op) {
        (TypeKind::Vector(..), _) => false,
        (_, Op::ExtractDynamic) => true,
        (TypeKind::Matrix { .. }, _) => false,
        _ => matches!(function.definition(whole), Some((Op::Load, _))),
    }
}

/// Times are positions in program order.
struct Survey {
    now: u32,
    time: IdVec<Inst, u32>,
    /// The times of the writes to each local variable, and with `None` to all other memory.
    writes: FxHashMap<Option<Inst>, Vec<u32>>,
    /// When each loop starts and ends, and the loop around it.
    loops: Vec<(u32, u32, Option<usize>)>,
    current_loop: Option<usize>,
    loop_of: FxHashMap<Inst, Option<usize>>,
    /// The `Extract`s and `ExtractDynamic`s of each aggregate.
    parts: FxHashMap<Value, Vec<Inst>>,
    used_whole: FxHashSet<Value>,
}

impl Survey {
    fn new(function: &Function) -> Survey {
        Survey {
            now: 0,
            time: IdVec::filled(0, function.insts.len()),
            writes: FxHashMap::default(),
            loops: Vec::new(),
            current_loop: None,
            loop_of: FxHashMap::default(),
            parts: FxHashMap::default(),
            used_whole: FxHashSet::default(),
        }
    }

    fn region(&mut self, module: &Module, function: &Function, region: RegionId) {
        for &inst in &function.regions[region].insts {
            self.now += 1;
            self.time[inst] = self.now;
            let (op, operands) = (function.insts[inst].op, function.operands(inst));
            if matches!(op, Op::Extract(_) | Op::ExtractDynamic) {
                self.parts.entry(operands[0]).or_default().push(inst);
                self.loop_of.insert(inst, self.current_loop);
                continue;
            }
            let is_aggregate = |&&value: &&Value| {
                matches!(module.types[module.type_of(function, value)], TypeKind::Struct(_) | TypeKind::Array(..))
            };
            self.used_whole.extend(operands.iter().filter(is_aggregate));
            if let Op::Control(id) = op {
                let (outer, own) = (self.current_loop, self.loops.len());
                if let ControlKind::Loop { .. } = function.controls[id].kind {
                    self.loops.push((self.now, 0, outer));
                    self.current_loop = Some(own);
                }
                function.controls[id].regions.iter().for_each(|&inner| self.region(module, function, inner));
                if std::mem::replace(&mut self.current_loop, outer) != outer {
                    self.loops[own].1 = self.now;
                }
            } else if !op.is_terminator() && module.effects(function, inst).writes {
                let written = operands.iter().map(|&operand| variable_of(function, operand));
                let written =
                    written.take(if op == Op::Store { 1 } else { usize::MAX }).chain((op != Op::Store).then_some(None));
                written.for_each(|variable| self.writes.entry(variable).or_default().push(self.now));
            }
        }
    }

    /// Whether memory that was read at `since` may differ when `user` runs.
    fn may_change(&self, variable: Option<Inst>, since: u32, user: Inst) -> bool {
        let (mut until, mut enclosing) = (self.time[user], self.loop_of[&user]);
        while let Some((_, end, outer)) = enclosing.map(|index| self.loops[index]).filter(|&(start, ..)| start > since)
        {
            (until, enclosing) = (end, outer);
        }
        let writes = self.writes.get(&variable).map_or(&[][..], Vec::as_slice);
        writes.get(writes.partition_point(|&time| time <= since)).is_some_and(|&time| time <= until)
    }
}

fn variable_of(function: &Function, pointer: Value) -> Option<Inst> {
    function.root_of(pointer).as_inst().filter(|&root| function.insts[root].op == Op::Local)
}

struct Rewriter<'a> {
    module: &'a mut Module,
    builder: &'a mut Builder,
    tables: &'a mut Tables,
    survey: Survey,
    /// Where the operand of an `ExtractDynamic` can be read when it runs.
    addresses: FxHashMap<Inst, Value>,
}

impl Rewriter<'_> {
    fn region(&mut self, region: RegionId) {
        let insts = std::mem::take(&mut self.builder.function.regions[region].insts);
        self.builder.region = region;
        self.builder.function.regions[region].params.clone().into_iter().for_each(|param| self.defined(param, 0));
        for inst in insts {
            let data = self.builder.function.insts[inst];
            self.builder.span = data.span;
            match data.op {
                // It has become a load, and moved up to the load that it was a part of.
                Op::Load if self.survey.loop_of.contains_key(&inst) => {}
                Op::ExtractDynamic if is_addressable(self.module, &self.builder.function, inst) => self.index(inst),
                op => {
                    self.builder.function.regions[region].insts.push(inst);
                    self.defined(inst, self.survey.time[inst]);
                    if let Op::Control(id) = op {
                        let control = self.builder.function.controls[id].clone();
                        control.regions.iter().for_each(|&inner| self.region(inner));
                        self.builder.region = region;
                        control.results.iter().for_each(|&result| self.defined(result, 0));
                    }
                }
            }
        }
    }

    fn index(&mut self, inst: Inst) {
        let &[whole, index] = self.builder.function.operands(inst) else { unreachable!("it has two operands") };
        let base = match whole.as_constant() {
            Some(constant) => self.table(constant),
            None => self.addresses[&inst],
        };
        let address = self.builder.element(self.module, base, index);
        self.make_load(inst, address, self.survey.time[inst]);
    }

    fn table(&mut self, constant: Constant) -> Value {
        let module = &mut *self.module;
        *self.tables.entry(constant).or_insert_with(|| {
            let pointer = module.types.pointer(module.constants.ty(constant), Space::Private);
            let table = module
                .globals
                .push(Global { initial: Some(constant), ..Global::new("table", pointer, self.builder.span) });
            module.address_of(table)
        })
    }

    /// Appends `inst` as a load that happens at `time`.
    fn make_load(&mut self, inst: Inst, address: Value, time: u32) {
        let function = &mut self.builder.function;
        function.insts[inst].op = Op::Load;
        function.set_operands(inst, &[address]);
        function.regions[self.builder.region].insts.push(inst);
        self.defined(inst, time);
    }

    /// Prepares for the parts of a value that has just been computed, at `time`.
    fn defined(&mut self, inst: Inst, time: u32) {
        let Some(parts) = self.survey.parts.remove(&inst.into()) else { return };
        let source = match self.builder.function.definition(inst.into()) {
            Some((Op::Load, &[pointer])) => Some(pointer),
            _ => None,
        };
        let is_used_whole = self.survey.used_whole.contains(&inst.into());
        let mut copy = None;
        for part in parts {
            let function = &self.builder.function;
            match (function.insts[part].op, source) {
                _ if !is_addressable(self.module, function, part) => {}
                (Op::Extract(index), Some(pointer))
                    if !is_used_whole || self.survey.parts.contains_key(&part.into()) =>
                {
                    let address = self.builder.part_address(self.module, pointer, index);
                    self.make_load(part, address, time);
                }
                (Op::Extract(_), _) => {}
                (_, Some(pointer))
                    if self.is_constant_memory(pointer)
                        || !self.survey.may_change(variable_of(function, pointer), time, part) =>
                {
                    self.addresses.insert(part, pointer);
                }
                _ => {
                    let copy = *copy.get_or_insert_with(|| {
                        let local = self.builder.local(self.module, self.builder.function.insts[inst].ty);
                        self.builder.store(local, inst.into());
                        local
                    });
                    self.addresses.insert(part, copy);
                }
            }
        }
    }

    fn is_constant_memory(&self, pointer: Value) -> bool {
        let function = &self.builder.function;
        let root = function.root_of(pointer);
        self.module.is_read_only(function, pointer) || self.tables.values().any(|&table| table == root)
    }
}
