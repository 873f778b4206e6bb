// slangc sets four locations aside for this matrix, as it would for a column-major one.
//@ slangc -entry main -stage vertex
//@ has: %transform Location 0
//@ has: %scale Location 4
float4 main(row_major float3x4 transform : TRANSFORM, float scale : SCALE) : SV_Position { return transform[1] * scale; }
