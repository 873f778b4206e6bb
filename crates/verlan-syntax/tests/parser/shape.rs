//! Syntax trees as short text. `T{n}` is an array from a declarator.

use verlan_base::Scalar;
use verlan_syntax::ast::{Decl, DeclKind, Expr, ExprKind, Generics, NameKind, Stmt, StmtKind};
use verlan_syntax::{Name, Session};

pub struct Shape<'s, 'a>(pub &'s Session<'a>);

fn group(parts: impl IntoIterator<Item = String>) -> String {
    format!("({})", parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
}

impl<'a> Shape<'_, 'a> {
    pub fn decls(&self, decls: &[Decl<'a>]) -> String {
        decls.iter().map(|decl| self.decl(decl)).collect::<Vec<_>>().join(" ")
    }

    fn name(&self, name: Name) -> String {
        self.0.names.text(name).to_owned()
    }

    fn classify(&self, name: Name) -> NameKind {
        match self.0.names.text(name) {
            "f" | "g" => NameKind::Function,
            "int" | "float" => NameKind::Type,
            text if text.starts_with(char::is_uppercase) => NameKind::Type,
            _ => NameKind::Value,
        }
    }

    fn decl(&self, decl: &Decl<'a>) -> String {
        let optional = |expr: Option<&Expr<'a>>| expr.map(|expr| self.expr(expr)).unwrap_or_default();
        let (kind, parts) = match decl.kind {
            DeclKind::Variable(variable) => {
                ("var", [variable.ty, variable.init, variable.bit_width].map(optional).to_vec())
            }
            DeclKind::Function(function) => {
                let body =
                    function.body.map(|body| self.stmt(self.0.parse_body(body, "", &mut |name| self.classify(name))));
                ("fn", vec![group([self.decls(function.params)]), optional(function.result), body.unwrap_or_default()])
            }
            DeclKind::Struct { members, .. } => ("struct", vec![self.decls(members.unwrap_or_default())]),
            DeclKind::Alias { ty } => ("alias", vec![self.expr(ty)]),
            _ => ("other", Vec::new()),
        };
        let modifiers = decl.modifiers.iter().map(|modifier| match modifier.args {
            [] => format!("{:?}", modifier.attr),
            args => format!("{:?}({})", modifier.attr, self.list(args)),
        });
        let name =
            self.name(decl.name.name) + &decl.generics.map(|generics| self.generics(generics)).unwrap_or_default();
        group([kind.to_owned()].into_iter().chain(modifiers).chain([name]).chain(parts))
    }

    fn generics(&self, generics: &Generics<'a>) -> String {
        let params = generics.params.iter().map(|param| self.name(param.name.name));
        let constraints =
            generics.constraints.iter().map(|it| format!("{}: {}", self.expr(&it.subject), self.expr(&it.bound)));
        let specialization = generics.specialization.map(|args| format!("[{}]", self.list(args))).unwrap_or_default();
        format!("<{}>{specialization}", params.chain(constraints).collect::<Vec<_>>().join(", "))
    }

    fn stmt(&self, stmt: &Stmt<'a>) -> String {
        match stmt.kind {
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Decls(decls) => self.decls(decls),
            StmtKind::Block(body) => {
                format!("{{{}}}", body.iter().map(|stmt| self.stmt(stmt)).collect::<Vec<_>>().join(" "))
            }
            StmtKind::If { condition, then, otherwise, .. } => {
                let otherwise = otherwise.map(|stmt| self.stmt(stmt)).unwrap_or_default();
                group(["if".to_owned(), self.expr(condition), self.stmt(then), otherwise])
            }
            StmtKind::Return(Some(value)) => self.operation("return", &[value]),
            _ => "other".to_owned(),
        }
    }

    fn list(&self, exprs: &[Expr<'a>]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    fn operation(&self, name: &str, operands: &[&Expr<'a>]) -> String {
        group([name.to_owned()].into_iter().chain(operands.iter().map(|operand| self.expr(operand))))
    }

    fn expr(&self, expr: &Expr<'a>) -> String {
        let typed = |suffix: Option<Scalar>| suffix.map(|scalar| format!("{scalar:?}")).unwrap_or_default();
        match expr.kind {
            ExprKind::Error => "error".to_owned(),
            ExprKind::Int { value, suffix, .. } => format!("{value}{}", typed(suffix)),
            ExprKind::Float { value, suffix } => format!("{value:?}{}", typed(suffix)),
            ExprKind::String(text) => format!("{text:?}"),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Member { base, name, .. } => format!("{}.{}", self.expr(base), self.name(name.name)),
            ExprKind::Generic { base, args } => format!("{}<{}>", self.expr(base), self.list(args)),
            ExprKind::Call { callee, args } => format!("{}({})", self.expr(callee), self.list(args)),
            ExprKind::Index { base, args } => format!("{}[{}]", self.expr(base), self.list(args)),
            ExprKind::ArrayOf { element, length: Some(length) } => {
                format!("{}{{{}}}", self.expr(element), self.expr(length))
            }
            ExprKind::PointerTo(pointee) => self.expr(pointee) + "*",
            ExprKind::Unary(op, operand) => self.operation(&format!("{op:?}"), &[operand]),
            ExprKind::Step { op, is_prefix: false, operand } => {
                self.operation(&format!("post{}", op.symbol()), &[operand])
            }
            ExprKind::Binary(op, left, right) => self.operation(op.symbol(), &[left, right]),
            ExprKind::Logical { is_and, left, right } => {
                self.operation(if is_and { "&&" } else { "||" }, &[left, right])
            }
            ExprKind::Assign { op, place, value } => {
                self.operation(&format!("{}=", op.map_or("", |op| op.symbol())), &[place, value])
            }
            ExprKind::Conditional { condition, then, otherwise } => self.operation("?", &[condition, then, otherwise]),
            ExprKind::Comma(left, right) => self.operation(",", &[left, right]),
            ExprKind::Cast { ty, value } => self.operation("cast", &[ty, value]),
            ExprKind::As { value, ty } => self.operation("as", &[value, ty]),
            ExprKind::Lambda { params, body } => {
                group(["lambda".to_owned(), group([self.decls(params)]), self.stmt(body)])
            }
            _ => "other".to_owned(),
        }
    }
}
