//! Chooses the type that stands for a source type in memory.

use std::rc::Rc;

use verlan_base::Scalar;
use verlan_base::options::MatrixOrder;
use verlan_ir::layout::Extent;
use verlan_ir::types::{Buffer, Field, LayoutRules, Length, MemoryLayout, Struct, StructId};
use verlan_ir::{GlobalId, Module, Type, TypeKind};

use super::{Memory, Planner};

/// How a value relates to what is stored.
#[derive(Clone)]
pub enum Form {
    Same,
    /// A boolean, or a vector of them, as unsigned integers.
    Bool,
    /// In a struct of one field, which pads it or makes it atomic.
    Wrapped(Rc<Form>),
    /// An array, vector or matrix as an array of its parts.
    Parts(Rc<Form>),
    /// A matrix as its transpose.
    Transposed(Rc<Form>),
    /// Each field's position in the stored struct.
    Struct(Rc<[(u32, Form)]>),
    Buffer(Rc<Form>),
}

#[derive(Clone)]
pub struct Stored {
    pub ty: Type,
    pub form: Form,
    /// In WGSL.
    size: u32,
    alignment: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request {
    pub ty: Type,
    /// The rules to follow, where the language would not by itself.
    pub rules: Option<LayoutRules>,
    /// `None` where the host does not see the memory.
    pub order: Option<MatrixOrder>,
    pub is_uniform: bool,
    /// The variable, if parts of it are used atomically.
    pub atomic_root: Option<GlobalId>,
    pub is_atomic: bool,
}

const WGSL: MemoryLayout = MemoryLayout { rules: LayoutRules::Std430, order: MatrixOrder::RowMajor };

impl Form {
    pub fn is_same(&self) -> bool {
        matches!(self, Form::Same)
    }
}

impl Planner {
    pub(super) fn stored(&mut self, module: &mut Module, request: Request) -> Stored {
        if let Some(known) = self.shapes.get(&request) {
            return known.clone();
        }
        let stored = self.choose(module, request);
        self.shapes.insert(request, stored.clone());
        stored
    }

    fn choose(&mut self, module: &mut Module, request: Request) -> Stored {
        use LayoutRules::{C, DxStructuredBuffer, RelaxedStd430};
        let ty = request.ty;
        let order = request.order.unwrap_or(MatrixOrder::RowMajor);
        let stride = request.rules.map(|rules| self.layouts.extent(module, ty, MemoryLayout { rules, order }).stride);
        let is_packed = !request.is_uniform
            && matches!(request.rules, Some(LayoutRules::Scalar | C | DxStructuredBuffer | RelaxedStd430));
        match module.types[ty] {
            // Each element has a register to itself, as those of an array do.
            TypeKind::Vector(_, count) if self.memory == Memory::Hlsl && order == MatrixOrder::RowMajor => {
                self.parts(module, request, Length::Fixed(count.into()), None)
            }
            TypeKind::Matrix { .. } if self.memory == Memory::Hlsl => self.plain(module, ty, Form::Same),
            TypeKind::Scalar(_) if request.is_atomic => {
                let plain = self.plain(module, ty, Form::Same);
                self.wrap(module, plain, None)
            }
            TypeKind::Vector(_, count) if request.is_atomic || is_packed => {
                self.parts(module, request, Length::Fixed(count.into()), stride)
            }
            TypeKind::Scalar(Scalar::Bool) | TypeKind::Vector(Scalar::Bool, _) if request.rules.is_some() => {
                let numbers = module.types.with_scalar(ty, Scalar::U32);
                self.plain(module, numbers, Form::Bool)
            }
            TypeKind::Matrix { scalar, rows, columns } if order == MatrixOrder::ColumnMajor => {
                let ty = module.types.intern(TypeKind::Matrix { scalar, rows: columns, columns: rows });
                let lines = self.stored(module, Request { ty, order: Some(MatrixOrder::RowMajor), ..request });
                Stored { form: Form::Transposed(lines.form.into()), ..lines }
            }
            TypeKind::Matrix { rows, .. } => self.parts(module, request, Length::Fixed(rows.into()), stride),
            TypeKind::Array(_, length) => self.parts(module, request, length, stride),
            TypeKind::Struct(id) => self.structure(module, request, id),
            TypeKind::Buffer(buffer) if self.memory == Memory::Native => {
                let content = self.stored(module, Request { ty: buffer.element, order: Some(buffer.order), ..request });
                if content.form.is_same() {
                    return self.plain(module, ty, Form::Same);
                }
                let ty = module.types.intern(TypeKind::Buffer(Buffer { element: content.ty, ..buffer }));
                self.plain(module, ty, Form::Buffer(content.form.into()))
            }
            _ => self.plain(module, ty, Form::Same),
        }
    }

    fn plain(&mut self, module: &Module, ty: Type, form: Form) -> Stored {
        let Extent { size, alignment, .. } = self.layouts.extent(module, ty, WGSL);
        Stored { ty, form, size, alignment }
    }

    /// Pads to `size`, or without that makes an atomic.
    fn wrap(&mut self, module: &mut Module, inner: Stored, size: Option<u32>) -> Stored {
        let definition = Struct { name: "Padded".into(), fields: vec![field("value", inner.ty)], ..Struct::default() };
        let id = module.types.structs.push(definition);
        match size {
            Some(size) => _ = self.storage.sizes.insert((id, 0), size),
            None => _ = self.storage.atomics.insert(id),
        }
        let ty = module.types.intern(TypeKind::Struct(id));
        Stored { ty, form: Form::Wrapped(inner.form.into()), size: size.unwrap_or(inner.size), ..inner }
    }

    fn parts(&mut self, module: &mut Module, request: Request, length: Length, stride: Option<u32>) -> Stored {
        let part = module.types.part(request.ty, 0);
        let mut part = self.stored(module, Request { ty: part, ..request });
        let natural = part.size.next_multiple_of(part.alignment);
        let stride = stride.unwrap_or(natural);
        if stride < natural || !stride.is_multiple_of(part.alignment) {
            self.storage.faults.push((self.span, "the layout of this buffer"));
        } else if stride > natural {
            part = self.wrap(module, part, Some(stride));
        }
        let size = stride.saturating_mul(if let Length::Fixed(count) = length { count } else { 1 });
        if part.form.is_same() && !matches!(module.types[request.ty], TypeKind::Vector(..)) {
            return Stored { ty: request.ty, size, ..part };
        }
        Stored { ty: module.types.array(part.ty, length), form: Form::Parts(part.form.into()), size, ..part }
    }

    fn structure(&mut self, module: &mut Module, request: Request, id: StructId) -> Stored {
        let definition = module.types.structs[id].clone();
        let offsets = request.rules.map(|rules| self.layouts.of_struct(module, id, rules));
        let mut by_offset: Vec<usize> = (0..definition.fields.len()).collect();
        by_offset.sort_by_key(|&index| offsets.as_ref().map(|layout| layout.offsets[index]));

        let (mut fields, mut forms) = (Vec::new(), vec![(0, Form::Same); by_offset.len()]);
        let (mut sizes, mut last) = (Vec::new(), None);
        let (mut end, mut alignment) = (0u32, 1);
        for index in by_offset {
            let source = &definition.fields[index];
            let uses = request.atomic_root.map(|root| &self.atomic_uses[&root]);
            let is_atomic = uses.is_some_and(|uses| uses.contains(&Some((id, index as u32))));
            let order = request.order.map(|_| source.order);
            let stored = self.stored(module, Request { ty: source.ty, order, is_atomic, ..request });
            if let Some(offset) = offsets.as_ref().map(|layout| layout.offsets[index]).filter(|_| stored.size > 0) {
                if offset < end || !offset.is_multiple_of(stored.alignment) {
                    self.storage.faults.push((source.span.or(self.span), "the offset of this field"));
                } else if offset > end.next_multiple_of(stored.alignment) {
                    let (position, start) = last.unwrap_or_else(|| {
                        fields.push(field("padding", Type::U32));
                        (fields.len() - 1, 0)
                    });
                    sizes.push((position, offset - start));
                }
                (last, end) = (Some((fields.len(), offset)), offset.saturating_add(stored.size));
                alignment = alignment.max(stored.alignment);
            }
            forms[index] = (fields.len() as u32, stored.form);
            let order = if self.memory == Memory::Hlsl { source.order } else { MatrixOrder::RowMajor };
            fields.push(Field { ty: stored.ty, order, ..source.clone() });
        }

        let size = end.checked_next_multiple_of(alignment).unwrap_or(end);
        if sizes.is_empty() && forms.iter().zip(0..).all(|((at, form), index)| *at == index && form.is_same()) {
            return Stored { ty: request.ty, form: Form::Same, size, alignment };
        }
        let name =
            if definition.is_block { definition.name.clone() } else { format!("Stored_{}", definition.name).into() };
        let id = module.types.structs.push(Struct { name, fields, ..definition });
        self.storage.sizes.extend(sizes.into_iter().map(|(position, size)| ((id, position), size)));
        Stored { ty: module.types.intern(TypeKind::Struct(id)), form: Form::Struct(forms.into()), size, alignment }
    }
}

fn field(name: &str, ty: Type) -> Field {
    let (annotations, span) = Default::default();
    Field { name: name.into(), ty, order: MatrixOrder::RowMajor, is_base: false, annotations, span }
}

/// Whether GLSL can give every matrix in a member of a block its order. `seen` is that of the matrices so far.
pub fn has_one_order(module: &Module, ty: Type, order: MatrixOrder, seen: &mut Option<MatrixOrder>) -> bool {
    match module.types[ty] {
        TypeKind::Matrix { scalar, .. } if scalar.is_float() => *seen.get_or_insert(order) == order,
        TypeKind::Matrix { .. } => order == MatrixOrder::RowMajor,
        TypeKind::Array(element, _) => has_one_order(module, element, order, seen),
        TypeKind::Struct(id) => {
            let definition = &module.types.structs[id];
            definition.fields.iter().all(|field| {
                *seen = seen.filter(|_| !definition.is_block);
                has_one_order(module, field.ty, field.order, seen)
            })
        }
        _ => true,
    }
}
