#pragma once

#include <gmock/gmock.h>

/// What the environment in main.cc sets.
extern int prepared;
