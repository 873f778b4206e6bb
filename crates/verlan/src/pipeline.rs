//! The steps of a compile, in order. Each runs only if those before it reported no error.

use std::time::{Duration, Instant};

use verlan_base::{Diagnostic, Span};
use verlan_ir::Module;
use verlan_sema::Checker;
use verlan_syntax::{FileId, Session};

use crate::{Options, Reflection, back_end, codes};

/// On the web, the size of the download matters more than the time of a second compile.
const SHARES_LIBRARY: bool = cfg!(not(target_family = "wasm"));

pub(crate) struct Compiled {
    pub spirv: Vec<u32>,
    pub text: Option<String>,
    pub reflection: Option<Reflection>,
    pub timings: Vec<(&'static str, Duration)>,
}

pub(crate) fn compile<'a>(session: &'a Session<'a>, files: &[FileId], options: &Options) -> Option<Compiled> {
    let mut pipeline = Pipeline::new(session, options);
    let mut checker = pipeline.check(files)?;
    if options.needs_entry_point && checker.entry_points().is_empty() {
        let error = Diagnostic::error(codes::NO_ENTRY_POINT, Span::NONE, "there is no entry point");
        session
            .diagnostics
            .report(error.help("mark a function with `[shader(\"stage\")]`, or name one with `--entry`"));
        return None;
    }
    let compiled = pipeline.generate(&mut checker);
    discard(checker, options);
    compiled
}

fn discard<T>(state: T, options: &Options) {
    if options.is_last {
        std::mem::forget(state);
    }
}

/// Some faults show only after inlining and folding, so the entry points are compiled too.
pub(crate) fn check<'a>(session: &'a Session<'a>, files: &[FileId], options: &Options) -> Option<()> {
    let mut pipeline = Pipeline::new(session, options);
    let mut checker = pipeline.check(files)?;
    if checker.entry_points().is_empty() { Some(()) } else { pipeline.generate(&mut checker).map(drop) }
}

struct Pipeline<'o, 'a> {
    session: &'a Session<'a>,
    options: &'o Options,
    /// When the current step began, if steps are timed.
    began: Option<Instant>,
    timings: Vec<(&'static str, Duration)>,
}

impl<'o, 'a> Pipeline<'o, 'a> {
    fn new(session: &'a Session<'a>, options: &'o Options) -> Self {
        Self { session, options, began: options.timings.then(Instant::now), timings: Vec::new() }
    }

    /// Ends a step. `None` if it reported an error.
    fn after(&mut self, step: &'static str, module: Option<&Module>) -> Option<()> {
        self.timings.extend(self.began.map(|began| (step, began.elapsed())));
        if let Some((trace, module)) = self.options.trace.zip(module) {
            trace(step, &module.to_string());
        }
        self.began = self.options.timings.then(Instant::now);
        (!self.session.diagnostics.has_errors()).then_some(())
    }

    fn check(&mut self, files: &[FileId]) -> Option<Checker<'a>> {
        let start = if SHARES_LIBRARY { Checker::sharing } else { Checker::new };
        let mut checker = start(self.session, verlan_core::LIBRARY);
        self.session.preprocessing_time.set(self.began.map(|_| Duration::ZERO));
        checker.check_program(files);
        // Imports are read as the checker comes to them, so that time is taken out afterwards.
        if let Some((began, time)) = self.began.as_mut().zip(self.session.preprocessing_time.get()) {
            self.timings.push(("preprocess", time));
            *began += time;
        }
        self.after("parse and check", None).map(|()| checker)
    }

    fn generate(mut self, checker: &mut Checker<'a>) -> Option<Compiled> {
        let (settings, diagnostics) = (self.session.options, &self.session.diagnostics);
        let mut lowered = verlan_lower::lower(checker);
        let module = &mut lowered;
        if SHARES_LIBRARY {
            checker.share_library();
        }
        self.after("lower", Some(module))?;
        verlan_ir::validate_after("lower", module, diagnostics).then_some(())?;
        verlan_spirv::resolve_asm(module, settings, diagnostics);
        self.after("resolve_asm", Some(module))?;
        verlan_ir::expand_byte_addressing(module, settings, diagnostics);
        self.after("expand_byte_addressing", Some(module))?;
        let parameters = verlan_interface::connect(module, settings, diagnostics);
        self.after("connect", Some(module))?;
        verlan_ir::optimize(module, settings, diagnostics);
        self.after("optimize", Some(module))?;
        verlan_interface::place(module, &parameters, settings, diagnostics);
        let mut reflection = self.options.reflect.then(|| Reflection {
            interface: verlan_interface::typed::reflect(module, &parameters, settings),
            json: verlan_interface::reflection_json(module, &parameters, settings),
            table: verlan_interface::reflection_table(module, &parameters, settings),
        });
        self.after("place", Some(module))?;
        verlan_ir::finish(module, settings, diagnostics);
        self.after("finish", Some(module))?;
        let (spirv, text) = back_end::emit(self.session, module, reflection.as_mut())?;
        discard((lowered, parameters), self.options);
        self.after("emit", None)?;
        Some(Compiled { spirv, text, reflection, timings: self.timings })
    }
}
