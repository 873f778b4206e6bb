//! Attributes as annotations, with their arguments evaluated.

use verlan_base::Attr;
use verlan_ir::{Annotation, AnnotationArg, Annotations};
use verlan_sema::tree::{Attribute, AttributeArg};
use verlan_sema::ty::{Args, DeclId, DeclRef, TyKind};

use crate::Lowering;
use crate::report::Lowered;

pub(crate) fn find<'a>(attributes: &'a [Attribute<'a>], attr: Attr) -> Option<&'a Attribute<'a>> {
    attributes.iter().find(|attribute| attribute.attr == attr)
}

pub(crate) fn text_argument<'a>(attribute: &Attribute<'a>, index: usize) -> Option<&'a str> {
    match attribute.args.get(index) {
        Some(&AttributeArg::Text(text)) => Some(text),
        _ => None,
    }
}

impl<'a> Lowering<'a, '_> {
    pub(crate) fn find_attribute(&mut self, decl: DeclId, attr: Attr) -> Option<&'a Attribute<'a>> {
        find(self.checker.attributes(decl), attr)
    }

    pub(crate) fn annotations_of(&mut self, declaration: DeclRef<'a>) -> Lowered<Annotations> {
        let attributes = self.checker.attributes(declaration.decl);
        self.annotations(attributes, declaration.args)
    }

    pub(crate) fn annotations(&mut self, attributes: &[Attribute<'a>], args: Args<'a>) -> Lowered<Annotations> {
        let annotations = attributes.iter().map(|attribute| self.annotation(attribute, args));
        annotations.collect::<Lowered<_>>().map(Annotations)
    }

    pub(crate) fn annotation(&mut self, attribute: &Attribute<'a>, generic_args: Args<'a>) -> Lowered<Annotation> {
        let mut args = Vec::new();
        if attribute.attr == Attr::User {
            args.push(AnnotationArg::Text(attribute.name.into()));
        }
        for &arg in attribute.args {
            args.push(match arg {
                AttributeArg::Int(term) => {
                    let term = self.checker.substitute(term, generic_args);
                    match self.checker.kind(term) {
                        TyKind::Int(value) => AnnotationArg::Int(value),
                        _ => AnnotationArg::Global(self.at(attribute.span, |this| this.specialized_global(term))?),
                    }
                }
                AttributeArg::Float(value) => AnnotationArg::Float(value),
                AttributeArg::Text(text) => AnnotationArg::Text(text.into()),
                // Naming a function does not make it part of the program.
                AttributeArg::Function(function) => AnnotationArg::Text(self.checker.name(function.decl).into()),
            });
        }
        Ok(Annotation { attr: attribute.attr, args, span: attribute.span })
    }
}
