//! Types as users write them.

use crate::Checker;
use crate::ty::{AddressSpace, DeclRef, Flavor, PointerKind, Ty, TyKind};
use crate::types::operands;

/// Names of nested generics can be exponentially long.
const NAME_LENGTH_LIMIT: usize = 200;

impl Checker<'_> {
    /// The type as a user would write it.
    pub fn type_name(&self, ty: Ty) -> String {
        let mut out = String::new();
        self.write_type(ty, &mut out);
        out
    }

    fn write_type(&self, ty: Ty, out: &mut String) {
        if out.len() > NAME_LENGTH_LIMIT {
            out.push_str(if out.ends_with("..") { "" } else { ".." });
            return;
        }
        let kind = self.kind(ty);
        let is_literal = |part: Ty| matches!(self.kind(part), TyKind::Scalar(..) | TyKind::Int(_));
        match kind {
            TyKind::Error => out.push('?'),
            TyKind::Void => out.push_str("void"),
            TyKind::String => out.push_str("String"),
            TyKind::Untyped(untyped) => out.push_str(["{..}", "none", "nullptr"][untyped as usize]),
            TyKind::Scalar(scalar, Flavor::Minimum) => out.extend(["min16", scalar.name()]),
            TyKind::Scalar(_, Flavor::Half) => out.push_str("half"),
            TyKind::Scalar(scalar, _) => out.push_str(scalar.name()),
            TyKind::Int(value) => out.push_str(&value.to_string()),
            TyKind::Vector(..) | TyKind::Matrix(..) if operands(kind).into_iter().all(is_literal) => {
                let parts = operands(kind);
                self.write_type(parts[0], out);
                self.write_list(["", "x", ""], &parts[1..], out);
            }
            TyKind::Vector(..) => self.write_list(["vector<", ", ", ">"], &operands(kind), out),
            TyKind::Matrix(..) => self.write_list(["matrix<", ", ", ">"], &operands(kind), out),
            TyKind::Array(element, length) => {
                self.write_type(element, out);
                self.write_list(["[", "", "]"], length.as_slice(), out);
            }
            TyKind::Pointer(pointee, pointer) if pointer == PointerKind::default() => {
                self.write_list(["", "", "*"], &[pointee], out)
            }
            TyKind::Pointer(pointee, PointerKind { space, is_read_only, layout }) => {
                self.write_list(["Ptr<", "", if is_read_only { ", Read" } else { ", ReadWrite" }], &[pointee], out);
                out.push_str(if space == AddressSpace::Device { ", Device" } else { ", GroupShared" });
                self.write_list([if layout.is_some() { ", " } else { "" }, "", ">"], layout.as_slice(), out);
            }
            TyKind::Extent { of, is_alignment } => {
                self.write_list([if is_alignment { "alignof(" } else { "sizeof(" }, "", ")"], &[of], out)
            }
            TyKind::Ordered(inner, _) => self.write_type(inner, out),
            TyKind::Const(inner) => self.write_list(["const ", "", ""], &[inner], out),
            TyKind::Undeduced => out.push('_'),
            TyKind::Struct(it) if let Some(name) = self.texture_name(ty) => {
                out.push_str(&name);
                self.write_list(["<", "", ">"], &it.args[..1], out);
            }
            TyKind::Struct(it) | TyKind::Enum(it) | TyKind::Interface(it) | TyKind::Specialized(it) => {
                out.push_str(self.name(it.decl));
                let it = self.tables.origins.get(&it.decl).copied().unwrap_or(it);
                let own = &it.args[it.args.len().saturating_sub(self.decls[it.decl].params.len())..];
                let own = match own {
                    [rest @ .., last] if self.is_default_layout(*last) => rest,
                    _ => own,
                };
                if !own.is_empty() {
                    self.write_list(["<", ", ", ">"], own, out);
                }
            }
            TyKind::Conjunction(items) => self.write_list(["", " & ", ""], items, out),
            TyKind::Tuple(items) => self.write_list(["Tuple<", ", ", ">"], items, out),
            TyKind::Pack(items) => self.write_list(["", ", ", ""], items, out),
            TyKind::Param(param) => out.push_str(self.name(param)),
            TyKind::Associated(it) => {
                self.write_list(["", "", "."], &it.args[it.args.len() - 1..], out);
                out.push_str(self.name(it.decl));
            }
            TyKind::Arithmetic(op, a, b) => self.write_list(["(", op.symbol(), ")"], &[a, b], out),
            TyKind::ElementOf(a) => self.write_list(["__ElementOf<", "", ">"], &[a], out),
            TyKind::WithElement(a, b) => self.write_list(["__WithElement<", ", ", ">"], &[a, b], out),
            TyKind::Each(a) => self.write_list(["each ", "", ""], &[a], out),
            TyKind::Expand { pattern, .. } => self.write_list(["expand ", "", ""], &[pattern], out),
            TyKind::PackQuery(query, pack) => {
                out.push_str(query.name());
                self.write_list(["(", "", ")"], &[pack], out);
            }
            TyKind::PackBranch { .. } => self.write_list(["__packBranch(", ", ", ")"], &operands(kind), out),
        }
    }

    /// The alias by which users know an instance of `_Texture`.
    pub(crate) fn texture_name(&self, ty: Ty) -> Option<String> {
        let TyKind::Struct(DeclRef { decl, args: &[_, shape, array, samples, _, access, shadow, combined, _] }) =
            self.kind(ty)
        else {
            return None;
        };
        let TyKind::Struct(shape) = self.kind(shape) else { return None };
        let shape = self.name(shape.decl).strip_prefix("__Shape").filter(|_| self.name(decl) == "_Texture")?;
        let word = |flag: Ty, text: &'static str| Some(if self.as_int(flag)? == 0 { "" } else { text });
        let access =
            ["", "RW", "W", "RasterizerOrdered", "Feedback"].get(usize::try_from(self.as_int(access)?).ok()?)?;
        let (samples, array) = (word(samples, "MS")?, word(array, "Array")?);
        Some(match shape {
            "Buffer" => format!("{access}Buffer"),
            "Subpass" => format!("SubpassInput{samples}"),
            _ if self.as_int(combined)? != 0 => format!("Sampler{shape}{samples}{array}{}", word(shadow, "Shadow")?),
            _ => format!("{access}{}Texture{shape}{samples}{array}", word(shadow, "Depth")?),
        })
    }

    fn is_default_layout(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Struct(it) if self.is_core(it.decl) && self.name(it.decl) == "DefaultDataLayout")
    }

    fn write_list(&self, [open, separator, close]: [&str; 3], items: &[Ty], out: &mut String) {
        out.push_str(open);
        for (index, &item) in items.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { separator });
            self.write_type(item, out);
        }
        out.push_str(close);
    }
}
