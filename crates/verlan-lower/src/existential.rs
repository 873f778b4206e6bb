//! Interface values: a tag, and a payload that can hold any of the types that flow in.
//!
//! Those types are known only when the whole program has been lowered. Until then the value is a struct with no fields,
//! and code touches it only through helper functions with no code. Both are defined last.

mod bytes;
mod derivatives;

use rustc_hash::{FxHashMap, FxHashSet};
use verlan_base::{Attr, Id, IdVec, Scalar, Span, define_id};
use verlan_ir::types::{Struct, StructId};
use verlan_ir::{FunctionId, Op, Space, Type, TypeKind, Value};
use verlan_sema::ty::{Ty, TyKind};

pub(crate) use self::bytes::OfBytes;
use crate::dispatch::Dispatchers;
use crate::packing::Packing;
use crate::report::Lowered;
use crate::{Lowering, codes};

define_id!(pub(crate) struct ExistentialId);

#[derive(Default)]
pub(crate) struct Existentials<'a> {
    list: IdVec<ExistentialId, Existential>,
    by_type: FxHashMap<Type, ExistentialId>,
    helpers: FxHashMap<(ExistentialId, Helper), FunctionId>,
    /// Types whose values the shader makes from bytes.
    pub from_bytes: Vec<Type>,
    of_bytes: Vec<(FunctionId, OfBytes, Span)>,
    pub dispatchers: Dispatchers<'a>,
}

struct Existential {
    interface: Ty,
    ty: Type,
    definition: StructId,
    members: Vec<Member>,
    member_of_type: FxHashMap<Ty, usize>,
    /// Values come from outside the shader, so every declared conformer is a member and the layout is slangc's.
    is_open: bool,
    state: State,
    /// Where it was first used.
    span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub ty: Ty,
    lowered: Type,
    /// What the host has chosen, and after definition, the tag in any case.
    pub tag: Option<u32>,
    /// The field that holds it, unless it is packed into the shared words.
    field: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Undefined,
    BeingDefined,
    /// With the number of shared words.
    Defined(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Helper {
    Wrap(Ty),
    Unwrap(Ty),
    /// From a tag and the bytes of a value of this type.
    Create(Type),
}

impl Existential {
    /// slangc's header is two `uint2`, and the tag is the third word.
    fn header_fields(&self) -> u32 {
        if self.is_open { 2 } else { 1 }
    }
}

impl Existentials<'_> {
    pub fn is_undefined(&self, ty: Type) -> bool {
        self.by_type.get(&ty).is_some_and(|&id| !matches!(self.list[id].state, State::Defined(_)))
    }

    pub fn members(&self, id: ExistentialId) -> &[Member] {
        &self.list[id].members
    }

    pub fn is_open(&self, id: ExistentialId) -> bool {
        self.list[id].is_open
    }
}

impl Lowering<'_, '_> {
    /// An associated type that is still there after substitution is one of an interface value.
    pub(crate) fn is_existential(&self, ty: Ty) -> bool {
        matches!(self.checker.kind(ty), TyKind::Interface(_) | TyKind::Conjunction(_) | TyKind::Associated(_))
    }

    pub(crate) fn existential_type(&mut self, interface: Ty) -> Lowered<Type> {
        let span = self.user_span();
        let name = self.checker.type_name(interface).into();
        let definition = self.module.types.structs.push(Struct { name, span, ..Struct::default() });
        let ty = self.module.types.intern(TypeKind::Struct(definition));
        let id = self.existentials.list.push(Existential {
            interface,
            ty,
            definition,
            members: Vec::new(),
            member_of_type: FxHashMap::default(),
            is_open: false,
            state: State::Undefined,
            span,
        });
        self.existentials.by_type.insert(ty, id);
        Ok(ty)
    }

    pub(crate) fn existential(&mut self, interface: Ty) -> Lowered<ExistentialId> {
        let ty = self.lower_type(interface)?;
        let id = self.existentials.by_type.get(&ty).copied();
        let name = |this: &Self| this.checker.type_name(interface);
        id.map_or_else(|| self.fail(codes::BAD_DISPATCH, format!("`{}` is not an interface", name(self))), Ok)
    }

    fn add_member(&mut self, id: ExistentialId, ty: Ty, tag: Option<u32>) -> Lowered<()> {
        let lowered = self.lower_type(ty)?;
        let existential = &mut self.existentials.list[id];
        let index = *existential.member_of_type.entry(ty).or_insert(existential.members.len());
        if index == existential.members.len() {
            existential.members.push(Member { ty, lowered, tag, field: None });
        }
        existential.members[index].tag = tag.or(existential.members[index].tag);
        Ok(())
    }

    pub(crate) fn wrap(&mut self, value: Value, held: Ty, interface: Ty) -> Lowered<Value> {
        let id = self.existential(interface)?;
        self.add_member(id, held, None)?;
        Ok(self.call_existential_helper(id, Helper::Wrap(held), self.existentials.list[id].ty, &[value]))
    }

    pub(crate) fn unwrap(&mut self, value: Value, interface: Ty, held: Ty) -> Lowered<Value> {
        let (id, ty) = (self.existential(interface)?, self.lower_type(held)?);
        Ok(self.call_existential_helper(id, Helper::Unwrap(held), ty, &[value]))
    }

    pub(crate) fn create_interface_value(&mut self, interface: Ty, tag: Value, data: Value) -> Lowered<Value> {
        let id = self.existential(interface)?;
        let ty = self.existentials.list[id].ty;
        self.existentials.from_bytes.push(ty);
        let tag = self.with_scalar(tag, Scalar::U32);
        Ok(self.call_existential_helper(id, Helper::Create(self.type_of(data)), ty, &[tag, data]))
    }

    fn call_existential_helper(&mut self, id: ExistentialId, helper: Helper, result: Type, args: &[Value]) -> Value {
        let function = self.helper(id, helper, result);
        self.call_helper(function, args)
    }

    fn helper(&mut self, id: ExistentialId, helper: Helper, result: Type) -> FunctionId {
        let known = self.existentials.helpers.get(&(id, helper)).copied();
        let function = known.unwrap_or_else(|| self.declare_helper("interfaceValue", result));
        self.existentials.helpers.insert((id, helper), function);
        function
    }

    /// Adds the declared conformers to the interfaces whose values come from outside the shader.
    pub(crate) fn open_exposed_interfaces(&mut self) -> Lowered<()> {
        if self.existentials.list.is_empty() {
            return Ok(());
        }
        let mut pending = self.existentials.from_bytes.clone();
        pending.extend(self.module.entry_points.iter().flat_map(|entry| &entry.signature.params).map(|param| param.ty));
        pending.extend((0..self.module.types.count()).filter_map(|index| match self.module.types[Type::new(index)] {
            TypeKind::Buffer(buffer) => Some(buffer.element),
            TypeKind::Pointer(pointer) if matches!(pointer.space, Space::Parameter | Space::Device) => {
                Some(pointer.pointee)
            }
            _ => None,
        }));
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            match (self.existentials.by_type.get(&ty), self.module.types[ty]) {
                _ if !seen.insert(ty) => {}
                (Some(&id), _) => {
                    self.at(self.existentials.list[id].span, |this| this.open(id))?;
                    pending.extend(self.existentials.members(id).iter().map(|member| member.lowered));
                }
                (_, TypeKind::Array(element, _)) => pending.push(element),
                (_, TypeKind::Struct(id)) => pending.extend(self.module.types.structs[id].fields.iter().map(|f| f.ty)),
                _ => {}
            }
        }
        Ok(())
    }

    fn open(&mut self, id: ExistentialId) -> Lowered<()> {
        if std::mem::replace(&mut self.existentials.list[id].is_open, true) {
            return Ok(());
        }
        let conformers = self.checker.conformers(self.existentials.list[id].interface);
        let chosen: FxHashSet<u32> = conformers.iter().filter_map(|&(_, tag)| tag).collect();
        let mut free = (0..).filter(|tag| !chosen.contains(tag));
        conformers.into_iter().try_for_each(|(ty, tag)| self.add_member(id, ty, tag.or_else(|| free.next())))
    }

    pub(crate) fn define_interface_values(&mut self) -> Lowered<()> {
        for id in self.existentials.list.ids() {
            self.define_existential(id)?;
        }
        self.describe_interfaces_for_derivatives();
        let mut helpers: Vec<_> = self.existentials.helpers.drain().collect();
        helpers.sort_by_key(|&(_, function)| function);
        for ((id, helper), function) in helpers {
            self.build(function, |this| this.helper_result(id, helper).map(|result| this.return_value(result)))?;
        }
        for (function, work, span) in std::mem::take(&mut self.existentials.of_bytes) {
            self.define_with_bytes(function, work, span)?;
        }
        self.define_dispatchers()
    }

    fn define_existential(&mut self, id: ExistentialId) -> Lowered<()> {
        let Existential { state, span, interface, .. } = self.existentials.list[id];
        self.at(span, |this| match state {
            State::Defined(_) => Ok(()),
            State::BeingDefined => {
                let name = this.checker.type_name(interface);
                this.fail(codes::BAD_DISPATCH, format!("a `{name}` value would have to hold a type that contains one"))
            }
            State::Undefined => {
                this.existentials.list[id].state = State::BeingDefined;
                for member in this.existentials.list[id].members.clone() {
                    this.nested(|this| this.define_contents(member.lowered))?;
                }
                this.lay_out_existential(id)
            }
        })
    }

    fn define_contents(&mut self, ty: Type) -> Lowered<()> {
        match (self.existentials.by_type.get(&ty), self.module.types[ty]) {
            (Some(&id), _) => self.define_existential(id),
            (_, TypeKind::Array(element, _)) => self.define_contents(element),
            (_, TypeKind::Buffer(buffer)) => self.define_contents(buffer.element),
            (_, TypeKind::Struct(id)) => (0..self.module.types.structs[id].fields.len())
                .try_for_each(|index| self.define_contents(self.module.types.structs[id].fields[index].ty)),
            _ => Ok(()),
        }
    }

    fn lay_out_existential(&mut self, id: ExistentialId) -> Lowered<()> {
        let Existential { interface, is_open, definition, .. } = self.existentials.list[id];
        let mut members = self.existentials.list[id].members.clone();
        let limit = self.any_value_size(interface)?;
        let shares_words = is_open || (members.len() > 1 && !self.differentiation.is_needed());
        let mut size = limit.filter(|_| is_open).unwrap_or(0);
        let mut separate = Vec::new();
        for (index, member) in members.iter().enumerate() {
            if !shares_words || !self.is_plain_data(member.lowered) {
                separate.push(index);
                continue;
            }
            let needed = self.packed_size(member.lowered, Packing::AsDeclared)?;
            if let Some(limit) = limit.filter(|&limit| needed > limit) {
                let (name, interface) = (self.checker.type_name(member.ty), self.checker.type_name(interface));
                let message = format!("`{name}` takes {needed} bytes, but `{interface}` allows {limit}");
                let span = self.module.types.as_struct(member.lowered).map_or(Span::NONE, |member| member.span);
                return self.at(span, |this| this.fail(codes::ANY_VALUE_SIZE, message));
            }
            size = size.max(needed);
        }
        let pair = self.module.types.vector(Scalar::U32, 2);
        let mut fields = match is_open {
            true => vec![self.plain_field("reserved", pair), self.plain_field("tag", pair)],
            false => vec![self.plain_field("tag", Type::U32)],
        };
        fields.extend((0..size.div_ceil(4)).map(|index| self.plain_field(format!("word{index}"), Type::U32)));
        for index in separate {
            members[index].field = Some(fields.len() as u32);
            fields.push(self.plain_field(format!("value{index}"), members[index].lowered));
        }
        let chosen: FxHashSet<u32> = members.iter().filter_map(|member| member.tag).collect();
        let mut free = (0..).filter(|tag| !chosen.contains(tag));
        members.iter_mut().for_each(|member| member.tag = member.tag.or_else(|| free.next()));
        self.module.types.structs[definition].fields = fields;
        let existential = &mut self.existentials.list[id];
        (existential.members, existential.state) = (members, State::Defined(size.div_ceil(4)));
        Ok(())
    }

    fn any_value_size(&mut self, interface: Ty) -> Lowered<Option<u32>> {
        let TyKind::Interface(declaration) = self.checker.kind(interface) else { return Ok(None) };
        let annotations = self.annotations_of(declaration)?;
        Ok(annotations.find(Attr::AnyValueSize).and_then(|size| u16::try_from(size.int(0)?).ok()).map(u32::from))
    }

    fn helper_result(&mut self, id: ExistentialId, helper: Helper) -> Lowered<Value> {
        let existential = &self.existentials.list[id];
        let member = |ty| existential.member_of_type.get(&ty).map(|&index| existential.members[index]);
        let (ty, first_word) = (existential.ty, existential.header_fields());
        let State::Defined(word_count) = existential.state else { return self.fail_again() };
        match helper {
            Helper::Wrap(held) => {
                let Some(Member { lowered, tag, field, .. }) = member(held) else { return self.fail_again() };
                let (value, tag) = (self.frame.builder.add_param(lowered), self.uint(tag.unwrap_or(0)));
                let words = if field.is_some() { Vec::new() } else { self.pack(value, Packing::AsDeclared)? };
                let mut parts = self.existential_parts(id, tag, &words, word_count);
                if let Some(field) = field {
                    parts[field as usize] = value;
                }
                Ok(self.emit(Op::Construct, ty, &parts))
            }
            Helper::Create(data) => {
                let (tag, data) = (self.frame.builder.add_param(Type::U32), self.frame.builder.add_param(data));
                let words = self.pack(data, Packing::AsDeclared)?;
                let parts = self.existential_parts(id, tag, &words, word_count);
                Ok(self.emit(Op::Construct, ty, &parts))
            }
            Helper::Unwrap(held) => {
                let member = member(held);
                let value = self.frame.builder.add_param(ty);
                match member {
                    Some(Member { field: Some(field), .. }) => Ok(self.extract(value, field)),
                    Some(Member { lowered, .. }) => {
                        let words: Vec<_> =
                            (0..word_count).map(|word| self.extract(value, first_word + word)).collect();
                        self.unpack(&words, lowered, Packing::AsDeclared)
                    }
                    None => Ok(self.undefined(self.frame.builder.function.result)),
                }
            }
        }
    }

    /// The fields of a value with this tag and these shared words; all else is zero.
    fn existential_parts(&mut self, id: ExistentialId, tag: Value, words: &[Value], word_count: u32) -> Vec<Value> {
        let existential = &self.existentials.list[id];
        let (is_open, first_word) = (existential.is_open, existential.header_fields() as usize);
        let types: Vec<Type> = self.module.types.structs[existential.definition].fields.iter().map(|f| f.ty).collect();
        let mut parts: Vec<Value> = types.into_iter().map(|ty| self.zero(ty)).collect();
        parts[first_word - 1] = if is_open { self.insert(parts[1], 0, tag) } else { tag };
        parts[first_word..][..word_count as usize].iter_mut().zip(words).for_each(|(part, &word)| *part = word);
        parts
    }

    pub(crate) fn tag_of(&mut self, id: ExistentialId, value: Value) -> Value {
        let tag = self.extract(value, self.existentials.list[id].header_fields() - 1);
        if self.existentials.is_open(id) { self.extract(tag, 0) } else { tag }
    }
}
