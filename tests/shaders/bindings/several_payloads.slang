//@ slangc
//@ has: OpTypeStruct %float %Record
//@ count 1: OpVariable ... IncomingCallableDataKHR
//@ count 1: OpVariable ... IncomingRayPayloadKHR
struct Record { float weights[2]; }

[shader("callable")] void call(inout float weight, inout Record record) { weight = record.weights[1]; }
[shader("miss")] void miss(out float depth, inout int bounces, float far) { depth = far * bounces++; }
