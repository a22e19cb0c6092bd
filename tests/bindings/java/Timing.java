import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.util.ArrayList;
import java.util.List;
import rsakit.RsakitProvider;

/**
 * For scripts/bench-bindings. Takes the bits, the rounds, and perhaps the class of a peer. Prints
 * each round's CPU microseconds for one operation, from getInstance on, as libraries do it.
 */
final class Timing {
    private static final String NAME = "SHA256withRSA";
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    private Timing() {}

    private interface Job {
        void run() throws GeneralSecurityException;
    }

    private record Row(String operation, String side, Job job) {}

    public static void main(String[] arguments) throws Exception {
        KeyPair pair = Support.Numbers.seeded(Integer.parseInt(arguments[0]), 2, 65537).pair();
        List<Row> rows = new ArrayList<>();
        add(rows, "stock", Security.getProvider(Support.STOCK), pair);
        add(rows, "rsakit", new RsakitProvider(), pair);
        if (arguments.length > 2) {
            // The peer gets its own key objects, which is its best case.
            Provider peer = (Provider) Class.forName(arguments[2]).getField("INSTANCE").get(null);
            KeyFactory factory = KeyFactory.getInstance("RSA", peer);
            add(rows, "peer", peer, new KeyPair((PublicKey) factory.translateKey(pair.getPublic()),
                    (PrivateKey) factory.translateKey(pair.getPrivate())));
        }
        for (Row row : rows) time(row.job, 2_000_000_000); // For the JIT compiler.
        for (int round = Integer.parseInt(arguments[1]); round > 0; --round) {
            for (Row row : rows) {
                double microseconds = time(row.job, 50_000_000);
                System.out.println(row.operation + "\t" + row.side + "\t" + microseconds);
            }
        }
        var report = RsakitProvider.report();
        Support.check(report.sign().forwarded() + report.verify().forwarded() == 0, report);
    }

    private static void add(List<Row> rows, String side, Provider provider, KeyPair pair)
            throws GeneralSecurityException {
        byte[] signed = Support.sign(Signature.getInstance(NAME, provider), pair.getPrivate());
        rows.add(new Row("sign", side,
                () -> Support.sign(Signature.getInstance(NAME, provider), pair.getPrivate())));
        rows.add(new Row("verify", side, () -> {
            Signature signature = Signature.getInstance(NAME, provider);
            Support.check(Support.verify(signature, pair.getPublic(), signed), side);
        }));
    }

    private static double time(Job job, long nanoseconds) throws GeneralSecurityException {
        long start = CLOCK.getCurrentThreadCpuTime();
        for (long count = 32; ; count += 32) {
            for (int i = 0; i < 32; ++i) job.run();
            long spent = CLOCK.getCurrentThreadCpuTime() - start;
            if (spent >= nanoseconds) return spent / 1e3 / count;
        }
    }
}
