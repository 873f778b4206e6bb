//@ dxc -T ps_6_0
//@ has: SampleInterlockOrderedEXT
//@ count 1: OpBeginInvocationInterlockEXT
//@ count 1: OpEndInvocationInterlockEXT
RasterizerOrderedBuffer<float> depths;
void main(sample float unused : DEPTH) { float ignored = depths[0]; }
