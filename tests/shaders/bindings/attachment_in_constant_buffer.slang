//@ slangc
//@ count 1: InputAttachmentIndex
cbuffer Pass { SubpassInput<float4> previous; float fade; }

[shader("fragment")] float4 main() : SV_Target { return previous.SubpassLoad() * fade; }
