// The fields of plain types that a call leaves out are zero, or have their defaults.
//@ slangc
//@ buffer results: f32 9*5
//@ expect results: f32 2 0 4 3 0
struct Inner { float2 pair[2]; }
struct Item { float first; Inner inner; float last = 4; }
RWStructuredBuffer<float> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Item called = Item(2);
    Item cast = (Item)3;
    results[0] = called.first;
    results[1] = called.inner.pair[1].y;
    results[2] = called.last;
    results[3] = cast.first;
    results[4] = cast.inner.pair[0].x;
}
