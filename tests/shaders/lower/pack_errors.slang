//@ slangc
struct Late<each T, U> {} //~ error V0238 follow
void single<T>(expand each T values) {} //~ error V0238 no pack
int first<let each N : int>() { return __first(N); } //~ error V0238 empty
void two<each T>(expand each T values) where countof(T) == 2 {}
void caller() { two(1); } //~ error V0223
