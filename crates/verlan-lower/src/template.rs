//! Target text that the source gives directly.

use verlan_base::Attr;
use verlan_base::options::Target;
use verlan_ir::asm::Template;
use verlan_ir::function::Inlining;
use verlan_ir::{Op, Value};
use verlan_sema::tree::Expr;

use crate::report::Lowered;
use crate::{Lowering, codes};

impl<'a> Lowering<'a, '_> {
    /// Makes the current function a piece of target text. With no `args`, the text speaks of the parameters.
    pub(crate) fn template(&mut self, text: &str, args: &'a [Expr<'a>]) -> Lowered<()> {
        if self.options.target == Target::Spirv {
            let name = &self.frame.builder.function.name;
            return self.fail(codes::TEXT_FOR_SPIRV, format!("`{name}` is `__intrinsic_asm` text, not SPIR-V"));
        }
        let operands = match args {
            [] => self.frame.builder.function.params().iter().map(|&param| param.into()).collect(),
            _ => self.values(args)?,
        };
        let template = self.module.templates.push(Template { text: text.into(), span: self.frame.builder.span });
        // The text is then expanded at each call, with the arguments that are constant there.
        self.frame.builder.function.inlining = Inlining::Always;
        let result = self.emit(Op::Template(template), self.frame.builder.function.result, &operands);
        self.return_value(result);
        Ok(())
    }

    /// Notes what the current function's attributes ask of the target, and gives its `__target_intrinsic` text, if any.
    pub(crate) fn target_text(&mut self) -> Option<Box<str>> {
        let (function, target) = (&self.frame.builder.function, self.options.target);
        let mut text = None;
        for annotation in function.annotations.0.iter().filter(|_| target != Target::Spirv) {
            let is_for_target = annotation.text(0).is_none_or(|name| name == target.name());
            match annotation.attr {
                Attr::TargetIntrinsic if is_for_target => {
                    text = Some(annotation.text(1).unwrap_or(&function.name).into())
                }
                Attr::RequirePrelude if is_for_target => self.module.preludes.extend(annotation.text(1).map(Box::from)),
                Attr::GlslExtension if target == Target::Glsl => {
                    self.module.extensions.extend(annotation.text(0).map(Box::from))
                }
                _ => {}
            }
        }
        text
    }

    pub(crate) fn require_text(&mut self, is_prelude: bool, text: Value) -> Lowered<Value> {
        let Some(text) = self.as_string(text) else {
            return self.fail(codes::NOT_CONSTANT, "this needs a string literal");
        };
        if is_prelude { &mut self.module.preludes } else { &mut self.module.extensions }.push((*text).into());
        Ok(self.nothing())
    }
}
