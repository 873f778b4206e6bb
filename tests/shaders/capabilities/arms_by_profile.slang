//@ slangc -profile sm_6_0 -restrictive-capability-check -target spirv
//@ buffer io: i32 0*4
//@ expect io: i32 1 3 6 7
RWStructuredBuffer<int> io;

[require(vertex)] int onlyVertices() { return 8; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    __target_switch {
    case spvGroupNonUniformBallot: io[0] = WaveActiveCountBits(true); break;
    default: io[0] = 2; break;
    }
    __target_switch {
    case spirv_1_3: io[1] = 3; break;
    case spirv_1_5: io[1] = 4; break;
    case spirv: io[1] = 4; break;
    }
    __target_switch {
    case spvShaderClockKHR: io[2] = 5; break;
    default: io[2] = 6; break;
    }
    __stage_switch {
    case vertex: io[3] = onlyVertices(); break;
    default: io[3] = 7; break;
    }
}
