//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 0 6 9 3 60 10 50 4 7 2 1 15 3
#include "support/put.hlsli"

void add(inout int total, int value) { total += value; }

int sum<each T : IInteger>(expand each T values) {
    int total = 0;
    expand add(total, (each values).toInt());
    return total;
}

int sumOfNext<each T>(expand each T values) where T == int { return sum(expand 1 + (each values)); }

struct Box<T> { T value; }
int countBoxes<each T>(expand Box<each T> boxes) { return countof(T); }

struct Sizes<let each N : int> {
    static int total() { return sum(expand each N); }
    static int first() { return countof(N) > 0 ? 10 : 0; }
}
int allButFirst<let each N : int>() where nonempty(N) { return Sizes<__trimFirst(N)>.total(); }

interface ITotal { static int total(); }
struct Empty : ITotal { static int total() { return 0; } }
struct List<let head : int, let each tail : int> : ITotal {
    typealias Rest = __packBranch(tail, Empty, List<__first(tail), __trimFirst(tail)>);
    static int total() { return head + Rest.total(); }
}

int last<each T>(expand each T values) where nonempty(T) where T == int { return __last(makeTuple(1, 3)); }

[numthreads(1, 1, 1)]
void main() {
    put(sum());
    put(sum(opaque(1), 2u, int16_t(3)));
    put(sumOfNext(1, 2, 3));
    put(countBoxes(Box<int>(1), Box<float>(2), Box<bool>(true)));
    put(Sizes<10, 20, 30>.total()); put(Sizes<1>.first());
    put(allButFirst<10, 20, 30>());

    var tuple = concat(makeTuple(1, 2u), makeTuple(opaque(3), 1));
    put(countof(tuple)); put(sum(expand each tuple));
    tuple._0_2 = makeTuple(2, 1);
    put(tuple._0); put(tuple._2);
    put(List<4, 5, 6>.total());
    put(last(1));
}
