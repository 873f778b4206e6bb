//@ slangc -entry main -stage compute
RWStructuredBuffer<int> results;

int onlyCuda() {
    __target_switch { //~ error V0400 onlyCuda
    case cuda: return 1;
    }
}
int text() { __intrinsic_asm "1"; } //~ error V0403 text
int declared();

[numthreads(1, 1, 1)]
void main() {
    results[0] = onlyCuda() + text();
    results[1] = declared(); //~ error V0402 declared
}
