#include <math.h>
#include <string.h>

#include "tests/bench/table.h"

struct BenchTable
{
  GPtrArray *cells; /* the headings first */
  guint      n_columns;
};

BenchTable *
bench_table_new (const gchar *headings)
{
  g_auto (GStrv) names = g_strsplit (headings, "\t", -1);
  BenchTable *table    = g_new (BenchTable, 1);

  table->cells     = g_ptr_array_new_with_free_func (g_free);
  table->n_columns = g_strv_length (names);
  for (guint i = 0; names[i]; i++)
    bench_table_add (table, names[i]);

  return table;
}

void
bench_table_free (BenchTable *table)
{
  g_ptr_array_unref (table->cells);
  g_free (table);
}

void
bench_table_add (BenchTable *table, const gchar *text)
{
  g_ptr_array_add (table->cells, g_strdelimit (g_strdup (text), "\t\n", ' '));
}

void
bench_table_add_number (BenchTable *table, gdouble number, gint digits)
{
  g_autofree gchar *text = g_strdup_printf ("%.*f", digits, number);

  bench_table_add (table, isfinite (number) && number > 0 ? text : "");
}

void
bench_table_print (const BenchTable *table)
{
  g_autofree gint *widths  = g_new0 (gint, table->n_columns);
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < table->cells->len; i++)
    {
      gint *width = &widths[i % table->n_columns];

      *width = MAX (*width, (gint) strlen (table->cells->pdata[i]));
    }

  for (guint i = 0; i < table->cells->len; i++)
    {
      const gchar *cell   = table->cells->pdata[i];
      const guint  column = i % table->n_columns;

      g_string_append_printf (line, g_ascii_isdigit (*cell) ? "%*s  " : "%-*s  ", widths[column],
                              cell);
      if (column + 1 == table->n_columns)
        {
          g_print ("%s\n", g_strchomp (line->str));
          g_string_truncate (line, 0);
        }
    }
}

gboolean
bench_table_save (const BenchTable *table, const gchar *path, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < table->cells->len; i++)
    {
      g_string_append (text, table->cells->pdata[i]);
      g_string_append_c (text, (i + 1) % table->n_columns ? '\t' : '\n');
    }

  return g_file_set_contents (path, text->str, (gssize) text->len, error);
}
