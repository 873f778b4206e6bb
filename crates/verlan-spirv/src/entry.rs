//! Entry points: their interfaces and execution modes, and the check that their stage allows what they reach.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, LinkageType, Op, StorageClass};
use verlan_base::options::Convention;
use verlan_base::{Attr, Diagnostic, Options, Scalar, Stage};
use verlan_ir::module::ModeOperand;
use verlan_ir::{EntryPoint, FunctionId, Space};

use crate::codes;
use crate::emitter::Emitter;
use crate::function::{Mode, Usage};
use crate::globals::builtin_of;
use crate::grammar::Kind;
use crate::nv_mesh::uses_nv_mesh;
use crate::stages::Stages;
use crate::writer::{Id, Words, string_words};

/// Slang's name for the capability to index buffers of more than 4 GiB.
pub const WIDE_INDEXING: &str = "spvShader64BitIndexingEXT";

impl Emitter<'_> {
    pub fn begin_entry_point(&mut self, entry: &EntryPoint) {
        let module = self.module;
        (self.span, self.entry_span) = (entry.span, entry.span);
        match entry.stage {
            Stage::Hull | Stage::Domain => self.require(Capability::Tessellation),
            Stage::Geometry => self.require(Capability::Geometry),
            Stage::Mesh | Stage::Amplification if uses_nv_mesh(self.options) => self.require(Capability::MeshShadingNV),
            stage if stage.is_ray_tracing() && self.uses_nv_ray_tracing() => self.require(Capability::RayTracingNV),
            Stage::Mesh | Stage::Amplification => self.require(Capability::MeshShadingEXT),
            stage if stage.is_ray_tracing() => self.require(Capability::RayTracingKHR),
            _ => {}
        }
        self.function_id(entry.function);

        // Inline SPIR-V must find the built-in inputs that the stage has, so they are declared first.
        let is_builtin_input = |global: &verlan_ir::Global| {
            module.types.as_pointer(global.pointer).is_some_and(|pointer| pointer.space == Space::Input)
                && builtin_of(global).is_some()
        };
        let functions =
            module.reachable_from(&[entry.function]).into_iter().map(|function| &module.functions[function]);
        let operands = functions.flat_map(|function| function.walk().flat_map(|inst| function.operands(inst)));
        let used = operands.filter_map(|&value| module.as_global(value)).chain(entry.kept.iter().copied());
        for global in used.filter(|&global| is_builtin_input(&module.globals[global])) {
            self.global(global);
        }
    }

    pub fn export(&mut self, function: FunctionId) {
        let id = self.function_id(function);
        let mut words = string_words(&self.module.functions[function].name);
        words.push(LinkageType::Export as u32);
        self.decorate(id, Decoration::LinkageAttributes, &words);
    }

    pub fn write_entry_point(&mut self, entry: &EntryPoint) {
        self.span = entry.span;
        let mut usage = self.gather_usage(entry.function);
        for &(allowed, what, span) in &usage.restrictions {
            if !allowed.contains(entry.stage) {
                let message = format!("{what} cannot be used in a {} shader", entry.stage.name());
                // slangc blames the entry point, and DXC the use.
                let (place, note, other) = match self.options.convention {
                    Convention::Dxc => (span, "it is reached from this entry point", entry.span),
                    _ => (entry.span, "it is used here", span),
                };
                self.report(Diagnostic::error(codes::WRONG_STAGE, place, message).note(other, note));
            }
        }
        for &global in &entry.kept {
            let space = self.module.types.as_pointer(self.module.globals[global].pointer).map(|pointer| pointer.space);
            if space == Some(Space::Specialization) {
                self.specialization(global);
            } else {
                usage.variables.push(self.global(global));
            }
        }
        self.check_repeated_builtins(&usage.variables);

        let id = self.function_id(entry.function);
        let is_stage_variable = |class| class == StorageClass::Input as u32 || class == StorageClass::Output as u32;
        let listed =
            usage.variables.iter().filter(|variable| self.version >= (1, 4) || is_stage_variable(variable.class));
        let mut interface: Vec<Id> = listed.map(|variable| variable.id).collect();
        interface.sort_unstable();
        interface.dedup();
        let head: Words = [execution_model(entry.stage, self.options) as u32, id]
            .into_iter()
            .chain(string_words(&entry.name))
            .collect();
        self.out.entry_points.push_parts(Op::EntryPoint as u32, &head, &interface);

        let mut modes = self.decided_modes(entry);
        self.check_mesh_counts(&modes, &usage);
        modes.append(&mut usage.modes);
        let written = entry.annotations.all(Attr::VkSpvExecutionMode).filter_map(|mode| mode.int(0));
        modes.extend(written.map(|number| Mode { number: number as u32, operands: Words::new(), takes_ids: false }));
        let interlocks =
            ExecutionMode::PixelInterlockOrderedEXT as u32..=ExecutionMode::ShadingRateInterlockUnorderedEXT as u32;
        if usage.takes_interlock
            && entry.stage == Stage::Fragment
            && !modes.iter().any(|mode| interlocks.contains(&mode.number))
        {
            modes.push(Mode::plain(ExecutionMode::PixelInterlockOrderedEXT));
        }
        if self.options.source.precise_floats && self.options.convention == Convention::Dxc {
            modes.push(Mode {
                operands: Words::from_slice(&[32]),
                ..Mode::plain(ExecutionMode::SignedZeroInfNanPreserve)
            });
        }
        if self.options.capabilities.iter().any(|name| name == WIDE_INDEXING) {
            modes.push(Mode::plain(ExecutionMode::Shader64BitIndexingEXT));
        }
        for mode in modes {
            if let Some(known) =
                ExecutionMode::from_u32(mode.number).filter(|&it| !crate::stages::has_mode(entry.stage, it))
            {
                self.error(
                    codes::WRONG_STAGE,
                    format!("a {} shader cannot have the execution mode `{known:?}`", entry.stage.name()),
                );
            }
            self.write_mode(id, &mode);
        }
    }

    fn check_mesh_counts(&mut self, modes: &[Mode], usage: &Usage) {
        let limits = [(ExecutionMode::OutputVertices, "vertices"), (ExecutionMode::OutputPrimitivesEXT, "primitives")];
        for &(counts, span) in &usage.mesh_counts {
            for (count, (limit, what)) in counts.into_iter().zip(limits) {
                let most = modes.iter().find(|mode| mode.number == limit as u32).and_then(|mode| mode.operands.first());
                if let Some(most) = most.filter(|&&most| count > most) {
                    let message =
                        format!("this asks for {count} {what}, but the entry point's array has room for {most}");
                    self.report(Diagnostic::error(codes::NOT_REPRESENTABLE, span, message));
                }
            }
        }
    }

    /// What a function and all that it calls use.
    fn gather_usage(&self, root: FunctionId) -> Usage {
        let (mut all, mut seen, mut pending) = (Usage::default(), FxHashSet::default(), vec![root]);
        while let Some(function) = pending.pop() {
            let usage = &self.usages[&function];
            pending.extend(usage.callees.iter().filter(|&&callee| seen.insert(callee)));
            all.variables.extend_from_slice(&usage.variables);
            all.restrictions.extend_from_slice(&usage.restrictions);
            all.modes.extend_from_slice(&usage.modes);
            all.takes_interlock |= usage.takes_interlock;
            all.mesh_counts.extend_from_slice(&usage.mesh_counts);
        }
        all
    }

    fn decided_modes(&mut self, entry: &EntryPoint) -> Vec<Mode> {
        let mut modes = Vec::new();
        for mode in &entry.modes {
            let Some(number) = Kind::ExecutionMode.by_name(mode.name).map(|entry| entry.value) else {
                self.error(codes::UNKNOWN_SPIRV_NAME, format!("SPIR-V has no execution mode `{}`", mode.name));
                continue;
            };
            let takes_ids = number == ExecutionMode::LocalSizeId as u32
                || mode.operands.iter().any(|operand| matches!(operand, ModeOperand::Specialized(_)));
            let word = |operand: &ModeOperand| match *operand {
                ModeOperand::Literal(value) if takes_ids => self.uint(value),
                ModeOperand::Literal(value) => value,
                ModeOperand::Specialized(global) => self.required_specialization(global),
            };
            let operands: Words = mode.operands.iter().map(word).collect();
            let is_size = number == ExecutionMode::LocalSize as u32 || number == ExecutionMode::LocalSizeId as u32;
            modes.push(match is_size && takes_ids {
                true => self.specialized_size(&mode.operands, operands),
                false => Mode { number, operands, takes_ids },
            });
        }
        modes
    }

    /// Before Vulkan 1.3 only the `WorkgroupSize` built-in can be specialised, and it applies to every entry point.
    fn specialized_size(&mut self, operands: &[ModeOperand], mut ids: Words) -> Mode {
        let module = self.module;
        let grouped = module.entry_points.iter().filter(|entry| Stages::COMPUTE.contains(entry.stage));
        if self.version >= (1, 6) || self.options.convention == Convention::Slangc || grouped.count() > 1 {
            return Mode { number: ExecutionMode::LocalSizeId as u32, operands: ids, takes_ids: true };
        }
        let (uint, zero) = (self.scalar_type(Scalar::U32), self.uint(0));
        let mut defaults = Words::new();
        for (operand, id) in operands.iter().zip(&mut ids) {
            defaults.push(match *operand {
                ModeOperand::Literal(value) => value,
                ModeOperand::Specialized(global) => {
                    let default = module.globals[global].initial.and_then(|initial| module.as_number(initial.into()));
                    if default.is_none_or(|default| default.scalar != Scalar::U32) {
                        *id = self.declare_constant(Op::SpecConstantOp, uint, &[Op::IAdd as u32, *id, zero]);
                    }
                    default.map_or(1, |default| default.bits as u32).max(1)
                }
            });
        }
        let ty = self.vector_type(Scalar::U32, 3);
        let size = self.declare_constant(Op::SpecConstantComposite, ty, &ids);
        self.decorate(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        Mode { number: ExecutionMode::LocalSize as u32, operands: defaults, takes_ids: false }
    }

    fn write_mode(&mut self, entry: Id, mode: &Mode) {
        let op = if mode.takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        let words: Words = [entry, mode.number].into_iter().chain(mode.operands.iter().copied()).collect();
        if self.out.is_first(op as u32, &words) {
            if mode.takes_ids {
                self.require_version((1, 2), "OpExecutionModeId");
            }
            self.require_for(Kind::ExecutionMode, mode.number);
            self.out.modes.push(op, &words);
        }
    }
}

fn execution_model(stage: Stage, options: &Options) -> ExecutionModel {
    match stage {
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Hull => ExecutionModel::TessellationControl,
        Stage::Domain => ExecutionModel::TessellationEvaluation,
        Stage::Geometry => ExecutionModel::Geometry,
        Stage::Fragment => ExecutionModel::Fragment,
        Stage::Mesh if uses_nv_mesh(options) => ExecutionModel::MeshNV,
        Stage::Amplification if uses_nv_mesh(options) => ExecutionModel::TaskNV,
        Stage::Mesh => ExecutionModel::MeshEXT,
        Stage::Amplification => ExecutionModel::TaskEXT,
        Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
        Stage::Intersection => ExecutionModel::IntersectionKHR,
        Stage::AnyHit => ExecutionModel::AnyHitKHR,
        Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
        Stage::Miss => ExecutionModel::MissKHR,
        Stage::Callable => ExecutionModel::CallableKHR,
        _ => ExecutionModel::GLCompute,
    }
}
