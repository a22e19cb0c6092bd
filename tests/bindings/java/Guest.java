import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureSpi;
import java.security.spec.AlgorithmParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import rsakit.RsakitProvider;

/** The provider inside another program: many threads, many keys, and other providers. */
final class Guest {
    private static final String NAME = "SHA256withRSA";
    private static final int THREADS = 200;

    private Guest() {}

    /** Takes the number of keys to use once. */
    public static void main(String[] arguments) throws Exception {
        Security.insertProviderAt(new Token(), 1);
        Security.insertProviderAt(new RsakitProvider(), 1);
        Support.Numbers numbers = Support.Numbers.seeded(1024, 2, 65537);
        byte[] expected = signedByStock(numbers.pair());
        aKeyInHardwareReachesItsProvider();
        threadsShareOneKey(numbers, expected);
        keysGoWithTheirJavaKeys(numbers, expected);
        memoryStaysFlat(Integer.parseInt(arguments[0]));
    }

    private static byte[] signedByStock(KeyPair pair) throws GeneralSecurityException {
        return Support.sign(Signature.getInstance(NAME, Support.STOCK), pair.getPrivate());
    }

    private static void useOnce(KeyPair pair, byte[] expected) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(NAME);
        Support.check(Arrays.equals(expected, Support.sign(signature, pair.getPrivate())), "bytes");
        Support.check(Support.verify(signature, pair.getPublic(), expected), "verdict");
    }

    /** Their own keys push the shared one out of a small cache while others are using it. */
    private static void threadsShareOneKey(Support.Numbers numbers, byte[] expected)
            throws Exception {
        KeyPair shared = numbers.pair();
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<Void> job = () -> {
            start.await();
            for (int i = 0; i < 5; ++i) useOnce(i == 2 ? numbers.pair() : shared, expected);
            return null;
        };
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Void> done : pool.invokeAll(Collections.nCopies(THREADS, job))) done.get();
        } finally {
            pool.shutdownNow();
        }
        Support.same(5L * THREADS, RsakitProvider.report().sign().taken(), "signatures");
        Support.same(5L * THREADS, RsakitProvider.report().verify().taken(), "verifications");
    }

    private static void keysGoWithTheirJavaKeys(Support.Numbers numbers, byte[] expected)
            throws Exception {
        KeyPair kept = numbers.pair();
        useOnce(kept, expected);
        for (int i = 0; i < 1000 && RsakitProvider.report().cachedKeys() != 2; ++i) {
            System.gc();
            Thread.sleep(10);
        }
        Support.same(2, RsakitProvider.report().cachedKeys(), "native keys");
        Reference.reachabilityFence(kept);
    }

    /** Half of the Java keys stay alive, so the collector is no help with those. */
    private static void memoryStaysFlat(int keys) throws Exception {
        Support.Numbers numbers = Support.Numbers.seeded(keys > 10_000 ? 2048 : 1024, 2, 65537);
        byte[] expected = signedByStock(numbers.pair());
        int bound = 2 * Integer.getInteger("rsakit.cache", 1024);
        List<KeyPair> alive = new ArrayList<>();
        long early = 0;
        for (int i = 0; i < keys; ++i) {
            KeyPair pair = numbers.pair();
            useOnce(pair, expected);
            if (i % 2 == 0 && alive.size() < 4 * bound) alive.add(pair);
            Support.check(RsakitProvider.report().cachedKeys() <= bound, "the cache's bound");
            if (i == keys / 4) early = residentKiB();
        }
        long late = residentKiB();
        System.out.printf("%d keys: %d KiB after a quarter, %d after all%n", keys, early, late);
        // Keeping the other three quarters would take at least twice this.
        Support.check(late - early < 3072 + keys / 10, "memory grew");
        Reference.reachabilityFence(alive);
    }

    private static long residentKiB() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    private static void aKeyInHardwareReachesItsProvider() throws GeneralSecurityException {
        Signature signature = Signature.getInstance(NAME);
        Support.check(Arrays.equals(Support.HELLO, Support.sign(signature, new Sealed())), "token");
        Support.same("token", signature.getProvider().getName(), "the provider");

        Signature pss = Signature.getInstance("RSASSA-PSS");
        pss.setParameter(Support.pss("SHA-256", "SHA-256", 32));
        Support.check(Arrays.equals(Support.HELLO, Support.sign(pss, new Sealed())), "token, PSS");
    }

    /** A key whose numbers cannot be read. */
    private record Sealed() implements PrivateKey {
        @Override public String getAlgorithm() { return "RSA"; }
        @Override public String getFormat() { return null; }
        @Override public byte[] getEncoded() { return null; }
    }

    /** Stands in for a PKCS#11 provider. */
    private static final class Token extends Provider {
        private static final long serialVersionUID = 1;

        Token() {
            super("token", "1", "");
            for (String name : List.of(NAME, "RSASSA-PSS")) {
                putService(new Service(this, "Signature", name, "Guest$Stamp", null, null) {
                    @Override public Object newInstance(Object unused) { return new Stamp(); }
                });
            }
        }
    }

    @SuppressWarnings("deprecation")
    private static final class Stamp extends SignatureSpi {
        @Override
        protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
            if (!(key instanceof Sealed)) throw new InvalidKeyException();
        }

        @Override
        protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
            throw new InvalidKeyException();
        }

        @Override protected void engineUpdate(byte data) {}
        @Override protected void engineUpdate(byte[] data, int offset, int length) {}
        @Override protected byte[] engineSign() { return Support.HELLO; }
        @Override protected boolean engineVerify(byte[] signature) { return false; }
        @Override protected void engineSetParameter(AlgorithmParameterSpec parameters) {}
        @Override protected void engineSetParameter(String name, Object value) {}
        @Override protected Object engineGetParameter(String name) { return null; }
    }
}
