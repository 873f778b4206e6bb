//@ slangc
enum Fault { Any }
int risky() throws Fault { throw Fault.Any; }
int untried() throws Fault { return risky(); } //~ error V0239 try
int undeclared() { return try risky(); } //~ error V0239 throws
void deferred() throws Fault { defer { throw Fault.Any; } } //~ error V0239 defer
