//@ slangc -obfuscate -g
//@ has: OpEntryPoint
//@ lacks: secret
RWStructuredBuffer<float> secret;
[shader("compute")] [numthreads(1, 1, 1)] void main() { secret[0] = 1; debugBreak(); }
