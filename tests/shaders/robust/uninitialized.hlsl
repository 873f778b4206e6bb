//@ dxc -T ps_6_0 -E main -WX
struct Surface { float3 normal; float roughness; };

void accumulate(float x, out float total) { total += x; } //~ warning V0243 `total` is read

float4 main(float x : X, nointerpolation int count : COUNT) : SV_Target {
    float sum;
    for (int i = 0; i < count; i++) sum += x; //~ warning V0243 `sum` is read
    float twice = twice * 2; //~ warning V0243 `twice`
    Surface surface;
    surface.normal = x;
    x += surface.roughness; //~ warning V0243 this part of `surface`
    float weights[4];
    for (int j = 0; j < count; j++)
        if (x > j) x += weights[j]; //~ warning V0243 `weights`
    float2 uv;
    uv.x = x;
    accumulate(uv.y, x); //~ warning V0243 this part of `uv`
    return sum + twice + x;
}
