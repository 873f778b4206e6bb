StructuredBuffer<uint> second;
