[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform linalg.TensorLayout<2>* layouts) { layouts[0] = layouts[1]; } //~ error V0708 no bytes
