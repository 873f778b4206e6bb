//@ slangc -restrictive-capability-check -capability spvRayTracingKHR
struct Payload { bool isSphere; }
[shader("closesthit")] void main(inout Payload payload) { //~ error V0707 not said to have
    payload.isSphere = IsSphereHit();
}
