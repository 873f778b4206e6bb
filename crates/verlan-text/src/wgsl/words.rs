//! The names that a shader's own must not take.

/// Keywords, reserved words, and the predeclared names that the output uses.
const WORDS: &str = "alias break case const const_assert continue continuing default diagnostic discard else enable false fn \
    for if let loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm \
    asm_fragment async attribute auto await become binding_array cast catch class co_await co_return co_yield coherent \
    column_major common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype \
    delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final \
    finally friend from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout lowp \
    macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation \
    non_coherent noncoherent noperspective null nullptr of operator package packoffset partition pass patch pixelfragment \
    precise precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require resource \
    restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target template this \
    thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying \
    virtual volatile wgsl where with writeonly yield \
    array arrayLength bool f16 f32 f64 i16 i32 i64 u16 u32 u64 ptr function private workgroup uniform storage immediate read \
    write read_write sampler sampler_comparison abs acos acosh all any asin asinh atan atan2 atanh bitcast ceil clamp cos cosh \
    countOneBits cross degrees determinant distance dot exp exp2 faceForward firstLeadingBit firstTrailingBit floor fma fract \
    frexp inverseSqrt ldexp length log log2 max min mix modf normalize pow radians reflect refract reverseBits round select \
    sign sin sinh smoothstep sqrt step tan tanh transpose trunc storageBarrier workgroupBarrier";

/// Families of types and functions: each is the prefix alone, or followed by what is not a small letter.
const FAMILIES: &str = "atomic texture subgroup quad pack unpack dpdx dpdy fwidth";

pub fn is_reserved(name: &str) -> bool {
    let is_in = |family| {
        let rest = name.strip_prefix(family);
        rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_lowercase()) && !has_counter(rest))
    };
    let shape = name.strip_prefix("vec").or(name.strip_prefix("mat"));
    let is_shape = shape.is_some_and(|rest| rest.starts_with(['2', '3', '4']) && !rest.contains('_'));
    is_shape || WORDS.split(' ').any(|word| word == name) || FAMILIES.split(' ').any(is_in)
}

/// Whether a name ends as those do that are made unique.
fn has_counter(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(_, last)| last.bytes().all(|byte| byte.is_ascii_digit()))
}
