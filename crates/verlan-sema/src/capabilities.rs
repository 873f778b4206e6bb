//! The names of capabilities, and where each can run.

use verlan_base::Stage;

const TARGETS: [&str; 8] = ["spirv", "hlsl", "glsl", "wgsl", "cuda", "cpp", "metal", "llvm"];

/// Starts of names that belong to one target.
const OWNERS: [(&str, &str); 8] = [
    ("_sm_", "hlsl"),
    ("hlsl_nvapi", "hlsl"),
    ("_GL", "glsl"),
    ("spv", "spirv"),
    ("SPV_", "spirv"),
    ("_spirv_", "spirv"),
    ("_cuda_", "cuda"),
    ("metallib", "metal"),
];

/// The first words of the capabilities that start with no target or stage.
const FAMILIES: &str = "GL GLSL SPIRV METAL DX sm abort all any appendstructuredbuffer atomic atomic64 atomicfloat atomicfloat2 breakpoint \
    bufferreference byteaddressbuffer c consumestructuredbuffer cooperative descriptor dispatch dxil \
    fragmentprocessing fragmentshaderbarycentric fragmentshaderinterlock getattributeatvertex helper \
    image implicit mem memorybarrier meshshading motionblur node nonuniformqualifier nvapi optix pack \
    pixel printf quad raygen rayquery raytracing raytracingstages ser shader5 shaderclock \
    shaderinvocationgroup shadermemorycontrol slangvm structuredbuffer subgroup subpass task tensor \
    tesscontrol tesseval textualTarget texture texturefootprint texturefootprintclamp vk";

/// Where something can run: a bit for each of [`TARGETS`] and for each stage. Finer capabilities are inferred from the
/// code that is emitted, so they constrain only the target that they belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Availability {
    pub targets: u32,
    pub stages: u32,
}

pub(crate) const EVERYWHERE: Availability = Availability { targets: u32::MAX, stages: u32::MAX };

impl Availability {
    pub fn of_atom(name: &str) -> Availability {
        let union = |bit: fn(&str) -> Option<u32>| {
            name.split('_').filter(|word| !word.is_empty()).try_fold(0, |all, word| Some(all | bit(word)?))
        };
        Availability {
            targets: union(target_bit).or_else(|| owner_bit(name)).unwrap_or(u32::MAX),
            stages: union(stage_bit).unwrap_or(u32::MAX),
        }
    }

    pub fn and(self, other: Availability) -> Availability {
        Availability { targets: self.targets & other.targets, stages: self.stages & other.stages }
    }

    pub fn or(self, other: Availability) -> Availability {
        Availability { targets: self.targets | other.targets, stages: self.stages | other.stages }
    }

    pub fn is_nowhere(self) -> bool {
        self.targets == 0 || self.stages == 0
    }
}

/// Only the family of the name is known, since Slang adds to each with most releases.
pub(crate) fn is_known(name: &str) -> bool {
    let first = name.split('_').next().unwrap_or(name);
    first.is_empty()
        || target_bit(first).or(stage_bit(first)).or(owner_bit(name)).is_some()
        || FAMILIES.split(' ').any(|family| family == first)
}

fn target_bit(word: &str) -> Option<u32> {
    TARGETS.iter().position(|&known| known == word).map(|index| 1 << index)
}

fn stage_bit(word: &str) -> Option<u32> {
    Stage::from_name(if word == "raygen" { "raygeneration" } else { word }).map(|it| 1 << it as u32)
}

fn owner_bit(name: &str) -> Option<u32> {
    OWNERS.iter().find(|(prefix, _)| name.starts_with(prefix)).and_then(|(_, owner)| target_bit(owner))
}
