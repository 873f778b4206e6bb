//# count_lanes
uint count_lanes(uint4 ballot) { return dot(countbits(ballot), (uint4)1u); }

//# has_own_lane
bool has_own_lane(uint4 ballot) { return (ballot[WaveGetLaneIndex() / 32u] >> WaveGetLaneIndex() % 32u & 1u) != 0u; }

//# join_bytes
uint join_bytes(uint4 v) { return (v.x & 0xffu) | (v.y & 0xffu) << 8 | (v.z & 0xffu) << 16 | v.w << 24; }

//# join_halves
uint join_halves(uint2 v) { return (v.x & 0xffffu) | v.y << 16; }

//# PackHalf2x16
uint PackHalf2x16(float2 v) { return join_halves(f32tof16(v)); }

//# PackUnorm4x8
uint PackUnorm4x8(float4 v) { return join_bytes(uint4(round(saturate(v) * 255.0))); }

//# PackSnorm4x8
uint PackSnorm4x8(float4 v) { return join_bytes(uint4(int4(round(clamp(v, -1.0, 1.0) * 127.0)))); }

//# PackUnorm2x16
uint PackUnorm2x16(float2 v) { return join_halves(uint2(round(saturate(v) * 65535.0))); }

//# PackSnorm2x16
uint PackSnorm2x16(float2 v) { return join_halves(uint2(int2(round(clamp(v, -1.0, 1.0) * 32767.0)))); }

//# UnpackHalf2x16
float2 UnpackHalf2x16(uint p) { return f16tof32(uint2(p & 0xffffu, p >> 16)); }

//# UnpackUnorm4x8
float4 UnpackUnorm4x8(uint p) { return float4((uint4)p >> uint4(0, 8, 16, 24) & 0xffu) / 255.0; }

//# UnpackSnorm4x8
float4 UnpackSnorm4x8(uint p) { return max(float4(int4((uint4)p << uint4(24, 16, 8, 0)) >> 24) / 127.0, -1.0); }

//# UnpackUnorm2x16
float2 UnpackUnorm2x16(uint p) { return float2(p & 0xffffu, p >> 16) / 65535.0; }

//# UnpackSnorm2x16
float2 UnpackSnorm2x16(uint p) { return max(float2(int2(p << 16, p) >> 16) / 32767.0, -1.0); }

