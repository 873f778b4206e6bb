//@ dxc -T cs_6_0 -E main
//@ buffer results: i32 0*16
//@ expect results: i32 3 1 0 1 1 2 5 1 7 4 1 9 6 8 1 3
RWStructuredBuffer<int> results;

template<class T> int width(T x) { return 1; }
template<class T, int N> int width(vector<T, N> x) { return N; }

template<class T> struct IsConst { static const int value = 0; };
template<class T> struct IsConst<const T> { static const int value = 1; };

template<class T> struct Box { T item; };
template<class T> struct Depth { static const int value = 0; };
template<template<class> class Holder, class T> struct Depth<Holder<T> > { static const int value = 1 + Depth<T>::value; };

template<class T> struct Bytes { static const int value = sizeof(T); };
template<int N, class T> struct Tagged {};
template<class T> struct Untag { static const int value = 0; };
template<class T> struct Untag<Tagged<Bytes<T>::value, T> > { static const int value = 5; };

template<class A, class B> struct Same { static const int value = 0; };
template<class A> struct Same<A, A> { static const int value = 1; };
template<uint N> struct Number {};

template<class T> struct Members {
    static const int constant;
    static int counter;
    int id() { return 1; }
};
template<class T> const int Members<T>::constant = 7;
template<class T> int Members<T>::counter = sizeof(T);
template<> int Members<float>::id() { return 9; }

template<class T> auto twice(T x) { return x + x; }

struct Base { int id() { return 8; } };
struct Derived : Base {
    int id() { return 0; }
    int operator,(int other) { return other + 1; }
};

enum class Later : int;
enum class Later : int { Three = 3 };

[numthreads(1, 1, 1)]
void main() {
    const int fixed = 1;
    Members<int> whole;
    Members<float> real;
    Derived derived;
    results[0] = width(int3(1, 2, 3));
    results[1] = width(2.0f);
    results[2] = IsConst<int>::value;
    results[3] = IsConst<const int>::value;
    results[4] = IsConst<decltype(fixed)>::value;
    results[5] = Depth<Box<Box<int> > >::value;
    results[6] = Untag<Tagged<4, float> >::value;
    results[7] = Same<Number<-1>, Number<0xffffffff> >::value;
    results[8] = Members<int>::constant;
    results[9] = Members<int>::counter;
    results[10] = whole.id();
    results[11] = real.id();
    results[12] = twice(3);
    results[13] = derived.Base::id();
    results[14] = (derived, 0);
    results[15] = (int)Later::Three;
}
