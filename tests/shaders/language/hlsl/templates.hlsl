//@ dxc -T cs_6_0 -E main -HV 2021
//@ buffer io: i32 0*12
//@ expect io: i32 120 0 1 2 3 10 20 6 7 42 5 9
RWStructuredBuffer<int> io;

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename T> struct Rank { static const int value = 0; };
template <typename T, int N> struct Rank<vector<T, N> > { static const int value = 1; };
template <typename T, int R, int C> struct Rank<matrix<T, R, C> > { static const int value = 2; };
template <int N> struct Rank<vector<bool, N> > { static const int value = 3; };

template <bool Condition, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { typedef T type; };
template <typename T> typename EnableIf<Rank<T>::value == 0, int>::type pick(T x) { return 10; }
template <typename T> typename EnableIf<Rank<T>::value != 0, int>::type pick(T x) { return 20; }

template <typename T, int Size = 3> struct Stack {
    T items[Size];
    T sum();
    // Never called, so never checked.
    int broken() { return items.missing; }
    Stack operator+(Stack other) {
        for (int i = 0; i < Size; i++) other.items[i] += items[i];
        return other;
    }
};
template <typename T, int Size> T Stack<T, Size>::sum() {
    T total = 0;
    for (int i = 0; i < Size; i++) total += items[i];
    return total;
}

template <typename T> T twice(T x) { return x + x; }
template <> float twice<float>(float x) { return 42; }
template struct Stack<float, 2>;
template <typename T> using Pair = Stack<T, 2>;
template <typename T, int N> int lengthOf(Stack<T, N> stack) { return N; }

[numthreads(1, 1, 1)]
void main() {
    io[0] = Factorial<5>::value;
    io[1] = Rank<float>::value;
    io[2] = Rank<float3>::value;
    io[3] = Rank<int2x2>::value;
    io[4] = Rank<bool2>::value;
    io[5] = pick(1.0f);
    io[6] = pick(int2(1, 2));
    Stack<int> stack = { 1, 2, 3 };
    io[7] = stack.sum();
    io[8] = twice(3) + 1;
    io[9] = twice(1.0f);
    Pair<int> pair = { 1, 2 };
    io[10] = lengthOf(pair) + lengthOf(stack);
    io[11] = (pair + twice(pair)).sum();
}
