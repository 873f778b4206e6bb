RWStructuredBuffer<int> io;

[require(fragment)] int onlyPixels() { return 1; }
int indirect() { return onlyPixels(); }

[numthreads(1, 1, 1)]
void main() { io[0] = indirect(); } //~ error V0254 onlyPixels
