implementing order_first;

public StructuredBuffer<uint> included;
