//# atomic_update
template <class T, class F> T atomic_update(T& place, F update)
{
    auto& shared = reinterpret_cast<std::atomic<T>&>(place);
    T old = shared.load();
    while (!shared.compare_exchange_weak(old, update(old))) {}
    return old;
}

//# GroupBarrier
// Runs each invocation of a group on a thread of its own. One that has finished is not waited for.
class GroupBarrier
{
    std::mutex mutex;
    std::condition_variable opened;
    uint32_t running = 0, waiting = 0, phase = 0;

    void open_if_full()
    {
        if (waiting == running) {
            waiting = 0;
            phase++;
            opened.notify_all();
        }
    }

public:
    void wait()
    {
        std::unique_lock<std::mutex> lock(mutex);
        uint32_t arrival = phase;
        waiting++;
        open_if_full();
        opened.wait(lock, [&] { return phase != arrival; });
    }

    template <class F> void run(uint32_t count, F invoke)
    {
        running = count;
        std::vector<std::thread> threads;
        for (uint32_t index = 0; index < count; index++)
            threads.emplace_back([&, index] {
                invoke(index);
                std::lock_guard<std::mutex> lock(mutex);
                running--;
                open_if_full();
            });
        for (auto& thread : threads)
            thread.join();
    }
};

//# TextureCalls
// The host implements a texture as a struct that starts with these. A texel is four 32-bit numbers, and in a coordinate
// the layer follows the position. `measure` gives the extents, then the layers, and in the last place the levels.
struct TextureCalls
{
    void (*measure)(TextureCalls* self, uint32_t level, uint32_t size[4]);
    void (*load)(TextureCalls* self, const int32_t at[4], int32_t level, void* texel);
    void (*store)(TextureCalls* self, const int32_t at[4], const void* texel);
    void (*sample)(TextureCalls* self, void* sampler, const float at[4], float level, void* texel);
};

//# Texture
struct Texture { TextureCalls* texture; };

//# CombinedTexture
struct CombinedTexture { TextureCalls* texture; void* sampler; };

//# texture_size
inline Vector<uint32_t, 4> texture_size(TextureCalls* t, uint32_t level)
{
    Vector<uint32_t, 4> size{};
    t->measure(t, level, &size.x);
    return size;
}

//# load_texel
template <class T> T load_texel(TextureCalls* t, Vector<int32_t, 4> at, int32_t level)
{
    T texel{};
    t->load(t, &at.x, level, &texel);
    return texel;
}

//# store_texel
template <class T> void store_texel(TextureCalls* t, Vector<int32_t, 4> at, T texel) { t->store(t, &at.x, &texel); }

//# sample_texel
template <class T> T sample_texel(TextureCalls* t, void* sampler, Vector<float, 4> at, float level)
{
    T texel{};
    t->sample(t, sampler, &at.x, level, &texel);
    return texel;
}

