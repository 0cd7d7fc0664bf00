/* The step that turns a layer and its filtered pixels into a picture for the screen. */

#pragma once

#include "gpu/core/run.h"
#include "gpu/engine/screen-pixel.h"

/* Takes none of the run's memory on the GPU, so the last plan's result may be its input. */
void gpuf_screen (GpufRun *run, const GpufScreenArgs *scene);
