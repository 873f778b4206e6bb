[require(hlsl)]
module whole_module;

[shader("compute")] [numthreads(1, 1, 1)] void main() {} //~ error V0254 for spirv
