/* Spells the engine's settings as the oracle's arguments. */

#pragma once

#include "gpu/include/gpuf-filter.h"

GStrv oracle_arguments_from_settings (const GpufSettings *settings);
