RWStructuredBuffer<int> results;

int inner() {
    __target_switch { //~ error V0400 outer
    case cuda: __intrinsic_asm "one()";
    }
}

int outer() { return inner(); }

[numthreads(1, 1, 1)]
void main() { results[0] = outer(); }
