//! Declarations that start with a keyword, and the choice among all of them.

use verlan_base::{Attr, AttrForm, Code, Span};

use super::generics::Header;
use super::{List, Parsed, Parser};
use crate::ast::{Decl, DeclKind, Expr, ExprKind, Ident, Modifier, NameKind};
use crate::token::TokenKind;
use crate::{Name, Token, codes, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Global,
    Member,
    Local,
}

/// What a declaration has before the part that says which kind it is.
pub(super) struct Start<'a> {
    pub span: Span,
    pub modifiers: List<Modifier<'a>>,
    pub header: Header<'a>,
}

impl Start<'_> {
    pub fn at(span: Span) -> Self {
        Self { span, modifiers: List::new(), header: Header::default() }
    }
}

pub(super) type Decls<'a> = List<Decl<'a>>;

impl<'a> Parser<'_, 'a> {
    /// Reads up to a `}` or the end.
    pub(super) fn declarations(&mut self, place: Place, decls: &mut Decls<'a>) {
        while !self.peek().is_end() && !self.at(words::CLOSE_BRACE) {
            let position = self.position;
            if !self.eat(words::SEMICOLON) && self.declaration(place, &mut Start::at(self.peek().span), decls).is_err()
            {
                self.recover(position);
            }
        }
    }

    fn members(&mut self, place: Place) -> Parsed<&'a [Decl<'a>]> {
        let mut members = List::new();
        self.braced_declarations(place, &mut members)?;
        Ok(self.slice(&members))
    }

    fn braced_declarations(&mut self, place: Place, decls: &mut Decls<'a>) -> Parsed<()> {
        let open = self.peek();
        self.expect(words::OPEN_BRACE)?;
        self.declarations(place, decls);
        if !self.eat(words::CLOSE_BRACE) {
            self.unclosed(open, words::CLOSE_BRACE);
        }
        Ok(())
    }

    pub(super) fn declaration(&mut self, place: Place, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        let first = decls.len();
        let result =
            self.scoped(|parser| parser.bracketed(false, |parser| parser.any_declaration(place, start, decls)));
        for decl in &decls[first..] {
            self.declare_decl(decl);
        }
        result
    }

    pub(super) fn decl(&self, kind: DeclKind<'a>, name: Ident, start: &Start<'a>) -> Decl<'a> {
        let (modifiers, generics) = (self.slice(&start.modifiers), self.finish_generics(&start.header));
        Decl { kind, name, qualifier: None, modifiers, generics, span: self.since(start.span) }
    }

    /// The keyword of the declaration that starts here. Most of them can also be names.
    pub(super) fn declaration_keyword(&self) -> Option<Name> {
        let (word, next) = (self.peek().text, self.ahead(1));
        let is_path = next.is_word() || next.kind == TokenKind::String;
        let is_keyword = match word {
            words::STRUCT | words::TYPEDEF | words::INIT | words::SUBSCRIPT | words::OLD_EXTENSION => true,
            words::CLASS | words::ENUM | words::NAMESPACE | words::CBUFFER | words::TBUFFER => {
                next.is_word()
                    || matches!(next.text, words::OPEN_BRACE | words::COLON | words::OPEN_BRACKET)
                        && !self.is_local_value(word)
            }
            words::INTERFACE => next.is_word(),
            words::USING => next.is_word() || next.text == words::SCOPE,
            words::STATIC_ASSERT | words::C_STATIC_ASSERT => next.text == words::OPEN_PAREN,
            words::TEMPLATE | words::GENERIC => next.text == words::LESS || next.is_word(),
            _ if !self.is_slang() => false,
            words::LET
            | words::VAR
            | words::FUNC
            | words::PROPERTY
            | words::TYPEALIAS
            | words::ASSOCIATEDTYPE
            | words::TYPE_PARAM => next.is_word() && !matches!(next.text, words::IS | words::AS),
            words::EXTENSION => next.is_word() || next.text == words::LESS && !self.is_local_value(word),
            words::IMPORT | words::OLD_IMPORT | words::INCLUDE | words::IMPLEMENTING => is_path,
            words::MODULE => is_path || next.text == words::SEMICOLON,
            _ => false,
        };
        is_keyword.then_some(word)
    }

    fn any_declaration(&mut self, place: Place, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        self.modifiers(&mut start.modifiers)?;
        while self.generics_prefix(&mut start.header)? {
            self.modifiers(&mut start.modifiers)?;
        }
        let Some(keyword) = self.declaration_keyword() else { return self.unkeyed_declaration(place, start, decls) };
        let (kind, name) = match keyword {
            words::STRUCT | words::CLASS | words::ENUM if !self.at_type_definition() => {
                return self.typed_declaration(place, start, decls);
            }
            words::STRUCT | words::CLASS | words::ENUM => return self.type_and_variables(place, start, decls),
            words::TYPEDEF => return self.typedef(start, decls),
            words::LET | words::VAR => return self.modern_variables(start, decls),
            // An explicit instantiation changes nothing: each instance is made where it is used.
            words::TEMPLATE => {
                while !self.at(words::SEMICOLON) && !self.at(words::OPEN_BRACE) && !self.peek().is_end() {
                    self.position += 1;
                }
                return self.expect_semicolon();
            }
            words::GENERIC => {
                return Err(self.error(codes::UNEXPECTED_TOKEN, self.peek().span, "expected `<` after `__generic`"));
            }
            words::FUNC => self.modern_function(start)?,
            words::INIT => self.constructor(start)?,
            words::SUBSCRIPT => self.subscript(start)?,
            words::PROPERTY => self.property(start)?,
            words::INTERFACE => self.interface(start)?,
            words::EXTENSION | words::OLD_EXTENSION => self.extension(start)?,
            words::NAMESPACE => self.namespace(start)?,
            words::CBUFFER | words::TBUFFER => return self.buffer(start, decls),
            _ => {
                let simple = self.simple_declaration(start)?;
                self.expect_semicolon()?;
                simple
            }
        };
        decls.push(self.decl(kind, name, start));
        Ok(())
    }

    fn unkeyed_declaration(&mut self, place: Place, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        let (token, next) = (self.peek(), self.ahead(1));
        match self.text(token.text) {
            ";" if start.modifiers.iter().all(|modifier| modifier.attr.form() == AttrForm::Bracket) => {
                self.expect_semicolon()
            }
            "technique" | "technique10" | "technique11"
                if self.ahead(2).text == words::OPEN_BRACE || next.text == words::OPEN_BRACE =>
            {
                self.position += 1 + usize::from(next.is_word());
                self.skip_effect_syntax(words::OPEN_BRACE, words::CLOSE_BRACE)
            }
            "__file_decl" | "__transparent_block" if next.text == words::OPEN_BRACE => {
                self.position += 1;
                self.braced_declarations(place, decls)
            }
            "__ignored_block" if next.text == words::OPEN_BRACE => {
                self.position += 1;
                self.skip_group(words::OPEN_BRACE, words::CLOSE_BRACE)
            }
            word @ ("attribute_syntax"
            | "__func_extension"
            | "__generic_value_param"
            | "__associatedfunc"
            | "__constraint") => Err(self.error(Code::UNSUPPORTED, token.span, format!("`{word}` is not supported"))),
            _ if !token.is_word() && !matches!(token.text, words::SCOPE | words::OPEN_PAREN) => {
                self.expected("a declaration")
            }
            _ => self.typed_declaration(place, start, decls),
        }
    }

    /// Those that end with a `;`.
    fn simple_declaration(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        let keyword = self.bump();
        let unnamed = Ident { name: Name::EMPTY, span: keyword.span };
        Ok(match keyword.text {
            words::IMPORT | words::OLD_IMPORT => (DeclKind::Import, self.module_path()?),
            words::INCLUDE => (DeclKind::Include, self.module_path()?),
            words::IMPLEMENTING => (DeclKind::Implementing, self.module_path()?),
            words::MODULE => (DeclKind::Module, if self.at(words::SEMICOLON) { unnamed } else { self.module_path()? }),
            words::USING if !matches!(self.ahead(1).text, words::ASSIGN | words::OPEN_BRACKET) => {
                (DeclKind::Using { is_namespace: self.eat(words::NAMESPACE), path: self.boxed_type()? }, unnamed)
            }
            words::USING | words::TYPEALIAS => {
                let name = self.ident()?;
                self.attributes(&mut start.modifiers)?;
                self.generics_suffix(&mut start.header)?;
                self.where_clauses(&mut start.header)?;
                self.expect(words::ASSIGN)?;
                (DeclKind::Alias { ty: self.boxed_type()? }, name)
            }
            words::ASSOCIATEDTYPE | words::TYPE_PARAM => {
                let (name, bounds) = (self.ident()?, self.bases()?);
                self.where_clauses(&mut start.header)?;
                if keyword.text == words::ASSOCIATEDTYPE {
                    return Ok((DeclKind::AssociatedType { bounds }, name));
                }
                // A global type parameter is bound as an `extern struct` is.
                start.modifiers.push(Modifier {
                    attr: Attr::Extern,
                    name: keyword.text,
                    args: &[],
                    span: keyword.span,
                });
                (DeclKind::Struct { bases: bounds, members: None, alias: None }, name)
            }
            _ => {
                self.position += 1;
                let [condition, message @ ..] = self.list(words::CLOSE_PAREN, Self::argument)? else {
                    return Err(self.error(codes::UNEXPECTED_TOKEN, keyword.span, "expected a condition to assert"));
                };
                (DeclKind::StaticAssert { condition, message: message.first() }, unnamed)
            }
        })
    }

    fn module_path(&mut self) -> Parsed<Ident> {
        let start = self.peek();
        if start.kind == TokenKind::String {
            self.position += 1;
            return Ok(self.made_ident(self.text(start.text).trim_matches('"'), start.span));
        }
        let mut parts = Vec::new();
        while parts.is_empty() || self.eat(words::DOT) {
            // A file may be named by a reserved word.
            if !self.peek().is_word() {
                return self.expected("the name of a module");
            }
            let part = self.bump();
            parts.push(self.text(part.text));
        }
        Ok(self.made_ident(&parts.join("/"), self.since(start.span)))
    }

    /// Not so in `struct S s;`.
    pub(super) fn at_type_definition(&self) -> bool {
        let (first, second) = (self.ahead(1), self.ahead(2));
        matches!(self.peek().text, words::STRUCT | words::CLASS | words::ENUM)
            && (!Self::is_name(first)
                || first.text == words::CLASS
                || !second.is_word()
                || second.text == words::WHERE
                || self.ahead(3).text == words::OPEN_BRACE)
    }

    /// A `struct`, `class` or `enum`, and any variables declared with it.
    fn type_and_variables(&mut self, place: Place, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        let decl = self.type_definition(start)?;
        let (next, after) = (self.peek(), self.ahead(1).text);
        let ends_declarator = matches!(after, words::SEMICOLON | words::COMMA | words::ASSIGN | words::COLON);
        let on_same_line = !next.has(Token::STARTS_LINE) && (after == words::OPEN_BRACKET || !self.is_slang());
        if !Self::is_name(next)
            || !ends_declarator && !on_same_line && (self.is_slang() || after != words::OPEN_BRACKET)
        {
            decls.push(decl);
            let has_body = self.tokens[self.position - 1].text == words::CLOSE_BRACE;
            return if self.is_slang() && has_body && !self.at(words::SEMICOLON) {
                Ok(())
            } else {
                self.expect_semicolon()
            };
        }
        let is_visibility =
            |modifier: &&Modifier| matches!(modifier.attr, Attr::Public | Attr::Internal | Attr::Private);
        let visibility: List<_> = decl.modifiers.iter().filter(is_visibility).copied().collect();
        decls.push(Decl { modifiers: self.slice(&visibility), ..decl });
        let mut variables = Start { modifiers: start.modifiers.clone(), ..Start::at(start.span) };
        self.declarators(place, Self::use_of(decl.name), &mut variables, decls)
    }

    pub(super) fn use_of(name: Ident) -> Expr<'a> {
        Expr { kind: ExprKind::Name(name.name), span: name.span }
    }

    pub(super) fn type_definition(&mut self, start: &mut Start<'a>) -> Parsed<Decl<'a>> {
        let keyword = self.bump();
        let scoped = keyword.text == words::ENUM && (self.eat(words::CLASS) || self.eat(words::STRUCT));
        if self.at(words::OPEN_BRACKET) && self.is_slang() && self.slang_version >= 2026 {
            self.error(
                codes::WRONG_LANGUAGE,
                self.peek().span,
                format!("from Slang 2026 on, attributes go before `{}`", self.text(keyword.text)),
            );
        }
        self.attributes(&mut start.modifiers)?;
        if scoped && !self.peek().is_word() {
            self.error(codes::UNEXPECTED_TOKEN, self.previous_span(), "a scoped enum needs a name");
        }
        let (qualifier, name) = if self.peek().is_word() || self.at(words::SCOPE) {
            self.qualified_name()?
        } else {
            (None, self.anonymous(keyword.span))
        };
        self.declare(name.name, NameKind::Type);
        self.generics_suffix(&mut start.header)?;
        if self.text(self.peek().text) == "final" {
            self.position += 1;
        }
        let bases = self.bases()?;
        self.where_clauses(&mut start.header)?;
        let kind = if keyword.text == words::ENUM {
            let has_cases = !self.at(words::SEMICOLON);
            DeclKind::Enum { scoped, bases, cases: if has_cases { self.enum_cases()? } else { &[] } }
        } else if self.is_slang() && self.eat(words::ASSIGN) {
            DeclKind::Struct { bases, members: None, alias: Some(self.boxed_type()?) }
        } else if self.at(words::SEMICOLON) {
            DeclKind::Struct { bases, members: None, alias: None }
        } else {
            DeclKind::Struct { bases, members: Some(self.scoped(|parser| parser.members(Place::Member))?), alias: None }
        };
        Ok(Decl { qualifier, ..self.decl(kind, name, start) })
    }

    fn enum_cases(&mut self) -> Parsed<&'a [Decl<'a>]> {
        self.expect(words::OPEN_BRACE)?;
        self.list(words::CLOSE_BRACE, |parser| {
            let mut start = Start::at(parser.peek().span);
            parser.attributes(&mut start.modifiers)?;
            let name = parser.ident()?;
            let value = parser.initializer()?;
            Ok(parser.decl(DeclKind::EnumCase { value }, name, &start))
        })
    }

    fn interface(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        self.position += 1;
        let name = self.ident()?;
        self.generics_suffix(&mut start.header)?;
        let bases = self.bases()?;
        self.where_clauses(&mut start.header)?;
        Ok((DeclKind::Interface { bases, members: self.members(Place::Member)? }, name))
    }

    fn extension(&mut self, start: &mut Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        self.position += 1;
        self.generics_suffix(&mut start.header)?;
        let (target, bases) = (self.boxed_type()?, self.bases()?);
        self.where_clauses(&mut start.header)?;
        let kind = DeclKind::Extension { target, bases, members: self.members(Place::Member)? };
        Ok((kind, Ident { name: Name::EMPTY, span: target.span }))
    }

    /// The next token is `namespace`, or the `.` or `::` before an inner name.
    fn namespace(&mut self, start: &Start<'a>) -> Parsed<(DeclKind<'a>, Ident)> {
        let keyword = self.bump();
        let name =
            if self.at(words::OPEN_BRACE) { Ident { name: Name::EMPTY, span: keyword.span } } else { self.ident()? };
        let members = if self.at(words::DOT) || self.at(words::SCOPE) {
            let (kind, inner) = self.nested(|parser| parser.namespace(start))?;
            self.slice(&[self.decl(kind, inner, start)])
        } else {
            self.members(Place::Global)?
        };
        Ok((DeclKind::Namespace { members }, name))
    }

    /// A buffer inside another is one more beside it.
    fn buffer(&mut self, start: &mut Start<'a>, decls: &mut Decls<'a>) -> Parsed<()> {
        let keyword = self.bump();
        let name = if self.peek().is_word() { self.ident()? } else { self.anonymous(keyword.span) };
        self.annotations(&mut start.modifiers)?;
        if self.at(words::LESS) {
            self.skip_effect_syntax(words::LESS, words::GREATER)?;
        }
        let (inner, members): (Vec<_>, Vec<_>) =
            self.members(Place::Global)?.iter().partition(|member| matches!(member.kind, DeclKind::Buffer { .. }));
        let kind =
            DeclKind::Buffer { is_texture_buffer: keyword.text == words::TBUFFER, members: self.slice(&members) };
        decls.push(self.decl(kind, name, start));
        decls.extend(inner);
        Ok(())
    }

    pub(super) fn skip_effect_syntax(&mut self, open: Name, close: Name) -> Parsed<()> {
        let start = self.peek().span;
        self.skip_group(open, close)?;
        self.session.diagnostics.warning(
            codes::EFFECT_SYNTAX,
            start,
            "this syntax of the effects framework is ignored",
        );
        Ok(())
    }
}
