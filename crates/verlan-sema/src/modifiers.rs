//! Where each keyword and attribute may be written, and which exclude one another.

use verlan_base::{Attr, AttrForm, Diagnostic};
use verlan_syntax::ast::{self, Modifier, StmtKind};

use crate::decl::Kind;
use crate::ty::{DeclId, Ty};
use crate::{Checker, codes};

/// What a modifier is written on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Site {
    Global,
    BlockMember,
    Field,
    Local,
    Parameter,
    Function,
    Method,
    Accessor,
    Subscript,
    Property,
    Struct,
    Interface,
    Enum,
    Alias,
    Extension,
    Block,
    Loop,
    If,
    Switch,
    Statement,
}

impl Site {
    fn name(self) -> &'static str {
        use Site::*;
        match self {
            Global => "a global variable",
            BlockMember => "a member of a buffer",
            Field => "a field",
            Local => "a local variable",
            Parameter => "a parameter",
            Function => "a function outside a type",
            Method => "a method",
            Accessor => "an accessor",
            Subscript => "a subscript",
            Property => "a property",
            Struct => "a struct",
            Interface => "an interface",
            Enum => "an enum",
            Alias => "a type alias",
            Extension => "an extension",
            Block => "a buffer",
            Loop => "a loop",
            If => "an `if`",
            Switch => "a `switch`",
            Statement => "this statement",
        }
    }

    pub fn of_statement(statement: &ast::Stmt<'_>) -> Site {
        match statement.kind {
            StmtKind::For { .. } | StmtKind::DoWhile { .. } | StmtKind::CompileTimeFor { .. } => Site::Loop,
            StmtKind::If { .. } => Site::If,
            StmtKind::Switch { .. } => Site::Switch,
            // A condition that declares a variable makes such a block.
            StmtKind::Labelled(_, inner) | StmtKind::Block([ast::Stmt { kind: StmtKind::Decls(_), .. }, inner]) => {
                Site::of_statement(inner)
            }
            _ => Site::Statement,
        }
    }

    fn is_variable(self) -> bool {
        matches!(self, Site::Global | Site::BlockMember | Site::Field | Site::Local | Site::Parameter)
    }

    fn is_function(self) -> bool {
        matches!(self, Site::Function | Site::Method | Site::Accessor)
    }

    /// The rules that both languages share.
    fn takes(self, attr: Attr) -> bool {
        use Attr::*;
        let is_code = self.is_function() || self == Site::Subscript;
        match attr {
            Uniform | Shared => (self.is_variable() || self == Site::Block) && (self != Site::Local || attr == Shared),
            In | Out | InOut | Ref | ConstRef => matches!(self, Site::Global | Site::Parameter),
            GroupShared => {
                matches!(self, Site::Global | Site::BlockMember | Site::Parameter | Site::Local | Site::Field)
            }
            NoInterpolation | NoPerspective | Linear | Centroid | Sample => {
                (self.is_variable() || is_code) && self != Site::Local
            }
            Override => matches!(self, Site::Method | Site::Accessor | Site::Subscript | Site::Property),
            Shader | NumThreads | WaveSize | Domain | Partitioning | OutputTopology | OutputControlPoints
            | PatchConstantFunc | MaxTessFactor | MaxVertexCount | Instance | EarlyDepthStencil => {
                matches!(self, Site::Function | Site::Method)
            }
            Unroll | ForceUnroll | Loop | FastOpt | AllowUavCondition | MaxIters => self == Site::Loop,
            Branch | Flatten => matches!(self, Site::If | Site::Switch),
            ForceCase | Call => self == Site::Switch,
            ForceInline
            | ForceInlineEarly
            | NoInline
            | Mutating
            | NonMutating
            | ConstRefThis
            | NoDiscard
            | NoDiffThis
            | Differentiable
            | ForwardDifferentiable
            | BackwardDifferentiable
            | PreferRecompute
            | PreferCheckpoint => self.is_function(),
            Flags | UnscopedEnum => self == Site::Enum,
            AnyValueSize => self == Site::Interface,
            RayPayload | AttributeUsage => self == Site::Struct,
            Sealed | Open | NonCopyable => matches!(self, Site::Struct | Site::Interface | Site::Enum),
            Format | SpecializationConstant | VkPushConstant | VkShaderRecord => {
                self.is_variable() || self == Site::Block
            }
            _ => true,
        }
    }

    fn takes_in_slang(self, attr: Attr) -> bool {
        use Attr::*;
        let is_typed = self.is_variable() || self.is_function() || matches!(self, Site::Subscript | Site::Block);
        match attr {
            Static => is_typed && self != Site::Block || self == Site::Property,
            Const | Constexpr | Precise | RowMajor | ColumnMajor => is_typed,
            Inline | Prefix | Postfix => self.is_function() || self == Site::Subscript,
            Dyn => self.is_variable() || self == Site::Interface,
            _ => true,
        }
    }

    fn takes_in_hlsl(self, attr: Attr) -> bool {
        use Attr::*;
        match attr {
            Static => !matches!(self, Site::Parameter | Site::Alias),
            Extern => !matches!(self, Site::Parameter | Site::Field | Site::Local | Site::Alias),
            Shared => matches!(self, Site::Global | Site::BlockMember),
            Uniform => self != Site::Field,
            Semantic => self != Site::Local,
            Register => !matches!(self, Site::Local | Site::Field),
            PackOffset => self == Site::BlockMember,
            _ => true,
        }
    }
}

/// At most one of each group may be written.
const EXCLUSIVE: [&[Attr]; 8] = [
    &[Attr::DerivativeGroupQuad, Attr::DerivativeGroupLinear],
    &[Attr::Public, Attr::Internal, Attr::Private],
    &[Attr::RowMajor, Attr::ColumnMajor],
    &[Attr::Mutating, Attr::NonMutating],
    &[Attr::Unorm, Attr::Snorm],
    &[Attr::GroupShared, Attr::Uniform],
    &[Attr::Point, Attr::Line, Attr::Triangle, Attr::LineAdj, Attr::TriangleAdj],
    &[Attr::NumThreads],
];

const EXCLUSIVE_IN_HLSL: [&[Attr]; 4] = [
    &[Attr::Static, Attr::Uniform],
    &[Attr::Static, Attr::Extern],
    &[Attr::Out, Attr::Uniform],
    &[Attr::Out, Attr::Const],
];

impl<'a> Checker<'a> {
    pub(crate) fn site_of(&self, decl: DeclId) -> Option<Site> {
        let container = self.container(decl);
        let is_member = self.is_type_scope(container) && self.block_of(container).is_none();
        Some(match self.decls[decl].kind {
            Kind::Variable if self.block_of(container).is_some() => Site::BlockMember,
            Kind::Variable if is_member => Site::Field,
            Kind::Variable if self.function_syntax(container).is_some() => Site::Local,
            Kind::Variable => Site::Global,
            Kind::Parameter => Site::Parameter,
            Kind::Function | Kind::Constructor if is_member => Site::Method,
            Kind::Function => Site::Function,
            Kind::Accessor => Site::Accessor,
            Kind::Subscript => Site::Subscript,
            Kind::Property => Site::Property,
            Kind::Struct => Site::Struct,
            Kind::Interface => Site::Interface,
            Kind::Enum => Site::Enum,
            Kind::Alias if !matches!(self.decls[decl].syntax.kind, ast::DeclKind::Struct { .. }) => Site::Alias,
            Kind::Extension => Site::Extension,
            Kind::Block => Site::Block,
            _ => return None,
        })
    }

    pub(crate) fn check_modifiers(&mut self, modifiers: &'a [Modifier<'a>], site: Site) {
        if self.is_core(self.cx.decl) {
            return;
        }
        for (index, modifier) in modifiers.iter().enumerate() {
            self.check_site(modifier, site);
            if let Some(earlier) = modifiers[..index].iter().find(|earlier| self.clashes(earlier, modifier)) {
                let message = format!(
                    "`{}` conflicts with the `{}` before it",
                    self.text(modifier.name),
                    self.text(earlier.name)
                );
                self.error(codes::INVALID_ATTRIBUTE, modifier.span, message);
            }
            match modifier.attr {
                Attr::User => self.check_user_attribute(modifier, site),
                Attr::Volatile if !self.cx.rules.volatile => {
                    self.error(
                        codes::INVALID_ATTRIBUTE,
                        modifier.span,
                        "Slang 2026 has no `volatile`; use `Atomic<T>`",
                    );
                }
                _ => {}
            }
        }
    }

    fn check_site(&self, modifier: &Modifier<'a>, site: Site) {
        let (attr, is_hlsl) = (modifier.attr, self.cx.rules.is_hlsl());
        if site.takes(attr) && if is_hlsl { site.takes_in_hlsl(attr) } else { site.takes_in_slang(attr) } {
            return;
        }
        let written =
            if attr == Attr::Semantic { "a semantic".into() } else { format!("`{}`", self.text(modifier.name)) };
        // DXC passes over a misplaced attribute.
        self.report(if is_hlsl && attr.form() == AttrForm::Bracket {
            Diagnostic::warning(
                codes::INVALID_ATTRIBUTE,
                modifier.span,
                format!("{written} has no effect on {}", site.name()),
            )
        } else {
            Diagnostic::error(
                codes::INVALID_ATTRIBUTE,
                modifier.span,
                format!("{written} cannot be on {}", site.name()),
            )
        });
    }

    fn clashes(&self, earlier: &Modifier<'a>, later: &Modifier<'a>) -> bool {
        let own = if self.cx.rules.is_hlsl() { &EXCLUSIVE_IN_HLSL[..] } else { &[] };
        let are_grouped =
            EXCLUSIVE.iter().chain(own).any(|group| group.contains(&earlier.attr) && group.contains(&later.attr));
        match earlier.attr == later.attr {
            true => are_grouped && !later.args.is_empty() || later.attr == Attr::Static && !self.cx.rules.is_hlsl(),
            false => are_grouped,
        }
    }

    /// Its struct says where it may stand, and has a field for each argument.
    fn check_user_attribute(&mut self, modifier: &'a Modifier<'a>, site: Site) {
        let name = self.text(modifier.name);
        let Some(definition) = self.user_attribute(name) else { return };
        let usages = self.decls[definition].syntax.modifiers.iter().filter(|it| it.attr == Attr::AttributeUsage);
        let fits = usages.flat_map(|usage| usage.args).any(|target| match target.kind {
            ast::ExprKind::Member { name, .. } => match self.text(name.name) {
                "Struct" => site == Site::Struct,
                "Function" => site.is_function(),
                "Param" => site == Site::Parameter,
                _ => site.is_variable(),
            },
            _ => true,
        });
        if !fits {
            self.error(codes::INVALID_ATTRIBUTE, modifier.span, format!("`{name}` cannot be on {}", site.name()));
        }
        let ty = self.self_type(definition);
        let fields = self.parts(ty);
        let least =
            fields.iter().take_while(|part| !part.field.is_some_and(|field| self.has_default(field.decl))).count();
        if !(least..=fields.len()).contains(&modifier.args.len()) {
            self.error(codes::INVALID_ATTRIBUTE, modifier.span, format!("`{name}` takes {} arguments", fields.len()));
        }
        for (field, arg) in fields.iter().zip(modifier.args) {
            if let Some(value) =
                self.attempt(|checker| checker.value(arg)).filter(|it| it.ty == Ty::STRING || field.ty == Ty::STRING)
            {
                self.coerce(value, field.ty);
            }
        }
    }
}
