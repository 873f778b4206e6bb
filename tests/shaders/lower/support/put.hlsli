RWStructuredBuffer<int> results;
static uint written = 0;

void put(int value) { results[written++] = value; }

// The tests start `results[63]` at zero, which the compiler cannot know.
int opaque(int value) { return value + results[63]; }
