//@ slangc -entry main -stage compute
struct Settings { float scale; }
struct Holder { Texture2D texture; }
struct Endless {
    float values[]; //~ error V0610 needs a length
}
[[vk::binding(2, 1)]] ParameterBlock<Settings> block; //~ error V0600 whole sets
RWTexture2D<float> image : register(t0); //~ error V0611
StructuredBuffer<Holder> holders; //~ error V0610 hold a resource
ConstantBuffer<Endless> endless;
[[vk::binding(7)]] Texture2D one;
[[vk::binding(7)]] Texture2D other; //~ warning V0601

[numthreads(1, 1, 1)]
void main() {}
