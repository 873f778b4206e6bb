// Outputs are in the order of their semantics, as are the inputs in domain.hlsl.
//@ dxc -T hs_6_0 -E main
//@ has: OpDecorate %out_var_BULGE Location 0
//@ has: OpDecorate %out_var_BULGE Patch
//@ has: OpDecorate %out_var_PLACE Location 1
//@ has: OpControlBarrier
//@ has: SpacingFractionalOdd
#include "support/patch.hlsli"

Constants constants(InputPatch<Point, 3> before, const OutputPatch<Point, 3> after) {
    Constants result = { 1, 2, 3, 4, distance(before[0].place, after[2].place) };
    return result;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) { return points[2 - index]; }
