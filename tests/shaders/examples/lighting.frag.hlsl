//@ has: OpEntryPoint Fragment
//@ has: OpImageSampleImplicitLod
#include "../../../examples/lighting.frag.hlsl"
