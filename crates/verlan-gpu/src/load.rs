//! Reads the words of a module.

use anyhow::{Result, anyhow};
use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::Op;

pub fn load(words: &[u32]) -> Result<Module> {
    let mut reader = Reader { loader: Loader::new(), debug_info: Vec::new(), has_reached_code: false };
    parse_words(words, &mut reader).map_err(|error| anyhow!("cannot read the module: {error}"))?;
    let mut module = reader.loader.module();
    module.types_global_values.extend(reader.debug_info);
    Ok(module)
}

/// rspirv's loader refuses the extended instructions that debug information has outside functions.
struct Reader {
    loader: Loader,
    debug_info: Vec<Instruction>,
    has_reached_code: bool,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, inst: Instruction) -> ParseAction {
        self.has_reached_code |= inst.class.opcode == Op::Label;
        if inst.class.opcode != Op::ExtInst || self.has_reached_code {
            return self.loader.consume_instruction(inst);
        }
        self.debug_info.push(inst);
        ParseAction::Continue
    }
}
