//@ slangc -entry main -stage fragment -reflection-json {report}
//@ report: "binding": { "elementStride": 4, "kind": "uniform", "offset": 16, "size": 12 }, "name": "tint"
//@ report: "binding": { "index": 1, "kind": "subElementRegisterSpace" }, "name": "material"
//@ report: "binding": { "index": 1, "kind": "descriptorTableSlot" }, "name": "albedo"
//@ report: "binding": { "index": 1, "kind": "descriptorTableSlot", "used": 0 }, "name": "unused"
//@ report: "semanticIndex": 2, "semanticName": "TEXCOORD"
struct Material {
    float roughness;
    float3 tint;
    Sampler2D albedo;
}
uniform float exposure;
Texture2D unused;
ParameterBlock<Material> material;

float4 main(float2 uv : TexCoord2) : SV_Target { return material.albedo.Sample(uv) * exposure; }
