//! The state of one emission, and the assembly of its sections into a module.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{AddressingModel, Capability, MemoryModel, Op};
use verlan_base::{Code, Diagnostic, Diagnostics, IdVec, Options, Span};
use verlan_ir::layout::Layouts;
use verlan_ir::{Constant, FunctionId, GlobalId, Module, NonUniformity, Type};

use crate::debug::{DebugSource, Lines};
use crate::function::{Body, Usage};
use crate::globals::Variable;
use crate::nv_mesh;
use crate::requirements::{Requirements, Version};
use crate::stages::Stages;
use crate::types::TypeTable;
use crate::writer::{Id, MAX_WORDS, Section, Writer};

/// The largest id bound that every consumer must accept.
const MAX_BOUND: u32 = 0x3f_ffff;
const UNREGISTERED_GENERATOR: u32 = 0;

/// Writes a finished module as SPIR-V. The words mean nothing if an error was reported.
pub fn emit(
    module: &mut Module,
    options: &Options,
    sources: &[DebugSource<'_>],
    diagnostics: &Diagnostics,
) -> Vec<u32> {
    if nv_mesh::uses_nv_mesh(options) {
        nv_mesh::rewrite_for_nv_mesh(module);
    }
    let non_uniform = NonUniformity::of(module);
    let mut plan = Plan {
        version: options.spirv.version,
        vulkan_memory_model: options.spirv.vulkan_memory_model,
        rows_as_arrays: false,
    };
    loop {
        let mut emitter = Emitter::new(module, options, &non_uniform, plan, sources);
        emitter.write_module(plan);
        let needed = Plan {
            version: if options.spirv.may_raise_version {
                plan.version.max(emitter.requirements.version)
            } else {
                plan.version
            },
            vulkan_memory_model: emitter.uses_vulkan_memory_model(),
            rows_as_arrays: emitter.types.rows_as_arrays,
        };
        if std::mem::replace(&mut plan, needed) == needed {
            return emitter.assemble(diagnostics);
        }
    }
}

/// What much of a module depends on, and only writing it reveals. Each can only grow; if one does, writing starts again.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Plan {
    version: Version,
    vulkan_memory_model: bool,
    rows_as_arrays: bool,
}

pub struct Emitter<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub non_uniform: &'a NonUniformity,
    pub version: Version,
    pub out: Writer,
    pub requirements: Requirements,
    pub layouts: Layouts,
    pub types: TypeTable,
    pub lines: Lines<'a>,
    /// Zero until declared.
    pub constants: IdVec<Constant, Id>,
    pub globals: IdVec<GlobalId, Option<Variable>>,
    /// `None` for one whose derivation SPIR-V cannot express.
    pub specializations: FxHashMap<GlobalId, Option<Id>>,
    pub writable_blocks: FxHashSet<Type>,
    /// Input variables by their built-in.
    pub builtins: Vec<(u32, crate::globals::BuiltinInput)>,
    /// Every variable that is a built-in, with its number and place.
    pub builtin_variables: Vec<(Id, u32, Span)>,
    /// Zero until something refers to the function.
    pub function_ids: IdVec<FunctionId, Id>,
    pub unwritten: Vec<FunctionId>,
    pub usages: FxHashMap<FunctionId, Usage>,
    pub body: Body,
    /// Resources and pointers that come from a descriptor chosen with a non-uniform index.
    pub divergent: FxHashSet<Id>,
    /// The user's text that is being emitted.
    pub span: Span,
    /// The entry point that is being emitted.
    pub entry_span: Span,
    /// The inline SPIR-V whose types are to be checked.
    pub written: Vec<crate::check::Written>,
    pub uses_nv_reordering: bool,
    faults: Vec<Diagnostic>,
}

impl<'a> Emitter<'a> {
    fn new(
        module: &'a Module,
        options: &'a Options,
        non_uniform: &'a NonUniformity,
        plan: Plan,
        sources: &'a [DebugSource<'a>],
    ) -> Self {
        Emitter {
            module,
            options,
            non_uniform,
            version: plan.version,
            out: Writer::new(options.spirv.strip_names),
            requirements: Requirements::default(),
            layouts: Layouts::new(options.convention),
            types: TypeTable::new(module, plan.rows_as_arrays),
            lines: Lines::new(sources),
            constants: IdVec::filled(0, module.constants.count()),
            globals: IdVec::filled(None, module.globals.len()),
            specializations: FxHashMap::default(),
            writable_blocks: FxHashSet::default(),
            builtins: Vec::new(),
            builtin_variables: Vec::new(),
            function_ids: IdVec::filled(0, module.functions.len()),
            unwritten: Vec::new(),
            usages: FxHashMap::default(),
            body: Body::default(),
            divergent: FxHashSet::default(),
            span: Span::NONE,
            entry_span: Span::NONE,
            written: Vec::new(),
            uses_nv_reordering: crate::reordering::uses_nv_reordering(module, options),
            faults: Vec::new(),
        }
    }

    fn write_module(&mut self, plan: Plan) {
        let module = self.module;
        self.require(Capability::Shader);
        if plan.vulkan_memory_model {
            self.require(Capability::VulkanMemoryModel);
        }
        self.write_sources();
        self.find_writable_blocks();
        for entry in &module.entry_points {
            self.enter_stages(Stages::of(&[entry.stage]));
            self.begin_entry_point(entry);
            self.write_pending_functions();
            self.write_entry_point(entry);
        }
        self.enter_stages(Stages::NONE);
        for &export in &module.exports {
            self.export(export);
        }
        self.write_pending_functions();
        if module.entry_points.is_empty() {
            self.require(Capability::Linkage);
        }
        self.settle_choices();
        if self.requirements.has(Capability::CooperativeMatrixKHR) {
            self.require(Capability::VulkanMemoryModel);
        }
        if self.requirements.has(Capability::VulkanMemoryModel) && self.requirements.uses_device_scope {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    /// What a function's built-ins are depends on the stage, so each stage has its own copy of those that it calls.
    fn enter_stages(&mut self, stages: Stages) {
        if std::mem::replace(&mut self.body.stages, stages) != stages {
            self.function_ids.items_mut().fill(0);
        }
    }

    fn assemble(mut self, diagnostics: &Diagnostics) -> Vec<u32> {
        self.check_written();
        let has = |capability| self.requirements.has(capability);
        let addressing = match has(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory = if has(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };

        let has_handles = has(Capability::BindlessTextureNV);

        let out = &mut self.out;
        let version = u32::from(self.version.0) << 16 | u32::from(self.version.1) << 8;
        let mut all = Section {
            words: vec![spirv::MAGIC_NUMBER, version, UNREGISTERED_GENERATOR, out.bound(), 0],
            overflowed: false,
        };
        let bound = out.bound();
        self.requirements.write(&mut all);
        all.append(&mut out.imports);
        all.push(Op::MemoryModel, &[addressing as u32, memory as u32]);
        if has_handles {
            all.push(Op::SamplerImageAddressingModeNV, &[u64::BITS]);
        }
        let sections = [
            &mut out.entry_points,
            &mut out.modes,
            &mut out.strings,
            &mut out.names,
            &mut out.decorations,
            &mut out.declarations,
            &mut out.functions,
        ];
        all.words.reserve(sections.iter().map(|section| section.words.len()).sum());
        sections.into_iter().for_each(|section| all.append(section));

        if all.overflowed {
            self.error(
                Code::LIMIT,
                format!("a value here is past SPIR-V's limit of {MAX_WORDS} words in an instruction"),
            );
        }
        if bound > MAX_BOUND {
            self.error(Code::LIMIT, format!("the module is past SPIR-V's limit of {MAX_BOUND} ids"));
        }
        self.layouts.report_faults(diagnostics);
        let mut reported = FxHashSet::default();
        for fault in self.faults.iter().filter(|&fault| reported.insert(fault)) {
            diagnostics.report(fault.clone());
        }
        all.words
    }

    /// Reports an error at the text being emitted.
    #[cold]
    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        self.report(Diagnostic::error(code, self.span, message));
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.faults.push(diagnostic);
    }

    pub fn has_errors(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Runs `work` with errors placed at `span`, if a user wrote it.
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.span;
        self.span = span.or(outer);
        let result = work(self);
        self.span = outer;
        result
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, name: &str) -> Id {
        let words = crate::writer::string_words(name);
        let (id, is_new) = self.out.unique(Op::ExtInstImport as u32, 0, &words);
        if is_new {
            self.out.imports.push_parts(Op::ExtInstImport as u32, &[id], &words);
            if name.starts_with("NonSemantic.") {
                self.require_extension("SPV_KHR_non_semantic_info");
            } else if crate::grammar::VENDORS_SETS.iter().any(|set| set.0 == name) {
                self.declare_extension(name);
            } else if name != crate::grammar::GLSL_SET {
                self.error(
                    crate::codes::UNKNOWN_SPIRV_NAME,
                    format!("Vulkan has no set of instructions named `{name}`"),
                );
            }
        }
        id
    }
}
