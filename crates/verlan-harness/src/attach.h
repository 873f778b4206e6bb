
#include <cstdint>
#include <cstdio>

// Points a constant, structured or byte address buffer at memory.
template <class T> void attach(T*& buffer, void* data, size_t, int) { buffer = static_cast<T*>(data); }
template <class B> auto attach(B& buffer, void* data, size_t bytes, int) -> decltype(void(buffer.count))
{
    buffer = {static_cast<decltype(buffer.data)>(data), bytes / sizeof *buffer.data};
}
template <class B> void attach(B& buffer, void* data, size_t bytes, long) { buffer = {static_cast<uint32_t*>(data), bytes}; }

#ifdef VERLAN_TEXTURES
// A 2D texture of one level, whose texels are stored as the shader's type says. A sample takes the nearest.
struct PlainTexture : IRWTexture
{
    unsigned char* data;
    size_t texel_bytes;
    uint32_t width, height;

    TextureDimensions GetDimensions(int) override { return {2, width, height, 1, 1, 0}; }
    void* refAt(const uint32_t* at) override { return data + (at[1] * width + at[0]) * texel_bytes; }
    void Load(const int32_t* at, void* texel, size_t size) override
    {
        if (at[2] == 0 && size == texel_bytes)
            __builtin_memcpy(texel, refAt(reinterpret_cast<const uint32_t*>(at)), size);
    }
    void Sample(SamplerState sampler, const float* at, void* texel, size_t size) override
    {
        SampleLevel(sampler, at, 0, texel, size);
    }
    void SampleLevel(SamplerState, const float* at, float level, void* texel, size_t size) override
    {
        int32_t nearest[] = {int32_t(at[0] * width), int32_t(at[1] * height), int32_t(level)};
        Load(nearest, texel, size);
    }
};

template <class T> void attach(T& handle, unsigned char* data, size_t bytes, uint32_t width, uint32_t height)
{
    auto texture = new PlainTexture;
    texture->data = data, texture->texel_bytes = bytes / width / height, texture->width = width, texture->height = height;
    handle.texture = texture;
}
#endif
