//! Rust types whose bytes are those of the shader's data, with every gap an explicit field.

use std::collections::HashMap;

use verlan::reflection::{Data, DataShape, Field, Scalar};

use crate::names::{self, Scope};

#[derive(Default)]
pub struct Structs {
    pub code: String,
    scope: Scope,
    /// By source name and fields. One struct of the source needs several where it is laid out in several ways.
    known: HashMap<(String, String), String>,
}

#[derive(Clone)]
struct RustType {
    text: String,
    size: u32,
    alignment: u32,
}

impl RustType {
    fn scalar(scalar: Scalar) -> Self {
        let letter = match scalar {
            Scalar::F32 | Scalar::F64 => 'f',
            _ if scalar.is_signed_integer() => 'i',
            _ => 'u',
        };
        Self { text: format!("{letter}{}", 8 * scalar.size()), size: scalar.size(), alignment: scalar.size() }
    }

    fn array(self, length: u32) -> Self {
        Self { text: format!("[{}; {length}]", self.text), size: self.size * length, ..self }
    }
}

impl Structs {
    /// Names what a buffer holds after the buffer: `type LightsData = Light`.
    pub fn add_content(&mut self, resource: &str, content: &Data) {
        let ty = self.padded(content, content.size);
        self.code += &format!("pub type {} = {};\n", self.scope.add(names::ty(&format!("{resource} data"))), ty.text);
    }

    /// A struct of a vertex's attributes, each with its offset and the length of its vectors.
    #[cfg(feature = "wgpu")]
    pub fn add_vertex(
        &mut self,
        name: &str,
        attributes: &[(&verlan::reflection::Varying, u32, u32)],
        size: u32,
    ) -> String {
        let repeated = |ty: RustType, count| if count == 1 { ty } else { ty.array(count) };
        let members = attributes.iter().map(|&(input, offset, length)| {
            let ty = repeated(repeated(RustType::scalar(input.scalar), length), input.location_count);
            (input.name.rsplit('.').next().unwrap_or_default().to_owned(), offset, ty)
        });
        self.define(name, members.collect(), size).text
    }

    /// A name for a type that is defined elsewhere in the module.
    #[cfg(feature = "wgpu")]
    pub fn reserve(&mut self, name: &str) -> String {
        self.scope.add(names::ty(name))
    }

    /// A type of exactly `size` bytes. A padded scalar or vector becomes a longer array of its scalars.
    fn padded(&mut self, data: &Data, size: u32) -> RustType {
        let scalar = match &data.shape {
            DataShape::Struct { name, fields } => return self.structure(name, fields, size),
            DataShape::Array { element, length, stride } if stride * length == size => {
                return self.padded(element, *stride).array(*length);
            }
            DataShape::Array { element, stride, .. } => match element.shape {
                DataShape::Scalar(scalar) if element.size == *stride => scalar,
                _ => return self.wrapped(data, size),
            },
            DataShape::Scalar(scalar) => *scalar,
            _ => Scalar::U8,
        };
        let scalar = RustType::scalar(scalar);
        let count = size / scalar.size;
        if count == 1 { scalar } else { scalar.array(count) }
    }

    fn wrapped(&mut self, data: &Data, size: u32) -> RustType {
        let members = self.members("value", data, 0, size);
        self.define("Padded", members, size)
    }

    fn structure(&mut self, name: &str, fields: &[Field], size: u32) -> RustType {
        let ends = fields.iter().skip(1).map(|next| next.offset).chain([size]);
        let members = fields
            .iter()
            .zip(ends)
            .flat_map(|(field, end)| self.members(&field.name, &field.data, field.offset, end))
            .collect();
        self.define(name, members, size)
    }

    /// The name, offset and type of what holds a field that must stop by `end`. Direct3D's rules let the next field
    /// start in the padding of an array's last element, and then that element is a member of its own.
    fn members(&mut self, name: &str, data: &Data, offset: u32, end: u32) -> Vec<(String, u32, RustType)> {
        let room = end.saturating_sub(offset);
        match &data.shape {
            DataShape::Array { element, length, stride } if stride * length > room => {
                let all_but_last = self.padded(element, *stride).array(length - 1);
                let last = self.members(&format!("{name} last"), element, offset + all_but_last.size, end);
                [(name.to_owned(), offset, all_but_last)].into_iter().chain(last).collect()
            }
            DataShape::Array { length, stride, .. } => {
                vec![(name.to_owned(), offset, self.padded(data, stride * length))]
            }
            _ => vec![(name.to_owned(), offset, self.padded(data, data.size.min(room)))],
        }
    }

    fn define(&mut self, name: &str, members: Vec<(String, u32, RustType)>, size: u32) -> RustType {
        let alignment = members.iter().map(|member| member.2.alignment).max().unwrap_or(1);
        let is_aligned =
            size.is_multiple_of(alignment) && members.iter().all(|(_, offset, ty)| offset.is_multiple_of(ty.alignment));
        let padding =
            |from: u32, to: u32| (to > from).then(|| format!("    pub _padding_{from}: [u8; {}],\n", to - from));
        let (mut body, mut offsets, mut scope, mut end) = (String::new(), Vec::new(), Scope::default(), 0);
        for (member, offset, ty) in members {
            let member = scope.add(names::value(&member));
            body.extend(padding(end, offset));
            body += &format!("    pub {member}: {},\n", ty.text);
            offsets.push((member, offset));
            end = offset + ty.size;
        }
        body.extend(padding(end, size));
        let text = self.known.entry((name.to_owned(), body)).or_insert_with_key(|(_, body)| {
            let name = self.scope.add(names::ty(name));
            self.code += if is_aligned { "#[repr(C)]\n" } else { "#[repr(C, packed)]\n" };
            self.code += "#[derive(Clone, Copy, Debug, PartialEq, ::bytemuck::Pod, ::bytemuck::Zeroable)]\n";
            self.code += &format!("pub struct {name} {{\n{body}}}\n");
            self.code += &format!("impl ::core::default::Default for {name} {{\n");
            self.code += "    fn default() -> Self { ::bytemuck::Zeroable::zeroed() }\n}\n";
            self.code += &format!("const _: () = assert!(::core::mem::size_of::<{name}>() == {size});\n");
            for (member, offset) in offsets {
                self.code +=
                    &format!("const _: () = assert!(::core::mem::offset_of!({name}, {member}) == {offset});\n");
            }
            name
        });
        RustType { text: text.clone(), size, alignment: if is_aligned { alignment } else { 1 } }
    }
}
