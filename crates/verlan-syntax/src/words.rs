//! The names that the preprocessor and the parser know. They are interned first, so each is a constant.

use crate::Name;

macro_rules! words {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($constant,)* }
        $(pub const $constant: Name = Name(Order::$constant as u32 + 1);)*
        pub const TEXTS: &[&str] = &["", $($text,)*];
    };
}

words! {
    // Reserved in both languages: `is_reserved` relies on their coming first.
    IF "if" ELSE "else" FOR "for" WHILE "while" DO "do" SWITCH "switch" CASE "case" DEFAULT "default" BREAK "break"
    CONTINUE "continue" RETURN "return" DISCARD "discard" STRUCT "struct" TYPEDEF "typedef" TRUE "true" FALSE "false"

    OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}" COMMA ","
    SEMICOLON ";" COLON ":" SCOPE "::" DOT "." ELLIPSIS "..." QUESTION "?" ARROW "->" FAT_ARROW "=>" HASH "#"
    PASTE "##" DOLLAR "$" PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AMPERSAND "&" PIPE "|" CARET "^"
    TILDE "~" BANG "!" LESS "<" GREATER ">" LESS_EQUAL "<=" GREATER_EQUAL ">=" EQUAL "==" NOT_EQUAL "!="
    SHIFT_LEFT "<<" SHIFT_RIGHT ">>" AND "&&" OR "||" INCREMENT "++" DECREMENT "--" ASSIGN "=" PLUS_ASSIGN "+="
    MINUS_ASSIGN "-=" STAR_ASSIGN "*=" SLASH_ASSIGN "/=" PERCENT_ASSIGN "%=" AMPERSAND_ASSIGN "&=" PIPE_ASSIGN "|="
    CARET_ASSIGN "^=" SHIFT_LEFT_ASSIGN "<<=" SHIFT_RIGHT_ASSIGN ">>="

    DEFINED "defined" VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__" ZERO "0" ONE "1"

    CLASS "class" ENUM "enum" INTERFACE "interface" NAMESPACE "namespace" USING "using" TEMPLATE "template"
    TYPENAME "typename" CBUFFER "cbuffer" TBUFFER "tbuffer" OPERATOR "operator" CONST "const" UNSIGNED "unsigned"
    SIGNED "signed" AUTO "auto" VOID "void" SIZEOF "sizeof" STATIC_CAST "static_cast"
    STATIC_ASSERT "static_assert" C_STATIC_ASSERT "_Static_assert" REGISTER "register" PACKOFFSET "packoffset"
    LAYOUT "layout" LET "let" VAR "var" FUNC "func" PROPERTY "property" INIT "__init" SUBSCRIPT "__subscript"
    GENERIC "__generic" EXTENSION "extension" OLD_EXTENSION "__extension" TYPEALIAS "typealias"
    ASSOCIATEDTYPE "associatedtype" TYPE_PARAM "type_param" IMPORT "import" OLD_IMPORT "__import" INCLUDE "__include"
    MODULE "module" IMPLEMENTING "implementing" WHERE "where" OPTIONAL "optional" IMPLICIT "implicit" EACH "each"
    EXPAND "expand" IS "is" AS "as" IN "in" TRY "try" THROW "throw" THROWS "throws" CATCH "catch" DEFER "defer"
    NEW "new" NO_DIFF "no_diff" FUNCTYPE "functype" SPIRV_ASM "spirv_asm" TARGET_SWITCH "__target_switch"
    STAGE_SWITCH "__stage_switch" INTRINSIC_ASM "__intrinsic_asm"

    // Written like calls, but they may give types.
    DECLTYPE "decltype" GNU_DECLTYPE "__decltype" FIRST "__first" LAST "__last" TRIM_FIRST "__trimFirst"
    TRIM_LAST "__trimLast" PACK_BRANCH "__packBranch"
}

/// Whether the word can never name anything.
pub fn is_reserved(name: Name) -> bool {
    (IF.0..=FALSE.0).contains(&name.0)
}
