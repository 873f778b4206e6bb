//! Folding of the operations that build composites and take them apart.

use smallvec::SmallVec;

use crate::{Builder, Constant, ConstantKind, Module, Op, Type, TypeKind, Value};

/// How many `Insert`s an `Extract` looks through, so that a long chain costs no quadratic time.
const MAX_INSERTS_SKIPPED: usize = 32;

impl Builder {
    pub(super) fn fold_construct(&mut self, module: &mut Module, ty: Type, parts: &[Value]) -> Option<Value> {
        if parts.iter().all(|part| part.as_constant().is_some()) {
            return constant_composite(module, ty, parts).map(Value::from);
        }
        let mut sources = SmallVec::<[Value; 2]>::new();
        let mut picks = [0; 4];
        let mut is_in_order = true;
        for (position, &part) in parts.iter().enumerate() {
            let (Op::Extract(index), &[source]) = self.function.definition(part)? else { return None };
            if !sources.contains(&source) {
                sources.push(source);
            }
            if sources.len() > 2 {
                return None;
            }
            is_in_order &= index as usize == position;
            let skipped =
                if source == sources[0] { 0 } else { module.types.part_count(self.type_of(module, sources[0]))? };
            picks[position % 4] = (skipped + index) as u8;
        }
        if is_in_order && sources.len() == 1 && self.type_of(module, sources[0]) == ty {
            return Some(sources[0]);
        }
        let is_vector = |ty: Type| matches!(module.types[ty], TypeKind::Vector(..));
        (is_vector(ty) && sources.iter().all(|&source| is_vector(self.type_of(module, source))))
            .then(|| self.emit(module, Op::Shuffle(picks), ty, &[sources[0], sources[sources.len() - 1]]))
    }

    pub(super) fn fold_extract(&mut self, module: &mut Module, ty: Type, whole: Value, index: u32) -> Option<Value> {
        let (mut source, mut position) = (whole, index);
        for _ in 0..MAX_INSERTS_SKIPPED {
            match self.function.definition(source) {
                None => return module.part_of(source.as_constant()?, position).map(Value::from),
                Some((Op::Construct, parts)) => return parts.get(position as usize).copied(),
                Some((Op::Insert(changed), &[_, part])) if changed == position => return Some(part),
                Some((Op::Insert(_), &[rest, _])) => source = rest,
                Some((Op::Shuffle(picks), &[first, second])) => {
                    (source, position) = self.picked(module, picks[position as usize], first, second);
                }
                Some(_) => break,
            }
        }
        (source != whole).then(|| self.push(Op::Extract(position), ty, &[source]).into())
    }

    pub(super) fn fold_insert(
        &mut self,
        module: &mut Module,
        ty: Type,
        whole: Value,
        index: u32,
        part: Value,
    ) -> Option<Value> {
        let count = module.types.part_count(ty).filter(|&count| count <= 16 && index < count)?;
        if !self.has_known_parts(whole) {
            return None;
        }
        let part_at = |position| if position == index { part } else { self.extract(module, whole, position) };
        let parts: SmallVec<[Value; 4]> = (0..count).map(part_at).collect();
        Some(self.emit(module, Op::Construct, ty, &parts))
    }

    pub(super) fn fold_extract_dynamic(
        &mut self,
        module: &mut Module,
        ty: Type,
        whole: Value,
        index: Value,
    ) -> Option<Value> {
        if let Some(constant) = whole.as_constant()
            && matches!(module.constants.kind(constant), ConstantKind::Zero | ConstantKind::Undefined)
        {
            return module.part_of(constant, 0).map(Value::from);
        }
        let index = module.as_number(index)?.to_int();
        let count = module.types.part_count(self.type_of(module, whole))?;
        if (0..count.into()).contains(&index) {
            return Some(self.emit(module, Op::Extract(index as u32), ty, &[whole]));
        }
        Some(module.undefined(ty).into())
    }

    pub(super) fn fold_shuffle(
        &mut self,
        module: &mut Module,
        ty: Type,
        picks: [u8; 4],
        first: Value,
        second: Value,
    ) -> Option<Value> {
        let picks = &picks[..module.types.part_count(ty)? as usize];
        let mut elements = SmallVec::<[(Value, u32); 4]>::new();
        let mut is_nested = false;
        for &pick in picks {
            let (source, index) = self.picked(module, pick, first, second);
            elements.push(match self.function.definition(source) {
                Some((Op::Shuffle(inner), &[first, second])) => {
                    is_nested = true;
                    self.picked(module, inner[index as usize], first, second)
                }
                _ => (source, index),
            });
        }
        let (start, _) = elements[0];
        if self.type_of(module, start) == ty
            && elements.iter().copied().eq((0..).map(|index| (start, index)).take(picks.len()))
        {
            return Some(start);
        }
        let is_from_one = elements.iter().all(|&(source, _)| source == start);
        if (is_nested && is_from_one) || elements.iter().all(|&(source, _)| self.has_known_parts(source)) {
            let parts: SmallVec<[Value; 4]> =
                elements.iter().map(|&(source, index)| self.extract(module, source, index)).collect();
            return Some(self.emit(module, Op::Construct, ty, &parts));
        }
        None
    }

    /// The vector and the position in it that a shuffle's pick stands for.
    fn picked(&self, module: &Module, pick: u8, first: Value, second: Value) -> (Value, u32) {
        let count = module.types.part_count(self.type_of(module, first)).unwrap_or(1);
        if u32::from(pick) < count { (first, pick.into()) } else { (second, u32::from(pick) - count) }
    }

    /// Whether taking `value` apart needs no instruction.
    pub(crate) fn has_known_parts(&self, value: Value) -> bool {
        matches!(self.function.definition(value), None | Some((Op::Construct, _)))
    }
}

fn constant_composite(module: &mut Module, ty: Type, parts: &[Value]) -> Option<Constant> {
    if !parts.is_empty() && parts.iter().all(|&part| module.is_undefined(part)) {
        return Some(module.undefined(ty));
    }
    let mut constants = SmallVec::<[Constant; 4]>::with_capacity(parts.len());
    for &part in parts {
        let constant = part.as_constant()?;
        let part_type = module.constants.ty(constant);
        constants.push(match module.constants.kind(constant) {
            ConstantKind::Undefined if module.types.scalar_of(part_type).is_some() => module.zero(part_type),
            ConstantKind::Undefined | ConstantKind::Global(_) => return None,
            _ => constant,
        });
    }
    Some(module.composite(ty, &constants))
}

impl Module {
    /// A constant of these parts, in the one form that equal constants share.
    pub fn composite(&mut self, ty: Type, parts: &[Constant]) -> Constant {
        let is_zero = |&part: &Constant| match self.constants.kind(part) {
            ConstantKind::Number(number) => number.bits == 0,
            kind => *kind == ConstantKind::Zero,
        };
        let kind = if parts.iter().all(is_zero) { ConstantKind::Zero } else { ConstantKind::Composite(parts.into()) };
        self.constants.intern(ty, kind)
    }

    pub fn part_of(&mut self, constant: Constant, index: u32) -> Option<Constant> {
        let ty = self.constants.ty(constant);
        match self.constants.kind(constant) {
            ConstantKind::Composite(parts) => parts.get(index as usize).copied(),
            ConstantKind::Zero => {
                let part = self.types.part(ty, index);
                Some(self.zero(part))
            }
            ConstantKind::Undefined => {
                let part = self.types.part(ty, index);
                Some(self.undefined(part))
            }
            _ => None,
        }
    }
}
