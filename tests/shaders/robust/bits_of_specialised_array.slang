[[vk::constant_id(0)]] const int count = 2;
RWStructuredBuffer<uint2> results;
groupshared int cells[count];

[shader("compute")] [numthreads(1, 1, 1)]
void main() { results[0] = bit_cast<uint2>(cells); } //~ error V0409 specialised length
