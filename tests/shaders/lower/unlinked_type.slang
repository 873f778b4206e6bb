//@ slangc -entry main -stage compute
extern struct Count : IInteger;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    Count count; //~ error V0402 exports
    results[0] = count.toInt();
}
