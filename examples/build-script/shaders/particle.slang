// It has no entry point, so it gets no Rust module of its own.
module particle;

public struct Particle
{
    public float3 position;
    public float3 velocity;
    public bool isAlive;
};
