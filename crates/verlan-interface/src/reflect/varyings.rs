//! The locations that a stage's parameters and their fields take, as slangc reports them.

use serde_json::Value as Json;

use super::types::binding;
use crate::stage::signature::{Leaf, Parts, Side, Varying};
use crate::stage::{Connected, repeats};

/// The locations from the first that a varying takes to its last.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    first_leaf: &'a Leaf,
    start: u32,
    end: u32,
}

impl<'a> Run<'a> {
    /// Unless it has only system values.
    pub fn of(varying: &Varying, stage: &'a Connected) -> Option<Run<'a>> {
        match &varying.parts {
            Parts::Absent => None,
            Parts::Leaf(leaf) => {
                let (first_leaf, start) = (&stage.leaves[*leaf], stage.leaves[*leaf].location?);
                Some(Run { first_leaf, start, end: start.saturating_add(first_leaf.width) })
            }
            Parts::Many(parts) => {
                let runs = parts.iter().filter_map(|part| Run::of(part, stage));
                runs.reduce(|run, next| Run { start: run.start.min(next.start), end: run.end.max(next.end), ..run })
            }
        }
    }

    /// For a whole parameter, which starts at its origin even if its first field does not.
    pub fn widened(self) -> Run<'a> {
        Run { start: self.first_leaf.origin.unwrap_or(self.start), ..self }
    }

    pub fn of_parameter(self, stage: &Connected) -> Json {
        let Run { first_leaf, start, end } = self.widened();
        binding(self.kind(), 0, start, (end - start).saturating_mul(repeats(first_leaf, stage.stage)))
    }

    pub fn of_field(self, parent: Run<'_>) -> Json {
        binding(self.kind(), self.first_leaf.blend_index(), self.start - parent.start, self.end - self.start)
    }

    fn kind(self) -> &'static str {
        if self.first_leaf.side == Side::Input { "varyingInput" } else { "varyingOutput" }
    }
}
