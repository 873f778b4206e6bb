struct Carried { int depth; SamplerState sampler; }
SamplerState chosen;

[shader("callable")] void main(inout Carried data) { data.sampler = chosen; } //~ error V0629 cannot pass between stages
