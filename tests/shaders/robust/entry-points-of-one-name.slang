namespace first { [shader("compute")] [numthreads(1, 1, 1)] void run() {} }
namespace second { [shader("compute")] [numthreads(1, 1, 1)] void run() {} } //~ error V0260 another compute entry point
