//@ dxc -T ps_6_0 -E main
Texture2D image;
StructuredBuffer<int> numbers;
SamplerState smooth;

void fill(out float x, float y = 1) { x = y; }

float4 main(float2 uv : UV) : SV_Target {
    image.Sample(uv, smooth); //~ error V0223 `Sample(SamplerState s, float2 at)`: argument 1 is `float2`
    fill(); //~ error V0223 `fill(out float x, float y)`: it takes 1 to 2 arguments, not 0
    numbers[0] = 1; //~ error V0222 read-only buffer
    image[uv] = 1; //~ error V0222 read-only texture
    int whole = 1.5; //~ warning V0227 loses its fraction
    float3 wide = uv; //~ error V0220 give the other elements
    return 1;
}
