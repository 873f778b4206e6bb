//! The Rust module of one shader.

use verlan::Output;
use verlan::reflection::{Interface, Slot};

use crate::names::{self, Scope};
use crate::structs::Structs;

#[cfg_attr(not(feature = "wgpu"), expect(unused_variables))]
pub fn generate(name: &str, output: &Output, has_wgpu: bool) -> String {
    let mut constants = Constants::default();
    match &output.text {
        Some(text) => constants.add("SOURCE", "&str", format!("{text:?}")),
        None => constants.add("SPIRV", "&[u32]", format!("&{:?}", output.spirv)),
    }
    let mut structs = Structs::default();
    if let Some(reflection) = &output.reflection {
        constants.add_interface(&reflection.interface);
        for resource in &reflection.interface.resources {
            resource.content.iter().for_each(|content| structs.add_content(&resource.name, content));
        }
    }
    let objects = match &output.reflection {
        #[cfg(feature = "wgpu")]
        Some(reflection) if has_wgpu => crate::wgpu::generate(name, &reflection.interface, &mut structs),
        _ => String::new(),
    };
    format!(
        "#[allow(dead_code, missing_docs, clippy::all, clippy::pedantic)]\npub mod {name} {{\n{}{}{objects}}}\n",
        constants.code, structs.code
    )
}

#[derive(Default)]
struct Constants {
    code: String,
    scope: Scope,
}

impl Constants {
    fn add(&mut self, name: &str, ty: &str, value: impl std::fmt::Display) {
        self.code += &format!("pub const {}: {ty} = {value};\n", self.scope.add(names::constant(name)));
    }

    fn add_interface(&mut self, interface: &Interface) {
        for entry in &interface.entry_points {
            self.add(&format!("{} entry", entry.source_name), "&str", format!("{:?}", entry.name));
            if let Some(size) = entry.workgroup_size {
                self.add(&format!("{} workgroup size", entry.source_name), "[u32; 3]", format!("{size:?}"));
            }
        }
        for resource in &interface.resources {
            if let Some(Slot { set, binding }) = resource.slot {
                self.add(&format!("{} set", resource.name), "u32", set);
                self.add(&format!("{} binding", resource.name), "u32", binding);
            }
        }
        for constant in &interface.constants {
            self.add(&format!("{} id", constant.name), "u32", constant.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use verlan::{BufferLayout, Compiler, MemoryFileSystem, Options};

    /// The code for these declarations, on one line.
    fn code(declarations: &str, layout: BufferLayout) -> String {
        let source = format!("{declarations} [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{}}");
        let options = Options::new().buffer_layout(layout).reflect(true);
        let output =
            Compiler::new(MemoryFileSystem::new().with("a.hlsl", source)).compile(&["a.hlsl"], &options).unwrap();
        super::generate("a", &output, false).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_field_in_the_padding_of_an_array_splits_off_its_last_element() {
        let code = code("cbuffer C { float2 a[3]; float b; };", BufferLayout::Dx);
        assert!(code.contains("pub a: [[f32; 4]; 2], pub a_last: [f32; 2], pub b: f32,"), "{code}");
    }

    #[test]
    fn a_struct_that_is_laid_out_in_two_ways_has_two_names() {
        let code = code("struct S { float x[2]; }; ConstantBuffer<S> c; StructuredBuffer<S> s;", BufferLayout::Gl);
        assert!(
            code.contains("struct S { pub x: [[f32; 4]; 2], }") && code.contains("struct S2 { pub x: [f32; 2], }"),
            "{code}"
        );
    }
}
