//! The IR as text, for people.

use std::fmt::{self, Display, Formatter};

use crate::types::Length;
use crate::{ConstantKind, Function, Inst, Module, Op, RegionId, Type, TypeKind, Value};

/// Prints the globals, and the functions that are reachable.
impl Display for Module {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (id, global) in self.globals.iter() {
            write!(out, "global @{}.{}: {}", global.name, id.0, self.type_name(global.pointer))?;
            if let Some(initial) = global.initial {
                write!(out, " = {}", self.value_name(initial.into()))?;
            }
            global.decorations.iter().try_for_each(|decoration| write!(out, " {decoration:?}"))?;
            writeln!(out)?;
        }
        for id in self.reachable() {
            write!(out, "\nfunction {} {}", id.0, self.function_text(&self.functions[id]))?;
        }
        Ok(())
    }
}

impl Module {
    pub fn function_text(&self, function: &Function) -> String {
        let body = fmt::from_fn(|out| self.write_region(out, function, function.body, 0));
        format!("{} -> {} {body}\n", function.name, self.type_name(function.result))
    }

    pub fn type_name(&self, ty: Type) -> String {
        match self.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Scalar(scalar) => scalar.name().into(),
            TypeKind::Vector(scalar, count) => format!("{}{count}", scalar.name()),
            TypeKind::Matrix { scalar, rows, columns } => format!("{}{rows}x{columns}", scalar.name()),
            TypeKind::Array(element, Length::Fixed(count)) => format!("{}[{count}]", self.type_name(element)),
            TypeKind::Array(element, _) => format!("{}[]", self.type_name(element)),
            TypeKind::Struct(id) => self.types.structs[id].name.to_string(),
            TypeKind::Pointer(pointer) => format!("*{:?} {}", pointer.space, self.type_name(pointer.pointee)),
            TypeKind::Texture(texture) => format!("Texture<{:?}, {}>", texture.shape, self.type_name(texture.texel)),
            TypeKind::Buffer(buffer) => format!("{:?}Buffer<{}>", buffer.kind, self.type_name(buffer.element)),
            other => format!("{other:?}"),
        }
    }

    fn value_name(&self, value: Value) -> String {
        let Some(constant) = value.as_constant() else {
            return format!("%{}", value.as_inst().map_or(0, |inst| inst.0));
        };
        match self.constants.kind(constant) {
            ConstantKind::Number(number) if number.scalar.is_float() => format!("{:?}", number.to_float()),
            ConstantKind::Number(number) => number.to_int().to_string(),
            ConstantKind::Composite(parts) => format!("{{{}}}", self.value_list(parts.iter().map(|&part| part.into()))),
            ConstantKind::Zero => "zero".into(),
            ConstantKind::Undefined => "undefined".into(),
            &ConstantKind::Global(id) => format!("@{}.{}", self.globals[id].name, id.0),
            ConstantKind::String(text) => format!("{text:?}"),
        }
    }

    fn value_list(&self, values: impl Iterator<Item = Value>) -> String {
        values.map(|value| self.value_name(value)).collect::<Vec<_>>().join(", ")
    }

    fn declarations(&self, function: &Function, insts: &[Inst]) -> String {
        let declare = |&inst: &Inst| format!("%{}: {}", inst.0, self.type_name(function.insts[inst].ty));
        insts.iter().map(declare).collect::<Vec<_>>().join(", ")
    }

    fn write_region(&self, out: &mut Formatter<'_>, function: &Function, id: RegionId, indent: usize) -> fmt::Result {
        let region = &function.regions[id];
        if !region.params.is_empty() {
            write!(out, "({}) ", self.declarations(function, &region.params))?;
        }
        writeln!(out, "{{")?;
        for &inst in &region.insts {
            let data = &function.insts[inst];
            let operands = self.value_list(function.operands(inst).iter().copied());
            write!(out, "{:1$}", "", indent + 2)?;
            if let Op::Control(id) = data.op {
                let control = &function.controls[id];
                if !control.results.is_empty() {
                    write!(out, "{} = ", self.declarations(function, &control.results))?;
                }
                write!(out, "#{} {:?} {operands}", id.0, control.kind)?;
                for &inner in &control.regions {
                    write!(out, " ")?;
                    self.write_region(out, function, inner, indent + 2)?;
                }
            } else {
                if data.ty != Type::VOID {
                    write!(out, "{} = ", self.declarations(function, &[inst]))?;
                }
                match data.op {
                    Op::Exit(id) => write!(out, "Exit #{} {operands}", id.0)?,
                    Op::Repeat(_) => write!(out, "Repeat {operands}")?,
                    Op::Call(id) => write!(out, "Call {}.{} {operands}", self.functions[id].name, id.0)?,
                    op => write!(out, "{op:?} {operands}")?,
                }
            }
            writeln!(out)?;
        }
        write!(out, "{:1$}}}", "", indent)
    }
}
