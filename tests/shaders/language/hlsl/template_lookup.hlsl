// A template sees what precedes it, and what its arguments' namespaces hold.
//@ dxc -T cs_6_0 -E main
//@ buffer io: i32 0*6
//@ expect io: i32 1 5 7 4 3 1
RWStructuredBuffer<int> io;

namespace traits {
template <typename T> static const int size = sizeof(T);
template <typename T> struct Tag { static const int value = 0; };
}
int pick(float x) { return 1; }
template <typename T> int callsPick(T x) { return pick(x); }
int pick(int x) { return 2; }
struct Late { int value; };
int pick(Late late) { return late.value; }

namespace user {
template <typename T> struct Big { static const bool value = (traits::size<T> >= 4); };
namespace traits {}
}
template <> struct ::traits::Tag<Late> { static const int value = 7; };

template <typename T> T first(RWStructuredBuffer<T> buffer) { return buffer[0]; }
int pair()[2] { int result[2] = { 3, 4 }; return result; }

[numthreads(1, 1, 1)]
void main() {
    io[0] = callsPick(1);
    Late late = { 5 };
    io[1] = callsPick(late);
    io[2] = traits::Tag<Late>::value;
    io[3] = pair()[first(io)];
    const int count = 3;
    struct Local { int items[count]; };
    io[4] = sizeof(Local) / 4;
    io[5] = user::Big<float>::value;
}
