//@ dxc -T ps_6_0 -E main -fspv-reflect
//@ has: OpDecorateId %items CounterBuffer
//@ has: UserSemantic "TINT"
//@ has: UserTypeGOOGLE
AppendStructuredBuffer<float4> items;
void main(float4 tint : TINT) { items.Append(tint); }
