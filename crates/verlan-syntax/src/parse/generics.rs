//! Generic and template parameters, and `where` clauses.

use verlan_base::Span;

use super::{List, Parsed, Parser};
use crate::ast::{
    Constraint, ConstraintKind, Expr, ExprKind, GenericParam, GenericParamKind, Generics, Ident, NameKind,
};
use crate::{Name, codes, words};

/// A declaration's generics, gathered from before its name, after it, and from its `where` clauses.
#[derive(Default)]
pub(super) struct Header<'a> {
    is_present: bool,
    is_template: bool,
    params: &'a [GenericParam<'a>],
    constraints: Vec<Constraint<'a>>,
    specialization: Option<&'a [Expr<'a>]>,
    outer: Option<&'a Generics<'a>>,
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn finish_generics(&self, header: &Header<'a>) -> Option<&'a Generics<'a>> {
        let Header { is_template, params, specialization, outer, .. } = *header;
        (header.is_present || !header.constraints.is_empty()).then(|| {
            self.alloc(Generics {
                is_template,
                params,
                constraints: self.slice(&header.constraints),
                specialization,
                outer,
            })
        })
    }

    /// Reads `template<..>` or `__generic<..>`, if one is next.
    pub(super) fn generics_prefix(&mut self, header: &mut Header<'a>) -> Parsed<bool> {
        let token = self.peek();
        if !matches!(token.text, words::TEMPLATE | words::GENERIC) || self.ahead(1).text != words::LESS {
            return Ok(false);
        }
        let is_template = token.text == words::TEMPLATE;
        if is_template && !self.is_slang() && self.session.options.source.hlsl_version < 2021 {
            self.error(codes::WRONG_LANGUAGE, token.span, "templates need HLSL 2021 or later (`-HV 2021`)");
        }
        self.position += 1;
        self.deepen()?;
        *header = Header { is_template, outer: self.finish_generics(header), ..Header::default() };
        self.generic_parameters(header)?;
        Ok(true)
    }

    /// Reads the `<..>` after a declaration's name, if there is one.
    pub(super) fn generics_suffix(&mut self, header: &mut Header<'a>) -> Parsed<()> {
        if self.at(words::LESS) && header.is_template {
            header.specialization = Some(self.generic_arguments()?);
        } else if self.at(words::LESS) && self.is_slang() && !header.is_present {
            self.generic_parameters(header)?;
        }
        Ok(())
    }

    fn generic_parameters(&mut self, header: &mut Header<'a>) -> Parsed<()> {
        self.expect(words::LESS)?;
        header.is_present = true;
        header.params = self.list(words::GREATER, |parser| {
            let param = parser.generic_parameter(header)?;
            let is_value = matches!(param.kind, GenericParamKind::Value(_));
            parser.declare(param.name.name, if is_value { NameKind::Value } else { NameKind::Type });
            Ok(param)
        })?;
        Ok(())
    }

    fn generic_parameter(&mut self, header: &mut Header<'a>) -> Parsed<GenericParam<'a>> {
        let ends =
            |text: Name| matches!(text, words::COMMA | words::GREATER | words::ASSIGN | words::COLON | words::ELLIPSIS);
        let is_let = self.eat(words::LET);
        let mut is_pack = self.ahead(1).is_word() && self.eat(words::EACH);
        let (next, after) = (self.ahead(1), self.ahead(2).text);
        let mut kind = match self.peek().text {
            _ if is_let => GenericParamKind::Value(None),
            words::TEMPLATE => {
                self.position += 1;
                self.scoped(|parser| {
                    parser.generic_parameters(&mut Header { is_template: true, ..Header::default() })
                })?;
                if !self.eat(words::CLASS) {
                    self.expect(words::TYPENAME)?;
                }
                GenericParamKind::Template
            }
            words::TYPENAME | words::CLASS if ends(next.text) || next.is_word() && ends(after) => {
                self.position += 1;
                GenericParamKind::Type
            }
            _ if !header.is_template && ends(next.text) => GenericParamKind::Type,
            _ => GenericParamKind::Value(Some(self.boxed_type()?)),
        };
        is_pack |= self.eat(words::ELLIPSIS);
        let is_unnamed = header.is_template && !self.peek().is_word();
        let name = if is_unnamed { self.anonymous(self.previous_span()) } else { self.ident()? };
        if self.eat(words::COLON) {
            let bound = self.ty()?;
            if is_let {
                kind = GenericParamKind::Value(Some(self.alloc(bound)));
            } else {
                let subject = Expr { kind: ExprKind::Name(name.name), span: name.span };
                header.constraints.push(Constraint { kind: ConstraintKind::Conforms, subject, bound, optional: false });
            }
        }
        let default = if self.eat(words::ASSIGN) { Some(self.type_or_value()?) } else { None };
        Ok(GenericParam { name, kind, is_pack, default: default.map(|default| self.alloc(default)) })
    }

    /// A name that no source can spell.
    pub(super) fn anonymous(&self, span: Span) -> Ident {
        let count = &self.session.anonymous_names;
        self.made_ident(&format!("(anonymous {})", count.replace(count.get() + 1)), span)
    }

    pub(super) fn where_clauses(&mut self, header: &mut Header<'a>) -> Parsed<()> {
        while self.is_slang() && self.eat(words::WHERE) {
            let optional = self.ahead(1).is_word() && self.eat(words::OPTIONAL);
            if self.ahead(1).text == words::OPEN_PAREN
                && matches!(self.text(self.peek().text), "nonempty" | "countof" | "__hasDiffTypeInfo")
            {
                header.constraints.push(self.pack_constraint(optional)?);
                continue;
            }
            let subject = self.ty()?;
            if self.eat(words::EQUAL) {
                header.constraints.push(Constraint {
                    kind: ConstraintKind::Equals,
                    subject,
                    bound: self.ty()?,
                    optional,
                });
            } else if self.at(words::OPEN_PAREN) {
                let from = *self.in_parens(Self::ty)?;
                let kind = ConstraintKind::Converts { implicit: self.eat(words::IMPLICIT) };
                header.constraints.push(Constraint { kind, subject: from, bound: subject, optional });
            } else if self.at(words::COLON) {
                let conforms = |&bound| Constraint { kind: ConstraintKind::Conforms, subject, bound, optional };
                header.constraints.extend(self.bases()?.iter().map(conforms));
            } else {
                return self.expected("`:` or `==`");
            }
        }
        Ok(())
    }

    /// `countof(P) == n`, or a predicate such as `nonempty(P)`, which is given as equal to `true`.
    fn pack_constraint(&mut self, optional: bool) -> Parsed<Constraint<'a>> {
        let subject = self.unary()?;
        if optional {
            return Err(self.error(
                codes::UNEXPECTED_TOKEN,
                subject.span,
                "this kind of constraint cannot be `optional`",
            ));
        }
        let is_count = matches!(subject.kind, ExprKind::Call { callee: &Expr { kind: ExprKind::Name(name), .. }, .. } if self.text(name) == "countof");
        let bound = if is_count {
            self.expect(words::EQUAL)?;
            self.conditional()?
        } else {
            Expr { kind: ExprKind::Bool(true), span: subject.span }
        };
        Ok(Constraint { kind: ConstraintKind::Equals, subject, bound, optional })
    }

    /// `: A, B`, if it is there.
    pub(super) fn bases(&mut self) -> Parsed<&'a [Expr<'a>]> {
        let mut bases = List::new();
        while self.eat(if bases.is_empty() { words::COLON } else { words::COMMA }) {
            // C++'s access specifier changes nothing where every member is public.
            if self.text(self.peek().text) == "public" {
                self.position += 1;
            }
            bases.push(self.ty()?);
        }
        Ok(self.slice(&bases))
    }
}
