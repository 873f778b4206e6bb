//@ slangc -restrictive-capability-check -capability spvRayTracingKHR
struct Payload { bool isSphere; }
[shader("closesthit")] void main(inout Payload payload) { //~ error V0256 spvRayTracingLinearSweptSpheresGeometryNV
    payload.isSphere = IsSphereHit();
}
