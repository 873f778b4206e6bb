//! Modifiers, attributes and semantics from the source, with their arguments evaluated.

use verlan_base::{Attr, Span};

use crate::{FunctionId, GlobalId};

#[derive(Clone, Debug, Default)]
pub struct Annotations(pub Vec<Annotation>);

#[derive(Clone, Debug)]
pub struct Annotation {
    pub attr: Attr,
    /// For [`Attr::User`], the first is the attribute's name.
    pub args: Vec<AnnotationArg>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum AnnotationArg {
    Int(i64),
    Float(f64),
    Text(Box<str>),
    /// A specialisation constant.
    Global(GlobalId),
    Function(FunctionId),
}

impl Annotations {
    pub fn find(&self, attr: Attr) -> Option<&Annotation> {
        self.all(attr).next()
    }

    pub fn all(&self, attr: Attr) -> impl Iterator<Item = &Annotation> {
        self.0.iter().filter(move |annotation| annotation.attr == attr)
    }

    pub fn has(&self, attr: Attr) -> bool {
        self.find(attr).is_some()
    }
}

impl Annotation {
    pub fn int(&self, index: usize) -> Option<i64> {
        match self.args.get(index) {
            Some(&AnnotationArg::Int(value)) => Some(value),
            _ => None,
        }
    }

    pub fn text(&self, index: usize) -> Option<&str> {
        match self.args.get(index) {
            Some(AnnotationArg::Text(text)) => Some(text),
            _ => None,
        }
    }
}
