// Each resource field becomes one array over all the arrays around it, and the plain fields stay together.
//@ slangc -entry main -stage compute
//@ buffer 0: u32 100 0 0 0 200 0 0 0
//@ buffer 1: u32 1
//@ buffer 1: u32 2
//@ buffer 1: u32 3
//@ buffer 1: u32 4
//@ buffer 2: u32 1 0
//@ expect 2: u32 203 102
struct Layer {
    StructuredBuffer<uint> sides[2];
    uint bias;
}
uniform Layer layers[2];
RWStructuredBuffer<uint> io;

uint read(Layer layer, uint side) { return layer.bias + layer.sides[side][0]; }

[numthreads(1, 1, 1)]
void main() {
    uint one = io[0], zero = io[1];
    io[0] = read(layers[one], zero);
    io[1] = read(layers[zero], one);
}
