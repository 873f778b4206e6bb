//@ slangc -reflection-json {report}
//@ report: "name": "Tuple"
//@ report: "name": "present", "type": { "elementCount": 3
struct Data { Optional<float> maybe; Conditional<float3, true> present; }
uniform Data data;
[shader("fragment")] float4 main() : SV_Target { return data.maybe.value; }
