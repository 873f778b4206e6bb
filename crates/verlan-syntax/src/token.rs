//! Tokens.

use verlan_base::Span;

use crate::Name;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub text: Name,
    pub span: Span,
}
