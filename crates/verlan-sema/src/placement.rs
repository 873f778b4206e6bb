//! Checks that the attributes which shape a shader's interface stand where they mean something.

use rustc_hash::FxHashSet;
use verlan_base::{Attr, Span};
use verlan_syntax::ast::{DeclKind, ExprKind as Syntax, Modifier};

use crate::decl::Kind;
use crate::tree::AttributeArg;
use crate::ty::{DeclId, DeclRef, Ty, TyKind};
use crate::{Checker, codes};

/// The stages that may read and write the fields of a ray payload.
const PAYLOAD_STAGES: [&str; 4] = ["caller", "anyhit", "closesthit", "miss"];

impl<'a> Checker<'a> {
    pub(crate) fn check_placement(&mut self, decl: DeclId) {
        let modifiers = self.decls[decl].syntax.modifiers;
        for modifier in modifiers {
            if let Some(fault) = self.placement_fault(decl, modifier) {
                self.error(codes::INVALID_ATTRIBUTE, modifier.span, format!("`{}` {fault}", self.text(modifier.name)));
            }
        }
        let parent = self.decls[decl].parent;
        if !self.cx.rules.is_hlsl()
            && matches!(self.decls[decl].kind, Kind::Variable)
            && self.is_field(decl)
            && self.has(parent, Attr::RayPayload)
            && !self.has(decl, Attr::PayloadAccess)
        {
            self.error(
                codes::INVALID_ATTRIBUTE,
                self.span(decl),
                "a field of a ray payload needs `read(..)` or `write(..)`",
            );
        }
    }

    fn placement_fault(&mut self, decl: DeclId, modifier: &Modifier<'a>) -> Option<&'static str> {
        let data = self.decls[decl];
        let is_hlsl = self.cx.rules.is_hlsl();
        let is_variable = matches!(data.kind, Kind::Variable | Kind::Block);
        let is_field = is_variable && self.is_field(decl);
        let is_static = self.has(decl, Attr::Static);
        let is_parameter = is_variable && !is_static && (!is_field || self.block_of(data.parent).is_some());
        let has_value = matches!(data.syntax.kind, DeclKind::Variable(variable) if variable.init.is_some());
        Some(match modifier.attr {
            Attr::VkBinding
            | Attr::VkCounterBinding
            | Attr::VkPushConstant
            | Attr::VkShaderRecord
            | Attr::VkInputAttachmentIndex
                if is_hlsl && !is_parameter && !(is_static && modifier.attr == Attr::VkBinding) =>
            {
                "can only be on a global that the host provides"
            }
            Attr::VkLocation | Attr::VkIndex if is_hlsl && is_parameter && !is_field => {
                "can only be on a stage's input or output"
            }
            Attr::Register if is_hlsl && is_parameter && !is_field => self.register_fault(decl, modifier)?,
            Attr::VkLocation
                if is_parameter && !is_field && {
                    let ty = self.variable(decl).ty;
                    self.intrinsic_type(ty).is_some()
                } =>
            {
                "can only be on a stage's input or output"
            }
            Attr::AnyValueSize if matches!(modifier.args, [size] if matches!(size.kind, Syntax::Int { value: 4097.., .. })) => {
                "can be at most 4096"
            }
            Attr::VkOffset if !is_variable => "can only be on a field",
            Attr::VkConstantId | Attr::SpecializationConstant => match () {
                _ if is_static => "cannot be on a `static` variable",
                _ if self.has(decl, Attr::VkPushConstant) => "cannot be on a push constant",
                _ if is_hlsl && !has_value => "needs the variable to have a default value",
                _ => return None,
            },
            Attr::VkExtBuiltinInput if !is_static || !self.has(decl, Attr::Const) => "needs a `static const` variable",
            Attr::VkExtBuiltinOutput if !is_static => "needs a `static` variable",
            Attr::PayloadAccess if !modifier.args.iter().all(|arg| self.is_payload_stage(arg.kind)) => {
                "takes only `caller`, `anyhit`, `closesthit` and `miss`"
            }
            Attr::WaveSize if !self.are_wave_sizes(decl) => "takes powers of two from 4 to 128",
            _ => return None,
        })
    }

    /// Each sort of resource has its own class of registers.
    fn register_fault(&mut self, decl: DeclId, register: &Modifier<'a>) -> Option<&'static str> {
        let Syntax::String(class) = register.args.first()?.kind else { return None };
        let mut ty = self.variable(decl).ty;
        while let TyKind::Array(element, _) = self.kind(ty) {
            ty = element;
        }
        match (self.intrinsic_type(ty)?, class) {
            (("buffer", 0), "s" | "t" | "u") => Some("of a constant buffer must start with `b`"),
            (("sampler", _), "b" | "u") => Some("of a sampler must start with `s`"),
            (("texture", _) | ("buffer", 3..), "b") => {
                Some("of a texture or a buffer must start with `t`, or if it can be written, `u`")
            }
            _ => None,
        }
    }

    fn is_payload_stage(&self, word: Syntax<'a>) -> bool {
        matches!(word, Syntax::Name(name) if PAYLOAD_STAGES.contains(&self.text(name)))
    }

    fn are_wave_sizes(&mut self, decl: DeclId) -> bool {
        let attributes = self.attributes(decl).iter().filter(|attribute| attribute.attr == Attr::WaveSize);
        attributes.flat_map(|attribute| attribute.args).all(|&arg| match arg {
            AttributeArg::Int(size) if let TyKind::Int(size) = self.kind(size) => {
                [4, 8, 16, 32, 64, 128].contains(&size)
            }
            _ => true,
        })
    }

    /// Reports the types that no stage can pass, where lowering would leave only their representation.
    pub(crate) fn check_varyings(&mut self, function: DeclRef<'a>) {
        let signature = self.signature(function.decl);
        let mut seen = FxHashSet::default();
        let result = self.substitute(signature.result, function.args);
        self.check_varying(result, [self.span(function.decl); 2], &mut seen);
        if self.intrinsic_type(result).is_some() {
            self.error(codes::ENTRY_POINT, self.span(function.decl), "an entry point cannot return this type");
        }
        for (param, decl) in signature.params.iter().filter_map(|param| Some((param, param.decl?))) {
            if !self.has(decl, Attr::Uniform) {
                let ty = self.substitute(param.ty, function.args);
                self.check_varying(ty, [self.span(decl); 2], &mut seen);
            }
        }
    }

    /// `span` is the innermost field, and `whole` the parameter or result that holds it.
    fn check_varying(&mut self, ty: Ty, [whole, span]: [Span; 2], seen: &mut FxHashSet<Ty>) {
        match self.kind(ty) {
            _ if self.is_interface_value(ty) => {
                self.error(
                    codes::ENTRY_POINT,
                    span,
                    format!("`{}` is an interface, so it cannot pass between stages", self.type_name(ty)),
                );
            }
            TyKind::Array(element, _) => self.check_varying(element, [whole, span], seen),
            TyKind::Struct(it)
                if self.is_core(it.decl)
                    && matches!(self.name(it.decl), "DifferentialPair" | "DifferentialPtrPair" | "Atomic") =>
            {
                self.error(codes::ENTRY_POINT, whole, format!("a `{}` cannot pass between stages", self.type_name(ty)));
            }
            TyKind::Struct(_) if seen.insert(ty) => {
                for field in self.fields(ty) {
                    self.check_varying(
                        field.ty,
                        [whole, field.decl.map_or(span, |decl| self.span(decl).or(span))],
                        seen,
                    );
                }
            }
            _ => {}
        }
    }
}
