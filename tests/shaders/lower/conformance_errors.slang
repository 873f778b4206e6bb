//@ slangc
interface IReader { void read(int value); }
struct Writer : IReader {
    void read(out int value) { value = 1; } //~ error V0232 read
}
struct Other {}
bool never(Other other) { return other is Writer; } //~ error V0221 never
void equal<T>() where T == IReader {} //~ error V0213 interface

interface IMeasure { associatedtype Unit; }
interface IOwner { associatedtype Part : IMeasure where Part.Unit == int; }
struct Floats : IMeasure { typealias Unit = float; }
struct Owner : IOwner {
    typealias Part = Floats; //~ error V0232 Part
}
