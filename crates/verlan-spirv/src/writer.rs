//! The words of a module, section by section.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op;

pub type Id = u32;
pub type Words = SmallVec<[u32; 8]>;

/// The most words that one instruction can have.
pub const MAX_WORDS: usize = 0xffff;

#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// Some instruction had more than [`MAX_WORDS`] words.
    pub overflowed: bool,
}

impl Section {
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op as u32, operands, &[]);
    }

    pub fn push_parts(&mut self, opcode: u32, first: &[u32], rest: &[u32]) {
        let count = 1 + first.len() + rest.len();
        self.overflowed |= count > MAX_WORDS;
        self.words.push((count as u32) << 16 | opcode & 0xffff);
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
    }

    /// An instruction whose last operand is a string.
    pub fn push_text(&mut self, op: Op, operands: &[u32], text: &str) {
        self.push_parts(op as u32, operands, &string_words(text));
    }

    /// Moves the instructions of `other` to the end of this section.
    pub fn append(&mut self, other: &mut Section) {
        self.words.append(&mut other.words);
        self.overflowed |= other.overflowed;
    }
}

/// A string as SPIR-V stores it. It ends at its first null byte, if it has one.
pub fn string_words(text: &str) -> Words {
    let bytes = text.split('\0').next().unwrap_or_default().as_bytes();
    let mut words = Words::from_elem(0, bytes.len() / 4 + 1);
    for (index, &byte) in bytes.iter().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    words
}

/// The sections that follow the capabilities and extensions, in the order that SPIR-V requires.
#[derive(Default)]
pub struct Writer {
    last_id: Id,
    strips_names: bool,
    pub imports: Section,
    pub entry_points: Section,
    pub modes: Section,
    pub strings: Section,
    pub names: Section,
    pub decorations: Section,
    pub declarations: Section,
    pub functions: Section,
    /// What must be written only once, by its opcode and operands.
    written: FxHashMap<Words, Id>,
}

impl Writer {
    pub fn new(strips_names: bool) -> Writer {
        Writer { strips_names, ..Writer::default() }
    }

    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn bound(&self) -> u32 {
        self.last_id + 1
    }

    /// The id for an instruction, and whether the caller is the first to ask and so must write it. `tag` tells apart
    /// instructions that have the same words.
    pub fn unique(&mut self, opcode: u32, tag: u32, operands: &[u32]) -> (Id, bool) {
        let next = self.last_id + 1;
        let id = *self.written.entry(key(opcode, tag, operands)).or_insert(next);
        self.last_id = self.last_id.max(id);
        (id, id == next)
    }

    /// Whether this is the first time of asking about an instruction that has no result.
    pub fn is_first(&mut self, opcode: u32, operands: &[u32]) -> bool {
        self.written.insert(key(opcode, 0, operands), 0).is_none()
    }

    /// One operand of a type that has been declared. This searches, so it is for rare needs.
    pub fn type_operand(&self, ty: Id, index: usize) -> Option<u32> {
        self.written.iter().find(|(_, id)| **id == ty)?.0.get(2 + index).copied()
    }

    pub fn string(&mut self, text: &str) -> Id {
        let words = string_words(text);
        let (id, is_new) = self.unique(Op::String as u32, 0, &words);
        if is_new {
            self.strings.push_parts(Op::String as u32, &[id], &words);
        }
        id
    }

    pub fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() && !self.strips_names {
            self.names.push_text(Op::Name, &[id], shortened(name));
        }
    }

    pub fn member_name(&mut self, id: Id, member: u32, name: &str) {
        if !self.strips_names {
            self.names.push_text(Op::MemberName, &[id, member], shortened(name));
        }
    }
}

/// The name of a generic's instance can be longer than an instruction.
fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(1024)]
}

fn key(opcode: u32, tag: u32, operands: &[u32]) -> Words {
    let mut key = Words::from_slice(&[opcode, tag]);
    key.extend_from_slice(operands);
    key
}

/// The string at the start of `words`.
pub fn words_to_string(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
