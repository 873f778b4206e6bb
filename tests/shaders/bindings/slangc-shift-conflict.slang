//@ slangc -entry main -stage compute -fvk-t-shift 1 all -fvk-u-shift 0 all
Texture2D source : register(t0);
RWTexture2D<float> target : register(u1); //~ warning V0612

[numthreads(1, 1, 1)]
void main() {}
