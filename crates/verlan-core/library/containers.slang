// Values that hold other values.

struct Optional<T> {
    T value;
    bool hasValue;
}

extension<T> Optional<T> {
    __implicit_conversion(150) __init(T value) {
        this.value = value;
        this.hasValue = true;
    }
}

// A value that takes no room when `hasValue` is false.
struct Conditional<T, let hasValue : bool> {
    T storage[int(hasValue)];
}

extension<T, let hasValue : bool> Conditional<T, hasValue> {
    __implicit_conversion(150) __init(T value) { set(value); }

    __implicit_conversion(150) __init(Optional<T> value) {
        if (hasValue) storage[0] = value.value;
    }

    Optional<T> get() {
        if (hasValue) return Optional<T>(storage[0]);
        else return none;
    }

    [mutating] void set(T value) {
        if (hasValue) storage[0] = value;
    }
}

extension<T> Optional<T> {
    __implicit_conversion(150) __init<let present : bool>(Conditional<T, present> value) { this = value.get(); }
}

Array<T, N> makeArrayFromElement<T, let N : int>(T element) {
    Array<T, N> array;
    for (int i = 0; i < N; i++) array[i] = element;
    return array;
}

[__slangOnly] Tuple<expand each T> makeTuple<each T>(expand each T values) {
    return Tuple<expand each T>(expand each values);
}

[__slangOnly] Tuple<expand each A, expand each B> concat<each A, each B>(Tuple<expand each A> a,
    Tuple<expand each B> b) {
    return Tuple<expand each A, expand each B>(expand each a, expand each b);
}

// Tuples are ordered by the first pair of elements that differ. `order` is negative, zero or positive.
void __compareNext<T : IComparable>(inout int order, T a, T b) {
    if (order == 0 && !a.equals(b)) order = a.lessThan(b) ? -1 : 1;
}

extension<each T : IComparable> Tuple<expand each T> : IComparable {
    int __order(This other) {
        int order = 0;
        expand __compareNext(order, each this, each other);
        return order;
    }

    bool equals(This other) { return __order(other) == 0; }
    bool lessThan(This other) { return __order(other) < 0; }
    bool lessThanOrEquals(This other) { return __order(other) <= 0; }
}
