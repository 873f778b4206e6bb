//@ slangc -entry hullMain -stage hull -target glsl
//@ slangc -entry domainMain -stage domain -target glsl
//@ slangc -entry geometryMain -stage geometry -target glsl
//@ slangc -entry meshMain -stage mesh -target glsl
//@ slangc -entry rayMain -stage raygeneration -target glsl
//@ slangc -entry hitMain -stage closesthit -target glsl
//@ slangc -entry hullMain -stage hull -target hlsl
//@ slangc -entry domainMain -stage domain -target hlsl
//@ slangc -entry geometryMain -stage geometry -target hlsl
//@ slangc -entry meshMain -stage mesh -target hlsl
//@ slangc -entry rayMain -stage raygeneration -target hlsl
//@ slangc -entry hitMain -stage closesthit -target hlsl
//@ has: tint
struct Corner { float4 position : SV_Position; float3 tint : COLOR; }
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }

Factors factors(InputPatch<Corner, 3> patch) { return { { 1, 2, patch[0].tint.x }, 4 }; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Corner hullMain(InputPatch<Corner, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[domain("tri")]
Corner domainMain(Factors given, float3 weights : SV_DomainLocation, OutputPatch<Corner, 3> patch) {
    Corner mixed = { float4(0), float3(given.inside) };
    for (int i = 0; i < 3; i++) {
        mixed.position += patch[i].position * weights[i];
        mixed.tint += patch[i].tint * weights[i];
    }
    return mixed;
}

[maxvertexcount(3)]
void geometryMain(triangle Corner corners[3], inout TriangleStream<Corner> stream) {
    for (int i = 0; i < 3; i++) stream.Append(corners[i]);
    stream.RestartStrip();
}

struct Clipped { float4 position : SV_Position; float3 tint : COLOR; float above : SV_ClipDistance; }

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void meshMain(uint lane : SV_GroupIndex, out vertices Clipped corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[lane] = { float4(lane), float3(1), 0.5 };
    triangles[0] = uint3(0, 1, 2);
}

struct Payload { float3 tint; }
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

void rayMain() {
    RayDesc ray = { float3(0), 0, float3(0, 0, 1), 100 };
    Payload payload = { float3(0) };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    image[DispatchRaysIndex().xy] = float4(payload.tint, 1);
}

void hitMain(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.tint = float3(hit.barycentrics, RayTCurrent());
}
