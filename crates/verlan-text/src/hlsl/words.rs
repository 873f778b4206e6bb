//! The names that a shader's own must not take.

/// Keywords, and the built-in types and functions that the output uses.
const WORDS: &str = "asm auto break case catch cbuffer centroid char class column_major compile const const_cast continue \
    default delete discard do dynamic_cast else enum explicit export extern false for friend globallycoherent goto \
    groupshared if in indices inline inout interface line lineadj linear long matrix mutable namespace new nointerpolation \
    noperspective NULL operator out packoffset pass payload point precise primitives private protected public register \
    reinterpret_cast reordercoherent return row_major sample sampler sampler_state shared short signed sizeof snorm static \
    static_cast string struct switch tbuffer technique template texture this throw triangle triangleadj true try typedef \
    typename uniform union unorm unsigned using vector vertices virtual void volatile while and or select vk \
    abs acos all any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp cos cosh countbits \
    cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine determinant distance dot exp exp2 f16tof32 f32tof16 firstbithigh \
    firstbitlow floor fma fmod frac frexp fwidth isinf isnan length lerp log log2 mad max min modf mul normalize pow printf \
    reflect refract reversebits round rsqrt saturate sign sin sinh smoothstep sqrt step tan tanh transpose trunc \
    abort clip degrees dst faceforward isfinite ldexp lit log10 msad4 noise radians rcp sincos \
    Buffer ByteAddressBuffer ConstantBuffer StructuredBuffer TextureBuffer AppendStructuredBuffer ConsumeStructuredBuffer \
    SamplerState SamplerComparisonState SubpassInput SubpassInputMS InputPatch OutputPatch PointStream LineStream \
    TriangleStream RayDesc RayQuery RaytracingAccelerationStructure BuiltInTriangleIntersectionAttributes TraceRay CallShader \
    ReportHit IgnoreHit AcceptHitAndEndSearch DispatchMesh SetMeshOutputCounts DispatchRaysIndex DispatchRaysDimensions \
    WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection RayTMin RayTCurrent RayFlags InstanceIndex InstanceID \
    GeometryIndex PrimitiveIndex HitKind ObjectToWorld4x3 WorldToObject4x3 IsHelperLane NonUniformResourceIndex \
    GetAttributeAtVertex CheckAccessFullyMapped ResourceDescriptorHeap SamplerDescriptorHeap";

const SCALARS: &str = "bool int uint dword half float double min16float min10float min16int min12int min16uint int16_t \
    uint16_t int32_t uint32_t int64_t uint64_t float16_t float32_t float64_t";

const PREFIXES: &str = "Texture1D Texture2D Texture3D TextureCube RWTexture RWBuffer RWByte RWStructured RasterizerOrdered \
    WaveActive WavePrefix WaveRead WaveGet WaveIs WaveMulti WaveMatch QuadRead Interlocked EvaluateAttribute GroupMemory \
    DeviceMemory AllMemory";

pub fn is_reserved(name: &str) -> bool {
    let is_shape = |rest: &str| matches!(rest.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']);
    WORDS.split(' ').any(|word| word == name)
        || SCALARS.split(' ').any(|scalar| name.strip_prefix(scalar).is_some_and(is_shape))
        || (!name.contains('_') && PREFIXES.split(' ').any(|prefix| name.starts_with(prefix)))
}
