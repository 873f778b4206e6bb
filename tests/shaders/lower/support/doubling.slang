module doubling;
import steps;

public struct Double : IStep { int unused; public int apply(int x) { return 2 * x; } }
