// Derivatives within interface values that are packed into words, since they come from a buffer or from bytes.
//@ executors: interpreter vulkan
//@ buffer materials: u32 0 0 0 0 f32 3 0 0 0 u32 0 0 1 0 2 f32 5 7 0
//@ buffer io: f32 2 0*8
//@ expect io: f32 _ 4 4 28 20 18 18 12 24
[anyValueSize(16)]
interface IMaterial : IDifferentiable {
    [Differentiable] float shade(float x);
    [Differentiable] [mutating] void tint(float by);
}

struct Matte : IMaterial {
    float albedo;
    [Differentiable] float shade(float x) { return albedo * x * x; }
    [Differentiable] [mutating] void tint(float by) { albedo *= by; }
}

struct Glossy : IMaterial {
    int lobes;
    float2 colour;
    [Differentiable] float shade(float x) { return colour.x * colour.y * x * lobes; }
    [Differentiable] [mutating] void tint(float by) { colour += by; }
}

StructuredBuffer<IMaterial> materials;
RWStructuredBuffer<float> io;

[Differentiable] float shaded(IMaterial material, no_diff float x) { return material.shade(x); }

[Differentiable] float tinted(float x) {
    IMaterial material = materials[0];
    for (int i = 0; i < 2; i++) material.tint(x + 1);
    return material.shade(1);
}

[Differentiable] float created(float x, uint tag) {
    IMaterial material = createDynamicObject<IMaterial>(tag, 1.0);
    if (tag == 1) material = Glossy(3, float2(x, x));
    else material.tint(x);
    return material.shade(tag == 1 ? 2 : x);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    let x = io[0];
    var matte = diffPair(materials[0]), glossy = diffPair(materials[1]);
    bwd_diff(shaded)(matte, x, 1.0);
    bwd_diff(shaded)(glossy, x, 1.0);
    io[1] = (matte.d as Matte).value.albedo;
    io[2] = fwd_diff(shaded)(diffPair<IMaterial>(materials[0], Matte(1)), x).d;
    io[3] = (glossy.d as Glossy).value.colour.x;
    io[4] = (glossy.d as Glossy).value.colour.y;

    var pair = diffPair(x);
    bwd_diff(tinted)(pair, 1.0);
    io[5] = pair.d;
    io[6] = fwd_diff(tinted)(diffPair(x, 1.0)).d;
    for (uint tag = 0; tag < 2; tag++) {
        bwd_diff(created)(pair, tag, 1.0);
        io[7 + tag] = pair.d;
    }
}
