// A body is chosen by target, with shared labels and a default; the text of other targets is never inlined.
//@ buffer results: i32 0*3
//@ expect results: i32 1 2 3
RWStructuredBuffer<int> results;

int byName() {
    __target_switch {
    case hlsl: return -1;
    case spirv: return 1;
    default: return -2;
    }
}

[ForceInline] int bySharedLabel() {
    __target_switch {
    case cuda: __intrinsic_asm "minusOne()";
    case glsl:
    case spirv: return 2;
    }
}

[__unsafeForceInlineEarly] int byDefault() {
    __target_switch {
    case metal: __intrinsic_asm "minusOne()";
    default: return 3;
    }
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = byName();
    results[1] = bySharedLabel();
    results[2] = byDefault();
}
