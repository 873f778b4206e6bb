//! Expands the text of `__intrinsic_asm`.

use verlan_ir::Type;
use verlan_ir::asm::TemplateId;

use crate::codes;
use crate::dialect::Dialect;
use crate::expr::{Expr, Level, joined};
use crate::writer::Writer;

impl<D: Dialect> Writer<'_, D> {
    pub fn expand_template(&mut self, id: TemplateId, arguments: &[Expr], ty: Type) -> Expr {
        let template = &self.module.templates[id];
        let is_name = |text: &str| !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        match (template.text.strip_prefix('.'), arguments) {
            (Some(method), [this, rest @ ..]) if is_name(method) => {
                return this.method(method, rest, ty);
            }
            _ if is_name(&template.text) => return Expr::call(&template.text, arguments, ty),
            _ => {}
        }
        let (mut text, mut rest) = (String::new(), &*template.text);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let Some((replacement, after)) = self.expand_placeholder(after, arguments, ty) else {
                let message = format!("`${after:.3}` stands for no argument or type of this function");
                self.diagnostics.error(codes::BAD_TEMPLATE, template.span.or(self.span), message);
                return Expr::atom("error", ty);
            };
            text.push_str(&replacement);
            rest = after;
        }
        Expr::new(text + rest, ty, Level::Loose)
    }

    /// What the placeholder at the start of `text` stands for, and the text after it.
    fn expand_placeholder<'t>(&mut self, text: &'t str, arguments: &[Expr], result: Type) -> Option<(String, &'t str)> {
        if let Some(rest) = text.strip_prefix("TR") {
            return Some((D::type_name(self, result), rest));
        }
        if let Some(rest) = text.strip_prefix('$') {
            return Some(("$".into(), rest));
        }
        let (form, text) = text.split_at(usize::from(text.starts_with(['T', 'N', 'S', '*'])));
        let (digits, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
        let index: usize = digits.parse().ok()?;
        let replacement = match form {
            "*" => joined(arguments.get(index..)?),
            "T" => D::type_name(self, arguments.get(index)?.ty),
            "N" => self.shape(arguments.get(index)?.ty).1.to_string(),
            "S" => D::type_name(self, Type::scalar(self.shape(arguments.get(index)?.ty).0)),
            _ => arguments.get(index)?.within(Level::Postfix),
        };
        Some((replacement, rest))
    }
}
