//@ dxc -T cs_6_0 -E main
float scale;
struct Ray { float3 origin; };
struct Loop { Loop next; }; //~ error V0204 contains itself
enum Fraction : float { Half }; //~ error V0250
int twice(int x) { return x; }
int twice(int y) { return y; } //~ error V0202
int close(int2 a, float b) { return 1; }
int close(float2 a, int b) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    Ray ray;
    float a = ray.orign; //~ error V0201 has no member
    float b = scael; //~ error V0200
    scale = 1; //~ error V0222 shader parameter
    float3 c = float3(1, 2); //~ error V0226
    float4 d = ray.origin; //~ error V0220
    float2 e = ray.origin; //~ warning V0227
    e.xx = 1; //~ error V0222 repeats
    bool2 both = e > 0 && e < 1; //~ error V0221 HLSL 2021
    close(int2(1, 1)); //~ error V0223
    int list[2];
    list[2] = 0; //~ error V0225
    break; //~ error V0240
    later(); //~ error V0200
}

void later() { static_assert(sizeof(Ray) == 16, "padded"); } //~ error V0242 padded
