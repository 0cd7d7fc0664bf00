/* A table of text, printed in columns and saved as TSV. */

#pragma once

#include <glib.h>

typedef struct BenchTable BenchTable;

/* The headings are separated by tabs. Cells fill the rows from left to right. */
BenchTable *bench_table_new (const gchar *headings);
void        bench_table_free (BenchTable *table);

void bench_table_add (BenchTable *table, const gchar *text);

/* The cell stays empty unless the number is positive and finite. */
void bench_table_add_number (BenchTable *table, gdouble number, gint digits);

void     bench_table_print (const BenchTable *table);
gboolean bench_table_save (const BenchTable *table, const gchar *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchTable, bench_table_free)
