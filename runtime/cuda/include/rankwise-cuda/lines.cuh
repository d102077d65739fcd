/* The skeleton of an op with axes. A team takes a line through every stage, with the reduced values
 * in registers. It comes in three forms:
 *   rows      the lanes run along the line, and fold into one state
 *   columns   the lanes run across neighbouring lines, and each has its own
 *   pairs     as columns, where all the lanes meet the same elements, so those are loaded once
 * In each, a line may be resident in shared memory, or split among blocks. */
#ifndef RANKWISE_CUDA_LINES_CUH
#define RANKWISE_CUDA_LINES_CUH

#include <rankwise-cuda/primitives.cuh>
#include <rankwise-cuda/team.cuh>
#include <rankwise-cuda/walk.cuh>

namespace rankwise
{

template <uint32_t BITS> constexpr int count_bits = (BITS & 1) + count_bits<(BITS >> 1)>;
template <> inline constexpr int count_bits<0> = 0;

template <int... VALUES> struct greatest {
    static constexpr int value = 0;
};
template <int FIRST, int... REST> struct greatest<FIRST, REST...> {
    static constexpr int value =
        FIRST > greatest<REST...>::value ? FIRST : greatest<REST...>::value;
};

/* What a variant's stages add up to, for RESULTS results to a thread. */
template <class Stages, int RESULTS> struct needs;
template <class... Stages, int RESULTS> struct needs<list<Stages...>, RESULTS> {
    static constexpr int folds = ((Stages::kind == RW_STAGE_FOLD) + ...);
    static constexpr bool scans = ((Stages::kind == RW_STAGE_SCAN) || ...);
    static constexpr bool maps = scans || ((Stages::kind == RW_STAGE_MAP) || ...);
    static constexpr bool keeps =
        ((Stages::kind == RW_STAGE_FINISH && Stages::reads::count > 0) || ...);
    static constexpr int slot_bytes = greatest<size_of<parcel<states<Stages, RESULTS>>>...>::value;
    static constexpr int swap_bytes =
        greatest<words_swapped<states<Stages, RESULTS>>...>::value * 4 * RW_CUDA_BLOCK;
};

/* One thread's part in one line, or in columns in LANES neighbouring lines. */
template <class Variant, int LANES, rw_cuda_skeleton FORM> class member
{
  public:
    static constexpr bool across = FORM != RW_CUDA_ROWS;
    static constexpr int results = across ? LANES : 1;
    using needs = rankwise::needs<typename Variant::stages, results>;

    RW_DEVICE member(const call<Variant> &call, int64_t line, int rank)
        : call(call), launch(call.launch), line(line), rank(rank),
          start(find_pack<walk::outer, results>(call, line, launch.outer.count))
    {
        first = blockIdx.y * launch.teams.chunk;
        end = start.live ? op_lesser(first + launch.teams.chunk, launch.line.count) : 0;
        first += rank;
    }

    template <class... Stages> RW_DEVICE void run(list<Stages...>)
    {
        (void)(run_stage<Stages>() && ...);
    }

  private:
    /* A thread folds this many elements into a state before it merges that with the earlier ones,
     * which keeps rounding errors from piling up. */
    static constexpr int run_length = 128;
    /* Packs of each input that a thread loads before it uses one: more if a plain fold leaves it
     * the registers, and one if its inputs or its states take them. */
    template <class Stage> static constexpr bool is_light()
    {
        return Stage::kind == RW_STAGE_FOLD && Stage::reads::count == 1 && !Stage::reread &&
               size_of<states<Stage, results>> <= 16 && LANES <= 4;
    }
    template <class Stage> static constexpr bool is_heavy()
    {
        return Stage::reads::count > 2 || (Stage::reads::count == 2 && needs::slot_bytes > 16);
    }
    template <class Stage>
    static constexpr int in_flight = is_light<Stage>()   ? 4
                                     : is_heavy<Stage>() ? 1
                                                         : 2;

    const rankwise::call<Variant> &call;
    const rw_cuda_launch &launch;
    const int64_t line;
    const int rank; /* in the team */
    const spot<Variant> start;
    int64_t first, end; /* of this thread's packs */
    typename Variant::line known[results] = {};

    /* False if the later stages are for a later launch. */
    template <class Stage> RW_DEVICE bool run_stage()
    {
        if constexpr (Stage::kind == RW_STAGE_FOLD)
            return fold<Stage>();
        else if constexpr (Stage::kind == RW_STAGE_FINISH)
            finish<Stage>();
        else if constexpr (Stage::kind == RW_STAGE_SCAN)
            scan<Stage>();
        else
            map<Stage>();
        return true;
    }

    /* ---- Passes over the line ---- */

    /* A thread keeps only its own packs in shared memory, so they need no barrier. */
    template <class Stage, class Tensor>
    RW_DEVICE void fetch(const spot<Variant> &from, int step, pack_of<Tensor, LANES> &to)
    {
        if ((Stage::reread >> Tensor::number & 1) && launch.teams.resident && from.live)
            to.held = home<Tensor>(step);
        else
            load_tensor<Tensor>(call, from, to);
    }

    template <class Stage, class Tensor>
    RW_DEVICE void settle(int step, pack_of<Tensor, LANES> &loaded)
    {
        if (((Variant::resident & ~Stage::reread) >> Tensor::number & 1) && launch.teams.resident)
            home<Tensor>(step) = loaded.held;
    }

    template <class Tensor> RW_DEVICE auto &home(int step)
    {
        constexpr int earlier =
            count_bits<Variant::resident &((UINT32_C(1) << Tensor::number) - 1)>;
        uint4 *homes = rw_shared_memory + needs::swap_bytes / RW_CUDA_PACK_BYTES + threadIdx.x;
        return *reinterpret_cast<pack<typename Tensor::bits, LANES> *>(
            homes + (step * count_bits<Variant::resident> + earlier) * RW_CUDA_BLOCK);
    }

    /* Loads this thread's next packs, from number `next` on, and calls `use` with each. A scan
     * needs every thread, so it gets those with no live lane too. */
    template <class Stage, class... Inputs, class Use>
    RW_DEVICE void take_packs(int64_t &next, list<Inputs...>, Use use)
    {
        const int step = int((next - first) >> launch.teams.size_shift);
        spot<Variant> spots[in_flight<Stage>];
        operands<Stage, LANES> packs[in_flight<Stage>] = {};
        RW_UNROLL
        for (int p = 0; p < in_flight<Stage>; p++, next += 1 << launch.teams.size_shift) {
            spots[p] = find_pack<walk::line, LANES>(call, next, end, start.at);
            (fetch<Stage, Inputs>(spots[p], step + p, packs[p].read), ...);
        }
        RW_UNROLL
        for (int p = 0; p < in_flight<Stage>; p++) {
            if (spots[p].live)
                (settle<Stage, Inputs>(step + p, packs[p].read), ...);
            if (spots[p].live || Stage::kind == RW_STAGE_SCAN)
                use(spots[p], packs[p]);
        }
    }

    template <class Stage>
    RW_DEVICE element<Stage, LANES> element_of(const spot<Variant> &here,
                                               operands<Stage, LANES> &packs, int lane)
    {
        return {packs, lane,
                here.at.counters[RW_CUDA_INDEX] + (across ? 0 : lane << launch.gap_shift)};
    }

    template <class Stage> RW_DEVICE void map()
    {
        for (int64_t next = first; next < end;) {
            take_packs<Stage>(next, typename Stage::reads{},
                              [&](const spot<Variant> &here, operands<Stage, LANES> &packs) {
                                  RW_UNROLL
                                  for (int lane = 0; lane < LANES; lane++)
                                      Stage::run(launch, element_of(here, packs, lane),
                                                 known[lane % results]);
                                  store_packs(call, here, packs.written);
                              });
        }
    }

    template <class Fold> RW_DEVICE states<Fold, results> fold_chunk()
    {
        auto total = states<Fold, results>::identity(launch);
        for (int64_t next = first; next < end;) {
            auto run = states<Fold, results>::identity(launch);
            RW_NO_UNROLL
            for (int length = 0; length < run_length && next < end;
                 length += in_flight<Fold> * LANES / results) {
                take_packs<Fold>(next, typename Fold::reads{},
                                 [&](const spot<Variant> &here, operands<Fold, LANES> &packs) {
                                     RW_UNROLL
                                     for (int lane = 0; lane < LANES; lane++) {
                                         auto &state = run.of[lane % results];
                                         const auto stepped =
                                             Fold::run(launch, element_of(here, packs, lane),
                                                       known[lane % results], state);
                                         if (across || lane < here.live)
                                             state = stepped;
                                     }
                                 });
            }
            total.merge(launch, run);
        }
        return total;
    }

    /* The line is one axis, and its inputs have their own dtypes. */
    template <class Fold, class... Inputs>
    RW_DEVICE states<Fold, results> fold_pairs(list<Inputs...>)
    {
        [[maybe_unused]] constexpr int axis = RW_CUDA_MAX_AXES - 1;
        const int shift = launch.teams.size_shift;
        auto total = states<Fold, results>::identity(launch);
        for (int64_t next = first; next < end;) {
            auto run = states<Fold, results>::identity(launch);
            const int steps = int(op_lesser(((end - next - 1) >> shift) + 1, int64_t(run_length)));
            [[maybe_unused]] const char *from[Variant::tensors::count];
            ((from[Inputs::number] = call.operands[Inputs::number].data +
                                     start.at.offsets[Inputs::number] +
                                     next * call.operands[Inputs::number].strides[axis]),
             ...);
            _Pragma("unroll 2") for (int step = 0; step < steps; step++, next += 1 << shift)
            {
                operands<Fold, 1> met = {};
                (select<Inputs>(met.read).fill(
                     0, load_bits<typename Inputs::dtype>(from[Inputs::number])),
                 ...);
                ((from[Inputs::number] +=
                  call.operands[Inputs::number].strides[axis] * (1 << shift)),
                 ...);
                RW_UNROLL
                for (int r = 0; r < results; r++)
                    run.of[r] =
                        Fold::run(launch, element<Fold, 1>{met, 0, next}, known[r], run.of[r]);
            }
            total.merge(launch, run);
        }
        return total;
    }

    /* ---- Folds ---- */

    template <class Fold> RW_DEVICE states<Fold, results> fold_own_part()
    {
        if constexpr (FORM == RW_CUDA_PAIRS)
            return fold_pairs<Fold>(typename Fold::reads{});
        else
            return fold_chunk<Fold>();
    }

    /* Each line has a slot in scratch for each fold's total, then one for each split's states. */
    template <class States> RW_DEVICE parcel<States> &slot(int number)
    {
        const int64_t position = line * (needs::folds + launch.teams.splits) + number;
        return *reinterpret_cast<parcel<States> *>(launch.teams.scratch +
                                                   position * needs::slot_bytes);
    }

    template <class States> RW_DEVICE States merge_splits()
    {
        auto total = States::identity(launch);
        RW_NO_UNROLL
        for (int split = rank; split < launch.teams.splits && start.live;
             split += 1 << launch.teams.size_shift)
            total.merge(launch, slot<States>(needs::folds + split).unwrap());
        return total;
    }

    template <class Fold> RW_DEVICE bool fold()
    {
        using States = states<Fold, results>;
        const rw_cuda_teams &teams = launch.teams;
        const bool done = Fold::number < teams.folds_done;
        States total = States::identity(launch);
        if (!done)
            total =
                merge_team(launch, teams.merging ? merge_splits<States>() : fold_own_part<Fold>());
        else if (start.live)
            total = slot<States>(Fold::number).unwrap();
        RW_UNROLL
        for (int r = 0; r < results; r++)
            Fold::keep(known[r], total.of[r]);
        const bool last_pass = Fold::number + 1 == needs::folds && !needs::maps;
        if (done || teams.splits == 1 || (teams.merging && last_pass))
            return true;
        if (rank == 0 && start.live)
            slot<States>(teams.merging ? Fold::number : needs::folds + int(blockIdx.y)) =
                parcel<States>::wrap(total);
        return false;
    }

    /* ---- Scans ---- */

    /* The state of the blocks before this one, merged in order. */
    template <class States> RW_DEVICE States merge_earlier_splits()
    {
        auto total = States::identity(launch);
        const int earlier = launch.teams.totals_only ? 0 : int(blockIdx.y);
        RW_NO_UNROLL
        for (int split = rank; split - rank < earlier; split += 1 << launch.teams.size_shift)
            total.merge(launch, merge_team(launch, split < earlier && start.live
                                                       ? slot<States>(needs::folds + split).unwrap()
                                                       : States::identity(launch)));
        return total;
    }

    /* The team's packs follow the elements of `total`, and then those of `run`, which takes them.
     */
    template <class Scan, class States>
    RW_DEVICE void scan_pack(const spot<Variant> &here, operands<Scan, LANES> &packs, States total,
                             States &run)
    {
        States own = States::identity(launch), earlier = run;
        typename Scan::state running[LANES];
        RW_UNROLL
        for (int lane = 0; lane < LANES; lane++) {
            auto &state = own.of[lane % results];
            running[lane] =
                Scan::run(launch, element_of(here, packs, lane), known[lane % results], state);
            if (lane < here.live)
                state = running[lane];
        }
        run.merge(launch, scan_team(launch, own, earlier));
        if (launch.teams.totals_only || !here.live)
            return;
        total.merge(launch, earlier);
        RW_UNROLL
        for (int lane = 0; lane < LANES; lane++)
            Scan::emit(launch, element_of(here, packs, lane), known[lane % results],
                       Scan::merge(launch, total.of[lane % results], running[lane]));
        store_packs(call, here, packs.written);
    }

    template <class Scan> RW_DEVICE void scan()
    {
        using States = states<Scan, results>;
        const int64_t last = op_lesser(first - rank + launch.teams.chunk, launch.line.count);
        States total = merge_earlier_splits<States>();
        for (int64_t next = first; next - rank < last;) {
            States run = States::identity(launch);
            RW_NO_UNROLL
            for (int length = 0; length < run_length && next - rank < last;
                 length += in_flight<Scan>)
                take_packs<Scan>(next, typename Scan::reads{},
                                 [&](const spot<Variant> &here, operands<Scan, LANES> &packs) {
                                     scan_pack(here, packs, total, run);
                                 });
            total.merge(launch, run);
        }
        if (launch.teams.totals_only && rank == 0 && start.live)
            slot<States>(needs::folds + int(blockIdx.y)) = parcel<States>::wrap(total);
    }

    /* Every member computes the reduced values, and one writes those that are results. */
    template <class Stage> RW_DEVICE void finish()
    {
        operands<Stage, results> packs = {};
        load_packs(call, start, packs.read);
        RW_UNROLL
        for (int r = 0; r < results; r++)
            Stage::run(launch, element<Stage, results>{packs, r, 0}, known[r]);
        if (rank == 0 && blockIdx.y == 0)
            store_packs(call, start, packs.written);
    }
};

/* Each tensor takes registers for its offsets and packs. A kept input stays in registers through
 * every pass, and a scan has a state for each lane. */
template <class Variant, class Needs>
constexpr int blocks_that_fit = Variant::tensors::count > 4 || Needs::keeps ||
                                        (Needs::scans && Needs::slot_bytes > 16)
                                    ? 2
                                    : 3;

template <class Variant, int LANES, rw_cuda_skeleton FORM>
RW_KERNEL_IN_BLOCKS((blocks_that_fit<Variant, typename member<Variant, LANES, FORM>::needs>))
lines(call<Variant> const __grid_constant__ call)
{
    const rw_cuda_teams &teams = call.launch.teams;
    const int thread = int(threadIdx.x), teams_per_block = RW_CUDA_BLOCK >> teams.size_shift;
    const int rank = (thread >> teams.member_shift) & ((1 << teams.size_shift) - 1);
    const int team =
        teams.member_shift ? thread & (teams_per_block - 1) : thread >> teams.size_shift;
    for (int64_t first = int64_t(blockIdx.x) * teams_per_block; first < call.launch.outer.count;
         first += int64_t(gridDim.x) * teams_per_block)
        member<Variant, LANES, FORM>(call, first + team, rank).run(typename Variant::stages{});
}

} // namespace rankwise

#endif
