// Every shape of `mul`, for floats and for integers, which SPIR-V cannot multiply as matrices.
//@ dxc -T cs_6_0 -E main -DT=float
//@ dxc -T cs_6_0 -E main -DT=int
//@ slangc -entry main -stage compute -DT=float
//@ slangc -entry main -stage compute -DT=int
//@ buffer one: i32 1
//@ buffer results: i32 0*20
//@ expect results: i32 14 32   9 12 15   14 32 32 77   14   2 4 6   8 10 12   -3   -3 6 -3
StructuredBuffer<int> one;
RWStructuredBuffer<int> results;

static int next = 0;
void put(T value) { results[next++] = int(value); }
void put2(vector<T, 2> v) { put(v.x); put(v.y); }
void put3(vector<T, 3> v) { put2(v.xy); put(v.z); }

[numthreads(1, 1, 1)]
void main() {
    T first = T(one[0]), two = T(2);
    matrix<T, 2, 3> m = { first, 2, 3, 4, 5, 6 };
    put2(mul(m, m[0]));
    put3(mul(m[0].xy, m));
    matrix<T, 2, 2> square = mul(m, transpose(m));
    put2(square[0]);
    put2(square[1]);
    put(mul(m[0], m[0]));
    put3(mul(two, m[0]));
    put3(mul(m, two)[1]);
    put(T(determinant(float2x2(m[0].xy, m[1].xy))));
    put3(vector<T, 3>(cross(float3(m[0]), float3(m[1]))));
}
