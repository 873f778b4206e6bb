module order_first;
__exported import order_deepest;

public StructuredBuffer<uint> first;
__include order_included;
public StructuredBuffer<uint> afterInclude;
