//! Evaluates the arguments of attributes, and checks their number.

use std::ops::RangeInclusive;

use verlan_base::{Attr, AttrForm, Diagnostic, Span};
use verlan_syntax::ast::{self, ExprKind as Syntax};

use crate::constant::Constant;
use crate::entity::Entity;
use crate::tree::{Attribute, AttributeArg};
use crate::ty::{DeclId, Ty};
use crate::{Checker, codes};

/// How many arguments an attribute takes, where that is fixed.
fn arity(attr: Attr) -> RangeInclusive<usize> {
    use Attr::*;
    match attr {
        NumThreads | WaveSize => 1..=3,
        VkBinding => 1..=2,
        Shader
        | Domain
        | Partitioning
        | OutputTopology
        | OutputControlPoints
        | PatchConstantFunc
        | MaxTessFactor
        | MaxVertexCount
        | Instance
        | MaxIters
        | AnyValueSize
        | Format
        | VkCounterBinding
        | VkConstantId
        | VkLocation
        | VkIndex
        | VkBuiltin
        | VkOffset
        | VkInputAttachmentIndex
        | VkExtCapability
        | VkExtExtension
        | VkExtStorageClass => 1..=1,
        Unroll | ForceUnroll => 0..=1,
        Loop | Branch | Flatten | EarlyDepthStencil | ForceInline | NoInline | Mutating | NonMutating
        | VkPushConstant => 0..=0,
        _ => 0..=usize::MAX,
    }
}

fn starts_with_integer(attr: Attr) -> bool {
    use Attr::*;
    matches!(
        attr,
        VkBinding
            | VkCounterBinding
            | VkConstantId
            | VkLocation
            | VkIndex
            | VkOffset
            | VkInputAttachmentIndex
            | VkExtCapability
            | VkExtStorageClass
            | VkExtBuiltinInput
            | VkExtBuiltinOutput
            | VkSpvExecutionMode
            | VkExtInstruction
            | VkSpirvInstruction
            | VkExtTypeDef
    )
}

/// Attributes whose arguments another part of the checker reads from the syntax.
fn has_unevaluated_args(attr: Attr) -> bool {
    use Attr::*;
    matches!(
        attr,
        ForwardDerivative
            | BackwardDerivative
            | ForwardDerivativeOf
            | BackwardDerivativeOf
            | PrimalSubstitute
            | PrimalSubstituteOf
            | DerivativeMember
            | Require
            | AttributeUsage
            | PayloadAccess
            | ClipPlanes
            | Specialize
            | SpecializedForTarget
            | GlslVersion
            | SpirvVersion
            | CudaSmVersion
            | PreferRecompute
            | Allow
            | RootSignature
    )
}

impl<'a> Checker<'a> {
    /// Keywords and semantics too.
    pub fn attributes(&mut self, decl: DeclId) -> &'a [Attribute<'a>] {
        let mut modifiers = self.decls[decl].syntax.modifiers;
        if let Some(texel) =
            self.variable_syntax(decl).and_then(|it| texel_modifiers(it.ty?)).filter(|_| !self.is_hlsl_decl(decl))
        {
            modifiers = self.slice(&[modifiers, texel].concat());
        }
        if modifiers.is_empty() {
            return &[];
        }
        self.memoised(decl, |memos| &mut memos.attributes, &[], |checker| checker.evaluate_attributes(modifiers))
    }

    pub(crate) fn evaluate_attributes(&mut self, modifiers: &'a [ast::Modifier<'a>]) -> &'a [Attribute<'a>] {
        if modifiers.is_empty() {
            return &[];
        }
        let attributes: Vec<_> = modifiers.iter().filter_map(|modifier| self.evaluate_attribute(modifier)).collect();
        self.slice(&attributes)
    }

    fn evaluate_attribute(&mut self, modifier: &'a ast::Modifier<'a>) -> Option<Attribute<'a>> {
        let &ast::Modifier { attr, span, .. } = modifier;
        let name = self.text(modifier.name);
        if attr == Attr::User && self.user_attribute(name).is_none() {
            let message = format!("the attribute `{name}` is not known, and has no effect");
            let warning = Diagnostic::warning(codes::UNKNOWN_ATTRIBUTE, span, message);
            self.report(crate::suggest::with_attribute_suggestion(warning, name));
            return None;
        }
        let is_short_in_hlsl = attr == Attr::NumThreads && modifier.args.len() < 3 && self.cx.rules.is_hlsl();
        if attr.form() == AttrForm::Bracket && !arity(attr).contains(&modifier.args.len()) || is_short_in_hlsl {
            self.error(
                codes::INVALID_ATTRIBUTE,
                span,
                format!("`{name}` does not take {} arguments", modifier.args.len()),
            );
            return None;
        }
        let syntax = if has_unevaluated_args(attr) { &[] } else { modifier.args };
        let args = syntax
            .iter()
            .enumerate()
            .map(|(index, arg)| self.attribute_arg(attr, index, arg))
            .collect::<Option<Vec<_>>>()?;
        if starts_with_integer(attr) && !matches!(args.first(), Some(AttributeArg::Int(_))) {
            self.error(codes::INVALID_ATTRIBUTE, span, format!("`{name}` takes an integer"));
            return None;
        }
        Some(Attribute { attr, name, args: self.slice(&args), span })
    }

    /// A struct `Name` or `NameAttribute` that is marked `[__AttributeUsage]` defines `[Name]`.
    pub(crate) fn user_attribute(&mut self, name: &str) -> Option<DeclId> {
        let last = name.rsplit("::").next().unwrap_or(name);
        [format!("{last}Attribute"), last.to_owned()].iter().find_map(|text| {
            let found = self.find_in_scopes(self.word(text));
            found.iter().map(|member| member.reference.decl).find(|&decl| self.has(decl, Attr::AttributeUsage))
        })
    }

    fn attribute_arg(&mut self, attr: Attr, index: usize, syntax: &'a ast::Expr<'a>) -> Option<AttributeArg<'a>> {
        let takes_word = matches!(
            attr,
            Attr::IntrinsicOp
                | Attr::IntrinsicType
                | Attr::TargetIntrinsic
                | Attr::Shader
                | Attr::Format
                | Attr::GlslExtension
                | Attr::RequirePrelude
        ) && index == 0;
        match syntax.kind {
            Syntax::String(text) if attr == Attr::PatchConstantFunc => {
                return self.function_named(text, syntax.span).map(AttributeArg::Function);
            }
            Syntax::String(text) => return Some(AttributeArg::Text(text)),
            Syntax::Name(word) if takes_word || attr == Attr::TargetIntrinsic => {
                return Some(AttributeArg::Text(self.text(word)));
            }
            Syntax::Int { value, .. } => return Some(AttributeArg::Int(self.int(value as i64))),
            _ => {}
        }
        let value = self.value(syntax);
        match self.evaluate(&value, &[]) {
            Some(Constant::String(text)) => Some(AttributeArg::Text(text)),
            Some(Constant::Number(number)) if number.scalar.is_float() => Some(AttributeArg::Float(number.to_float())),
            _ => Some(self.expect_term(value)).filter(|&term| term != Ty::ERROR).map(AttributeArg::Int),
        }
    }

    /// A function that is named in a string, wherever it is declared.
    fn function_named(&mut self, text: &str, span: Span) -> Option<crate::ty::DeclRef<'a>> {
        let syntax = self.session.parse_expression(text);
        let anywhere = self.add_decl(
            crate::decl::Kind::Synthetic,
            self.decls[self.cx.decl].name,
            self.decls[self.cx.decl].parent,
            self.cx.module,
        );
        match self.attempt(|checker| checker.within(anywhere, |checker| checker.entity(syntax))) {
            Some(Entity::Overloads(overloads)) => {
                overloads.candidates.last().map(|member| self.implementation(member.reference))
            }
            _ => {
                self.error(codes::UNDEFINED_NAME, span, format!("there is no function `{text}`"));
                None
            }
        }
    }

    /// Warns of a use of what is deprecated.
    pub(crate) fn note_use(&mut self, decl: DeclId, span: Span) {
        self.record_use(decl, span);
        if let Some(modifier) = self.modifier(decl, Attr::Deprecated) {
            let warning = Diagnostic::warning(codes::DEPRECATED, span, format!("`{}` is deprecated", self.name(decl)));
            self.report(match modifier.args.first().map(|arg| arg.kind) {
                Some(Syntax::String(advice)) => warning.help(advice),
                _ => warning,
            });
        }
    }
}

/// The `unorm` of `RWTexture2D<unorm float4>`, which chooses the variable's image format.
fn texel_modifiers<'a>(ty: &ast::Expr<'a>) -> Option<&'a [ast::Modifier<'a>]> {
    match ty.kind {
        Syntax::ArrayOf { element, .. } | Syntax::Index { base: element, .. } => texel_modifiers(element),
        Syntax::Generic { args: [ast::Expr { kind: Syntax::Modified { modifiers, .. }, .. }, ..], .. } => {
            modifiers.iter().all(|modifier| matches!(modifier.attr, Attr::Unorm | Attr::Snorm)).then_some(*modifiers)
        }
        _ => None,
    }
}
