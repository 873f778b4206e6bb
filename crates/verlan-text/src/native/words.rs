//! The names that a shader's own must not take, besides those of the helpers.

const WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const \
    const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict return \
    short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef \
    typeid typename typeof union unsigned using virtual void volatile while xor xor_eq main std shader printf memcpy assert \
    errno offsetof stdin stdout stderr linux unix major minor NULL NAN EOF INFINITY BUFSIZ DOMAIN OVERFLOW UNDERFLOW \
    threadIdx blockIdx blockDim gridDim warpSize Invocation Workgroup GlobalParams globals workgroup invocation barrier old_value new_value \
    SLANG_globalParams \
    ComputeVaryingInput ComputeThreadVaryingInput ComputeCoordinate VectorAlignment ITexture IRWTexture ISamplerState SamplerState \
    TextureDimensions";

const SCALARS: &str = "bool int uint half float double int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t \
    size_t wchar_t char8_t char16_t char32_t";

/// How the macros of the standard headers start.
const MACROS: &str =
    "M_ FP_ INT UINT SIZE_ HUGE_ MATH_ SEEK_ EXIT_ RAND_ CLOCK ATOMIC_ PTHREAD_ SCHED_ VERLAN_ CUDA atomic cuda";

pub fn is_reserved(name: &str) -> bool {
    let is_shape = |rest: &str| matches!(rest.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']);
    let is_numbered = name.rsplit_once('_').is_some_and(|(_, last)| last.bytes().all(|byte| byte.is_ascii_digit()));
    // `errno.h` defines names such as `EDOM`.
    let is_error_code = name.len() > 2 && name.starts_with('E') && name.bytes().all(|byte| byte.is_ascii_uppercase());
    is_error_code
        || WORDS.split(' ').any(|word| word == name)
        || SCALARS.split(' ').any(|scalar| name.strip_prefix(scalar).is_some_and(is_shape))
        || (!is_numbered && MACROS.split(' ').any(|prefix| name.starts_with(prefix)))
}
