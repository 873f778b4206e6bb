//@ slangc
//@ has: SpacingFractionalEven
struct Point { float4 position : POSITION; }
[shader("domain")] [domain("tri")] [partitioning("fractional_even")]
float4 main(OutputPatch<Point, 3> points) : SV_Position { return points[0].position; }
