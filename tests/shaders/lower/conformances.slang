//@ slangc -entry main -stage compute
//@ buffer results: i32 0*64
//@ expect results: i32 8 2 1 6 0 30 11
#include "support/put.hlsli"

interface IMeasure { associatedtype Unit; Unit measure(); }
interface IOwner { associatedtype Part : IMeasure where Part.Unit == int; Part part(); }
struct Eight : IMeasure { typealias Unit = int; int value = 8; int measure() { return value; } }
struct Owner : IOwner { typealias Part = Eight; int unused = 0; Eight part() { return Eight(); } }
int measureOf<T : IOwner>(T owner) { return owner.part().measure(); }

// One type conforms twice, with another associated type each time.
interface IConvert<From> { associatedtype To : IInteger; To convert(From from); }
extension Owner : IConvert<bool> { typealias To = int; int convert(bool from) { return 1; } }
extension Owner : IConvert<float> { typealias To = uint; uint convert(float from) { return 2; } }
int converted<From, T : IConvert<From>>(T converter, From from) { return converter.convert(from).toInt(); }

interface IValue { int get(); }
struct Six : IValue { int value; int get() { return value; } }
int valueOrZero(Optional<IValue> optional) { return optional.hasValue ? optional.value.get() : 0; }

interface ITable {
    int at(int index);
    __subscript(int index) -> int { get { return at(index); } }
}
struct Tens : ITable { int factor; int at(int index) { return index * factor; } }
int third<T : ITable>(T table) { return table[3]; }

extern int linked() { return 10; }
export int linked() { return 11; }

[numthreads(1, 1, 1)]
void main() {
    put(measureOf(Owner()));
    put(converted<float>(Owner(), 1.0)); put(converted<bool>(Owner(), true));
    Optional<Six> six = Six(6);
    Optional<Six> nothing = none;
    put(valueOrZero(six)); put(valueOrZero(nothing));
    put(third(Tens(10)));
    put(linked());
}
