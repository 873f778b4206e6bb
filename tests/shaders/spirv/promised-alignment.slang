//@ slangc
//@ has: OpLoad ... Aligned 16
//@ has: OpStore ... Aligned 8
//@ push: &pairs
//@ buffer pairs: f32 1 2 3 u32 1 0*4
//@ expect pairs: f32 1 2 3 u32 1 f32 3 2 1 u32 0
struct Pair { float3 at; bool isSet; }
[shader("compute")] [numthreads(1, 1, 1)] void main(uniform Pair* pairs) {
    Pair first = loadAligned<16>(pairs);
    storeAligned<8>(pairs + 1, Pair(first.at.zyx, !first.isSet));
}
