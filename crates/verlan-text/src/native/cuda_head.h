#define VERLAN_FUNCTION __device__ inline
#define VERLAN_MATH
#define VERLAN_ALIGNED(T, N) alignas(VectorAlignment<T, N>::bytes)

namespace shader {
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

struct half;
template <class T, int N> struct VectorAlignment
{
    static constexpr size_t bytes = N == 3 ? sizeof(T) : sizeof(T) * N < 16 ? sizeof(T) * N : 16;
};
template <int N> struct VectorAlignment<half, N> { static constexpr size_t bytes = 4; };
}
