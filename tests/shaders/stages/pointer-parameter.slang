// A pointer that is itself a parameter of an entry point is a push constant.
//@ has: OpVariable ... PushConstant
[shader("vertex")]
float4 main(float4* corner) : SV_Position { return *corner; }
