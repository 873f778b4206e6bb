//@ dxc -T ps_6_0 -E main
#define MAX_LIGHTS 4
#define INNER(x) (x + nowhere)
#define OUTER(x) INNER(x * 2)
namespace noise { float seed; }
struct Base { float roughness; };
struct Surface : Base { float3 albedo; };
Texture2D image;
RWTexture2D<float4> target;
SamplerState smooth;

float4 main(float2 uv : UV) : SV_Target {
    Surface surface = (Surface)0;
    uv += MAX_LIGHT; //~ error V0200 did you mean `MAX_LIGHTS`
    uv += OUTER(uv); //~ error V0200 and from the macro `INNER`
    uv += seed; //~ error V0200 did you mean `noise::seed`
    uv += noise::sead; //~ error V0200 did you mean `seed`
    uv += later(); //~ error V0200 declared only later
    { float inner = 1; }
    uv += inner; //~ error V0200 visible only in its own block
    uv = mix(uv, uv, 0.5); //~ error V0200 that is GLSL; use `lerp`
    uv += surface.roughnes; //~ error V0201 did you mean `roughness`
    uv += surface.normal; //~ error V0201 it has `albedo`
    uv += uv.z; //~ error V0201 up to four of `xy`
    uv += uv.length(); //~ error V0201 write `length(..)`
    uv += image.sample(smooth, uv); //~ error V0201 `Texture2D<float4>` has no member
    uv += target.Sample(smooth, uv); //~ error V0201 other kinds of texture
    [unrol] for (int i = 0; i < 2; i++) uv++; //~ warning V0251 did you mean `unroll`
    retrun uv; //~ error V0200 did you mean `return`
}

float later() { return 1; }
