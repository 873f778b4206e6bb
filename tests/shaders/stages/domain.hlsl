//@ dxc -T ds_6_0 -E main
//@ has: OpDecorate %in_var_BULGE Location 0
//@ has: OpDecorate %in_var_BULGE Patch
//@ has: OpDecorate %in_var_PLACE Location 1
//@ has: BuiltIn TessLevelInner
#include "support/patch.hlsli"

[domain("tri")]
float4 main(const OutputPatch<Point, 3> points, Constants constants, float3 at : SV_DomainLocation) : SV_Position {
    return float4(points[0].place * at.x + points[1].place * at.y, constants.bulge + constants.inside);
}
