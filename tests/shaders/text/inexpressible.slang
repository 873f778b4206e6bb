//@ slangc -entry run -stage compute -target wgsl
RWStructuredBuffer<float> values;

[numthreads(1, 1, 1)]
void run() {
    values[0] = float(double(values[1]) / double(values[2])); //~ error V0750 WGSL cannot express the type `double`
}
