/* Entering short lines in leagues, and copying out their winners. isa/league.c plays them. */
#include "lines.h"

#include <string.h>

/* A league's work grows with the length times the keys that are wanted, and fills all its lanes. */
bool rw_suits_leagues(const rw_selection *selection, int64_t lines)
{
    enum { FEWEST_LINES = 4, MOST_WORK = 16 << 10 };
    const int64_t length = selection->length,
                  wanted = selection->kind == RW_STEP_NTH ? length : selection->wanted;
    return !selection->base && lines >= FEWEST_LINES && length <= RW_LEAGUE_LENGTH &&
           wanted <= rw_least(length, RW_LEAGUE_WANTED) &&
           length * wanted * key_size(selection) <= MOST_WORK;
}

static void copy_key(char *to, const char *keys, int64_t position, int size)
{
    if (size == 4)
        memcpy(to, keys + 4 * position, 4);
    else
        memcpy(to, keys + 8 * position, 8);
}

static void play_for_best(const rw_selection *selection, const rw_movers *movers, const run *lines,
                          int64_t first, rw_league *league)
{
    const int size = key_size(selection);
    int16_t positions[RW_LEAGUE_WANTED][RW_LEAGUE_LINES];
    league->wanted = selection->wanted;
    movers->play_league(league, positions);
    for (int64_t i = 0; i < league->count; i++) {
        const char *keys = line_of(lines, 0, first + i);
        const rw_best found = best_of(lines, selection->request->op->input_count, first + i);
        for (int64_t place = 0; place < league->wanted; place++) {
            found.positions[place] = positions[place][i];
            copy_key(found.keys + place * size, keys, positions[place][i], size);
        }
    }
}

static void play_for_ranks(const rw_selection *selection, const rw_movers *movers, const run *lines,
                           int64_t first, rw_league *league)
{
    const int size = key_size(selection);
    int16_t positions[RW_LEAGUE_WANTED][RW_LEAGUE_LINES];
    int64_t ranks[RW_LEAGUE_LINES];
    const int64_t count = league->count;
    league->wanted = 0;
    for (int64_t i = 0; i < count; i++) {
        ranks[i] = clamped_position(line_of(lines, 1, first + i), false, league->first.length);
        league->wanted = rw_most(league->wanted, ranks[i] + 1);
    }
    movers->play_league(league, positions);
    for (int64_t i = 0; i < count; i++)
        copy_key(line_of(lines, 2, first + i), line_of(lines, 0, first + i), positions[ranks[i]][i],
                 size);
}

void rw_play_leagues(const rw_selection *selection, const rw_movers *movers, const run *lines)
{
    const bool nth = selection->kind == RW_STEP_NTH;
    rw_league league = {{NULL, selection->length, selection->request->tensors[0]->dtype},
                        .pitch = lines->steps[0] / key_size(selection),
                        .largest = selection->kind == RW_STEP_LARGEST,
                        .signed_zeros = nth};
    for (int64_t first = 0; first < lines->count; first += league.count) {
        league.first.keys = line_of(lines, 0, first);
        league.count = rw_least(lines->count - first, RW_LEAGUE_LINES);
        (nth ? play_for_ranks : play_for_best)(selection, movers, lines, first, &league);
    }
}
