// Each rule of the library, in both modes, against a central difference.
//@ buffer at: f32 0.6 0.35 0.8  0.3 -0.7 0.5
//@ buffer errors: f32 9*36
//@ expect errors: f32 0*36
//@ tolerance: 5e-3
StructuredBuffer<float> at;
RWStructuredBuffer<float> errors;

interface IRule { [Differentiable] static float apply(float3 v); }

float errorOf<Rule : IRule>() {
    let v = float3(at[0], at[1], at[2]), along = float3(at[3], at[4], at[5]);
    let difference = (Rule.apply(v + along * 0.01) - Rule.apply(v - along * 0.01)) / 0.02;
    var pair = diffPair(v);
    bwd_diff(Rule.apply)(pair, 1.0);
    return abs(fwd_diff(Rule.apply)(diffPair(v, along)).d - difference) + abs(dot(pair.d, along) - difference);
}

#define RULES(DO) \
    DO(0, abs(-v.x)) DO(1, frac(v.x)) DO(2, sqrt(v.x)) DO(3, rsqrt(v.x)) DO(4, exp(v.x)) DO(5, exp2(v.x)) \
    DO(6, log(v.x)) DO(7, log10(v.x)) DO(8, sin(v.x)) DO(9, cos(v.x)) DO(10, tan(v.x)) DO(11, asin(v.x)) \
    DO(12, acos(v.x)) DO(13, atan(v.x)) DO(14, sinh(v.x) + cosh(v.y) + tanh(v.z)) \
    DO(15, asinh(v.x) + acosh(v.y + 1) + atanh(v.y)) DO(16, min(v.x, v.y) + 2 * max(v.y, v.z)) DO(17, atan2(v.x, v.y)) \
    DO(18, pow(v.x, v.y)) DO(19, mad(v.x, v.y, v.z)) DO(20, lerp(v.x, v.y, v.z)) \
    DO(21, clamp(v.x, v.y, v.z) + 2 * clamp(v.y, v.x, v.z) + 3 * clamp(v.z, v.y, v.x)) DO(22, smoothstep(v.y, v.z, v.x)) \
    DO(23, length(v)) DO(24, distance(v, v.zxy)) DO(25, normalize(v).y) DO(26, reflect(v, v.yzx).x) \
    DO(27, refract(v, v.yzx, v.y).z) DO(28, cross(v, v.yyx).x) DO(29, fmod(v.z, v.y)) \
    DO(30, determinant(float2x2(v, v.x)) + determinant(float3x3(v, v.zxy, v.yyz))) \
    DO(31, determinant(float4x4(v, 1, 2, v, v.zy, v.xx, v.y, 0, 1, v.z))) \
    DO(32, mul(float2x3(v, v.zzx), v).y + mul(v.xy, float2x3(v, v.zzx)).z) \
    DO(33, mul(float2x3(v, v.zzx), transpose(float2x3(v.yzx, v)))[1][0]) DO(34, copysign(v.x, -v.y)) DO(35, rcp(v.z) * floor(v.x + 2))

#define DECLARE(n, value) struct Rule##n : IRule { [Differentiable] static float apply(float3 v) { return value; } }
#define CHECK(n, value) errors[n] = errorOf<Rule##n>();
RULES(DECLARE)

[shader("compute")] [numthreads(1, 1, 1)]
void main() { RULES(CHECK) }
