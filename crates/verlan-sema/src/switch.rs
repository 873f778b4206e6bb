//! `switch`, `__target_switch` and `__stage_switch`.

use crate::capabilities::{Guard, Used};
use crate::context::{JumpKind, plain};
use crate::tree::{Case, Stmt, StmtKind};
use crate::ty::Ty;
use crate::ty::TyKind;
use crate::{Checker, codes};
use rustc_hash::FxHashSet;
use verlan_base::{Span, Stage};
use verlan_syntax::ast::{self, StmtKind as Syntax};

impl<'a> Checker<'a> {
    pub(crate) fn switch(&mut self, selector: &'a ast::Expr<'a>, body: &'a [ast::Stmt<'a>]) -> StmtKind<'a> {
        let selector = self.value(selector);
        let selector = self.typed(selector);
        let (written, base) = (selector.ty, self.enum_base(selector.ty));
        let element = self.element_of(base);
        let selector = match self.as_scalar(element) {
            Some(scalar) if scalar.is_integer() && element == base => self.converted(selector, base),
            Some(scalar) if (scalar.is_float() || element != base) && !self.cx.rules.is_hlsl() => {
                self.fail(codes::TYPE_MISMATCH, selector.span, "a `switch` needs an integer or an enum")
            }
            _ => self.cast(selector, Ty::INT, selector.span),
        };
        let (jump, (preamble, cases)) =
            self.jump_target(JumpKind::Switch, None, |checker| checker.cases([written, selector.ty], body));
        let switch = StmtKind::Switch { label: jump.label, selector: self.alloc(selector), cases };
        if preamble.is_empty() {
            return switch;
        }
        StmtKind::Block(None, self.slice(&[&preamble[..], &[plain(switch, selector.span)]].concat()))
    }

    /// The cases, and the variables declared before the first of them.
    /// `written` is the type of the selector, and `ty` the integer that it is compared as.
    fn cases(&mut self, [written, ty]: [Ty; 2], body: &'a [ast::Stmt<'a>]) -> (Vec<Stmt<'a>>, &'a [Case<'a>]) {
        let is_label = |statement: &ast::Stmt<'a>| matches!(statement.kind, Syntax::Case(_));
        let (mut preamble, mut cases, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let (mut labels, mut is_default) = (Vec::new(), false);
        for run in body.chunk_by(|a, b| is_label(a) == is_label(b)) {
            let mut stmts = Vec::new();
            for statement in run {
                let Syntax::Case(label) = statement.kind else {
                    self.statement(statement, &mut stmts);
                    continue;
                };
                let label = label.map(|label| {
                    let value = self.value(label);
                    let are_enums = [written, value.ty].iter().all(|&it| matches!(self.kind(it), TyKind::Enum(_)));
                    let value = if are_enums && !self.cx.rules.is_hlsl() { self.coerce(value, written) } else { value };
                    let value = self.cast(value, ty, label.span);
                    self.expect_term(value)
                });
                if !seen.insert(label) && label != Some(Ty::ERROR) {
                    self.error(codes::REDEFINITION, statement.span, "this `switch` already has this case");
                }
                is_default |= label.is_none();
                labels.extend(label);
            }
            if labels.is_empty() && !is_default {
                let declarations = stmts.iter().filter_map(|stmt| {
                    if let StmtKind::Let(local, _) = stmt.kind {
                        Some(plain(StmtKind::Let(local, None), stmt.span))
                    } else {
                        None
                    }
                });
                preamble.extend(declarations);
            } else if !is_label(&run[0]) {
                cases.push(Case { labels: self.slice(&labels), is_default, body: self.slice(&stmts) });
                (labels, is_default) = (Vec::new(), false);
            }
        }
        if is_default || !labels.is_empty() {
            cases.push(Case { labels: self.slice(&labels), is_default, body: &[] });
        }
        (preamble, self.slice(&cases))
    }

    /// Only the chosen arm is checked. Of those whose capabilities the profile has, it is the one that names most.
    pub(crate) fn target_switch(&mut self, arms: &'a [ast::TargetArm<'a>]) -> StmtKind<'a> {
        let target = self.options().target.name();
        // The text back ends translate the core library's inline SPIR-V.
        let is_core = arms.first().and_then(|arm| arm.labels.first()).is_some_and(|label| !label.span.is_user());
        for label in
            arms.iter().flat_map(|arm| arm.labels).filter(|label| !is_core && self.text(label.name) != "default")
        {
            self.check_capability_name(self.text(label.name), label.span);
        }
        let rank = |label: &str| match label {
            "default" => Some(0),
            "spirv" if is_core && target != "spirv" && arms.len() == 1 => Some(0),
            name if name == target => Some(1),
            name if is_core => self.options().capabilities.iter().any(|named| named == name).then_some(2),
            name => self.features_of_label(name).map(|count| 1 + count),
        };
        let ranked = arms
            .iter()
            .rev()
            .filter_map(|arm| Some((arm.labels.iter().filter_map(|label| rank(self.text(label.name))).max()?, arm)));
        let chosen = ranked.max_by_key(|&(rank, _)| rank);
        self.record_labels(arms);
        let Some((_, arm)) = chosen else { return StmtKind::NoTargetCase };
        let guard = self.guard_of_target();
        self.arm_body(arm, guard)
    }

    fn record_labels(&mut self, arms: &'a [ast::TargetArm<'a>]) {
        let labels = arms.iter().flat_map(|arm| arm.labels);
        if let Some(first) = labels.clone().next() {
            let labels = self.guard_of_labels(labels);
            self.record(Used::Arms(labels), first.span);
        }
    }

    fn arm_body(&mut self, arm: &'a ast::TargetArm<'a>, guard: Guard) -> StmtKind<'a> {
        let outer = std::mem::replace(&mut self.cx.guard, guard);
        let (jump, body) = self.jump_target(JumpKind::Switch, None, |checker| checker.block(arm.body));
        self.cx.guard = outer;
        StmtKind::Block(crate::body::breaks(body, jump.label).then_some(jump.label), body)
    }

    pub(crate) fn stage_switch(&mut self, arms: &'a [ast::TargetArm<'a>]) -> StmtKind<'a> {
        let mut checked: Vec<(&'a [Stage], &'a [Stmt<'a>])> = Vec::new();
        let labels = arms.iter().flat_map(|arm| arm.labels);
        let named: Vec<Stage> = labels.filter_map(|label| Stage::from_name(self.text(label.name))).collect();
        for arm in arms {
            let is_default = arm.labels.iter().any(|label| self.text(label.name) == "default");
            let stages: Vec<Stage> = arm
                .labels
                .iter()
                .filter(|_| !is_default)
                .filter_map(|label| self.stage_named(self.text(label.name), label.span))
                .collect();
            let guard = self.guard_of_stages(if is_default { &named } else { &stages }, is_default);
            let body = plain(self.arm_body(arm, guard), arm.labels.first().map_or(Span::NONE, |label| label.span));
            checked.push((self.slice(&stages), self.slice(&[body])));
        }
        checked.sort_by_key(|(stages, _)| stages.is_empty());
        StmtKind::StageSwitch(self.slice(&checked))
    }
}
