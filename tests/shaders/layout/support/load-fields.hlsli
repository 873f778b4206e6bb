struct Padded { float3 value; };
struct Item { float3 first; float3 second; float3 packed[2]; Padded padded[2]; float last; };
ByteAddressBuffer raw;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    Item item = raw.Load<Item>(0);
    results[0] = item.second.x;
    results[1] = item.packed[1].x;
    results[2] = item.padded[1].value.x;
    results[3] = item.last;
    results[4] = sizeof(Item);
}
