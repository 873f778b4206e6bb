//! The macros that exist before the first line: the peers' own, and those of the options.

use verlan_base::options::{Language, Target};
use verlan_base::{Span, Stage};

use super::Preprocessor;
use super::macros::{Macro, MacroKind};
use crate::token::TokenKind;
use crate::{Name, Token};

const BUILT_IN: [(&str, MacroKind); 9] = [
    ("__LINE__", MacroKind::Line),
    ("__FILE__", MacroKind::File),
    ("__COUNTER__", MacroKind::Counter),
    ("_Pragma", MacroKind::Pragma),
    ("__has_include", MacroKind::Query),
    ("__has_feature", MacroKind::Query),
    ("__has_extension", MacroKind::Query),
    ("__has_attribute", MacroKind::Query),
    ("__has_builtin", MacroKind::Query),
];

const LIBRARY_STAGE: u32 = 6;
const STAGES: [(&str, Option<Stage>, u32); 9] = [
    ("__SHADER_STAGE_PIXEL", Some(Stage::Fragment), 0),
    ("__SHADER_STAGE_VERTEX", Some(Stage::Vertex), 1),
    ("__SHADER_STAGE_GEOMETRY", Some(Stage::Geometry), 2),
    ("__SHADER_STAGE_HULL", Some(Stage::Hull), 3),
    ("__SHADER_STAGE_DOMAIN", Some(Stage::Domain), 4),
    ("__SHADER_STAGE_COMPUTE", Some(Stage::Compute), 5),
    ("__SHADER_STAGE_LIBRARY", None, LIBRARY_STAGE),
    ("__SHADER_STAGE_MESH", Some(Stage::Mesh), 13),
    ("__SHADER_STAGE_AMPLIFICATION", Some(Stage::Amplification), 14),
];

impl<'a> Preprocessor<'_, 'a> {
    pub(super) fn predefine(&mut self) {
        for (name, kind) in BUILT_IN {
            self.add_macro(name, kind, &[]);
        }
        self.add_number("__VERLAN__", 1);
        match self.language {
            Language::Hlsl => self.predefine_as_dxc(),
            _ => self.predefine_as_slangc(),
        }
        let session = self.session;
        for &(name, definition) in session.option_macros.get_or_init(|| self.define_from_options()) {
            self.macros.set(name, Some(definition));
        }
    }

    /// An engine may give a hundred macros to a hundred modules, so they are read only for the first.
    fn define_from_options(&mut self) -> Vec<(Name, &'a Macro<'a>)> {
        let own = std::mem::take(&mut self.macros);
        for (name, value) in &self.session.options.defines {
            let lexer = self.session.lex_argument(&format!("{name} {value}"));
            let file = std::mem::replace(&mut self.current.lexer, lexer);
            self.define();
            self.current.lexer = file;
        }
        let defined = std::mem::replace(&mut self.macros, own);
        defined.history.iter().filter_map(|&name| Some((name, defined.get(name)?))).collect()
    }

    fn predefine_as_slangc(&mut self) {
        let is_hlsl = Language::of_path(&self.session.sources().file(self.root).path) == Language::Hlsl;
        self.add_number("__SLANG_COMPILER__", 1);
        self.add_number("__SLANG__", (!is_hlsl).into());
        self.add_number("__HLSL__", is_hlsl.into());
        self.add_number("__HLSL_VERSION", 2018);
    }

    fn predefine_as_dxc(&mut self) {
        let options = self.session.options;
        let stage = options.entry_points.first().and_then(|entry| entry.stage).filter(|_| !options.library);
        let (major, minor) = options.shader_model.unwrap_or((6, 8));
        for (name, _, number) in STAGES {
            self.add_number(name, number);
        }
        let target_stage = STAGES.iter().find(|known| known.1 == stage).map_or(LIBRARY_STAGE, |known| known.2);
        self.add_number("__SHADER_TARGET_STAGE", target_stage);
        self.add_number("__SHADER_TARGET_MAJOR", major.into());
        self.add_number("__SHADER_TARGET_MINOR", minor.into());
        self.add_number("__hlsl_dx_compiler", 1);
        self.add_number("__HLSL_VERSION", options.source.hlsl_version.into());
        self.add_number("__DXC_VERSION_MAJOR", 1);
        self.add_number("__DXC_VERSION_MINOR", 9);
        self.add_number("__DXC_VERSION_RELEASE", 0);
        self.add_number("__DXC_VERSION_COMMITS", 0);
        if options.source.enable_16bit_types {
            self.add_number("__HLSL_ENABLE_16_BIT", 1);
        }
        if options.target == Target::Spirv {
            self.add_number("__spirv__", 1);
            self.add_number("__SPIRV_MAJOR_VERSION__", options.spirv.version.0.into());
            self.add_number("__SPIRV_MINOR_VERSION__", options.spirv.version.1.into());
        }
    }

    fn add_number(&mut self, name: &'static str, value: u32) {
        let token = Token::new(TokenKind::Number, self.session.names.intern(&value.to_string()), Span::NONE);
        self.add_macro(name, MacroKind::Object, self.session.arena().alloc([token]));
    }

    fn add_macro(&mut self, name: &'static str, kind: MacroKind, body: &'a [Token]) {
        let definition = self.session.arena().alloc(Macro { kind, body, span: Span::NONE });
        self.macros.set(self.session.names.intern_borrowed(name), Some(definition));
    }
}
