module public_promises;

[require(spvShaderClockKHR)] void clocked() {}
void throughHelper() { clocked(); }
[require(fragment)] void shaded() {}

[require(spirv_1_0)] void takesOnItsBody() { clocked(); }
[require(spvShaderClockKHR)] public void covered() { throughHelper(); }
[require(spvRayTracingKHR)] public void implied() { newer(); }
[require(spirv_1_4)] void newer() {}
[require(raygen)] public void impliedByStage() { traced(); }
[require(raytracing)] void traced() {}

[require(spirv_1_0)] public void lacksFeature() { throughHelper(); } //~ error V0254 needs `spvShaderClockKHR` on spirv
[require(hlsl)] public void lacksTarget() { clocked(); } //~ error V0254 not available on hlsl
[require(vertex)] public void lacksStage() { shaded(); } //~ error V0254 in a vertex shader
[require(vertex)] public void discards() { discard; } //~ error V0254 in a vertex shader
[require(spirv_1_0)] public int sums() { return WaveActiveSum(1); } //~ error V0254 spvGroupNonUniformArithmetic
[require(spvShaderClokKHR)] void misspelt() {} //~ error V0254 is no target

[require(hlsl, vertex, fragment)] public void byStage() {
    __stage_switch {
    case fragment: shaded();
    default: break;
    }
}

[require(hlsl)] [require(spvShaderClockKHR)] public void byTarget() {
    __target_switch {
    case spirv: clocked();
    case hlsl: break;
    }
}

[require(sm_4_0)] interface IOld {}
[require(sm_6_0)] struct TooNew : IOld {} //~ error V0254 unlike the `IOld`

interface IPortable { [require(spirv_1_0)] void run(); }
struct Plain : IPortable { void run() {} }
struct Timed : IPortable { void run() { clocked(); } } //~ error V0254 spvShaderClockKHR

[shader("compute")] [numthreads(1, 1, 1)] void main() {}
