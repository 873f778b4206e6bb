/** What the editor starts with, for each language. @type {Record<string, string>} */
export const samples = {
  slang: `interface IDecay
{
    [Differentiable] float at(float time);
}

struct Spring : IDecay
{
    float frequency;

    [Differentiable] float at(float time) { return exp(-time) * cos(frequency * time); }
}

[Differentiable] float energy<D : IDecay>(D decay, float time)
{
    let position = decay.at(time);
    return position * position;
}

uniform Spring spring;
RWStructuredBuffer<float> slopes;

[shader("compute")]
[numthreads(64, 1, 1)]
void differentiate(uint index : SV_DispatchThreadID)
{
    slopes[index] = fwd_diff(energy<Spring>)(spring, diffPair(0.1 * index, 1.0)).d;
}
`,
  hlsl: `template <typename T>
T mix3(T a, T b, T c)
{
    return (a + 2 * b + c) / 4;
}

StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float4> blurred : register(u1);

[shader("compute")]
[numthreads(64, 1, 1)]
void blur(uint index : SV_DispatchThreadID)
{
    blurred[index] = mix3(source[index], source[index + 1], source[index + 2]);
}
`,
};
