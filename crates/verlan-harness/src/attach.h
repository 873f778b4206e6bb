
#include <cstdio>

// Points a constant, structured or byte address buffer at memory.
template <class T> void attach(T*& buffer, void* data, size_t, int) { buffer = static_cast<T*>(data); }
template <class B> auto attach(B& buffer, void* data, size_t bytes, int) -> decltype(void(buffer.count))
{
    buffer = {static_cast<decltype(buffer.data)>(data), bytes / sizeof *buffer.data};
}
template <class B> void attach(B& buffer, void* data, size_t bytes, long) { buffer = {static_cast<uint32_t*>(data), bytes}; }

