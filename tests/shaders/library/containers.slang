//@ buffer results: i32 2 0*5
//@ expect results: i32 2 4 2 0 1 6
RWStructuredBuffer<int> results;

struct Vertex<let isLit : bool> {
    int position;
    Conditional<int, isLit> light;
}

[numthreads(1, 1, 1)]
void main() {
    int two = results[0];
    Vertex<true> lit;
    Vertex<false> plain;
    lit.light = two;
    plain.light = two;
    results[1] = sizeof(Vertex<false>);
    results[2] = lit.light.get().value;
    results[3] = int(plain.light.get().hasValue);
    results[4] = int(makeTuple(two, 1.0) < makeTuple(2, 1.5));
    results[5] = makeArrayFromElement<int, 3>(two)[2] + concat(makeTuple(1), makeTuple(two, 4))._2;
}
