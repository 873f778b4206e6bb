// Built-in types meet the built-in interfaces, and users' types get operators from them.
//@ buffer x: i32 3
//@ buffer results: i32 0*10
//@ expect results: i32 12 12 20 12 13 6 3 7 2147483647 2
StructuredBuffer<int> x;
RWStructuredBuffer<int> results;

struct Money : IArithmetic {
    int cents;
    __init(int value) { cents = value; }
    __init(Money other) { cents = other.cents; }
    bool equals(Money other) { return cents == other.cents; }
    bool lessThan(Money other) { return cents < other.cents; }
    bool lessThanOrEquals(Money other) { return cents <= other.cents; }
    Money add(Money other) { return Money(cents + other.cents); }
    Money sub(Money other) { return Money(cents - other.cents); }
    Money mul(Money other) { return Money(cents * other.cents); }
    Money div(Money other) { return Money(cents / other.cents); }
    Money mod(Money other) { return Money(cents % other.cents); }
    Money neg() { return Money(-cents); }
}

T pronic<T : IArithmetic>(T n) { return n * (n + T(1)); }
T tagged<T : IInteger>(T n) { return n << 2 | T(1); }
T larger<T : IComparable>(T a, T b) { return max(a, b); }

int total<A : IArray<int>>(A values) {
    int sum = 0;
    for (int i = 0; i < values.getCount(); i++) sum += values[i];
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    int n = x[0];
    int list[3] = { 1, 2, n };
    results[0] = pronic(n);
    results[1] = int(pronic(float(n)));
    results[2] = int(pronic(float2(n, 4)).y);
    results[3] = pronic(Money(n)).cents;
    results[4] = tagged(n);
    results[5] = total(list);
    results[6] = larger(Money(n), Money(2)).cents;
    results[7] = total(int2(n, 4));
    results[8] = int.maxValue;
    results[9] = larger(n - 2, 2);
}
