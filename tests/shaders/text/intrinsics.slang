//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target hlsl
//@ slangc -entry run -stage compute -target wgsl
//@ slangc -entry run -stage compute -target cpp
//@ slangc -entry run -stage compute -target cuda
//@ buffer values: f32 3 0 0
//@ expect values: f32 3 6 5
//@ count 1: twice(x) is defined once
RWStructuredBuffer<float> values;

float twice(float x) {
    __requirePrelude("// twice(x) is defined once");
    __intrinsic_asm "$TR($0) + $T0($0)";
}

float widthPlus(float2 v, float extra) {
    __target_switch {
    case wgsl: __intrinsic_asm "$S0($N0) + ($*1)";
    default: __intrinsic_asm "($*1) + $S0($N0)";
    }
}

[numthreads(1, 1, 1)]
void run() {
    values[1] = twice(twice(values[0])) / 2;
    values[2] = widthPlus(float2(values[0]), values[0]);
}
