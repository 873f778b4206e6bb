StructuredBuffer<uint> deepest;
