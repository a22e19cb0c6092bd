package rsakit;

import java.util.concurrent.atomic.LongAdder;

/** Counts who did the work. */
enum Operation {
    SIGN,
    VERIFY,
    GENERATE;

    final LongAdder taken = new LongAdder();
    final LongAdder forwarded = new LongAdder();

    Report.Count count() {
        return new Report.Count(taken.sum(), forwarded.sum());
    }
}
