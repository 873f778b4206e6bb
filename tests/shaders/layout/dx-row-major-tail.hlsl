// Direct3D packs a field after the last row, where SPIR-V counts a matrix as going on to the end of the register.
//@ dxc -T cs_6_0 -E main -fvk-use-dx-layout -Zpr
//@ buffer c: f32 1 2 3 0  4 5 6 0  7 8 9 10
//@ buffer result: f32 0*4
//@ expect result: f32 40 50 60 8
struct Frame { float3x3 basis; };
struct Data { Frame frame; float scale; };
ConstantBuffer<Data> c;
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
    result[0] = float4(mul(float3(0, c.scale, 0), c.frame.basis), c.frame.basis[zero + 2].y);
}
