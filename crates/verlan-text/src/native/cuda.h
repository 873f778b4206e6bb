//# CUtexObject
typedef unsigned long long CUtexObject;

//# CUsurfObject
typedef unsigned long long CUsurfObject;

//# SamplerState
struct SamplerState { void* sampler; };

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

//# wave_match
template <class T> VERLAN_FUNCTION uint32_t wave_match(T value)
{
    uint32_t words[(sizeof(T) + 3) / 4] = {}, active = __activemask(), lanes = active;
    memcpy(words, &value, sizeof(T));
    for (uint32_t word : words)
        lanes &= __match_any_sync(active, word);
    return lanes;
}
template <class T, int N> VERLAN_FUNCTION uint32_t wave_match(Vector<T, N> value)
{
    uint32_t lanes = ~0u;
    for (int i = 0; i < N; i++)
        lanes &= wave_match(value[i]);
    return lanes;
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

//# CoopMatrix VERLAN_ITEMS
// The 32 lanes of a warp take the elements in turn, row by row. Those past the last repeat the first ones.
template <class T, int M, int N> struct CoopMatrix
{
    static constexpr int length = (M * N + 31) / 32;
    T items[length];
    VERLAN_FUNCTION T& operator[](size_t i) { return items[i]; }
    static VERLAN_FUNCTION uint32_t row(int i) { return (i * 32 + lane_index()) % (M * N) / N; }
    static VERLAN_FUNCTION uint32_t column(int i) { return (i * 32 + lane_index()) % N; }
};

#define VERLAN_ITEMS(item) { CoopMatrix<T, M, N> r; for (int i = 0; i < r.length; i++) r[i] = T(item); return r; }
#define VERLAN_ITEMWISE(op) \
    template <class T, int M, int N> \
    VERLAN_FUNCTION CoopMatrix<T, M, N> operator op(CoopMatrix<T, M, N> a, CoopMatrix<T, M, N> b) VERLAN_ITEMS(a[i] op b[i]) \
    template <class T, int M, int N> \
    VERLAN_FUNCTION void operator op##=(CoopMatrix<T, M, N>& a, CoopMatrix<T, M, N> b) { a = a op b; }
VERLAN_ITEMWISE(+) VERLAN_ITEMWISE(-) VERLAN_ITEMWISE(*) VERLAN_ITEMWISE(/)
template <class T, int M, int N> VERLAN_FUNCTION CoopMatrix<T, M, N> operator-(CoopMatrix<T, M, N> a) VERLAN_ITEMS(-a[i])

//# coop_fill
template <class T, int M, int N> VERLAN_FUNCTION CoopMatrix<T, M, N> coop_fill(T value) VERLAN_ITEMS(value)

//# coop_convert
template <class T, int M, int N, class U> VERLAN_FUNCTION CoopMatrix<T, M, N> coop_convert(CoopMatrix<U, M, N> a) VERLAN_ITEMS(a[i])

//# coop_element
// The stride counts in the memory's elements, which may be of another type than the matrix's.
template <class T, int M, int N, class E> VERLAN_FUNCTION T* coop_element(const E& first, bool by_columns, uint32_t stride, int i)
{
    size_t row = CoopMatrix<T, M, N>::row(i), column = CoopMatrix<T, M, N>::column(i);
    return (T*)(&first + (by_columns ? column : row) * stride) + (by_columns ? row : column);
}

//# coop_load
template <class T, int M, int N, class E> VERLAN_FUNCTION CoopMatrix<T, M, N> coop_load(const E& first, bool by_columns, uint32_t stride)
{
    CoopMatrix<T, M, N> r;
    __syncwarp();
    for (int i = 0; i < r.length; i++)
        memcpy(&r[i], coop_element<T, M, N>(first, by_columns, stride, i), sizeof(T));
    return r;
}

//# coop_store
template <class T, int M, int N, class E> VERLAN_FUNCTION void coop_store(E& first, CoopMatrix<T, M, N> a, bool by_columns, uint32_t stride)
{
    __syncwarp();
    for (int i = 0; i < a.length && i * 32 + lane_index() < M * N; i++)
        memcpy(coop_element<T, M, N>(first, by_columns, stride, i), &a[i], sizeof(T));
    __syncwarp();
}

//# coop_gather
template <class T, int M, int N> VERLAN_FUNCTION Array<T, M * N> coop_gather(CoopMatrix<T, M, N> a)
{
    Array<T, M * N> whole;
    for (int at = 0; at < M * N; at++)
        whole[at] = wave_read(a[at / 32], at % 32, ~0u);
    return whole;
}

//# coop_multiply_add
// Every lane gathers both factors and sums in the type `Sum`; no tensor core is used.
template <class Sum, int M, int N, int K, class A, class B, class C>
VERLAN_FUNCTION CoopMatrix<Sum, M, N> coop_multiply_add(CoopMatrix<A, M, K> a, CoopMatrix<B, K, N> b, CoopMatrix<C, M, N> c)
{
    Array<A, M * K> left = coop_gather(a);
    Array<B, K * N> right = coop_gather(b);
    CoopMatrix<Sum, M, N> r;
    for (int i = 0; i < r.length; i++) {
        r[i] = Sum(c[i]);
        for (int k = 0; k < K; k++)
            r[i] += Sum(left[r.row(i) * K + k]) * Sum(right[k * N + r.column(i)]);
    }
    return r;
}

//# coop_saturate
template <class T, int M, int N>
VERLAN_FUNCTION CoopMatrix<T, M, N> coop_saturate(CoopMatrix<int64_t, M, N> a, int64_t lowest, int64_t highest)
    VERLAN_ITEMS(clamp(a[i], lowest, highest))

