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

/// The letters of each stage's profiles, and the usual tag in a file's name.
const TAGS: [(&str, &str, Stage); 8] = [
    ("vs", "vert", Stage::Vertex),
    ("hs", "tesc", Stage::Hull),
    ("ds", "tese", Stage::Domain),
    ("gs", "geom", Stage::Geometry),
    ("ps", "frag", Stage::Fragment),
    ("cs", "comp", Stage::Compute),
    ("ms", "mesh", Stage::Mesh),
    ("as", "task", Stage::Amplification),
];

impl Stage {
    /// The stage of the profiles that start with these letters, such as `ps`.
    pub fn of_profile(letters: &str) -> Option<Stage> {
        TAGS.iter().find(|known| known.0.eq_ignore_ascii_case(letters)).map(|known| known.2)
    }

    /// The stage in a file's name, such as `sky.frag.hlsl` or `sky_ps.hlsl`.
    pub fn of_path(path: &std::path::Path) -> Option<Stage> {
        let stem = path.file_stem()?.to_str()?;
        let tagged = TAGS.iter().find(|known| stem.rsplit_once('.').is_some_and(|(_, tag)| tag == known.1));
        tagged.map(|known| known.2).or_else(|| Self::of_profile(stem.rsplit_once(['.', '_'])?.1))
    }

    /// The stage with this name, as written in `[shader("...")]`.
    pub fn from_name(name: &str) -> Option<Stage> {
        NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, stage)| stage)
    }

    #[doc(hidden)]
    pub fn in_order(index: usize) -> Stage {
        NAMES[index].1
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
