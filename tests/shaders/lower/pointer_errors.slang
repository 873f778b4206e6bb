//@ slangc
groupshared int shared;

void misuse(Ptr<int, Access::Read> readOnly) {
    *readOnly = 1; //~ error V0222 read-only
    int* writable = readOnly; //~ error V0220
    int* device = __getAddress(shared); //~ error V0220 GroupShared
}
