import particle;

struct Settings
{
    float timeStep;
    float3x3 wind;
    float dragByHeight[2];
};

ConstantBuffer<Settings> settings;
[[vk::binding(3, 1)]] RWStructuredBuffer<Particle> particles;
[[vk::constant_id(7)]] const float gravity = 9.8;

[shader("compute")]
[numthreads(64, 1, 1)]
void advance(uint index : SV_DispatchThreadID)
{
    var particle = particles[index];
    let drag = settings.dragByHeight[particle.position.y > 0 ? 1 : 0];
    let force = mul(settings.wind, particle.position) - drag * particle.velocity - float3(0, gravity, 0);
    particle.velocity += settings.timeStep * force;
    particle.position += settings.timeStep * particle.velocity;
    particles[index] = particle;
}
