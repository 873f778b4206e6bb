//! Functions, constructors, subscripts and properties.

use super::declaration::Start;
use super::declarator::ParameterPlace;
use super::{List, Parsed, Parser};
use crate::ast::{Decl, DeclKind, Expr, ExprKind, Function, Ident, LateBody};
use crate::{codes, words};

impl<'a> Parser<'_, 'a> {
    /// Reads from the parameters on.
    pub(super) fn function(
        &mut self,
        name: Ident,
        result: Option<Expr<'a>>,
        start: &mut Start<'a>,
    ) -> Parsed<Decl<'a>> {
        let params = self.parameters(ParameterPlace::Function)?;
        let function = self.after_parameters(params, result.map(|result| self.alloc(result)), start)?;
        Ok(self.decl(DeclKind::Function(function), name, start))
    }

    pub(super) fn modern_function(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        self.position += 1;
        let name = self.name_or_operator()?;
        Ok((DeclKind::Function(self.after_name(start)?), name))
    }

    pub(super) fn constructor(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        let name = self.ident()?;
        Ok((DeclKind::Constructor(self.after_name(start)?), name))
    }

    fn after_name(&mut self, start: &mut Start<'a>) -> Parsed<&'a Function<'a>> {
        self.generics_suffix(&mut start.header)?;
        let params = self.parameters(ParameterPlace::Function)?;
        self.after_parameters(params, None, start)
    }

    fn after_parameters(
        &mut self,
        params: &'a [Decl<'a>],
        mut result: Option<&'a Expr<'a>>,
        start: &mut Start<'a>,
    ) -> Parsed<&'a Function<'a>> {
        let (mut throws, mut is_const) = (None, false);
        loop {
            let takes_arrow = result.is_none_or(|ty| matches!(ty.kind, ExprKind::Name(words::AUTO)));
            if takes_arrow && self.eat(words::ARROW) {
                self.modifiers(&mut start.modifiers)?;
                result = Some(self.boxed_type()?);
            } else if throws.is_none() && self.is_slang() && self.eat(words::THROWS) {
                throws = Some(self.boxed_type()?);
            } else if !is_const && self.eat(words::CONST) {
                is_const = true;
            } else if let Some(&element) = result.filter(|_| self.at_dimension() && !self.is_slang()) {
                let array = self.dimensions(element)?;
                result = Some(self.alloc(array));
            } else if self.at(words::COLON) {
                if let Some(width) = self.annotations(&mut start.modifiers)? {
                    return Err(self.error(codes::BAD_ANNOTATION, width.span, "expected a semantic"));
                }
            } else if self.is_slang() && self.at(words::WHERE) {
                self.where_clauses(&mut start.header)?;
            } else {
                let body = self.late_body()?;
                return Ok(self.alloc(Function { params, result, throws, is_const, body }));
            }
        }
    }

    fn late_body(&mut self) -> Parsed<Option<LateBody<'a>>> {
        if self.eat(words::SEMICOLON) {
            if !self.at(words::OPEN_BRACE) || self.is_in_body() {
                return Ok(None);
            }
            self.error(codes::UNEXPECTED_TOKEN, self.previous_span(), "this `;` comes between a function and its body");
        }
        if !self.at(words::OPEN_BRACE) {
            return self.expected("`{` or `;`");
        }
        let (first, start) = (self.position, self.peek().span);
        self.skip_group(words::OPEN_BRACE, words::CLOSE_BRACE)?;
        let tokens = self.slice(&self.tokens[first..self.position]);
        Ok(Some(LateBody { tokens, language: self.language, span: self.since(start) }))
    }

    pub(super) fn subscript(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        let name = self.ident()?;
        self.generics_suffix(&mut start.header)?;
        let params = self.parameters(ParameterPlace::Function)?;
        self.expect(words::ARROW)?;
        let ty = self.boxed_type()?;
        self.where_clauses(&mut start.header)?;
        Ok((DeclKind::Subscript { params, ty, accessors: self.accessors()? }, name))
    }

    /// `property name : T` or `property T name`.
    pub(super) fn property(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        self.position += 1;
        let (name, ty) = if self.ahead(1).text == words::COLON {
            let name = self.ident()?;
            self.position += 1;
            (name, self.ty()?)
        } else {
            let ty = self.ty()?;
            (self.ident()?, self.dimensions(ty)?)
        };
        self.annotations(&mut start.modifiers)?;
        Ok((DeclKind::Property { ty: self.alloc(ty), accessors: self.accessors()? }, name))
    }

    fn accessors(&mut self) -> Parsed<&'a [Decl<'a>]> {
        if self.eat(words::SEMICOLON) {
            return Ok(&[]);
        }
        self.expect(words::OPEN_BRACE)?;
        let mut accessors = List::new();
        while !self.eat(words::CLOSE_BRACE) {
            let mut start = Start::at(self.peek().span);
            self.modifiers(&mut start.modifiers)?;
            if !matches!(self.text(self.peek().text), "get" | "set" | "ref") {
                return self.expected("`get`, `set` or `ref`");
            }
            let name = self.ident()?;
            let params = if self.at(words::OPEN_PAREN) { self.parameters(ParameterPlace::Setter)? } else { &[] };
            let accessor = self.after_parameters(params, None, &mut start)?;
            accessors.push(self.decl(DeclKind::Accessor(accessor), name, &start));
            self.eat(words::SEMICOLON);
        }
        Ok(self.slice(&accessors))
    }
}
