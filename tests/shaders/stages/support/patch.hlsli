struct Point { float3 place : PLACE; };
struct Constants {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float bulge : BULGE;
};
