//! Decides which parts of a function's variables become SSA values.
//!
//! A variable is a tree of parts, as deep as its accesses with constant indices go. Each leaf gets a slot, which holds
//! its current value, or else the address of a smaller variable if the leaf has to stay in memory.

use std::ops::Range;

use verlan_base::{IdVec, define_id};

use super::type_facts::TypeFacts;
use crate::{ControlId, Function, Inst, Module, Op, RegionId, Type, TypeKind, Value};

/// A longer array is not split into its elements.
const MAX_SPLIT_LENGTH: u32 = 64;

define_id!(pub struct PartId);

#[derive(Debug)]
pub(super) struct Part {
    pub ty: Type,
    pub role: Role,
    /// The slots of its leaves.
    pub slots: Range<u32>,
    children: Range<u32>,
    stores: u32,
    /// Something reads it through an index that does not name a part.
    is_indexed: bool,
    needs_memory: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Split,
    Value,
    Memory,
    InsideValue,
    InsideMemory,
}

/// What an address refers to.
#[derive(Clone, Copy, Debug)]
struct Address {
    part: PartId,
    /// It is of something within the part.
    is_inside: bool,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub parts: IdVec<PartId, Part>,
    addresses: IdVec<Inst, Option<Address>>,
    /// For each construct, the slots that it stores to and that outlive it.
    changed: IdVec<ControlId, Vec<u32>>,
    pub slot_count: u32,
    /// Whether any variable is split or leaves memory.
    pub is_useful: bool,
}

impl Part {
    fn new(ty: Type) -> Part {
        Part { ty, role: Role::Value, slots: 0..0, children: 0..0, stores: 0, is_indexed: false, needs_memory: false }
    }

    pub fn children(&self) -> impl Iterator<Item = PartId> + use<> {
        self.children.clone().map(PartId)
    }
}

impl Plan {
    pub fn new(module: &mut Module, facts: &mut TypeFacts, function: &Function) -> Plan {
        let mut plan = Plan::default();
        let mut variables = Vec::new();
        for inst in function.walk() {
            if function.insts[inst].op == Op::Local {
                plan.addresses.items_mut().resize(function.insts.len(), None);
                let pointer = module.types.as_pointer(function.insts[inst].ty).expect("a variable has an address");
                let part = plan.parts.push(Part::new(pointer.pointee));
                // A variable in another space is part of an interface, such as a ray's payload.
                plan.parts[part].needs_memory = pointer.space != crate::Space::Function;
                plan.addresses[inst] = Some(Address { part, is_inside: false });
                variables.push(part);
            } else if !variables.is_empty() {
                plan.note_accesses(module, function, inst);
            }
        }
        for &variable in &variables {
            plan.assign_roles(module, facts, variable, 0, None);
            plan.is_useful |= plan.parts[variable].role != Role::Memory;
        }
        if plan.is_useful {
            plan.changed = IdVec::filled(Vec::new(), function.controls.len());
            plan.note_changes(function, function.body, &mut 0, &mut Vec::new());
        }
        plan
    }

    /// The role of what `pointer` refers to, and the part that is it or holds it.
    pub fn place(&self, pointer: Value) -> Option<(Role, PartId)> {
        let Address { part, is_inside } = self.address(pointer)?;
        match (self.parts[part].role, is_inside) {
            (Role::InsideMemory, _) | (Role::Memory, true) => None,
            (_, true) => Some((Role::InsideValue, part)),
            (role, false) => Some((role, part)),
        }
    }

    pub fn changed_by(&self, control: ControlId) -> &[u32] {
        self.changed.get(control).map_or(&[], Vec::as_slice)
    }

    fn address(&self, value: Value) -> Option<Address> {
        *self.addresses.get(value.as_inst()?)?
    }

    fn note_accesses(&mut self, module: &mut Module, function: &Function, inst: Inst) {
        let op = function.insts[inst].op;
        for (position, &operand) in function.operands(inst).iter().enumerate() {
            let Some(Address { part, is_inside }) = self.address(operand) else { continue };
            let is_vector = matches!(module.types[self.parts[part].ty], TypeKind::Vector(..));
            match op {
                Op::Load => {}
                Op::Store if position == 0 && (is_vector || !is_inside) => self.parts[part].stores += 1,
                Op::Field(_) | Op::Element => {
                    let index = match op {
                        _ if is_inside || is_vector => None,
                        Op::Field(index) => Some(index),
                        _ => module.as_number(function.operands(inst)[1]).and_then(|index| index.bits.try_into().ok()),
                    };
                    let child = index.and_then(|index| self.child(module, part, index));
                    self.parts[part].is_indexed |= child.is_none() && !is_vector;
                    self.addresses[inst] = Some(Address { part: child.unwrap_or(part), is_inside: child.is_none() });
                }
                _ => self.parts[part].needs_memory = true,
            }
        }
    }

    fn child(&mut self, module: &mut Module, part: PartId, index: u32) -> Option<PartId> {
        let ty = self.parts[part].ty;
        if self.parts[part].children.is_empty() {
            let is_struct = module.types.as_struct(ty).is_some();
            let count = module.types.part_count(ty).filter(|&count| is_struct || count <= MAX_SPLIT_LENGTH)?;
            let start = self.parts.len() as u32;
            for index in 0..count {
                self.parts.push(Part::new(module.types.part(ty, index)));
            }
            self.parts[part].children = start..start + count;
        }
        self.parts[part].children().nth(index as usize)
    }

    /// `outer_stores` counts the stores to the parts that hold this one, and `leaf` is the leaf that does.
    fn assign_roles(
        &mut self,
        module: &mut Module,
        facts: &mut TypeFacts,
        id: PartId,
        outer_stores: u32,
        leaf: Option<PartId>,
    ) {
        let ty = self.parts[id].ty;
        let stores = outer_stores + self.parts[id].stores;
        // A resource that never changes should not be merged along with a neighbour that does.
        if stores > 1 && facts.of(&module.types, ty).is_opaque && module.types.part_count(ty).is_some() {
            self.child(module, id, 0);
        }
        let part = &self.parts[id];
        let role = match leaf {
            Some(leaf) if self.parts[leaf].role == Role::Value => Role::InsideValue,
            Some(_) => Role::InsideMemory,
            None if part.needs_memory => Role::Memory,
            // An array that is set once and then indexed can be indexed where it came from.
            None if part.is_indexed && (stores > 1 || self.changes_within(id)) => Role::Memory,
            None if part.is_indexed || part.children.is_empty() => Role::Value,
            None => Role::Split,
        };
        self.parts[id].role = role;
        let start = self.slot_count;
        self.slot_count += u32::from(matches!(role, Role::Value | Role::Memory));
        for child in self.parts[id].children() {
            self.assign_roles(module, facts, child, stores, leaf.or((role != Role::Split).then_some(id)));
        }
        self.parts[id].slots = start..self.slot_count;
    }

    fn changes_within(&self, id: PartId) -> bool {
        let changes =
            |child| self.parts[child].stores > 0 || self.parts[child].needs_memory || self.changes_within(child);
        self.parts[id].children().any(changes)
    }

    /// Slots are numbered in program order, so those below `declared` belong to variables that exist already.
    fn note_changes(&mut self, function: &Function, region: RegionId, declared: &mut u32, stored: &mut Vec<u32>) {
        for &inst in &function.regions[region].insts {
            match function.insts[inst].op {
                Op::Local => {
                    *declared = self.address(inst.into()).map_or(*declared, |local| self.parts[local.part].slots.end)
                }
                Op::Store => {
                    if let Some((_, part)) = self.place(function.operands(inst)[0]) {
                        self.value_slots(part, stored);
                    }
                }
                Op::Control(control) => {
                    let outer = *declared;
                    let mut changed = Vec::new();
                    for &inner in &function.controls[control].regions {
                        self.note_changes(function, inner, declared, &mut changed);
                    }
                    changed.retain(|&slot| slot < outer);
                    changed.sort_unstable();
                    changed.dedup();
                    stored.extend(&changed);
                    self.changed[control] = changed;
                }
                _ => {}
            }
        }
    }

    fn value_slots(&self, id: PartId, slots: &mut Vec<u32>) {
        match self.parts[id].role {
            Role::Value => slots.push(self.parts[id].slots.start),
            Role::Split => self.parts[id].children().for_each(|child| self.value_slots(child, slots)),
            _ => {}
        }
    }
}
