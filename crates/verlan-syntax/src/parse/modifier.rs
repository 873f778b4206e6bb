//! Keywords, `[attributes]`, and the annotations after a `:`.

use verlan_base::{Attr, Code, Span, UnaryOp};

use super::{List, Parsed, Parser};
use crate::ast::{Expr, ExprKind, Ident, Modifier, NameKind};
use crate::token::TokenKind;
use crate::{Name, codes, words};

type Modifiers<'a> = List<Modifier<'a>>;

impl<'a> Parser<'_, 'a> {
    /// Takes them in any order, and leaves it to the checker to object.
    pub(super) fn modifiers(&mut self, modifiers: &mut Modifiers<'a>) -> Parsed<()> {
        loop {
            self.attributes(modifiers)?;
            if self.at_layout() {
                self.layout(modifiers)?;
            } else if !self.keyword(modifiers)? {
                return Ok(());
            }
        }
    }

    /// The keyword that comes next, unless the word is a name here.
    pub(super) fn peek_keyword(&mut self) -> Option<Attr> {
        use Attr::*;
        let (token, next) = (self.peek(), self.ahead(1));
        if !token.is_word()
            || !(next.is_word() || matches!(next.text, words::OPEN_PAREN | words::OPEN_BRACKET | words::SCOPE))
        {
            return None;
        }
        let attr = Attr::from_keyword(self.text(token.text))?;
        let is_keyword = match attr {
            _ if takes_arguments(attr) => true,
            Static | Const | Constexpr | Uniform | GroupShared | Extern | Export | Exported | Inline | Volatile
            | In | Out | InOut | Ref | ConstRef | RowMajor | ColumnMajor | NoInterpolation | Public | Private
                if !self.is_local_value(token.text) =>
            {
                next.is_word() || next.text == words::SCOPE || next.text == words::OPEN_BRACKET && !self.is_in_body()
            }
            // The other words are good names too: `point p;` may declare a `point`, and `sample[0]` is no attribute.
            _ if next.is_word() => {
                let after = self.ahead(2).text;
                let ends_declarator = matches!(
                    after,
                    words::SEMICOLON
                        | words::ASSIGN
                        | words::COMMA
                        | words::CLOSE_PAREN
                        | words::COLON
                        | words::OPEN_PAREN
                        | words::OPEN_BRACKET
                );
                !(matches!(next.text, words::IS | words::AS)
                    || ends_declarator && self.kind_of(token.text) == NameKind::Type)
            }
            _ => {
                next.text == words::OPEN_BRACKET && self.kind_of(token.text) == NameKind::Unknown && !self.is_in_body()
            }
        };
        is_keyword.then_some(attr)
    }

    pub(super) fn keyword(&mut self, modifiers: &mut Modifiers<'a>) -> Parsed<bool> {
        let Some(attr) = self.peek_keyword() else { return Ok(false) };
        let token = self.bump();
        let args = if takes_arguments(attr) { self.attribute_arguments()? } else { &[] };
        modifiers.push(Modifier { attr, name: token.text, args, span: self.since(token.span) });
        Ok(true)
    }

    fn attribute_arguments(&mut self) -> Parsed<&'a [Expr<'a>]> {
        if self.eat(words::OPEN_PAREN) { self.list(words::CLOSE_PAREN, Self::argument) } else { Ok(&[]) }
    }

    /// Any number of `[a, b(c)]` and `[[a::b]]`.
    pub(super) fn attributes(&mut self, modifiers: &mut Modifiers<'a>) -> Parsed<()> {
        while self.eat(words::OPEN_BRACKET) {
            let is_double = self.eat(words::OPEN_BRACKET);
            while !self.eat(words::CLOSE_BRACKET) {
                modifiers.push(self.attribute()?);
                if !self.eat(words::COMMA) && !self.peek().is_word() {
                    self.expect(words::CLOSE_BRACKET)?;
                    break;
                }
            }
            if is_double {
                self.expect(words::CLOSE_BRACKET)?;
            }
        }
        Ok(())
    }

    fn attribute(&mut self) -> Parsed<Modifier<'a>> {
        self.eat(words::SCOPE);
        let first = self.peek();
        if !first.is_word() {
            return self.expected("the name of an attribute");
        }
        let mut name = self.bump().text;
        while self.eat(words::SCOPE) || self.eat(words::DOT) {
            self.deepen()?;
            let part = self.ident()?.name;
            name = self.session.names.intern(&format!("{}::{}", self.text(name), self.text(part)));
        }
        let args = self.attribute_arguments()?;
        Ok(Modifier { attr: Attr::from_bracket(self.text(name)), name, args, span: self.since(first.span) })
    }

    pub(super) fn at_layout(&self) -> bool {
        self.at(words::LAYOUT)
            && self.is_slang()
            && self.ahead(1).text == words::OPEN_PAREN
            && self
                .after_group(1, words::OPEN_PAREN, words::CLOSE_PAREN)
                .is_some_and(|after| self.ahead(after).is_word())
    }

    /// GLSL's `layout(set = 0, binding = 1)`, as the attributes that mean the same.
    fn layout(&mut self, modifiers: &mut Modifiers<'a>) -> Parsed<()> {
        let start = self.bump().span;
        self.position += 1;
        let items = self.list(words::CLOSE_PAREN, |parser| {
            Ok((parser.ident()?, if parser.eat(words::ASSIGN) { Some(parser.assignment()?) } else { None }))
        })?;
        let value_of = |wanted| items.iter().find(|(name, _)| self.text(name.name) == wanted).and_then(|item| item.1);
        let (binding, set) = (value_of("binding"), value_of("set"));
        if binding.or(set).is_some() {
            let args = self.slice(&[binding, set].map(|value| value.unwrap_or(int(0, start))));
            modifiers.push(Modifier { attr: Attr::VkBinding, name: words::LAYOUT, args, span: self.since(start) });
        }
        for &(Ident { name, span }, value) in items {
            let (attr, value) = match self.text(name) {
                "binding" | "set" => continue,
                "location" => (Attr::VkLocation, value),
                "index" => (Attr::VkIndex, value),
                "offset" => (Attr::VkOffset, value),
                "constant_id" => (Attr::VkConstantId, value),
                "input_attachment_index" => (Attr::VkInputAttachmentIndex, value),
                "push_constant" => (Attr::VkPushConstant, None),
                "shaderRecordEXT" | "shaderRecordNV" => (Attr::VkShaderRecord, None),
                "row_major" => (Attr::RowMajor, None),
                "column_major" => (Attr::ColumnMajor, None),
                format if format.starts_with('r') && format.contains(|c: char| c.is_ascii_digit()) => {
                    (Attr::Format, Some(Expr { kind: ExprKind::String(format), span }))
                }
                other => {
                    return Err(self.error(Code::UNSUPPORTED, span, format!("`layout({other})` is not supported")));
                }
            };
            modifiers.push(Modifier { attr, name, args: self.slice(value.as_slice()), span });
        }
        Ok(())
    }

    /// Reads the semantics and registers after a declarator, and gives the width of a bit-field.
    pub(super) fn annotations(&mut self, modifiers: &mut Modifiers<'a>) -> Parsed<Option<&'a Expr<'a>>> {
        let mut bit_width = None;
        while self.eat(words::COLON) {
            let (token, next) = (self.peek(), self.ahead(1));
            let is_call = next.text == words::OPEN_PAREN;
            let is_payload_access = is_call && matches!(self.text(token.text), "read" | "write");
            let (attr, args) = match token.text {
                words::REGISTER if is_call => (Attr::Register, self.register()?),
                words::PACKOFFSET if is_call => (Attr::PackOffset, self.pack_offset()?),
                _ if is_payload_access => {
                    self.position += 1;
                    (Attr::PayloadAccess, self.attribute_arguments()?)
                }
                name if token.is_word() && !is_call && !self.continues_width(next.text) => {
                    self.position += 1;
                    let text = Expr { kind: ExprKind::String(self.text(name)), span: token.span };
                    (Attr::Semantic, self.slice(&[text]))
                }
                name if token.is_word()
                    && is_call
                    && !matches!(self.kind_of(name), NameKind::Type | NameKind::Function)
                    && name != words::SIZEOF =>
                {
                    let message = format!(
                        "`{}(..)` is not an annotation; those are `register` and `packoffset`",
                        self.text(name)
                    );
                    return Err(self.error(codes::BAD_ANNOTATION, token.span, message));
                }
                _ => {
                    bit_width = Some(self.bit_width()?);
                    continue;
                }
            };
            modifiers.push(Modifier { attr, name: token.text, args, span: self.since(token.span) });
        }
        Ok(bit_width)
    }

    fn continues_width(&self, next: Name) -> bool {
        matches!(
            next,
            words::SCOPE | words::DOT | words::PLUS | words::MINUS | words::STAR | words::SLASH | words::SHIFT_LEFT
        )
    }

    /// `register(t3)`, `register(t3, space1)`, `register(space1)` or `register(ps_5_0, t3[1])`.
    fn register(&mut self) -> Parsed<&'a [Expr<'a>]> {
        let span = self.bump().span;
        self.position += 1;
        let parts = self.list(words::CLOSE_PAREN, |parser| {
            let name = parser.ident()?;
            let mut offset = 0;
            if parser.eat(words::OPEN_BRACKET) {
                if let ExprKind::Int { value, .. } = parser.number()? {
                    offset = value;
                }
                parser.expect(words::CLOSE_BRACKET)?;
            }
            Ok((name, offset))
        })?;
        let minus_one = Expr { kind: ExprKind::Unary(UnaryOp::Negate, self.alloc(int(1, span))), span };
        let mut args = [Expr { kind: ExprKind::String(""), span }, minus_one, minus_one];
        for (index, &(Ident { name, span }, offset)) in parts.iter().enumerate() {
            let text = self.text(name).to_ascii_lowercase();
            let (class, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
            let is_profile = index == 0 && parts.len() > 1 && class.len() == 2;
            match (class, digits.parse::<u32>().map(u64::from)) {
                _ if is_profile => {}
                ("space", Ok(space)) if index + 1 == parts.len() => args[2] = int(space, span),
                ("b" | "c" | "i" | "s" | "t" | "u", number) if number.is_ok() || digits.is_empty() => {
                    args[0] = Expr { kind: ExprKind::String(self.session.arena().alloc_str(class)), span };
                    args[1] = number.map_or(minus_one, |number| int(number.saturating_add(offset), span));
                }
                _ => {
                    let message =
                        format!("`{}` is not a register such as `t0`, or a space such as `space1`", self.text(name));
                    self.error(codes::BAD_ANNOTATION, span, message);
                }
            }
        }
        if parts.is_empty() {
            self.error(codes::BAD_ANNOTATION, span, "expected a register, as in `register(t0)`");
        }
        Ok(self.slice(&args))
    }

    /// `packoffset(c1)` or `packoffset(c1.y)`, as bytes.
    fn pack_offset(&mut self) -> Parsed<&'a [Expr<'a>]> {
        self.position += 2;
        let register = self.ident()?;
        let component = if self.eat(words::DOT) { self.ident().map(|name| self.text(name.name))? } else { "x" };
        let span = self.since(register.span);
        self.expect(words::CLOSE_PAREN)?;
        let row = self.text(register.name).strip_prefix(['c', 'C']).and_then(|digits| digits.parse::<u32>().ok());
        let column = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&known| known == component);
        let Some((row, column)) = row.zip(column) else {
            return Err(self.error(codes::BAD_ANNOTATION, span, "expected an offset such as `c1` or `c1.y`"));
        };
        Ok(self.slice(&[int(u64::from(row) * 16 + column as u64 % 4 * 4, span)]))
    }

    fn bit_width(&mut self) -> Parsed<&'a Expr<'a>> {
        let token = self.peek();
        if !token.is_word()
            && token.kind != TokenKind::Number
            && !matches!(token.text, words::OPEN_PAREN | words::MINUS)
        {
            return self.expected("a semantic, a register or a width in bits");
        }
        self.conditional().map(|width| self.alloc(width))
    }
}

fn takes_arguments(attr: Attr) -> bool {
    use Attr::*;
    matches!(
        attr,
        IntrinsicOp
            | IntrinsicType
            | TargetIntrinsic
            | SpecializedForTarget
            | ImplicitConversion
            | GlslExtension
            | GlslVersion
            | SpirvVersion
            | CudaSmVersion
    )
}

fn int(value: u64, span: Span) -> Expr<'static> {
    Expr { kind: ExprKind::Int { value, suffix: None, is_decimal: true }, span }
}
