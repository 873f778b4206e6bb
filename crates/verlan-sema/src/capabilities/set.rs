//! Sets of targets, stages and features.

use verlan_base::Stage;

pub(super) const TARGETS: [&str; 10] =
    ["spirv", "hlsl", "glsl", "wgsl", "cuda", "cpp", "metal", "llvm", "c", "slangvm"];
const ALL_TARGETS: u16 = (1 << TARGETS.len()) - 1;
const ALL_STAGES: u16 = (1 << (Stage::Callable as u16 + 1)) - 1;

/// A bit for each line of `names.txt`. A feature belongs to one target, and says nothing of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Features([u64; 9]);

/// Where something can run, and what it takes there.
#[derive(Clone, Copy)]
pub(crate) struct Capabilities {
    pub(super) targets: u16,
    pub(super) stages: u16,
    /// What every alternative has, and so what a caller must have.
    pub(super) needed: Features,
    /// What any alternative has, and so what a body may use.
    pub(super) given: Features,
}

impl Features {
    pub const NONE: Features = Features([0; 9]);
    const COUNT: usize = 9 * 64;

    pub fn insert(&mut self, feature: usize) {
        self.0[feature / 64] |= 1 << (feature % 64);
    }

    pub fn contains(&self, feature: usize) -> bool {
        self.0[feature / 64] >> (feature % 64) & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Self::COUNT).filter(move |&feature| self.contains(feature))
    }

    fn zip(self, other: Features, combine: fn(u64, u64) -> u64) -> Features {
        Features(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    pub fn with(self, other: Features) -> Features {
        self.zip(other, |a, b| a | b)
    }

    pub fn without(self, other: Features) -> Features {
        self.zip(other, |a, b| a & !b)
    }
}

impl Capabilities {
    pub const ANY: Capabilities =
        Capabilities { targets: ALL_TARGETS, stages: ALL_STAGES, needed: Features::NONE, given: Features::NONE };

    /// For a name that is made of targets, such as `glsl_spirv`, or of stages, such as `domain_hull`.
    pub(super) fn of_words(name: &str) -> Option<Capabilities> {
        let union = |bit: fn(&str) -> Option<u16>| name.split('_').try_fold(0, |all, word| Some(all | bit(word)?));
        let on_targets = union(target_bit).map(|targets| Capabilities { targets, ..Self::ANY });
        on_targets.or_else(|| Some(Capabilities { stages: union(stage_bit)?, ..Self::ANY }))
    }

    pub fn of_stage(stage: Stage) -> Capabilities {
        Capabilities { stages: 1 << stage as u16, ..Self::ANY }
    }

    pub(super) fn and(self, other: Capabilities) -> Capabilities {
        Capabilities {
            targets: self.targets & other.targets,
            stages: self.stages & other.stages,
            needed: self.needed.with(other.needed),
            given: self.given.with(other.given),
        }
    }

    /// What this comes to in code that is compiled only where `guard` holds.
    pub(super) fn under(self, guard: Capabilities) -> Capabilities {
        let is_for_some_targets = guard.targets != ALL_TARGETS;
        Capabilities {
            targets: self.targets | ALL_TARGETS & !guard.targets,
            stages: if is_for_some_targets { self.stages } else { self.stages | ALL_STAGES & !guard.stages },
            ..self
        }
    }

    pub(super) fn is_nowhere(self) -> bool {
        self.targets == 0 || self.stages == 0
    }

    pub(super) fn names_targets(self) -> bool {
        self.targets != ALL_TARGETS
    }

    pub(super) fn names_stages(self) -> bool {
        self.stages != ALL_STAGES
    }
}

pub(super) fn target_bit(word: &str) -> Option<u16> {
    TARGETS.iter().position(|&known| known == word).map(|index| 1 << index)
}

pub(super) fn stage_bit(word: &str) -> Option<u16> {
    Stage::from_name(if word == "raygen" { "raygeneration" } else { word }).map(|it| 1 << it as u16)
}

/// The name of the first stage in a set.
pub(super) fn first_stage(stages: u16) -> &'static str {
    Stage::in_order(stages.trailing_zeros() as usize).name()
}
