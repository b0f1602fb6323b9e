#include "gamecore/_native/intrinsics.h"
