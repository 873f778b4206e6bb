//! Output as C source, as slangc's `-source-embed-style` writes it.

use std::fmt::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// A string for text, and words for SPIR-V.
    Natural,
    /// An array of numbers that each have this many bytes.
    Numbers(usize),
}

pub const STYLES: [(&str, Option<Style>); 8] = [
    ("none", None),
    ("default", Some(Style::Natural)),
    ("text", Some(Style::Natural)),
    ("binary-text", Some(Style::Numbers(1))),
    ("u8", Some(Style::Numbers(1))),
    ("u16", Some(Style::Numbers(2))),
    ("u32", Some(Style::Numbers(4))),
    ("u64", Some(Style::Numbers(8))),
];

#[derive(Clone, PartialEq, Eq)]
pub struct Embedding {
    pub name: String,
    pub style: Style,
    pub is_text: bool,
    pub is_assembly: bool,
}

impl Embedding {
    pub fn source(&self, content: &[u8]) -> String {
        let name = &self.name;
        let (ty, value) = match self.style {
            Style::Natural if self.is_text => ("char", string(content)),
            Style::Numbers(1) => ("unsigned char", numbers(content, 1)),
            Style::Numbers(2) => ("uint16_t", numbers(content, 2)),
            Style::Numbers(8) => ("uint64_t", numbers(content, 8)),
            _ => ("uint32_t", numbers(content, 4)),
        };
        format!("const {ty} {name}[] =\n{value};\n\nconst size_t {name}_sizeInBytes = {};\n", content.len())
    }
}

fn numbers(content: &[u8], width: usize) -> String {
    let mut text = String::from("{\n");
    for row in content.chunks(8 * width) {
        text.push_str("   ");
        for bytes in row.chunks(width) {
            let number = bytes.iter().rev().fold(0u64, |number, &byte| number << 8 | u64::from(byte));
            _ = write!(text, " {number:#0digits$x},", digits = 2 + 2 * width);
        }
        text.push('\n');
    }
    text + "}"
}

fn string(content: &[u8]) -> String {
    let mut text = String::from("    \"");
    for &byte in content {
        match byte {
            b'\n' => text.push_str("\\n\"\n    \""),
            // Two question marks could start a trigraph.
            b'"' | b'\\' | b'?' => text.extend(['\\', byte.into()]),
            b' '..=b'~' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:03o}"),
        }
    }
    text + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_little_endian_and_text_is_escaped() {
        let source = |style, is_text, content: &[u8]| {
            Embedding { name: "code".into(), style, is_text, is_assembly: false }.source(content)
        };
        let words = source(Style::Natural, false, &[3, 2, 0x23, 7]);
        assert_eq!(words, "const uint32_t code[] =\n{\n    0x07230203,\n};\n\nconst size_t code_sizeInBytes = 4;\n");
        assert!(source(Style::Numbers(2), false, &[3, 2, 1]).contains("0x0203, 0x0001,"));
        assert!(source(Style::Natural, true, "\"a\\é\n".as_bytes()).contains(r#""\"a\\\303\251\n""#));
    }
}
