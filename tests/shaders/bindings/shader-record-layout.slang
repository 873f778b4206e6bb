// slangc lays a declared shader record out as a constant buffer, and an entry point's parameters as a structured one.
//@ slangc
//@ has: %Record 1 Offset 16
//@ has: ArrayStride 16
//@ has: 1 Offset 12
struct Record { float3 tint; float weights[2]; }
[vk::shader_record] ConstantBuffer<Record> record;
[shader("miss")] void main(inout float payload) { payload = record.weights[1]; }
[shader("callable")] void call(inout float data, uniform Record own) { data = own.weights[1]; }
