// One triangle that covers the picture. OUTPUTS and ASSIGNMENTS give `uv` to each input of the fragment shader.
[shader("vertex")]
float4 main(uint index : SV_VulkanVertexID OUTPUTS) : SV_Position
{
    let uv = float2(index & 1, index >> 1) * 2;
    ASSIGNMENTS
    return float4(uv * 2 - 1, 0, 1);
}
