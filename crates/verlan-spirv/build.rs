//! Turns the SPIR-V grammar into sorted tables of integers, which need no set-up and no relocation at start-up.

use std::fmt::Write;
use std::path::Path;

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::{self, BaseInstruction, LogicalOperand};
use rspirv::spirv;

/// Above every value in the registry.
const VALUE_LIMIT: u32 = 8192;

/// Kinds of operand that have no named values.
const PLAIN_KINDS: [&str; 14] = [
    "IdResultType",
    "IdResult",
    "IdMemorySemantics",
    "IdScope",
    "IdRef",
    "LiteralInteger",
    "LiteralString",
    "LiteralFloat",
    "LiteralContextDependentNumber",
    "LiteralExtInstInteger",
    "LiteralSpecConstantOpInteger",
    "PairLiteralIntegerIdRef",
    "PairIdRefLiteralInteger",
    "PairIdRefIdRef",
];

struct Entry {
    name: String,
    value: u32,
    operands: Vec<LogicalOperand>,
    capabilities: Vec<spirv::Capability>,
    extensions: Vec<&'static str>,
}

struct Group {
    kind: &'static str,
    is_mask: bool,
    entries: Vec<Entry>,
}

fn name_of_none(kind: &str) -> &'static str {
    if matches!(kind, "RayFlags" | "CooperativeMatrixOperands") { "NoneKHR" } else { "None" }
}

/// rspirv prints the newer masks as Rust does, such as `RayFlags(NO_OPAQUE_KHR)` for `NoOpaqueKHR`.
fn name_of(operand: &Operand) -> String {
    let printed = operand.disassemble();
    let Some((_, constant)) = printed.trim_end_matches(')').split_once('(') else { return printed };
    let word = |word: &str| match word {
        "" | "KHR" | "EXT" | "NV" | "INTEL" | "ARM" => word.to_owned(),
        _ => word[..1].to_owned() + &word[1..].to_ascii_lowercase(),
    };
    constant.split('_').map(word).collect()
}

fn enumerants(kind: &'static str, is_mask: bool, operand: impl Fn(u32) -> Option<Operand>) -> Group {
    let values: Vec<u32> =
        if is_mask { [0].into_iter().chain((0..32).map(|bit| 1 << bit)).collect() } else { (0..VALUE_LIMIT).collect() };
    let entry = |value| {
        let operand = operand(value)?;
        Some(Entry {
            name: if is_mask && value == 0 { name_of_none(kind).into() } else { name_of(&operand) },
            value,
            operands: operand.additional_operands(),
            capabilities: operand.required_capabilities(),
            extensions: operand.required_extensions(),
        })
    };
    Group { kind, is_mask, entries: values.into_iter().filter_map(entry).collect() }
}

fn instructions<Op: Copy + Into<u32> + 'static>(
    kind: &'static str,
    prefix: &str,
    table: impl Iterator<Item = &'static BaseInstruction<'static, Op>>,
) -> Group {
    let entry = |instruction: &BaseInstruction<'static, Op>| Entry {
        name: format!("{prefix}{}", instruction.opname),
        value: instruction.opcode.into(),
        operands: instruction.operands.to_vec(),
        capabilities: instruction.capabilities.to_vec(),
        extensions: instruction.extensions.to_vec(),
    };
    let mut entries: Vec<Entry> = table.map(entry).collect();
    entries.sort_by_key(|entry| entry.value);
    Group { kind, is_mask: false, entries }
}

fn groups() -> Vec<Group> {
    let mut groups = vec![
        instructions("Opcode", "Op", grammar::INSTRUCTION_TABLE.iter()),
        instructions("Glsl450", "", grammar::GLSL_STD_450_INSTRUCTION_TABLE.iter()),
    ];
    macro_rules! add {
        ($is_mask:literal, $from:ident: $($kind:ident)*) => {
            $(groups.push(enumerants(stringify!($kind), $is_mask, |value| spirv::$kind::$from(value).map(Operand::$kind)));)*
        };
    }
    add!(true, from_bits: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics
        MemoryAccess KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands CooperativeMatrixOperands
        CooperativeMatrixReduce TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands);
    add!(false, from_u32: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType FPRoundingMode
        FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier HostAccessQualifier
        FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags Capability
        RayQueryIntersection RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType PackedVectorFormat
        CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier LoadCacheControl
        StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding CooperativeVectorMatrixLayout ComponentType);
    groups.extend(PLAIN_KINDS.map(|kind| Group { kind, is_mask: false, entries: Vec::new() }));
    groups
}

/// The source text of a slice's items. Equal runs are stored once.
#[derive(Default)]
struct Pool(Vec<String>);

impl Pool {
    fn add(&mut self, items: Vec<String>) -> String {
        let known = self.0.windows(items.len().max(1)).position(|window| window == items);
        let range = format!("Range({}, {})", known.unwrap_or(self.0.len()), items.len());
        if known.is_none() {
            self.0.extend(items);
        }
        range
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut text = String::new();
    let mut intern = |name: &str| {
        let start = text.find(name).unwrap_or_else(|| {
            text.push_str(name);
            text.len() - name.len()
        });
        format!("Range({start}, {})", name.len())
    };
    let [mut operands, mut capabilities, mut extensions] = [(); 3].map(|()| Pool::default());
    let (mut kinds, mut ranges, mut entries, mut by_name) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for group in groups() {
        let first = entries.len();
        kinds.push(group.kind);
        ranges.push(format!("(Range({first}, {}), {})", group.entries.len(), group.is_mask));
        let mut order: Vec<usize> = (0..group.entries.len()).collect();
        order.sort_by_key(|&index| &group.entries[index].name);
        by_name.extend(order.iter().map(|index| (first + index).to_string()));
        for entry in &group.entries {
            let operand =
                |operand: &LogicalOperand| format!("(Kind::{:?}, Count::{:?})", operand.kind, operand.quantifier);
            entries.push(format!(
                "Entry {{ value: {}, name: {}, operands: {}, capabilities: {}, extensions: {} }}",
                entry.value,
                intern(&entry.name),
                operands.add(entry.operands.iter().map(operand).collect()),
                capabilities.add(entry.capabilities.iter().map(|&item| (item as u32).to_string()).collect()),
                extensions.add(entry.extensions.iter().map(|name| intern(name)).collect()),
            ));
        }
    }

    let mut out = format!("#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum Kind {{ {} }}\n", kinds.join(", "));
    writeln!(out, "pub(super) const TEXT: &str = {text:?};")?;
    for (name, ty, items) in [
        ("GROUPS", "(Range, bool)", ranges),
        ("ENTRIES", "Entry", entries),
        ("BY_NAME", "u16", by_name),
        ("OPERANDS", "(Kind, Count)", operands.0),
        ("CAPABILITIES", "u32", capabilities.0),
        ("EXTENSIONS", "Range", extensions.0),
    ] {
        writeln!(out, "pub(super) static {name}: [{ty}; {}] = [\n{}\n];", items.len(), items.join(",\n"))?;
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("grammar.rs"), out)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
