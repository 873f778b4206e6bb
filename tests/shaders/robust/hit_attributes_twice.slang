struct Hit { float2 weights; }
struct Carried { float2 sum; }

[shader("closesthit")]
void main(inout Carried carried, Hit first, Hit second) { //~ error V0629 in one parameter
    carried.sum = first.weights + second.weights;
}
