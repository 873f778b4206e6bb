//@ dxc -T lib_6_5 -fspv-target-env=vulkan1.3
[shader("compute")]
void unsized() {} //~ error V0627 numthreads

[shader("domain")]
[domain("circle")] //~ error V0628 "quad"
float4 curved() : SV_Position { return 0; }

[shader("compute")]
[numthreads(1, 1, 1)]
void writes(out float value : VALUE) { value = 1; } //~ error V0629

[shader("compute")]
[numthreads(65536, 65536, 1)] //~ error V0628 32 bits
void vast() {}
