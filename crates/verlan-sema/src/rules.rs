//! Where the two languages differ.

use verlan_base::options::{Language, SourceOptions};

/// The rules of one module. The core library always has Slang's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub language: Language,
    /// A literal with no suffix takes its type from its context.
    pub adaptive_literals: bool,
    /// A global name is visible only after its declaration.
    pub declaration_order: bool,
    /// Every method that is not `const` may write to `this`.
    pub mutable_this: bool,
    pub short_circuit: bool,
    /// `&&`, `||` and `?:` accept vectors.
    pub vector_logic: bool,
    /// `~` of a `bool` is `!`, rather than the complement of an `int`.
    pub logical_complement: bool,
    /// Initialiser lists and casts go leaf by leaf, whatever the nesting.
    pub flat_initializers: bool,
    /// A vector or matrix converts implicitly to a smaller one.
    pub truncation: bool,
    /// `half` and the `min16` types are 16 bits wide.
    pub narrow_half: bool,
    pub unscoped_enums: bool,
    /// A variable of a `for` header lives on after the loop.
    pub leaky_for_scope: bool,
    /// Structs with as many leaves convert to each other implicitly.
    pub implicit_flat_conversions: bool,
    pub tuple_syntax: bool,
    pub struct_inheritance: bool,
    pub volatile: bool,
    /// A member with no access modifier is as visible as its type, rather than internal.
    pub inherited_visibility: bool,
    /// An interface value has a default, which holds nothing.
    pub default_interface_values: bool,
    /// A `dyn` interface may have nothing that a table of functions could not serve.
    pub strict_dyn: bool,
    /// An `out` argument may have any numeric type; otherwise only its integer sign may differ.
    pub converting_out_arguments: bool,
    /// `a *= b` computes in the type of `a * b`, rather than in that of `a`.
    pub widening_compound_assignment: bool,
}

impl Rules {
    pub fn new(language: Language, slang_version: u16, options: &SourceOptions) -> Rules {
        let hlsl = language == Language::Hlsl;
        let before_2021 = hlsl && options.hlsl_version < 2021;
        let from_2026 = !hlsl && slang_version >= 2026;
        Rules {
            language,
            adaptive_literals: hlsl && options.hlsl_version <= 2021,
            declaration_order: hlsl,
            mutable_this: hlsl,
            short_circuit: !before_2021 && !options.no_short_circuit,
            vector_logic: !hlsl || before_2021,
            logical_complement: !hlsl,
            flat_initializers: hlsl,
            truncation: hlsl,
            narrow_half: !hlsl || options.enable_16bit_types,
            unscoped_enums: hlsl || options.unscoped_enums,
            leaky_for_scope: before_2021,
            implicit_flat_conversions: before_2021,
            tuple_syntax: from_2026,
            struct_inheritance: !from_2026,
            volatile: !from_2026,
            inherited_visibility: from_2026,
            default_interface_values: !from_2026,
            strict_dyn: from_2026,
            converting_out_arguments: hlsl,
            widening_compound_assignment: hlsl,
        }
    }

    /// Rules that give the same number give the same types to built-in names.
    pub fn naming(self) -> u8 {
        u8::from(self.is_hlsl()) | u8::from(self.narrow_half) << 1
    }

    pub fn is_hlsl(self) -> bool {
        self.language == Language::Hlsl
    }
}
