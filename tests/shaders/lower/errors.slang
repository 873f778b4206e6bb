//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 100 -1 100 7 100 -2
#include "support/put.hlsli"

enum Fault { Negative = -1, TooLarge = -2 }

int checked(int x) throws Fault {
    defer put(100);
    if (x < 0) throw Fault.Negative;
    if (x > 9) throw Fault.TooLarge;
    return x;
}

int plusOne(int x) throws Fault { return (try checked(x)) + 1; }

[numthreads(1, 1, 1)]
void main() {
    do { put(try plusOne(opaque(-5))); } catch (fault : Fault) { put(int(fault)); }
    do {
        put(try plusOne(opaque(6)));
        put(try plusOne(opaque(10)));
    } catch { put(-2); }
}
