//@ slangc -entry main -stage fragment
interface IShape { float area(); }
struct Input {
    IShape shape; //~ error V0260 cannot pass between stages
}

float4 main(Input input) : SV_Target { return input.shape.area(); }
