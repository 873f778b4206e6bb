// A module, imported by raymarch.slang: an interface, and generic types that implement it.
module shapes;

public interface IShape
{
    // The signed distance from a point to the surface.
    float distanceTo(float3 point);
}

public struct Sphere : IShape
{
    public float3 center;
    public float radius;

    public float distanceTo(float3 point) { return distance(point, center) - radius; }
}

public struct Ground : IShape
{
    public float height;

    public float distanceTo(float3 point) { return point.y - height; }
}

// Two shapes that melt together where they are closer than `softness`.
public struct Blend<A : IShape, B : IShape> : IShape
{
    public A first;
    public B second;
    public float softness;

    public float distanceTo(float3 point)
    {
        let a = first.distanceTo(point);
        let b = second.distanceTo(point);
        let weight = saturate(0.5 + 0.5 * (b - a) / softness);
        return lerp(b, a, weight) - softness * weight * (1 - weight);
    }
}

public float3 normalAt<S : IShape>(S shape, float3 point)
{
    let step = float2(1e-3, 0);
    return normalize(float3(
        shape.distanceTo(point + step.xyy) - shape.distanceTo(point - step.xyy),
        shape.distanceTo(point + step.yxy) - shape.distanceTo(point - step.yxy),
        shape.distanceTo(point + step.yyx) - shape.distanceTo(point - step.yyx)));
}
