interface IShape { static const int corners; }
struct Square : IShape { static const uint corners = 4; } //~ error V0232

[shader("compute")] [numthreads(1, 1, 1)] void main() {}
