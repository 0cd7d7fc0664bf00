/* NVIDIA's NPP, doing as nearly as it can what a case does. It is optional. */

#pragma once

#include "tests/bench/case.h"
#include "tests/bench/corner.h"

typedef struct
{
  gdouble      seconds;  /* of the fastest function; 0 where there is none */
  const gchar *function; /* its name */
  const gchar *caveat;   /* how its work differs from ours, or NULL */
  gdouble      distance; /* from our result: the mean, in levels */
  gchar        failure[256];
} BenchRival;

#ifdef HAVE_NPP
void bench_npp_measure (const BenchCase *subject, const BenchPicture *picture,
                        const BenchCorner *ours, BenchRival *rival);
#else
#define bench_npp_measure(subject, picture, ours, rival) ((void) (picture))
#endif
