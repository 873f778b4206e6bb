//! Slang's pointer types, and which convert to which.

use verlan_base::Span;
use verlan_syntax::ast::{self, ExprKind as Syntax};

use crate::ty::{AddressSpace, DeclId, PointerKind, Ty, TyKind};
use crate::{Checker, codes};

impl<'a> Checker<'a> {
    /// `Ptr<T, access, space, Layout>`; `options` are the arguments after `T`.
    pub(crate) fn pointer_type(&mut self, pointee: Ty, options: &[Ty], span: Span) -> Ty {
        let mut kind = PointerKind::default();
        for (position, &option) in options.iter().enumerate() {
            match (position, self.as_int(option)) {
                (0, Some(_)) => kind.is_read_only = !self.is_case(option, "Access", "ReadWrite"),
                (1, Some(_)) if self.is_case(option, "AddressSpace", "GroupShared") => {
                    kind.space = AddressSpace::GroupShared;
                }
                (0 | 1, _) if self.is_term(option) => {}
                (2, _) if !self.is_term(option) => kind.layout = Some(option),
                _ => return self.fail(codes::GENERIC_ARGUMENTS, span, "these arguments do not fit `Ptr`").ty,
            }
        }
        self.pointer_to(pointee, kind)
    }

    /// Naming the default layout is the same as naming none.
    pub(crate) fn pointer_to(&mut self, pointee: Ty, kind: PointerKind) -> Ty {
        let layout = kind.layout.filter(|&it| self.is_dependent(it) || self.intrinsic_type(it).is_some());
        self.intern(TyKind::Pointer(pointee, PointerKind { layout, ..kind }))
    }

    fn is_case(&mut self, term: Ty, enum_name: &str, case_name: &str) -> bool {
        let cases = self.core_decl(enum_name).map_or(&[][..], |decl| self.decls[decl].children);
        cases.iter().find(|&&case| self.name(case) == case_name).is_some_and(|&case| self.enum_value(case) == term)
    }

    /// No conversion leaves an address space. An implicit one only forgets the pointee, or gives up writing.
    pub(crate) fn pointer_converts(&self, from: Ty, to: Ty, explicit: bool) -> bool {
        let (TyKind::Pointer(source, had), TyKind::Pointer(target, wanted)) = (self.kind(from), self.kind(to)) else {
            return false;
        };
        let keeps_pointee = source == target && had.layout == wanted.layout;
        had.space == wanted.space
            && (explicit || (keeps_pointee || target == Ty::VOID) && (wanted.is_read_only || !had.is_read_only))
    }

    /// The `T` of a function whose result is written `Ref<T>`: a call of it is a place.
    pub(crate) fn referenced_result(&mut self, function: DeclId) -> Option<&'a ast::Expr<'a>> {
        let Syntax::Generic { base, args: [referenced, ..] } = self.function_syntax(function)?.result?.kind else {
            return None;
        };
        let is_builtin = matches!(base.kind, Syntax::Name(name)
            if self.text(name) == "Ref" && !self.cx.rules.is_hlsl() && self.find_in_scopes(name).is_empty());
        is_builtin.then_some(referenced)
    }
}
