//@ dxc -T ps_6_8 -E main
//@ slangc -entry main -stage fragment
//@ count 4: OpImageSampleImplicitLod
//@ count 2: OpImageSampleExplicitLod
//@ has: OpImageSampleImplicitLod...ConstOffset|MinLod
//@ has: OpImageSampleImplicitLod...Bias|ConstOffset
//@ has: OpImageSampleImplicitLod...Bias %
//@ has: OpImageSampleExplicitLod...Grad|ConstOffset
//@ has: OpImageSampleExplicitLod...Lod %float_2
//@ has: OpImageSampleDrefImplicitLod
//@ has: OpImageSampleDrefExplicitLod...Lod|ConstOffset %float_0
Texture1DArray<float> rows;
Texture2D<float> flat;
Texture3D<float> volume;
TextureCubeArray<float> cubes;
SamplerState s;
SamplerComparisonState closer;

float main(float4 at : AT) : SV_Target {
    return rows.Sample(s, at.xy) + flat.Sample(s, at.xy, int2(1, 2), at.w) + volume.SampleBias(s, at.xyz, at.w, int3(1, 2, 3))
        + cubes.SampleBias(s, at, at.w) + flat.SampleGrad(s, at.xy, at.zw, at.wz, int2(-1, 0)) + cubes.SampleLevel(s, at, 2)
        + cubes.SampleCmp(closer, at, at.x) + flat.SampleCmpLevelZero(closer, at.xy, at.z, int2(1, 1));
}
