//! Pipeline stages.

/// A stage of a graphics, compute or ray-tracing pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Fragment,
    Compute,
    Mesh,
    Amplification,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// Each stage's own name comes before its other spellings.
const NAMES: [(&str, Stage); 18] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("mesh", Stage::Mesh),
    ("amplification", Stage::Amplification),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("pixel", Stage::Fragment),
    ("task", Stage::Amplification),
    ("tesscontrol", Stage::Hull),
    ("tesseval", Stage::Domain),
];

impl Stage {
    /// The stage with this name, as written in `[shader("...")]`.
    pub fn from_name(name: &str) -> Option<Stage> {
        NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, stage)| stage)
    }

    /// The name of this stage in `[shader("...")]`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// Whether this is a stage of a ray-tracing pipeline.
    pub fn is_ray_tracing(self) -> bool {
        self as u8 >= Stage::RayGeneration as u8
    }
}
