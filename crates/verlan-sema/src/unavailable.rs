//! Names that the two languages define and verlan does not. They are not declared in the core library, where they would
//! compete with a program's own functions of the same name.

use verlan_base::{Code, Diagnostic, Span};

/// A trailing `*` stands for the rest of a name.
const REASONS: [(&[&str], &str); 8] = [
    (&["tex1D*", "tex2D*", "tex3D*", "texCUBE*"], "is Direct3D 9's: call a method of a texture, such as `Sample`"),
    (&["abort", "GetRenderTargetSample*", "FeedbackTexture2D*"], "has no equivalent in Vulkan"),
    (
        &[
            "ProcessIsolineTessFactors",
            "ProcessTriTessFactors*",
            "ProcessQuadTessFactors*",
            "Process2DQuadTessFactors*",
        ],
        "is not supported: compute the tessellation factors in the shader",
    ),
    (
        &["BFloat16", "FloatE4M3", "FloatE5M2"],
        "is not supported: the floating-point types are `half`, `float` and `double`",
    ),
    (&["optix*", "Optix*", "__optix*"], "is OptiX's, which is not supported"),
    (&["CoopVec*", "coopVec*"], "is for cooperative vectors, which are not supported"),
    (
        &["DispatchNodeInputRecord", "ThreadNodeInputRecord", "GroupNodeInputRecords", "NodeOutput*", "EmptyNode*"],
        "is for work graphs, which are not supported",
    ),
    (
        &["NvShfl*", "NvInterlocked*", "NvGetSpecial", "NvHitObject", "NvReorderThread"],
        "is NVAPI's, which is not supported",
    ),
];

/// The error for an undeclared name, if it is one of these.
pub(crate) fn explain(name: &str, span: Span) -> Option<Diagnostic> {
    let matches = |pattern: &&str| pattern.strip_suffix('*').map_or(*pattern == name, |start| name.starts_with(start));
    let (_, reason) = REASONS.iter().find(|(patterns, _)| patterns.iter().any(matches))?;
    Some(Diagnostic::error(Code::UNSUPPORTED, span, format!("`{name}` {reason}")))
}
