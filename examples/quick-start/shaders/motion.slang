struct Particle { float3 position; float3 velocity; };
RWStructuredBuffer<Particle> particles;

[shader("compute")] [numthreads(1, 1, 1)]
void advance(uint i : SV_DispatchThreadID) { particles[i].position += 0.5 * particles[i].velocity; }
