RWStructuredBuffer<uint> hints;

[shader("miss")] void sorts() { ReorderThread(hints[0], 4); } //~ error V0705 reordering threads
[shader("vertex")] void votes() { hints[0] = QuadAny(hints[1] > 0); } //~ error V0705 QuadDerivativesKHR
[shader("callable")] void asks() { hints[0] = HitObject.MakeNop().IsHit(); } //~ error V0705 a `HitObject`
