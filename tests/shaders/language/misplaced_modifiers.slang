static struct Fixed {}; //~ error V0252 cannot be on a struct
uniform void shared_function() {} //~ error V0252
static static int twice; //~ error V0252
[unroll] void unrolled() {} //~ error V0252
[Flags] struct NoEnum {}; //~ error V0252

[__AttributeUsage(_AttributeTargets.Struct)]
struct LabelAttribute { int id; };

[Label(1)] static int labelled; //~ error V0252 cannot be on a global variable
[Label("one")] struct Labelled {}; //~ error V0220

[require(nonsense)] void required() {} //~ error V0254

void statements() {
    uniform int local; //~ error V0252
    [unroll] if (true) {} //~ error V0252
    [branch] for (;;) { break; } //~ error V0252
}
