#[compute]
#version 450
#include "size.inc"
void main() {}
