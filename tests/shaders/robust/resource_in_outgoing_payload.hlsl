//@ dxc -T lib_6_3 -fspv-target-env=vulkan1.2
Texture2D<float4> sky;
struct Carried { float4 light; Texture2D<float4> source; };

[shader("raygeneration")] void generate() {
    Carried carried = { (float4)0, sky };
    CallShader(0, carried); //~ error V0408 cannot pass between stages
}
