cbuffer Grading : register(b2)
{
    float3 color : packoffset(c1);
    uint type : packoffset(c0.y);
};

float4 main() : SV_Target { return float4(color, type); }
