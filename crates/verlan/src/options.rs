//! The settings of a compile.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use verlan_base::options::{DebugInfo, EntryRequest, Optimization, RegisterShift};

use crate::report::{WarningPolicy, WarningSet};
use crate::{BufferLayout, Code, Convention, Language, MatrixOrder, Stage, Target};

/// The settings of a compile.
///
/// The defaults are those of `verlan compile`. Each file's language goes by its extension. Parameters are bound and laid
/// out as by DXC if the first input is HLSL, and otherwise as by `slangc`. The entry points are the functions marked
/// `[shader]`, or `main` in an HLSL file whose name gives a stage, such as `sky.frag.hlsl`, and they keep their names.
/// The output is optimised SPIR-V 1.5.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Options {
    #[doc(hidden)]
    pub settings: verlan_base::Options,
    #[doc(hidden)]
    pub warnings: WarningPolicy,
    /// Called with each step's name and the IR that it leaves.
    #[doc(hidden)]
    pub trace: Option<fn(&str, &str)>,
    /// Unset by the peers' command lines, which write a module all the same, and infer nothing.
    #[doc(hidden)]
    pub needs_entry_point: bool,
    has_convention: bool,
    pub(crate) reflect: bool,
    #[doc(hidden)]
    pub timings: bool,
    /// The process is about to end, which frees memory faster than the compile would.
    #[doc(hidden)]
    pub is_last: bool,
    /// Slang source that exports the link-time constants.
    pub(crate) constants: String,
}

impl Default for Options {
    fn default() -> Self {
        let mut settings = verlan_base::Options::default();
        settings.stages.keep_entry_name = true;
        Self {
            settings,
            warnings: WarningPolicy::default(),
            trace: None,
            needs_entry_point: true,
            has_convention: false,
            reflect: false,
            timings: false,
            is_last: false,
            constants: String::new(),
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// With what the first input's name implies.
    #[doc(hidden)]
    pub fn inferred_for(&self, inputs: &[impl AsRef<Path>]) -> Cow<'_, Self> {
        let is_hlsl =
            |path: &&Path| self.settings.language.unwrap_or_else(|| Language::of_path(path)) == Language::Hlsl;
        let Some(first) = inputs.first().map(AsRef::as_ref).filter(is_hlsl).filter(|_| self.needs_entry_point) else {
            return Cow::Borrowed(self);
        };
        let options = if self.has_convention { self.clone() } else { self.clone().convention(Convention::Dxc) };
        Cow::Owned(match Stage::of_path(first) {
            Some(stage) if self.settings.entry_points.is_empty() => options.entry_point("main", Some(stage)),
            _ => options,
        })
    }

    /// Chooses what to produce.
    pub fn target(mut self, target: Target) -> Self {
        self.settings.target = target;
        self
    }

    /// Reads every input by this language's rules, whatever its extension.
    pub fn language(mut self, language: Language) -> Self {
        self.settings.language = Some(language);
        self
    }

    /// Chooses whose rules give bindings, buffer layout and stage interfaces.
    pub fn convention(mut self, convention: Convention) -> Self {
        self.settings.convention = convention;
        self.has_convention = true;
        self
    }

    /// Defines a macro. The name may have parameters: `TWICE(x)`.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.defines.push((name.into(), value.into()));
        self
    }

    /// Gives its value to a constant that Slang source declares as `extern static const TYPE NAME;`. The type and the
    /// value are Slang source: `.constant("float3", "tint", "float3(1, 0, 0)")`.
    pub fn constant(mut self, ty: &str, name: &str, value: impl Display) -> Self {
        self.constants += &format!("export static const {ty} {name} = {value};\n");
        self
    }

    /// Includes a type in dynamic dispatch on an interface, with the id that `createDynamicObject` knows it by.
    pub fn conformance(mut self, ty: &str, interface: &str, id: u32) -> Self {
        self.settings.source.conformances.push(format!("{ty}:{interface}={id}"));
        self
    }

    /// Adds a folder to those searched by `#include` and `import`.
    pub fn search_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.search_paths.push(folder.into());
        self
    }

    /// Adds an entry point. It needs a stage unless it has a `[shader]` attribute.
    pub fn entry_point(mut self, name: impl Into<String>, stage: Option<Stage>) -> Self {
        self.settings.entry_points.push(EntryRequest { name: name.into(), stage, ..EntryRequest::default() });
        self
    }

    /// Without optimisation, only what a valid module needs is done.
    pub fn optimize(mut self, optimize: bool) -> Self {
        self.settings.optimization = if optimize { Optimization::Default } else { Optimization::None };
        self
    }

    /// Puts the source text, line numbers and variables in the module, for debuggers.
    pub fn debug_info(mut self, debug_info: bool) -> Self {
        self.settings.debug_info = if debug_info { DebugInfo::Variables } else { DebugInfo::Names };
        self
    }

    /// The order of matrices in buffers, where the source does not say.
    pub fn matrix_order(mut self, order: MatrixOrder) -> Self {
        self.settings.layout.matrix_order = order;
        self
    }

    /// The rules by which data is laid out in buffers.
    pub fn buffer_layout(mut self, layout: BufferLayout) -> Self {
        self.settings.layout.buffers = layout;
        self
    }

    /// Emits exactly this version of SPIR-V: a feature that needs a later one is an error.
    pub fn spirv_version(mut self, major: u8, minor: u8) -> Self {
        self.settings.spirv.version = (major, minor);
        self.settings.spirv.may_raise_version = false;
        self
    }

    /// Adds `by` to the binding of each resource in registers of this class (`'b'`, `'t'`, `'s'` or `'u'`), in one space
    /// or in all, as `-fvk-t-shift` and its kin do.
    pub fn register_shift(mut self, class: char, space: Option<u32>, by: i32) -> Self {
        self.settings.bindings.shifts.push(RegisterShift { class, space, by });
        self
    }

    /// Negates the `y` of the position that goes to the rasteriser, as `-fvk-invert-y` does.
    pub fn invert_y(mut self, invert: bool) -> Self {
        self.settings.stages.invert_y = invert;
        self
    }

    /// The version of HLSL, by its year, such as 2018. The default is 2021.
    pub fn hlsl_version(mut self, year: u16) -> Self {
        self.settings.source.hlsl_version = year;
        self
    }

    /// The version of Slang, by its year, such as 2026. The default is the legacy language, 2018.
    pub fn slang_version(mut self, year: u16) -> Self {
        self.settings.source.slang_version = year;
        self
    }

    /// In HLSL, makes `half` and the `min16` types 16 bits wide.
    pub fn enable_16bit_types(mut self, enable: bool) -> Self {
        self.settings.source.enable_16bit_types = enable;
        self
    }

    /// Fills in [`Output::reflection`](crate::Output::reflection).
    pub fn reflect(mut self, reflect: bool) -> Self {
        self.reflect = reflect;
        self
    }

    /// Fills in [`Output::timings`](crate::Output::timings).
    pub fn timings(mut self, timings: bool) -> Self {
        self.timings = timings;
        self
    }

    /// Makes every warning an error.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.warnings.denied = WarningSet { all: deny, codes: Vec::new() };
        self
    }

    /// Drops the warnings that have this code.
    pub fn allow_warning(mut self, code: Code) -> Self {
        self.warnings.allowed.codes.push(code);
        self
    }
}
