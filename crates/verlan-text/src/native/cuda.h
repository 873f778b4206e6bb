//# CUtexObject
typedef unsigned long long CUtexObject;

//# CUsurfObject
typedef unsigned long long CUsurfObject;

//# atomic_update BitsOfSize
template <size_t bytes> struct BitsOfSize { typedef uint64_t Type; };
template <> struct BitsOfSize<2> { typedef uint16_t Type; };
template <> struct BitsOfSize<4> { typedef uint32_t Type; };
template <class T, class F> VERLAN_FUNCTION T atomic_update(T& place, F update)
{
    typedef typename BitsOfSize<sizeof(T)>::Type Bits;
    Bits* shared = reinterpret_cast<Bits*>(&place);
    for (Bits old = *shared;;) {
        Bits found = atomicCAS(shared, old, bit_cast<Bits>(T(update(bit_cast<T>(old)))));
        if (found == old)
            return bit_cast<T>(old);
        old = found;
    }
}

//# thread_index
VERLAN_FUNCTION uint32_t thread_index() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

//# wave_count
VERLAN_FUNCTION uint32_t wave_count() { return (blockDim.x * blockDim.y * blockDim.z + 31u) / 32u; }

//# lane_index
VERLAN_FUNCTION uint32_t lane_index() { return thread_index() % 32u; }

//# first_lane
VERLAN_FUNCTION uint32_t first_lane() { return __ffs(__activemask()) - 1; }

//# lanes_below
VERLAN_FUNCTION uint32_t lanes_below() { return (1u << lane_index()) - 1u; }

//# wave_read
template <class T> VERLAN_FUNCTION T wave_read(T value, uint32_t lane, uint32_t active = __activemask())
{
    uint32_t words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (uint32_t& word : words)
        word = __shfl_sync(active, word, lane);
    memcpy(&value, words, sizeof(T));
    return value;
}

//# wave_all_equal
template <class T> VERLAN_FUNCTION bool wave_all_equal(T value)
{
    return __all_sync(__activemask(), value == wave_read(value, first_lane()));
}
template <class T, int N> VERLAN_FUNCTION bool wave_all_equal(Vector<T, N> value)
{
    return __all_sync(__activemask(), all(value == wave_read(value, first_lane())));
}

//# wave_fold
// Combines the values of the active lanes that are in `lanes`. `result` stands if there are none.
template <class T, class F> VERLAN_FUNCTION T wave_fold(T value, uint32_t lanes, T result, F combine)
{
    uint32_t active = __activemask();
    bool is_first = true;
    for (uint32_t rest = active; rest != 0; rest &= rest - 1) {
        uint32_t lane = __ffs(rest) - 1;
        T other = wave_read(value, lane, active);
        if (lanes >> lane & 1u) {
            result = is_first ? other : T(combine(result, other));
            is_first = false;
        }
    }
    return result;
}

