#ifndef VERLAN_TEXTURES
#define VERLAN_TEXTURES
// The host implements these. In a position the layer follows the coordinates, and for `Load` the level follows that.
struct ISamplerState {};
struct SamplerState { ISamplerState* state; };
struct TextureDimensions { uint32_t shape, width, height, depth, numberOfLevels, arrayElementCount; };

struct ITexture
{
    virtual TextureDimensions GetDimensions(int level = -1) = 0;
    virtual void Load(const int32_t* position, void* texel, size_t size) = 0;
    virtual void Sample(SamplerState sampler, const float* position, void* texel, size_t size) = 0;
    virtual void SampleLevel(SamplerState sampler, const float* position, float level, void* texel, size_t size) = 0;
};

struct IRWTexture : ITexture
{
    virtual void* refAt(const uint32_t* position) = 0;
};
#endif
