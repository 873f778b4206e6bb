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

//# Texture
struct Texture { ITexture* texture; };

//# RWTexture
struct RWTexture { IRWTexture* texture; };

//# CombinedTexture
struct CombinedTexture { ITexture* texture; SamplerState sampler; };

//# load_texel
template <class T> T load_texel(ITexture* t, Vector<int32_t, 4> at)
{
    T texel{};
    t->Load(&at.x, &texel, sizeof texel);
    return texel;
}

//# texel_at
template <class T> T& texel_at(IRWTexture* t, Vector<uint32_t, 4> at) { return *static_cast<T*>(t->refAt(&at.x)); }

//# sample_texel
template <class T> T sample_texel(ITexture* t, SamplerState sampler, Vector<float, 4> at)
{
    T texel{};
    t->Sample(sampler, &at.x, &texel, sizeof texel);
    return texel;
}

//# sample_level
template <class T> T sample_level(ITexture* t, SamplerState sampler, Vector<float, 4> at, float level)
{
    T texel{};
    t->SampleLevel(sampler, &at.x, level, &texel, sizeof texel);
    return texel;
}

