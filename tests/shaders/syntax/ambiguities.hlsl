// Text that reads in two ways, each with the value of the right reading.
//@ dxc -T cs_6_0
//@ buffer io: i32 5 2 0*8
//@ expect io: i32 5 2 -5 3 1 1 2 -2 10 7
RWStructuredBuffer<int> io;

namespace space { typedef int Number; }
struct Box { int size; };

int both(bool a, bool b) { return a + b; }

[numthreads(1, 1, 1)]
void main()
{
    typedef int T;
    int a = io[0], sample = io[1];
    Box box = { a };
    io[2] = (T)-a;
    io[3] = (a)-sample;
    io[4] = both(a < sample, a > (sample));
    io[5] = box.size < 0 || box.size > (sample);
    a >>= 1;
    io[6] = a;
    io[7] = (space::Number)-sample;
    io[8] = dot(1.xx, 5.0.xx);
    if (int found = a + 5) io[9] = found;
}
