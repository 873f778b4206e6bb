//! The meaning of capability names, from `names.txt`.

use std::cell::OnceCell;

use verlan_base::Stage;

use super::set::{Capabilities, Features, stage_bit, target_bit};

const RAY_STAGES: u16 = (1 << (Stage::Callable as u16 + 1)) - (1 << Stage::RayGeneration as u16);
const MESH_STAGES: u16 = 1 << Stage::Mesh as u16 | 1 << Stage::Amplification as u16;

/// Most compiles never look a name up, so the table is split when the first does.
#[derive(Default)]
pub(super) struct Names(OnceCell<Vec<(&'static str, &'static str)>>);

impl Names {
    fn lines(&self) -> &[(&'static str, &'static str)] {
        self.0.get_or_init(|| {
            let lines = include_str!("names.txt").lines().filter(|line| !line.starts_with('#'));
            lines.filter_map(|line| line.split_once(' ')).collect()
        })
    }

    fn line_of(&self, name: &str) -> Option<usize> {
        self.lines().binary_search_by_key(&name, |line| line.0).ok()
    }

    pub fn all(&self) -> impl Iterator<Item = &'static str> {
        self.lines().iter().map(|line| line.0)
    }

    pub fn meaning(&self, name: &str) -> Option<Capabilities> {
        // Slang's own spelling of a stage or a feature may start with an underscore.
        let bare = name.trim_start_matches('_');
        Capabilities::of_words(bare).or_else(|| Some(self.expand(self.line_of(name).or_else(|| self.line_of(bare))?)))
    }

    fn expand(&self, first: usize) -> Capabilities {
        let (mut targets, mut stages, mut features, mut seen) = (0, 0, Features::NONE, Features::NONE);
        let mut pending = vec![first];
        while let Some(line) = pending.pop() {
            let (kind, words) = self.lines()[line].1.split_at(2);
            if kind == "+ " {
                features.insert(line);
            }
            for word in words.split(' ') {
                match self.line_of(word) {
                    Some(next) if seen.contains(next) => {}
                    Some(next) => {
                        seen.insert(next);
                        pending.push(next);
                    }
                    None => {
                        targets |= target_bit(word).unwrap_or(0);
                        stages |= stage_bit(word).unwrap_or(0);
                    }
                }
            }
        }
        let stages = if stages == 0 { Capabilities::ANY.stages } else { stages };
        Capabilities { targets, stages, needed: features, given: features }
    }

    /// With what its stages cannot run without.
    pub fn completed(&self, stated: Capabilities) -> Capabilities {
        let implied: &[&str] = match stated.stages {
            stages if stages & !RAY_STAGES == 0 => &["raytracing"],
            stages if stages & !MESH_STAGES == 0 => &["GL_EXT_mesh_shader", "_sm_6_5"],
            _ => &[],
        };
        let given =
            implied.iter().filter_map(|name| self.meaning(name)).fold(stated.given, |all, it| all.with(it.given));
        Capabilities { given, ..stated }
    }

    /// Those of `features` that belong to one of `targets`.
    pub fn on_targets(&self, features: Features, targets: u16) -> Features {
        let mut kept = Features::NONE;
        features.iter().filter(|&it| self.expand(it).targets & targets != 0).for_each(|it| kept.insert(it));
        kept
    }

    pub fn either(&self, a: Capabilities, b: Capabilities) -> Capabilities {
        let optional =
            |own: Capabilities, other: Capabilities| self.on_targets(own.needed.without(other.needed), other.targets);
        let needed = |own: Capabilities, other| self.on_targets(own.needed, own.targets).without(optional(own, other));
        Capabilities {
            targets: a.targets | b.targets,
            stages: a.stages | b.stages,
            needed: needed(a, b).with(needed(b, a)),
            given: self.on_targets(a.given, a.targets).with(self.on_targets(b.given, b.targets)),
        }
    }

    /// What `needs` has and `stated` lacks, on the targets of both.
    pub fn lacking(&self, stated: Capabilities, needs: Capabilities) -> Features {
        self.on_targets(needs.needed.without(stated.given), stated.targets & needs.targets)
    }

    /// The names of those that no other of them implies.
    pub fn spelled(&self, features: Features) -> Vec<&'static str> {
        let is_implied = |feature| features.iter().any(|it| it != feature && self.expand(it).given.contains(feature));
        features.iter().filter(|&it| !is_implied(it)).map(|it| self.lines()[it].0.trim_start_matches('_')).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_and_every_word_in_it_means_something() {
        let names = Names::default();
        assert!(names.lines().is_sorted_by_key(|line| line.0));
        for &(name, definition) in names.lines() {
            assert!(!names.meaning(name).unwrap().is_nowhere(), "{name}");
            for word in definition[2..].split(' ') {
                assert!(names.line_of(word).is_some() || target_bit(word).or(stage_bit(word)).is_some(), "{word}");
            }
        }
    }

    #[test]
    fn a_name_has_what_it_implies_and_nothing_of_other_targets_is_lacking() {
        let names = Names::default();
        let lacking = |a, b| names.spelled(names.lacking(names.meaning(a).unwrap(), names.meaning(b).unwrap()));
        assert_eq!(lacking("spirv_1_0", "subgroup_arithmetic"), ["spvGroupNonUniformArithmetic"]);
        assert_eq!(lacking("hlsl", "subgroup_arithmetic"), ["sm_6_0"]);
        assert!(lacking("sm_6_3", "subgroup_arithmetic").is_empty());
        assert!(lacking("spvRayTracingKHR", "spirv_1_4").is_empty());
    }
}
