//@ slangc -capability spvBindlessTextureNV
//@ has: OpSamplerImageAddressingModeNV 64
//@ has: OpConvertUToImageNV
//@ has: OpConvertUToSamplerNV
//@ has: OpConvertUToSampledImageNV
//@ lacks: DescriptorHeap
[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Texture2D.Handle image, uniform SamplerState.Handle filter, uniform Sampler2D.Handle both,
          uniform RWTexture2D<float4>.Handle target) {
    target[uint2(0)] = image.SampleLevel(filter, 0.5, 0) + both.SampleLevelZero(float2(0.5));
}
