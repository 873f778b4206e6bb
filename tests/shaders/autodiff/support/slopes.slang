module slopes;
public DifferentialPair<float> unitSlope(DifferentialPair<float> x) { return x; }
