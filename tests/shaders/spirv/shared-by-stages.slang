// An integer input must be flat in a fragment shader and must not be in a vertex shader.
//@ slangc
//@ count 2: BuiltIn SubgroupLocalInvocationId
//@ has: OpCapability Geometry
RWStructuredBuffer<uint> values;
[noinline] uint lane() { return WaveGetLaneIndex(); }
[shader("vertex")] float4 place() : SV_Position { return lane(); }
[shader("fragment")] float4 paint(uint primitive : SV_PrimitiveID) : SV_Target { return lane() + primitive; }
[shader("closesthit")] void hit(inout float4 color, in float2 at) { values[0] = PrimitiveIndex(); }
