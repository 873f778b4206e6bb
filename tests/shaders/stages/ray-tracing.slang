// Several entry points keep their names. A write to the payload happens before the hit is ignored.
//@ slangc
//@ has: OpEntryPoint AnyHitKHR ... "filter"
//@ has: OpEntryPoint MissKHR ... "sky"
//@ has: OpVariable ... HitAttributeKHR
//@ has: OpVariable ... ShaderRecordBufferKHR
//@ count 2: OpStore
struct Payload { float light; }

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.light = hit.barycentrics.x;
    IgnoreHit();
}

[shader("miss")]
void sky(inout Payload payload, uniform float brightness) { payload.light = brightness; }
