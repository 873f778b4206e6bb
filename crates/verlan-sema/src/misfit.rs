//! Why a call failed: the closest overloads, and what keeps each from fitting.

use std::ops::RangeInclusive;

use verlan_base::{Diagnostic, Span};

use crate::infer::InferenceError;
use crate::overload::{Failure, Misfit};
use crate::tree::{Expr, Mode};
use crate::ty::{DeclId, DeclRef};
use crate::{Checker, codes};

const MOST_OVERLOADS_SHOWN: usize = 3;

impl<'a> Checker<'a> {
    #[cold]
    pub(crate) fn report_failure(&mut self, failure: Failure<'a>, name: &str, args: &[Expr<'a>], span: Span) {
        let given = args.iter().map(|arg| self.type_name(arg.ty)).collect::<Vec<_>>().join(", ");
        let error = match failure {
            Failure::Ambiguous([a, b]) => {
                let message = format!("the call of `{name}` with `({given})` is ambiguous");
                let error = Diagnostic::error(codes::AMBIGUOUS, span, message);
                error.note(self.span(a.decl), "it could be this").note(self.span(b.decl), "or this")
            }
            Failure::NoneFits(misfits) => {
                let error = Diagnostic::error(codes::NO_OVERLOAD, span, format!("no `{name}` takes `({given})`"));
                self.with_closest_overloads(error, misfits, name, args)
            }
        };
        self.report(error);
    }

    fn with_closest_overloads(
        &mut self,
        mut error: Diagnostic,
        mut misfits: Vec<(DeclRef<'a>, Misfit)>,
        name: &str,
        args: &[Expr<'a>],
    ) -> Diagnostic {
        misfits.sort_by_cached_key(|&(callee, misfit)| match misfit {
            Misfit::Argument { index, .. } => (0, usize::MAX - index),
            Misfit::Inference(_) => (1, 0),
            Misfit::GenericArguments => (2, 0),
            Misfit::Arity => (3, self.param_syntax(callee.decl).len().abs_diff(args.len())),
        });
        // Where some overload takes this many arguments, the others are beside the point.
        let fitting = misfits.iter().take_while(|(_, misfit)| !matches!(misfit, Misfit::Arity)).count();
        let shown = if fitting == 0 { misfits.len() } else { fitting }.min(MOST_OVERLOADS_SHOWN);
        if let Some(&(_, Misfit::Argument { index, .. })) = misfits.first() {
            error = error.note(args[index].span, format!("this is `{}`", self.type_name(args[index].ty)));
        }
        for &(callee, misfit) in &misfits[..shown] {
            let place = if self.is_core(callee.decl) { Span::NONE } else { self.span(callee.decl) };
            let reason = self.describe_misfit(callee.decl, misfit, args);
            error = error.note(place, format!("`{name}({})`: {reason}", self.describe_params(callee)));
        }
        match misfits.len() - shown {
            0 => error,
            1 => error.note(Span::NONE, "there is one more overload"),
            others => error.note(Span::NONE, format!("there are {others} more overloads")),
        }
    }

    fn describe_misfit(&self, callee: DeclId, misfit: Misfit, args: &[Expr<'a>]) -> String {
        match misfit {
            Misfit::Arity => {
                let wanted = match self.arity(callee).into_inner() {
                    (1, 1) => "1 argument".to_owned(),
                    (least, most) if least == most => format!("{most} arguments"),
                    (least, most) => format!("{least} to {most} arguments"),
                };
                format!("it takes {wanted}, not {}", args.len())
            }
            Misfit::GenericArguments => "the generic arguments do not fit it".into(),
            Misfit::Inference(InferenceError::Unknown(param)) => {
                format!("the arguments do not say what `{}` is", self.name(param))
            }
            Misfit::Inference(InferenceError::Unmet(constraint)) => self.describe_unmet(constraint),
            Misfit::Argument { index, wanted } => {
                let (found, wanted) = (self.type_name(args[index].ty), self.type_name(wanted));
                format!("argument {} is `{found}`, not `{wanted}`", index + 1)
            }
        }
    }

    /// As they are for this owner: `float2`, where the library says `vector<float, Shape.dimensions>`.
    fn describe_params(&mut self, callee: DeclRef<'a>) -> String {
        let params = self.signature(callee.decl).explicit_params().iter().map(|param| {
            let mode = match param.mode {
                Mode::In | Mode::ConstRef => "",
                Mode::Out => "out ",
                Mode::InOut | Mode::Ref => "inout ",
            };
            let ty = self.substitute(param.ty, callee.args);
            format!("{mode}{} {}", self.type_name(ty), param.name).trim_end().to_owned()
        });
        params.collect::<Vec<_>>().join(", ")
    }

    fn arity(&self, callee: DeclId) -> RangeInclusive<usize> {
        let params = self.param_syntax(callee);
        params.iter().rposition(|param| !crate::overload::has_default(param)).map_or(0, |last| last + 1)..=params.len()
    }
}
