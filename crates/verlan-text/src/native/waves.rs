//! Wave operations in CUDA, where a wave is a warp of 32 lanes.

use spirv::GroupOperation as Grouping;
use verlan_base::Number;
use verlan_ir::Type;

use super::{Native, Writer, largest_integer};
use crate::calls::Wave;
use crate::dialect::Types;
use crate::expr::Expr;

impl Writer<'_> {
    pub(super) fn wave(&mut self, Wave { name, grouping, mut operands, selector }: Wave, ty: Type) -> Option<Expr> {
        let number = |text: &str| Expr::postfix(text, Type::U32);
        let lane = match (&*name, grouping, operands.first()) {
            ("Elect", ..) => return Some(Expr::infix(&number("lane_index()"), "==", &number("first_lane()"), ty)),
            ("Any" | "All", _, Some(condition)) => {
                return Some(Expr::postfix(
                    format!("bool(__{}_sync(__activemask(), {condition}))", name.to_ascii_lowercase()),
                    ty,
                ));
            }
            ("Ballot", _, Some(condition)) => {
                return Some(self.coerce(number(&format!("__ballot_sync(__activemask(), {condition})")), ty));
            }
            ("PartitionNV" | "PartitionEXT", ..) => {
                return Some(self.coerce(Expr::call("wave_match", operands, Type::U32), ty));
            }
            ("AllEqual", ..) => return Some(Expr::call("wave_all_equal", operands, ty)),
            ("BallotBitCount", Some(grouping @ (Grouping::Reduce | Grouping::ExclusiveScan)), Some(ballot)) => {
                let mask = if grouping == Grouping::Reduce { "" } else { " & lanes_below()" };
                return Some(Expr::call("countbits", [format!("{}{mask}", ballot.member("x", ty))], ty));
            }
            (_, Some(grouping), Some(_)) => return self.wave_fold(&name, grouping, operands, ty),
            ("BroadcastFirst", ..) => "first_lane()".into(),
            ("Broadcast" | "Shuffle", ..) => operands.get(1)?.text.clone(),
            ("QuadBroadcast", ..) => format!("(lane_index() & ~3u) + ({})", operands.get(1)?),
            ("QuadSwap", ..) => format!("lane_index() ^ {}u", selector? + 1),
            ("RotateKHR", ..) if operands.len() == 2 => format!("(lane_index() + ({})) % 32u", operands[1]),
            ("RotateKHR", ..) => {
                let (delta, size) = (operands.get(1)?, selector.filter(|&size| size > 0)?);
                format!("lane_index() / {size}u * {size}u + (lane_index() + ({delta})) % {size}u")
            }
            _ => return None,
        };
        operands.truncate(1);
        Some(Expr::call("wave_read", [operands.pop()?.text, lane], ty))
    }

    fn wave_fold(&mut self, name: &str, grouping: Grouping, operands: Vec<Expr>, ty: Type) -> Option<Expr> {
        let type_name = self.type_name(ty);
        let parameters = format!("{type_name} old_value, {type_name} new_value");
        let combine = self.combiner(name, &Expr::atom("new_value", ty), &parameters)?;
        let lanes = match grouping {
            Grouping::Reduce | Grouping::PartitionedReduceNV => "~0u",
            Grouping::ExclusiveScan | Grouping::PartitionedExclusiveScanNV => "lanes_below()",
            Grouping::InclusiveScan | Grouping::PartitionedInclusiveScanNV => "(lanes_below() << 1 | 1u)",
            _ => return None,
        };
        let partition = operands.get(1).map(|mask| format!(" & {}", mask.member("x", Type::U32))).unwrap_or_default();
        let identity = self.identity(name, ty);
        Some(Expr::call(
            "wave_fold",
            [&operands.first()?.text, &format!("{lanes}{partition}"), &identity.text, &combine],
            ty,
        ))
    }

    /// What a reduction of no values gives.
    fn identity(&mut self, name: &str, ty: Type) -> Expr {
        let (scalar, count) = self.shape(ty);
        let largest = largest_integer(scalar);
        let number = match name {
            "Min" if scalar.is_float() => Number::from_float(scalar, f64::INFINITY),
            "Max" if scalar.is_float() => Number::from_float(scalar, f64::NEG_INFINITY),
            "Min" => Number::from_int(scalar, largest),
            "Max" if scalar.is_signed_integer() => Number::from_int(scalar, !largest),
            "And" => Number::from_int(scalar, -1),
            _ => Number::from_int(scalar, (name == "Mul").into()),
        };
        let element = Native::number(self, number);
        self.gather_scalars(vec![element; count.into()])
    }

    /// The lanes whose index is so related to this one's, from the name of a built-in such as `SubgroupLtMask`.
    pub(super) fn lane_mask(&mut self, name: &str) -> Option<Expr> {
        let mask = match name.strip_prefix("Subgroup")?.strip_suffix("Mask")? {
            "Eq" => "(lanes_below() + 1u)",
            "Lt" => "lanes_below()",
            "Le" => "(lanes_below() << 1 | 1u)",
            "Ge" => "(~lanes_below())",
            _ => "(~lanes_below() << 1)",
        };
        Some(Expr::postfix(mask, Type::U32))
    }
}
