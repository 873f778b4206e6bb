//@ dxc -T lib_6_3
struct Declared;
struct Holder { Declared part; }; //~ error V0250
static uniform int both; //~ error V0252
row_major float4 vector_order; //~ error V0250
float packed : packoffset(c0); //~ error V0252
SamplerState misfiled : register(u0); //~ error V0252
ConstantBuffer<float4> bare; //~ error V0213

struct Assigning {
    void operator+=(int x) {} //~ error V0250
};

template<class T> struct Again {};
template<class T> struct Again {}; //~ error V0202

enum class Scoped { One };

int2 body() {
    float local : SEMANTIC; //~ error V0252
    float3 repeated = float3(1); //~ error V0226
    int sum = Scoped::One + 1; //~ error V0221
    [unroll] if (sum) {} //~ warning V0252
    return { 1, 2 }; //~ error V0220
}
