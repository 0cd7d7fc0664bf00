/* What the oracles of the filters for pages share: the bare paper, and the map of fills. */

#pragma once

#include "tests/oracle/oracle-photo.h"

gint oracle_pick_paper_radius (const OracleResult *result);

/* In place, for a plane that is nowhere negative. */
void oracle_find_paper (const OracleResult *result, gdouble *plane, gint radius);

/* A pixel's three tones as whole levels, or FALSE and black if it is left out. */
gboolean oracle_read_levels (const OracleResult *result, gint x, gint y, gint *levels);

typedef struct
{
  gint     light[3]; /* in levels */
  gboolean is_fill;
} OraclePageCell;

typedef struct
{
  gint            width;
  gint            height;
  OraclePageCell *cells;
  gboolean        is_inverted;
  gboolean        has_marks;
  gdouble         ink;
  gdouble         paper[3]; /* in levels */
} OraclePage;

OraclePage *oracle_page_new (const OracleResult *result, gboolean keeps_written_fills);
void        oracle_page_free (OraclePage *page);

/* Gives the map's three levels under a pixel, and returns how far that lies in a fill. */
gdouble oracle_page_under (const OraclePage *page, const OracleImage *image, gint x, gint y,
                           gdouble *light);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OraclePage, oracle_page_free)
