//@ slangc
interface IReader { void read(int value); }
struct Writer : IReader {
    void read(out int value) { value = 1; } //~ error V0232 read
}
struct Other {}
bool never(Other other) { return other is Writer; } //~ error V0221 never
void equal<T>() where T == IReader {} //~ error V0213 interface
