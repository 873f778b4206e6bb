struct Twice<T, T> {}; //~ error V0250
struct Fractional<let N : float> {}; //~ error V0250
groupshared int initialized = 1; //~ error V0250
static int open_array[]; //~ error V0250
void defaulted(out int x = 1) { x = 0; } //~ error V0250
void immutable(x : int) { x = 1; } //~ error V0222

int same<T>(T x) { return 1; }
int same<U>(U x) { return 2; } //~ error V0202

interface IValues {
    static int changing; //~ error V0250
    static const float fraction; //~ error V0250
};

interface IGeneric { int apply<T>(T x); };
struct Stricter : IGeneric {
    int apply<T : IFloat>(T x) { return 1; } //~ error V0232
};

struct Secret { private int hidden; };
struct Other {};
extension Other {
    int peek(Secret secret) { return secret.hidden; } //~ error V0206
};

struct Made { int x; __init(int value) { x = value; } };

RWStructuredBuffer<int> inputs;
int read_input() { return inputs[0]; }
static const int varying = read_input(); //~ error V0250

interface IThing { void act(); };
void maybe<T>(T thing) where optional T : IThing {
    if (T is IThing) thing.act();
    thing.act(); //~ error V0231
}

enum Color { Red };
enum Side { Left };

void body() {
    Made made = {}; //~ error V0223
    int quotient = 1 / 0; //~ error V0221
    switch (Color.Red) { case Side.Left: break; } //~ error V0220
}
