//! Variables, parameters and typedefs: a type, and names that add to it.

use verlan_base::{Code, Diagnostic};

use super::declaration::{Decls, Place, Start};
use super::{Attempt, Failed, List, Parsed, Parser};
use crate::ast::{Decl, DeclKind, Expr, ExprKind, Ident, NameKind, Variable};
use crate::{Name, codes, words};

/// What a name with no type is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ParameterPlace {
    /// The type of an unnamed parameter.
    Function,
    /// The name of a setter's new value.
    Setter,
}

impl<'a> Parser<'_, 'a> {
    /// A declaration that starts with a type.
    pub(super) fn typed_declaration(
        &mut self,
        place: Place,
        start: &mut Start<'a>,
        decls: &mut Decls<'a>,
    ) -> Parsed<()> {
        if self.at(words::OPERATOR) && self.ahead(1).is_word() {
            let keyword = self.bump();
            let result = self.ty()?;
            decls.push(self.function(Ident { name: keyword.text, span: keyword.span }, Some(result), start)?);
            return Ok(());
        }
        let ty = self.array_type()?;
        if matches!(ty.kind, ExprKind::Index { .. }) && !self.is_slang() {
            self.error(codes::WRONG_LANGUAGE, ty.span, "in HLSL the brackets of an array follow its name");
        }
        self.trailing_const(&mut start.modifiers);
        self.declarators(place, ty, start, decls)
    }

    /// A function, or variables through their `;`.
    pub(super) fn declarators(
        &mut self,
        place: Place,
        base: Expr<'a>,
        start: &mut Start<'a>,
        decls: &mut Decls<'a>,
    ) -> Parsed<()> {
        let shared_modifiers = start.modifiers.len();
        let first = decls.len();
        loop {
            let tree_depth = self.tree_depth;
            let ty = self.pointers(base)?;
            if self.at(words::OPEN_PAREN) && place != Place::Local && decls.len() == first {
                let error = Diagnostic::error(codes::UNEXPECTED_TOKEN, base.span, "this function has no result type");
                return Err(self.report(error.help("write `void` before the name if it returns nothing")));
            }
            let is_padding = place == Place::Member && self.at(words::COLON);
            let (qualifier, name) =
                if is_padding { (None, self.anonymous(self.peek().span)) } else { self.qualified_name()? };
            if !self.at_effect_annotation() {
                self.generics_suffix(&mut start.header)?;
            }
            if self.at(words::OPEN_PAREN) && decls.len() == first {
                decls.push(Decl { qualifier, ..self.function(name, Some(ty), start)? });
                return Ok(());
            }
            let ty = self.dimensions(ty)?;
            let is_inferred = matches!(ty.kind, ExprKind::Name(words::AUTO));
            self.variable(name, Some(ty).filter(|_| !is_inferred), false, start, decls)?;
            if let Some(decl) = decls.last_mut() {
                decl.qualifier = qualifier;
            }
            start.modifiers.truncate(shared_modifiers);
            self.tree_depth = tree_depth;
            if !self.eat(words::COMMA) {
                return self.expect_semicolon();
            }
        }
    }

    /// Reads what follows a variable's name and type. The variable is declared even if its value has an error.
    fn variable(
        &mut self,
        name: Ident,
        ty: Option<Expr<'a>>,
        immutable: bool,
        start: &mut Start<'a>,
        decls: &mut Decls<'a>,
    ) -> Parsed<()> {
        let pack_matrix = self.tokens[self.position - 1].pack_matrix;
        let bit_width = self.annotations(&mut start.modifiers)?;
        self.attributes(&mut start.modifiers)?;
        self.effect_state()?;
        self.declare(name.name, NameKind::Value);
        let parsed = self.initializer();
        let init = match parsed {
            Ok(init) => init,
            Err(Failed) => Some(self.alloc(Expr { kind: ExprKind::Error, span: name.span })),
        };
        let variable = Variable { ty: ty.map(|ty| self.alloc(ty)), init, bit_width, immutable, pack_matrix };
        decls.push(self.decl(DeclKind::Variable(variable), name, start));
        parsed.map(drop)
    }

    pub(super) fn initializer(&mut self) -> Parsed<Option<&'a Expr<'a>>> {
        if self.eat(words::ASSIGN) { self.assignment().map(|value| Some(self.alloc(value))) } else { Ok(None) }
    }

    /// `<string name = "value";>`, which unlike generics holds a `;`.
    fn at_effect_annotation(&self) -> bool {
        self.at(words::LESS)
            && self.after_group(0, words::LESS, words::GREATER).is_some_and(|after| {
                self.ahead(after - 2).text == words::SEMICOLON || after == 2 && self.ahead(2).text != words::OPEN_PAREN
            })
    }

    /// Passes over the annotations and sampler states of the effects framework.
    fn effect_state(&mut self) -> Parsed<()> {
        if self.at_effect_annotation() {
            self.skip_effect_syntax(words::LESS, words::GREATER)?;
        }
        if self.is_slang() {
            return Ok(());
        }
        if self.at(words::ASSIGN) && self.text(self.ahead(1).text) == "sampler_state" {
            self.position += 2;
        }
        if self.at(words::OPEN_BRACE) && !self.is_in_body() {
            self.skip_effect_syntax(words::OPEN_BRACE, words::CLOSE_BRACE)?;
        }
        Ok(())
    }

    /// `name`, or `A::B<T>::name`.
    pub(super) fn qualified_name(&mut self) -> Parsed<(Option<&'a Expr<'a>>, Ident)> {
        let mut qualifier: Option<&'a Expr<'a>> = None;
        let first = if self.eat(words::SCOPE) { ExprKind::GlobalName } else { ExprKind::Name };
        loop {
            let name = self.name_or_operator()?;
            let mut args = None;
            if self.at(words::LESS)
                && self
                    .after_group(0, words::LESS, words::GREATER)
                    .is_some_and(|after| self.ahead(after).text == words::SCOPE)
            {
                args = self.attempt(Attempt::Qualifier, |parser| {
                    let args = parser.generic_arguments()?;
                    if parser.at(words::SCOPE) { Ok(args) } else { Err(Failed) }
                });
            }
            if !self.at(words::SCOPE) {
                return Ok((qualifier, name));
            }
            self.deepen()?;
            let start = qualifier.map_or(name.span, |outer| outer.span);
            let kind = qualifier.map_or(first(name.name), |base| ExprKind::Member { base, name, is_scope: true });
            let base = self.alloc(self.expr(kind, start));
            qualifier = Some(args.map_or(base, |args| self.alloc(self.expr(ExprKind::Generic { base, args }, start))));
            self.position += 1;
        }
    }

    fn pointers(&mut self, mut ty: Expr<'a>) -> Parsed<Expr<'a>> {
        while self.eat(words::STAR) {
            self.deepen()?;
            ty = self.expr(ExprKind::PointerTo(self.alloc(ty)), ty.span);
        }
        if self.at(words::AMPERSAND) && !self.is_slang() {
            return Err(self.error(Code::UNSUPPORTED, self.peek().span, "HLSL has no references; use `inout`"));
        }
        Ok(ty)
    }

    /// `[[` opens an attribute.
    pub(super) fn at_dimension(&self) -> bool {
        self.at(words::OPEN_BRACKET) && self.ahead(1).text != words::OPEN_BRACKET
    }

    /// The `[2][3]` after a name.
    pub(super) fn dimensions(&mut self, element: Expr<'a>) -> Parsed<Expr<'a>> {
        let mut lengths = List::new();
        while self.at_dimension() {
            self.position += 1;
            self.deepen()?;
            let length =
                if self.at(words::CLOSE_BRACKET) { None } else { Some(self.bracketed(false, Self::expression)?) };
            lengths.push(length.map(|length| self.alloc(length)));
            self.expect(words::CLOSE_BRACKET)?;
        }
        let array_of = |element: Expr<'a>, length| {
            self.expr(ExprKind::ArrayOf { element: self.alloc(element), length }, element.span)
        };
        Ok(lengths.into_iter().rev().fold(element, array_of))
    }

    /// `let x = 1;` or `var x : int;`.
    pub(super) fn modern_variables(&mut self, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        let immutable = self.bump().text == words::LET;
        loop {
            let name = self.ident()?;
            let ty = if self.eat(words::COLON) { Some(self.ty()?) } else { None };
            self.variable(name, ty, immutable, start, decls)?;
            if !self.eat(words::COMMA) {
                return self.expect_semicolon();
            }
        }
    }

    pub(super) fn typedef(&mut self, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        self.position += 1;
        let span = self.peek().span;
        let mut modifiers = List::new();
        while self.keyword(&mut modifiers)? {}
        let base = if self.at_type_definition() {
            let definition = self.type_definition(&mut Start::at(span))?;
            decls.push(definition);
            // `typedef struct S {..} S;` names nothing new.
            if self.at(definition.name.name) && self.ahead(1).text == words::SEMICOLON {
                self.position += 2;
                return Ok(());
            }
            Self::use_of(definition.name)
        } else {
            // `typedef struct S Name;` declares `S` if nothing has yet.
            let name = Ident { name: self.ahead(1).text, span: self.ahead(1).span };
            if self.at(words::STRUCT) && !self.session.type_names.borrow().contains(&name.name) && !self.is_slang() {
                decls.push(self.decl(
                    DeclKind::Struct { bases: &[], members: None, alias: None },
                    name,
                    &Start::at(span),
                ));
            }
            self.array_type()?
        };
        self.trailing_const(&mut modifiers);
        let base = self.modified(base, &modifiers, span);
        loop {
            let ty = self.pointers(base)?;
            let name = self.ident()?;
            let ty = self.dimensions(ty)?;
            decls.push(self.decl(DeclKind::Alias { ty: self.alloc(ty) }, name, start));
            if !self.eat(words::COMMA) {
                // slangc does not ask for this `;`.
                return if self.is_slang() && !self.at(words::SEMICOLON) { Ok(()) } else { self.expect_semicolon() };
            }
        }
    }

    /// Reads `(..)`.
    pub(super) fn parameters(&mut self, place: ParameterPlace) -> Parsed<&'a [Decl<'a>]> {
        self.expect(words::OPEN_PAREN)?;
        if self.ahead(1).text == words::CLOSE_PAREN {
            self.eat(words::VOID);
        }
        self.list(words::CLOSE_PAREN, |parser| parser.nested(|parser| parser.parameter(place)))
    }

    pub(super) fn parameter(&mut self, place: ParameterPlace) -> Parsed<Decl<'a>> {
        let mut start = Start::at(self.peek().span);
        let pack_matrix = self.peek().pack_matrix;
        self.modifiers(&mut start.modifiers)?;
        let immutable = self.is_slang() && self.ahead(1).text == words::COLON;
        let (name, ty) = if immutable {
            let name = self.ident()?;
            self.position += 1;
            self.modifiers(&mut start.modifiers)?;
            (name, Some(self.ty()?))
        } else if place == ParameterPlace::Setter && self.ahead(1).text == words::CLOSE_PAREN {
            (self.ident()?, None)
        } else {
            let ty = self.ty()?;
            let ty = self.pointers(ty)?;
            let ty = self.maybe_expanded(ty);
            let name = if self.peek().is_word() { self.ident()? } else { Ident { name: Name::EMPTY, span: ty.span } };
            let ty = match ty.kind {
                ExprKind::Modified { modifiers, ty } => {
                    start.modifiers.extend_from_slice(modifiers);
                    *ty
                }
                _ => ty,
            };
            (name, Some(self.dimensions(ty)?))
        };
        let bit_width = self.annotations(&mut start.modifiers)?;
        let init = self.initializer()?;
        self.annotations(&mut start.modifiers)?;
        let variable = Variable { ty: ty.map(|ty| self.alloc(ty)), init, bit_width, immutable, pack_matrix };
        Ok(self.decl(DeclKind::Variable(variable), name, &start))
    }
}
