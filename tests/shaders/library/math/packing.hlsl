//@ dxc -T cs_6_6 -E main
//@ buffer x: i32 1 -2 300 -200
//@ buffer results: u32 0*24
//@ expect results: u32 0x382cfe01 0x807ffe01 0x00ff0001 0   1 254 44 56   i32 1 -2 44 56   69599 5087 0 0
//@+ 0 3 6 9   255 0 255 510
StructuredBuffer<int4> x;
RWStructuredBuffer<uint4> results;

[numthreads(1, 1, 1)]
void main() {
    uint8_t4_packed packed = pack_u8(uint4(x[0]));
    results[0] = uint4(packed, pack_clamp_s8(x[0]), pack_clamp_u8(x[0]), 0);
    results[1] = unpack_u8u32(packed);
    results[2] = unpack_s8s32(pack_s8(x[0]));
    results[3].xy = uint2(dot4add_u8packed(packed, packed, 10), dot4add_i8packed(packed, packed, 10));
    results[4] = msad4(0x04000200 + x[0].x, uint2(0x04030201, 0x08070605), 0);
    results[5] = D3DCOLORtoUBYTE4(float4(x[0].x, 0, 1, 2));
}
