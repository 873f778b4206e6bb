//@ buffer numbers: u32 1 2 3 4 1*252
//@ buffer blockTotals: u32 0
//@ expect numbers: u32 1 3 6 10 11 12
//@ expect blockTotals: u32 262
#include "../../../examples/prefix_sum.comp.hlsl"
