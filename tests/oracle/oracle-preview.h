/* Hands the oracle's description of a screen to the engine. */

#pragma once

#include "gpu/include/gpuf-preview.h"
#include "tests/oracle/oracle-screen.h"

/* The rows of the screen's `before` must be packed. */
GpufPreview *oracle_preview_new (const OracleScreen *screen);
GpufView     oracle_preview_get_view (const OracleScreen *screen);
