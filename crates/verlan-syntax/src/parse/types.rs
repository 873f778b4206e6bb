//! Types, and generic arguments.

use verlan_base::{Attr, BinaryOp, Span};

use super::{Attempt, Failed, List, Parsed, Parser};
use crate::ast::{Expr, ExprKind, Modifier, NameKind};
use crate::{Name, Token, words};

impl<'a> Parser<'_, 'a> {
    /// A type on its own, with any keywords before it.
    pub(super) fn ty(&mut self) -> Parsed<Expr<'a>> {
        let start = self.peek().span;
        let mut modifiers = List::new();
        while self.keyword(&mut modifiers)? {}
        let mut ty = self.plain_type()?;
        self.trailing_const(&mut modifiers);
        while self.is_slang() && self.eat(words::AMPERSAND) {
            self.deepen()?;
            let other = self.plain_type()?;
            ty = self.expr(ExprKind::Binary(BinaryOp::BitAnd, self.alloc(ty), self.alloc(other)), start);
        }
        Ok(self.modified(ty, &modifiers, start))
    }

    pub(super) fn boxed_type(&mut self) -> Parsed<&'a Expr<'a>> {
        self.ty().map(|ty| self.alloc(ty))
    }

    pub(super) fn modified(&self, ty: Expr<'a>, modifiers: &[Modifier<'a>], start: Span) -> Expr<'a> {
        if modifiers.is_empty() {
            return ty;
        }
        self.expr(ExprKind::Modified { modifiers: self.slice(modifiers), ty: self.alloc(ty) }, start)
    }

    /// The `const` of `float const x`.
    pub(super) fn trailing_const(&mut self, modifiers: &mut List<Modifier<'a>>) {
        if self.eat(words::CONST) {
            modifiers.push(Modifier { attr: Attr::Const, name: words::CONST, args: &[], span: self.previous_span() });
        }
    }

    /// A named type with any `[n]` and `*` after it.
    pub(super) fn plain_type(&mut self) -> Parsed<Expr<'a>> {
        let tree_depth = self.tree_depth;
        let mut ty = self.array_type()?;
        while self.eat(words::STAR) {
            self.deepen()?;
            ty = self.expr(ExprKind::PointerTo(self.alloc(ty)), ty.span);
            ty = self.array_suffixes(ty)?;
        }
        self.tree_depth = tree_depth;
        Ok(ty)
    }

    /// Leaves a `*` for the declarator.
    pub(super) fn array_type(&mut self) -> Parsed<Expr<'a>> {
        let ty = self.named_type()?;
        self.array_suffixes(ty)
    }

    fn array_suffixes(&mut self, mut ty: Expr<'a>) -> Parsed<Expr<'a>> {
        while self.at(words::OPEN_BRACKET) && self.ahead(1).text != words::OPEN_BRACKET {
            self.deepen()?;
            let kind = self.index(ty)?;
            ty = self.expr(kind, ty.span);
        }
        Ok(ty)
    }

    /// Whether the next word starts a type and is no name.
    pub(super) fn at_type_word(&self) -> bool {
        match self.peek().text {
            words::UNSIGNED | words::SIGNED => !self.is_local_value(self.peek().text),
            words::TYPENAME | words::STRUCT | words::CLASS | words::ENUM => {
                self.ahead(1).is_word() || self.ahead(1).text == words::SCOPE
            }
            words::FUNCTYPE => self.is_slang() && self.ahead(1).text == words::OPEN_PAREN,
            _ => false,
        }
    }

    pub(super) fn named_type(&mut self) -> Parsed<Expr<'a>> {
        let start = self.peek().span;
        let kind = match self.peek().text {
            words::UNSIGNED | words::SIGNED if self.at_type_word() => ExprKind::Name(self.integer_type()),
            words::FUNCTYPE if self.at_type_word() => {
                self.position += 2;
                let params = self.list(words::CLOSE_PAREN, Self::ty)?;
                self.expect(words::ARROW)?;
                ExprKind::FunctionType { params, result: self.nested(Self::boxed_type)? }
            }
            _ if self.at_type_word() => {
                self.position += 1;
                return self.nested(Self::named_type);
            }
            word @ (words::EACH | words::EXPAND) if self.at_prefix_word() => {
                self.position += 1;
                let inner = self.nested(if word == words::EACH { Self::named_type } else { Self::ty })?;
                if word == words::EACH {
                    ExprKind::Each(self.alloc(inner))
                } else {
                    ExprKind::Expand(self.alloc(inner))
                }
            }
            words::OPEN_PAREN if self.is_slang() => {
                self.position += 1;
                match self.list(words::CLOSE_PAREN, Self::ty)? {
                    [only] => only.kind,
                    items => ExprKind::Parenthesized(items),
                }
            }
            words::SCOPE => {
                self.position += 1;
                ExprKind::GlobalName(self.ident()?.name)
            }
            name if self.ahead(1).text == words::OPEN_PAREN && self.is_type_operator(name) => {
                let callee = self.primary()?;
                self.position += 1;
                ExprKind::Call { callee: self.alloc(callee), args: self.list(words::CLOSE_PAREN, Self::type_or_value)? }
            }
            name if Self::is_name(self.peek()) => {
                self.position += 1;
                ExprKind::Name(name)
            }
            _ => return self.expected("a type"),
        };
        self.type_path(self.expr(kind, start))
    }

    /// What is written like a call and gives a type.
    pub(super) fn is_type_operator(&self, name: Name) -> bool {
        matches!(
            name,
            words::DECLTYPE
                | words::GNU_DECLTYPE
                | words::FIRST
                | words::LAST
                | words::TRIM_FIRST
                | words::TRIM_LAST
                | words::PACK_BRANCH
        )
    }

    /// Any members and generic arguments after the start of a type.
    fn type_path(&mut self, mut ty: Expr<'a>) -> Parsed<Expr<'a>> {
        loop {
            let kind = match self.peek().text {
                words::LESS => ExprKind::Generic { base: self.alloc(ty), args: self.generic_arguments()? },
                words::DOT | words::SCOPE if self.ahead(1).text != words::OPERATOR => self.member(ty)?,
                _ => return Ok(ty),
            };
            self.deepen()?;
            ty = self.expr(kind, ty.span);
        }
    }

    /// `unsigned`, `unsigned int3`, `signed int` and the like.
    fn integer_type(&mut self) -> Name {
        let prefix = if self.bump().text == words::UNSIGNED { "u" } else { "" };
        let next = self.peek().text;
        let text = self.text(next);
        if text.starts_with("dword") && self.kind_of(next) == NameKind::Type {
            return self.bump().text;
        }
        let unsigned = match text.split_once("int") {
            Some((before @ ("" | "u" | "min16" | "min16u"), after)) if self.kind_of(next) == NameKind::Type => {
                self.position += 1;
                format!("{}{prefix}int{after}", before.trim_end_matches('u'))
            }
            _ => format!("{prefix}int"),
        };
        self.session.names.intern(&unsigned)
    }

    /// Reads `<..>`.
    pub(super) fn generic_arguments(&mut self) -> Parsed<&'a [Expr<'a>]> {
        self.position += 1;
        self.list(words::GREATER, Self::type_or_value)
    }

    pub(super) fn type_or_value(&mut self) -> Parsed<Expr<'a>> {
        let (first, second) = (self.peek(), self.ahead(1));
        let ends = |token: Token| {
            matches!(
                token.text,
                words::COMMA | words::GREATER | words::CLOSE_PAREN | words::ELLIPSIS | words::SEMICOLON
            )
        };
        // A lone name reads the same either way.
        let may_be_type = (first.is_word() || first.text == words::SCOPE) && (!ends(second) || self.at_type_word());
        if may_be_type && !self.is_local_value(first.text) {
            let as_type =
                |parser: &mut Self| parser.ty().and_then(|ty| if ends(parser.peek()) { Ok(ty) } else { Err(Failed) });
            if let Some(ty) = self.attempt(Attempt::Type, as_type) {
                return Ok(self.maybe_expanded(ty));
            }
        }
        self.argument()
    }

    /// Reads the `<..>` after `base` in an expression, unless the `<` is a comparison.
    pub(super) fn generic_arguments_of(&mut self, base: &Expr<'a>) -> Parsed<Option<&'a [Expr<'a>]>> {
        let after_template = self.position >= 2 && self.tokens[self.position - 2].text == words::TEMPLATE;
        let (kind, name) = match base.kind {
            _ if after_template => return self.generic_arguments().map(Some),
            ExprKind::Name(name) | ExprKind::GlobalName(name) => (self.kind_of(name), name),
            ExprKind::Member { name, .. } => (NameKind::Unknown, name.name),
            _ => return Ok(None),
        };
        let is_field = matches!(base.kind, ExprKind::Member { is_scope: false, .. });
        let is_swizzle = self.text(name).bytes().all(|byte| b"xyzwrgba".contains(&byte));
        Ok(match kind {
            // Nothing is less than a type, so this is a variable template.
            NameKind::Value
                if matches!(self.ahead(2).text, words::GREATER | words::COMMA)
                    && self.kind_of(self.ahead(1).text) == NameKind::Type =>
            {
                self.attempt(Attempt::GenericArguments, Self::generic_arguments)
            }
            NameKind::Value => None,
            NameKind::Type => Some(self.generic_arguments()?),
            NameKind::Function => self.attempt(Attempt::GenericArguments, Self::generic_arguments),
            NameKind::Unknown if !is_field && self.session.template_names.borrow().contains(&name) => {
                self.attempt(Attempt::GenericArguments, Self::generic_arguments)
            }
            NameKind::Unknown => self.attempt(Attempt::GenericArguments, |parser| {
                let args = parser.generic_arguments()?;
                // `a.x < 0 || a.x > (b)` and `f(a.x < b, c > (d))` compare.
                let compares = args.iter().any(is_condition) || is_swizzle && args.len() > 1;
                let is_sum = matches!(parser.peek().text, words::PLUS | words::MINUS) && args.len() == 1 && !compares;
                if is_sum || parser.ends_generic_arguments(compares) { Ok(args) } else { Err(Failed) }
            }),
        })
    }

    fn ends_generic_arguments(&self, may_compare: bool) -> bool {
        let is_joined = self.tokens[self.position - 1].has(Token::JOINED);
        match self.peek().text {
            words::GREATER => self.in_angles,
            words::OPEN_PAREN => !may_compare,
            words::ASSIGN => !is_joined,
            words::MINUS | words::PLUS | words::BANG | words::TILDE | words::INCREMENT | words::DECREMENT => false,
            text => self.peek().is_end() || (words::CLOSE_PAREN..=words::SHIFT_RIGHT_ASSIGN).contains(&text),
        }
    }

    /// Whether something that was read as a type is one.
    pub(super) fn type_kind(&mut self, ty: &Expr<'a>) -> NameKind {
        match ty.kind {
            ExprKind::Name(name) | ExprKind::GlobalName(name) => self.kind_of(name),
            ExprKind::Generic { base, .. } | ExprKind::Index { base, .. } => self.type_kind(base),
            ExprKind::Member { base, name, .. } => match self.type_kind(base) {
                NameKind::Value | NameKind::Function => NameKind::Value,
                _ if self.session.type_names.borrow().contains(&name.name) => NameKind::Type,
                _ => NameKind::Unknown,
            },
            ExprKind::Each(inner) | ExprKind::Expand(inner) => self.type_kind(inner),
            ExprKind::Call { .. } | ExprKind::Parenthesized(_) | ExprKind::Binary(..) if self.is_slang() => {
                NameKind::Unknown
            }
            _ => NameKind::Type,
        }
    }
}

fn is_condition(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Binary(op, ..) => op.is_comparison(),
        ExprKind::Logical { .. } | ExprKind::Conditional { .. } | ExprKind::Assign { .. } => true,
        _ => false,
    }
}
